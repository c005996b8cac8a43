// t == Half && size * bytes(t) < c  ->  t == Half && size * bytes(Half) < c.
// Only flags and fields with one value serve as facts, and they stay, so nothing is ever proved from itself.
#include <algorithm>

#include "ir/passes/facts.hpp"
#include "ir/passes/rules.hpp"

namespace predjit::ir {
namespace {

bool pinsField(const Pool& pool, ExprId id) {
  const ExprNode& node = pool[id];
  if (node.op == Op::Eq) return pool[node[0]].op == Op::Load && pool[node[1]].op == Op::Const;
  return (node.op == Op::Not ? pool[node[0]].op : node.op) == Op::Load;
}

}  // namespace

ExprId propagateFacts(Pool& pool, ExprId id) {
  const ExprNode& node = pool[id];
  const auto isFact = [&](ExprId operand) { return pinsField(pool, operand); };
  if (node.op != Op::And || std::ranges::none_of(node.operands(), isFact)) return id;
  Facts facts(pool);
  for (const ExprId operand : node.operands()) {
    if (isFact(operand)) facts.assume(operand);
  }
  Rewriter under(pool, std::move(facts));
  Operands operands;
  for (const ExprId operand : node.operands()) operands.push_back(isFact(operand) ? operand : under(operand));
  return pool.make(Op::And, spanOf(operands));
}

}  // namespace predjit::ir
