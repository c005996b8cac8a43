// !!a -> a,  !(a && b) -> !a || !b,  !(x < y) -> x >= y. The last is not done for floats, where NaN fails both.
#include "ir/passes/rules.hpp"

namespace predjit::ir {
namespace {

Op opposite(Op comparison) {
  switch (comparison) {
    case Op::Eq: return Op::Ne;
    case Op::Ne: return Op::Eq;
    case Op::Lt: return Op::Ge;
    case Op::Le: return Op::Gt;
    case Op::Gt: return Op::Le;
    default: return Op::Lt;
  }
}

}  // namespace

ExprId complementOf(Pool& pool, ExprId id) {
  const ExprNode& node = pool[id];
  if (node.op == Op::Const) return boolean(id == kFalse);
  if (node.op == Op::Not) return node[0];
  if (node.op == Op::Eq || node.op == Op::Ne || (isComparison(node.op) && isInteger(pool[node[0]].type))) {
    return pool.make(opposite(node.op), node.operands());
  }
  return pool.make(Op::Not, {id});
}

ExprId negated(Pool& pool, ExprId id) {
  const ExprNode& node = pool[id];
  if (!isJunction(node.op)) return complementOf(pool, id);
  Operands operands;
  for (const ExprId operand : node.operands()) operands.push_back(negated(pool, operand));
  return pool.make(node.op == Op::And ? Op::Or : Op::And, spanOf(operands));
}

ExprId pushNot(Pool& pool, ExprId id) { return pool[id].op == Op::Not ? negated(pool, pool[id][0]) : id; }

}  // namespace predjit::ir
