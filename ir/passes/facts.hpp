// What is known to hold at some point, and what follows from it.
#pragma once

#include "ir/passes/domain.hpp"

namespace predjit::ir {

class Facts {
 public:
  explicit Facts(Pool& pool) : pool_(&pool) {}

  void assume(ExprId test);

  /// A constant in place of `id` if the facts settle its value, or else `id`. A rule for a Rewriter.
  ExprId operator()(ExprId id) const;

 private:
  Pool* pool_;
  IdMap<bool> verdicts_;
  IdMap<Domain> domains_;
  IdMap<uint64_t> divisors_;
};

}  // namespace predjit::ir
