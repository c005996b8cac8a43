// Streams YAML and JSON into msgpack, so that one reader serves all three formats.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "predjit/error.hpp"
#include "predjit/value.hpp"

namespace predjit::frontend {

enum class Syntax : uint8_t { Msgpack, Yaml, Json };

/// A syntax error is an Error with a line and column, but no file.
std::string toMsgpack(Syntax syntax, std::string_view text);
std::string toMsgpack(const Value& value);

/// The place in `text` of the value that starts at `offset` in its msgpack form.
Place placeInText(Syntax syntax, std::string_view text, uint64_t offset);

}  // namespace predjit::frontend
