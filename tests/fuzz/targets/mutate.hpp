// Mutations that keep an input well formed, as most changes to its bytes are refused before they reach anything deep.
#pragma once

#include "tests/fuzz/targets/targets.hpp"

namespace predjit::fuzz {

/// Changes a word, a number, a line or some bytes.
void mutateText(std::string& text, Random& random, MutateBytes mutateBytes);

/// Changes one file of an Input, a value at a time if it is msgpack or JSON; or else its heading or its names.
void mutateParts(std::string& bytes, Random& random, MutateBytes mutateBytes);

}  // namespace predjit::fuzz
