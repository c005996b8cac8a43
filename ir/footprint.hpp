// How much memory a decoded value takes, for the limits on what is kept of a file.
#pragma once

#include "ir/limits.hpp"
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

/// Throws if that is more than one file's predicates may take.
inline void checkFootprint(uint64_t bytes) {
  limits::check(bytes, limits::kFileFootprint, "bytes of memory for a file's predicates");
}

}  // namespace predjit
