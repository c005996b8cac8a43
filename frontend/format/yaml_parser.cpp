#include "frontend/format/yaml_parser.hpp"

#include "frontend/format/packer.hpp"

namespace predjit::frontend {

YamlParser::YamlParser(std::string_view text, std::function<void(uint64_t)> onRead)
    : text_(text), onRead_(std::move(onRead)) {
  if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
  yaml_parser_set_input(&parser_, read, this);
}

int YamlParser::read(void* self, unsigned char* into, size_t room, size_t* got) {
  YamlParser& parser = *static_cast<YamlParser*>(self);
  try {
    if (parser.onRead_) parser.onRead_(parser.read_);
  } catch (...) {
    parser.stopped_ = std::current_exception();
    return 0;
  }
  parser.read_ += * got = parser.text_.copy(reinterpret_cast<char*>(into), room, parser.read_);
  return 1;
}

void YamlParser::fail(Place& place) const {
  if (stopped_) std::rethrow_exception(stopped_);
  if (parser_.problem == nullptr) throw std::bad_alloc();
  // A fault of the encoding has an offset and no mark.
  parser_.error == YAML_READER_ERROR ? moveAfter(text_.substr(0, parser_.problem_offset), place)
                                     : moveTo(parser_.problem_mark, place);
  throw Error("bad-syntax", cat("not valid YAML: ", parser_.problem));
}

}  // namespace predjit::frontend
