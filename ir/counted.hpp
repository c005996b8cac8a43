// A number with its noun.
#pragma once

#include <cstdint>

#include "ir/strings.hpp"

namespace predjit {

/// `1 line`, `2 lines`. `many` is for a plural that does not just add an s.
inline std::string counted(uint64_t count, std::string_view one, std::string_view many = {}) {
  return count != 1 && !many.empty() ? cat(count, ' ', many) : cat(count, ' ', one, count == 1 ? "" : "s");
}

}  // namespace predjit
