// Reads a flag that a caller has written.
#pragma once

#include "ir/arithmetic.hpp"

namespace predjit::runtime {

/// Its lowest bit, as in every engine. A struct from another language may hold any byte there, and to read one other
/// than 0 or 1 as a bool is undefined.
inline bool isSet(const bool& flag) { return ir::loadField(&flag, Storage::Bool, 0) != 0; }

}  // namespace predjit::runtime
