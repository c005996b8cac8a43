// The passes' entry points, and the few helpers that several of them share.
#pragma once

#include "ir/passes/passes.hpp"
#include "ir/rewrite.hpp"

namespace predjit::ir {

#define PREDJIT_RULE(when, function, name, summary) ExprId function(Pool& pool, ExprId id);
#define PREDJIT_WALK(when, function, name, summary) void function(Module& module, const Bindings& bindings);
#include "ir/passes/pass_list.hpp"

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
