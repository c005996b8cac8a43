// The passes' entry points, and the few helpers that several of them share.
#pragma once

#include "ir/passes/passes.hpp"
#include "ir/rewrite.hpp"

namespace predjit::ir {

ExprId stripNames(Pool& pool, ExprId id);
ExprId flatten(Pool& pool, ExprId id);
ExprId applyIdentities(Pool& pool, ExprId id);
ExprId pushNot(Pool& pool, ExprId id);
ExprId foldConstants(Pool& pool, ExprId id);
ExprId dropDuplicates(Pool& pool, ExprId id);
ExprId mergeRanges(Pool& pool, ExprId id);
ExprId mergeMultiples(Pool& pool, ExprId id);
ExprId propagateFacts(Pool& pool, ExprId id);
ExprId orderOperands(Pool& pool, ExprId id);
ExprId orderByCost(Pool& pool, ExprId id);

void foldDevice(Module& module, const Bindings& bindings);
void dropProvedTests(Module& module, const Bindings& bindings);
void factorTables(Module& module, const Bindings& bindings);
void pruneRows(Module& module, const Bindings& bindings);

/// The opposite of `id`, with the Not pushed as far in as it goes.
ExprId negated(Pool& pool, ExprId id);

/// Like `negated`, but an And or Or is wrapped in a Not, not taken apart.
ExprId complementOf(Pool& pool, ExprId id);

/// `subject % divisor == 0`, with an unsigned subject and a divisor above 0.
struct MultipleOf {
  ExprId subject;
  uint64_t divisor;
};
std::optional<MultipleOf> asMultiple(const Pool& pool, ExprId id);

/// `id` without the labels around it.
inline ExprId unnamed(const Pool& pool, ExprId id) {
  while (pool[id].op == Op::Named) id = pool[id][0];
  return id;
}

}  // namespace predjit::ir
