// How much memory a decoded value takes, for the limits on what is kept of a file.
#pragma once

#include "predjit/value.hpp"

namespace predjit {

/// In bytes, not counting the allocator's own.
inline uint64_t footprintOf(const Value& value) {
  uint64_t bytes = sizeof(Value) + (value.isString() ? value.asString().size() : 0);
  if (value.isList()) {
    for (const Value& element : value.asList()) bytes += footprintOf(element);
  } else if (value.isMap()) {
    for (const auto& [key, element] : value.asMap()) bytes += sizeof(std::string) + key.size() + footprintOf(element);
  }
  return bytes;
}

}  // namespace predjit
