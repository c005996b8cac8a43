// Seeded random libraries as upstream writes them, of any release, with every kind of node and predicate.
#pragma once

#include "tests/fuzz/targets/input.hpp"

namespace predjit::fuzz {

/// A master and its children, in one of the formats. `scale` bounds the solutions of a file and the entries of a table.
Input randomFiles(uint64_t seed, uint32_t scale);

}  // namespace predjit::fuzz
