// Puts the cheapest operands of And and Or first, so that the dear ones are often not reached. Ties keep their order.
#include <algorithm>

#include "ir/passes/rules.hpp"

namespace predjit::ir {

ExprId orderByCost(Pool& pool, ExprId id) {
  const ExprNode& node = pool[id];
  if (!isJunction(node.op)) return id;
  Operands operands(node.operands().begin(), node.operands().end());
  std::ranges::stable_sort(operands, {}, [&](ExprId operand) { return pool[operand].weight; });
  return pool.make(node.op, spanOf(operands));
}

}  // namespace predjit::ir
