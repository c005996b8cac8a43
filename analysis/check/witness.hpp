// Looks for values that pass a list of tests, without a solver. What it finds is a proof; that it finds nothing is not.
#pragma once

#include "frontend/gemm/context.hpp"
#include "ir/evaluate.hpp"

namespace predjit::analysis {

/// A value for every field that an expression can read.
struct Point {
  Problem problem{};
  frontend::Context context{};

  [[nodiscard]] ir::Bits get(ir::Location at) const;
  void set(ir::Location at, ir::Bits bits);
  [[nodiscard]] ir::Evaluator evaluator(const ir::Pool& pool) const { return {pool, &problem, &context}; }
  [[nodiscard]] bool passes(const ir::Pool& pool, std::span<const ir::ExprId> tests) const;
};

/// Gives each field that the simplified `tests` bound or divide a value that suits them, keeping its own if it does.
/// Returns false if some number has no such value, which proves that nothing passes.
bool settleRanges(const ir::Pool& pool, std::span<const ir::ExprId> tests, Point& point);

/// Changes one field at a time, for as long as that brings `point` nearer to passing. Returns whether it passes.
bool climb(const ir::Pool& pool, std::span<const ir::ExprId> tests, Point& point);

}  // namespace predjit::analysis
