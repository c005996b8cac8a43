#include "frontend/format/document.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include "frontend/format/reader.hpp"
#include "ir/limits.hpp"

namespace predjit::frontend {
namespace {

std::string inflated(const std::string& packed) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = packed.size();
  std::string out;
  for (int status = Z_OK; status != Z_STREAM_END;) {
    // It stops at the limit, as a step past it would double the buffer.
    const size_t step = std::min<size_t>(1 << 16, limits::kMemoryFileBytes - stream.total_out);
    if (step == 0) limits::check(stream.total_out + 1, limits::kMemoryFileBytes, "bytes in an inflated file");
    out.resize(stream.total_out + step);
    stream.next_out = reinterpret_cast<Bytef*>(&out[stream.total_out]);
    stream.avail_out = step;
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      throw Error("bad-compression",
                  cat("not a whole zlib stream: ", stream.msg != nullptr ? stream.msg : "it ends early"));
    }
  }
  if (stream.avail_in != 0) throw Error("bad-compression", "other data follows the zlib stream");
  out.resize(stream.total_out);
  return out;
}

// Follows the containers that hold `offset` down from the root.
std::string pathTo(const Document& document, uint64_t offset) {
  std::string path;
  Reader reader(document);
  const auto passes = [&] {
    const uint64_t start = reader.offset();
    try {
      reader.skip();
      if (reader.offset() <= offset) return true;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a value that cannot be skipped holds the fault.
    }
    reader.seek(start);
    return false;
  };
  try {
    for (int depth = 0; depth < 24 && reader.offset() < offset; ++depth) {
      const bool isMap = reader.atMap();
      const uint32_t size = isMap ? reader.beginMap() : reader.beginList();
      for (uint32_t i = 0; i < size; ++i) {
        const std::string step = isMap ? cat(path.empty() ? "" : ".", reader.key().substr(0, 60)) : cat('[', i, ']');
        if (passes()) continue;
        path += step;
        break;
      }
    }
  } catch (const Error&) {
    return path;
  }
  return path;
}

}  // namespace

Document::Document(std::unique_ptr<File> file) : name_(file->path()), stamp_(file->stamp()), file_(std::move(file)) {}

Document::Document(std::string name, Syntax syntax, std::string contents) : name_(std::move(name)), syntax_(syntax) {
  (syntax == Syntax::Msgpack ? bytes_ : text_) = std::move(contents);
  try {
    if (!text_.empty()) bytes_ = toMsgpack(syntax, text_);
  } catch (const Error& error) {
    Place place = error.place();
    place.file = name_;
    throw error.at(place);
  }
}

Document Document::open(const std::string& path) try {
  std::string_view name = path;
  const bool compressed = name.ends_with(".zlib");
  if (compressed) name.remove_suffix(5);
  const Syntax syntax = name.ends_with(".dat")    ? Syntax::Msgpack
                        : name.ends_with(".json") ? Syntax::Json
                                                  : Syntax::Yaml;

  // A child is opened in the middle of a query, which must not hang on a pipe that stands in its place.
  auto file = std::make_unique<File>(path, File::Pipe::NoWait);
  if (syntax == Syntax::Msgpack && !compressed && file->isPlain()) {
    limits::check(file->stamp().size, limits::kFileBytes, "bytes in a file");
    return Document(std::move(file));
  }
  std::string contents = file->readAll(compressed ? limits::kMemoryFileBytes : limits::kTextFileBytes);
  if (contents.empty() && !file->isPlain())
    throw Error("unreadable-file", "it is a pipe or a device, with nothing to read");
  if (compressed && !contents.empty()) contents = inflated(contents);
  Document document(path, syntax, std::move(contents));
  document.stamp_ = file->stamp();
  return document;
} catch (const Error& error) {
  throw error.at({.file = path});
}

Place Document::placeOf(uint64_t offset) const {
  Place place = size() == 0                  ? Place{}
                : syntax_ == Syntax::Msgpack ? Place{.byte = offset}
                                             : placeInText(syntax_, text_, offset);
  place.file = name_;
  place.path = pathTo(*this, offset);
  return place;
}

Value Document::value() const {
  Reader reader(*this);
  return reader.located([&] { return reader.value(); });
}

void forEachJsonLine(const std::string& name, std::string_view text, const std::function<void(const Value&)>& take) {
  const char lineEnd = lineEndOf(text);
  for (uint64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find(lineEnd));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
    try {
      limits::check(line.size(), limits::kLineBytes, "bytes in a line");
      take(decode(toMsgpack(Syntax::Json, line)));
    } catch (const Error& error) {
      const Place& within = error.place();
      throw error.at({.file = name, .line = number, .column = within.column, .sourceLine = within.sourceLine});
    }
  }
}

}  // namespace predjit::frontend
