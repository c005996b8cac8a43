#include "frontend/format/transcode.hpp"

#include <algorithm>
#include "frontend/format/packer.hpp"

namespace predjit::frontend {
namespace {

void packText(Syntax syntax, std::string_view text, Packer& out, Place& place) {
  (syntax == Syntax::Json ? packJson : packYaml)(text, out, place);
}

Place withSourceLine(Place place, std::string_view text) {
  const char lineEnd = lineEndOf(text);
  for (uint64_t line = 1; line < place.line; ++line) {
    const size_t end = text.find(lineEnd);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  }
  place.sourceLine = firstLine(text);
  return place;
}

void pack(const Value& value, Packer& out) {
  switch (value.kind()) {
    case Value::Kind::Null: out.next().pack_nil(); break;
    case Value::Kind::Bool: value.asBool() ? out.next().pack_true() : out.next().pack_false(); break;
    case Value::Kind::Negative: out.next().pack_int64(value.asInt()); break;
    case Value::Kind::Unsigned: out.next().pack_uint64(value.asUnsigned()); break;
    case Value::Kind::Float: out.real(value.asDouble()); break;
    case Value::Kind::String: out.string(value.asString()); break;
    case Value::Kind::List:
      out.next().pack_array(value.asList().size());
      for (const Value& element : value.asList()) pack(element, out);
      break;
    case Value::Kind::Map:
      out.next().pack_map(value.asMap().size());
      for (const auto& [key, element] : value.asMap()) {
        out.string(key);
        pack(element, out);
      }
      break;
  }
}

}  // namespace

void moveAfter(std::string_view before, Place& place) {
  place.line = std::ranges::count(before, lineEndOf(before)) + 1;
  place.column = before.size() - before.rfind(lineEndOf(before));
}

std::string toMsgpack(Syntax syntax, std::string_view text) {
  Packer out;
  Place place;
  try {
    packText(syntax, text, out, place);
  } catch (const Error& error) {
    throw error.at(withSourceLine(place, text));
  }
  return std::move(out.bytes());
}

std::string toMsgpack(const Value& value) {
  Packer out;
  pack(value, out);
  return std::move(out.bytes());
}

Place placeInText(Syntax syntax, std::string_view text, uint64_t offset) {
  Packer out(offset);
  Place place;
  try {
    packText(syntax, text, out, place);
  } catch (const Packer::Reached&) {
    return withSourceLine(place, text);
  }
  return {};
}

}  // namespace predjit::frontend
