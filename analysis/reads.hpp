// What an expression depends on.
#pragma once

#include <algorithm>

#include "ir/pool.hpp"

namespace predjit::analysis {

/// Whether `known` holds for every field of the subject that `id` reads.
template <class Known>
bool readsOnly(const ir::Pool& pool, ir::ExprId id, const Known& known) {
  const ir::ExprNode& node = pool[id];
  if (node.op == ir::Op::Load) return node.location().space != ir::Space::Subject || known(*pool.fieldOf(id));
  return std::ranges::all_of(node.operands(), [&](ir::ExprId operand) { return readsOnly(pool, operand, known); });
}

}  // namespace predjit::analysis
