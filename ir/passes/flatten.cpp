// (a && b) && c  ->  a && b && c, and likewise for ||. One operand stands for itself, and none for the identity.
#include "ir/passes/rules.hpp"

namespace predjit::ir {

ExprId flatten(Pool& pool, ExprId id) {
  const ExprNode& node = pool[id];
  if (!isJunction(node.op)) return id;
  Operands flat;
  bool nested = false;
  for (const ExprId operand : node.operands()) {
    const ExprNode& inner = pool[operand];
    if (inner.op == node.op) {
      flat.insert(flat.end(), inner.operands().begin(), inner.operands().end());
      nested = true;
    } else {
      flat.push_back(operand);
    }
  }
  return nested || flat.size() < 2 ? pool.junction(node.op, spanOf(flat)) : id;
}

}  // namespace predjit::ir
