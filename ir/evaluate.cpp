#include "ir/evaluate.hpp"

#include "ir/arithmetic.hpp"

namespace predjit::ir {

[[gnu::always_inline]] inline Bits Evaluator::field(Location at) const {
  const void* base = spaces_[static_cast<int>(at.space)];
  // Nearly every field is one of these, and a processor predicts two branches far better than one table of jumps.
  if (at.storage == Storage::U8) return loadField(base, Storage::U8, at.offset);
  if (at.storage == Storage::U64) return loadField(base, Storage::U64, at.offset);
  if (at.storage == Storage::Bool) return loadField(base, Storage::Bool, at.offset);
  return loadField(base, at.storage, at.offset);
}

// Most operands are leaves, which are not worth a call.
[[gnu::always_inline]] inline Bits Evaluator::operand(ExprId id) {
  const ExprNode& node = nodes_[indexOf(id)];
  if (node.op == Op::Const) return node.payload;
  return node.op == Op::Load ? field(node.location()) : compute(node);
}

// Nor is the commonest test.
[[gnu::always_inline]] inline bool Evaluator::test(ExprId id) {
  const ExprNode* top = &nodes_[indexOf(id)];
  while (top->op == Op::Named) top = &nodes_[indexOf((*top)[0])];
  const ExprNode& node = *top;
  if (node.op == Op::Eq && !isFloat(nodes_[indexOf(node[0])].type)) return operand(node[0]) == operand(node[1]);
  return (isJunction(node.op) ? junction(node) : compute(node)) != 0;
}

bool Evaluator::junction(const ExprNode& node) {
  const bool decisive = node.op == Op::Or;
  for (const ExprId each : node.operands()) {
    if (remembered(each, [&]() __attribute__((always_inline)) { return test(each); }) == decisive) return decisive;
  }
  return !decisive;
}

Bits Evaluator::value(ExprId id) { return operand(id); }

Bits Evaluator::compute(const ExprNode& node) {
  if (isBinary(node.op)) {
    const Bits left = operand(node[0]), right = operand(node[1]);
    const Type type = nodes_[indexOf(node[0])].type;
    return type == Type::U64 ? binaryOn(node.op, left, right) : binary(node.op, type, left, right);
  }
  switch (node.op) {
    case Op::Const: return node.payload;
    case Op::Load: return field(node.location());
    case Op::Named: return value(node[0]);
    case Op::Not: return operand(node[0]) ^ 1;
    case Op::Select: return value(node[holds(node[0]) ? 1 : 2]);
    case Op::Ceil:
    case Op::Floor: return rounded(node.op, node.type, value(node[0]));
    case Op::Cast: return converted(node.type, nodes_[indexOf(node[0])].type, operand(node[0]));
    case Op::Lookup: {
      const Bits index = operand(node[0]);
      return index < node.count - 1 ? nodes_[indexOf(node[index + 1])].payload : 0;
    }
    default: return junction(node) ? 1 : 0;
  }
}

}  // namespace predjit::ir
