#include "ir/evaluate.hpp"

#include "ir/arithmetic.hpp"

namespace predjit::ir {

// Most operands are leaves, which are not worth a call.
[[gnu::always_inline]] inline Bits Evaluator::operand(ExprId id) {
  const ExprNode& node = nodes_[indexOf(id)];
  if (node.op == Op::Const) return node.payload;
  if (node.op != Op::Load) return value(id);
  const Location at = node.location();
  return loadField(spaces_[static_cast<int>(at.space)], at.storage, at.offset);
}

Bits Evaluator::value(ExprId id) {
  const ExprNode* top = &nodes_[indexOf(id)];
  while (top->op == Op::Named) top = &nodes_[indexOf(id = (*top)[0])];
  const ExprNode& node = *top;
  switch (node.op) {
    case Op::Const:
    case Op::Load: return operand(id);
    case Op::And:
    case Op::Or: {
      const bool decisive = node.op == Op::Or;
      for (const ExprId each : node.operands()) {
        if (holds(each) == decisive) return decisive;
      }
      return !decisive;
    }
    case Op::Not: return operand(node[0]) ^ 1;
    case Op::Select: return operand(node[holds(node[0]) ? 1 : 2]);
    case Op::Ceil:
    case Op::Floor: return rounded(node.op, node.type, value(node[0]));
    case Op::Cast: return converted(node.type, nodes_[indexOf(node[0])].type, operand(node[0]));
    case Op::Lookup: {
      const Bits index = operand(node[0]);
      return index < node.count - 1 ? nodes_[indexOf(node[index + 1])].payload : 0;
    }
    default: {
      const Bits left = operand(node[0]);
      return binary(node.op, nodes_[indexOf(node[0])].type, left, operand(node[1]));
    }
  }
}

}  // namespace predjit::ir
