// Uses whatever a reader has accepted, as a fault in it may show only then.
#pragma once

#include "ir/module.hpp"
#include "predjit/library.hpp"

namespace predjit::fuzz {

/// Its text must read back as a module that prints the same. A bundle depends on that.
void checkText(const ir::Module& module);

/// Loads, describes, plans and queries, all without LLVM. Whether every file could be read.
bool exercise(const Library& library, uint64_t seed);

}  // namespace predjit::fuzz
