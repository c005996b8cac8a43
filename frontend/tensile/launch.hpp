// How a solution would be launched for a problem: its tiles, its split of K and its Stream-K grid.
#pragma once

#include "frontend/tensile/kernel.hpp"
#include "frontend/tensile/terms.hpp"

namespace predjit::frontend {

/// The most bytes that partial results may take.
inline constexpr uint64_t kSplitLimit = 128U << 20;
/// The counters by which the workgroups of one GEMM wait for one another.
inline constexpr int kSynchronizerSize = 409600;

Expr threadsOf(const SizeMapping& sizes);
/// Of one partial tile in the workspace.
Expr tileBytes(const SizeMapping& sizes);
/// Over all batches.
Expr tileCount(const Terms& p, const SizeMapping& sizes);

/// The solution's split-K factor as a u64, worked out for the problem if it is automatic. For the later releases.
Expr ownSplit(const Terms& p, const SizeMapping& sizes);

/// The workgroups that Stream-K launches. For Tensile, and for TensileLite of mid-2025.
Expr streamKGrid(const Terms& p, const SizeMapping& sizes, Expr tiles);

}  // namespace predjit::frontend
