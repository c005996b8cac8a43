#include "tests/support/layouts.hpp"

#include <zlib.h>

#include "frontend/format/reader.hpp"

namespace predjit::test {

std::string compressed(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string out(size, '\0');
  compress2(reinterpret_cast<Bytef*>(out.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), 1);
  out.resize(size);
  return out;
}

std::string indexed(const std::string& library) {
  using frontend::toMsgpack;
  const frontend::Document document("", frontend::Syntax::Msgpack, library);
  frontend::Reader reader(document);
  std::vector<uint64_t> starts;
  reader.findKey("solutions");
  reader.elements([&] { starts.push_back(reader.offset()), reader.skip(); });

  std::string blob;
  Value::List index;
  for (; !starts.empty(); starts.pop_back()) {
    reader.seek(starts.back());
    const std::string_view record = reader.raw();
    reader.seek(starts.back());
    reader.findKey("index");
    index.insert(index.end(), {reader.integer(), blob.size(), record.size()});
    blob += record;
  }
  std::string header = "\xc6";
  for (const int shift : {24, 16, 8, 0}) header += static_cast<char>(blob.size() >> shift);
  reader.seek(0);
  reader.findKey("library");
  return "\x84" + toMsgpack("library") + std::string(reader.raw()) + toMsgpack("format_version") + toMsgpack(2) +
         toMsgpack("solutions_index") + toMsgpack(index) + toMsgpack("solutions_blob") + header + blob;
}

}  // namespace predjit::test
