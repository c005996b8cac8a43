// TruePred and FalsePred:  a && true -> a,  a && false -> false,  a || false -> a,  a || true -> true.
// A select between booleans with a constant arm is one of these in disguise.
#include "ir/passes/rules.hpp"

namespace predjit::ir {
namespace {

ExprId simplifyJunction(Pool& pool, Op op, std::span<const ExprId> operands) {
  const ExprId identity = boolean(op == Op::And), absorbing = boolean(op == Op::Or);
  Operands kept;
  for (const ExprId operand : operands) {
    if (unnamed(pool, operand) == absorbing) return absorbing;
    if (unnamed(pool, operand) != identity) kept.push_back(operand);
  }
  return pool.junction(op, spanOf(kept));
}

}  // namespace

ExprId applyIdentities(Pool& pool, ExprId id) {
  const ExprNode& node = pool[id];
  if (isJunction(node.op)) return simplifyJunction(pool, node.op, node.operands());
  if (node.op != Op::Select || node.type != Type::Bool) return id;
  for (const int arm : {1, 2}) {
    if (node[arm] != kTrue && node[arm] != kFalse) continue;
    const bool isTrue = node[arm] == kTrue;
    const ExprId condition = isTrue == (arm == 1) ? node[0] : negated(pool, node[0]);
    return simplifyJunction(pool, isTrue ? Op::Or : Op::And, std::array{condition, node[3 - arm]});
  }
  return id;
}

}  // namespace predjit::ir
