// Computes what needs no subject, and applies the laws of integers:  x * 1 -> x,  x % 1 -> 0,  x >= 0 -> true.
// Floats are folded only when every operand is known, as few laws survive NaN and rounding.
#include <algorithm>

#include "ir/arithmetic.hpp"
#include "ir/passes/rules.hpp"

namespace predjit::ir {
namespace {

// The operation that gives the same result with its operands swapped.
std::optional<Op> mirrored(Op op) {
  switch (op) {
    case Op::Lt: return Op::Gt;
    case Op::Le: return Op::Ge;
    case Op::Gt: return Op::Lt;
    case Op::Ge: return Op::Le;
    case Op::Eq:
    case Op::Ne:
    case Op::Add:
    case Op::Mul:
    case Op::BitAnd:
    case Op::Min:
    case Op::Max: return op;
    default: return std::nullopt;
  }
}

// x op c, for an integer x and a constant c.
ExprId foldInteger(Pool& pool, ExprId id, Bits c) {
  const ExprNode& node = pool[id];
  const ExprId x = node[0];
  const ExprNode& left = pool[x];
  const Bits least = left.type == Type::U64 ? 0 : Bits{1} << 63, greatest = least - 1;
  switch (node.op) {
    case Op::Add:
    case Op::Sub:
      if (c == 0) return x;
      break;
    case Op::Mul:
    case Op::Div:
    case Op::CeilDiv:
      if (c <= 1) return c == 1 ? x : node[1];
      break;
    case Op::Rem:
      if (c == 1) return pool.constant(left.type, 0);
      break;
    case Op::BitAnd:
      if (c == 0) return node[1];
      break;
    case Op::Lt:
    case Op::Ge:
      if (c == least) return boolean(node.op == Op::Ge);
      break;
    case Op::Gt:
    case Op::Le:
      if (c == greatest) return boolean(node.op == Op::Le);
      break;
    case Op::In:
      if (c == 0) return kFalse;
      if (std::has_single_bit(c)) return pool.make(Op::Eq, {x, pool.constant(Type::U64, std::countr_zero(c))});
      break;
    default: break;
  }
  // (x * a) * b -> x * (a * b), which also holds when it wraps.
  if ((node.op == Op::Mul || node.op == Op::Add) && left.op == node.op && pool.constantOf(left[1])) {
    const Bits both = binary(node.op, left.type, pool[left[1]].payload, c);
    return foldConstants(pool, pool.make(node.op, {left[0], pool.constant(left.type, both)}));
  }
  return id;
}

ExprId foldBinary(Pool& pool, ExprId id) {
  const ExprNode& node = pool[id];
  const Type type = pool[node[0]].type;
  if (isFloat(type)) return id;
  if (const std::optional<Op> op = mirrored(node.op); op && pool.constantOf(node[0])) {
    return foldBinary(pool, pool.make(*op, {node[1], node[0]}));
  }
  if (isComparison(node.op) && node[0] == node[1]) return boolean(binary(node.op, type, 0, 0) != 0);
  const std::optional<Bits> c = pool.constantOf(node[1]);
  if (!c) return id;
  if (type != Type::Bool) return foldInteger(pool, id, *c);
  return (*c != 0) == (node.op == Op::Eq) ? node[0] : negated(pool, node[0]);
}

}  // namespace

ExprId foldConstants(Pool& pool, ExprId id) {
  const ExprNode& node = pool[id];
  if (node.count == 0 || node.op == Op::Named) return id;
  if (std::ranges::all_of(node.operands(), [&](ExprId operand) { return pool[operand].op == Op::Const; })) {
    std::vector<Expr> literals;
    for (const ExprId operand : node.operands())
      literals.push_back(Expr::literal(pool[operand].type, pool[operand].payload));
    return (node.op == Op::Cast ? cast(node.type, literals[0]) : apply(node.op, literals)).in(pool);
  }
  if (isBinary(node.op)) return foldBinary(pool, id);
  if (node.op == Op::Cast && pool[node[0]].type == node.type) return node[0];
  if (node.op == Op::Select && (node[0] == kTrue || node[1] == node[2])) return node[1];
  if (node.op == Op::Select && node[0] == kFalse) return node[2];
  return id;
}

}  // namespace predjit::ir
