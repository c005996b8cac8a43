// How much workspace a solution needs, by each generation's rules.
#pragma once

#include "frontend/tensile/kernel.hpp"
#include "frontend/tensile/terms.hpp"

namespace predjit::frontend {

Expr tensileWorkspace(const Terms& p, const Kernel& kernel);

/// TensileLite's WorkspaceCheck as a problem predicate. `operands` are the bytes for an element of C and of the bias,
/// and the solution's split-K factor. Until ROCm 6.0 there was no third, and the bytes were those of all copies.
Expr problemWorkspaceFits(const Terms& p, const std::vector<int64_t>& operands);

/// TensileLite's WorkspaceCheck as a task predicate.
Expr taskWorkspaceFits(const Terms& p, const Kernel& kernel);

/// What one member of a group adds: its own workspace, and its kernel arguments, which are passed there too.
Expr groupMemberWorkspace(const Terms& p, const Kernel& kernel);

}  // namespace predjit::frontend
