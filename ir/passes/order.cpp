// TruePred ordering: sorts the operands of And and Or, so that equal trees become one node. Labelled operands sort
// as serialized predicates do, by (type, index, value); the others by their structure; and true comes last.
#include <algorithm>

#include "ir/passes/rules.hpp"

namespace predjit::ir {
namespace {

// The serialized type that a node has or would have. Core operations have none, and sort before all types.
std::string_view typeName(const ExprNode& node) {
  switch (node.op) {
    case Op::Named: return node.label().type();
    case Op::And: return "And";
    case Op::Or: return "Or";
    case Op::Not: return "Not";
    case Op::Const: return node.type != Type::Bool ? "" : node.payload != 0 ? "TruePred" : "FalsePred";
    default: return "";
  }
}

std::strong_ordering compare(const Pool& pool, ExprId left, ExprId right) {
  if (left == right) return std::strong_ordering::equal;
  const ExprNode &a = pool[left], &b = pool[right];
  const auto head = [](const ExprNode& node) {
    const std::string_view type = typeName(node);
    return std::tuple(type == "TruePred", type, node.op, node.type);
  };
  if (const auto order = head(a) <=> head(b); order != 0) return order;
  if (a.op == Op::Const) return a.payload <=> b.payload;
  if (a.op == Op::Load) {
    // By name, so that the order does not depend on how a struct is laid out.
    const Field *x = pool.fieldOf(left), *y = pool.fieldOf(right);
    return x != nullptr && y != nullptr ? x->name <=> y->name : a.payload <=> b.payload;
  }
  if (a.op == Op::Named) {
    if (const auto order = a.label() <=> b.label(); order != 0) return order;
  }
  return std::lexicographical_compare_three_way(a.first, a.first + a.count, b.first, b.first + b.count,
                                                [&](ExprId x, ExprId y) { return compare(pool, x, y); });
}

}  // namespace

ExprId orderOperands(Pool& pool, ExprId id) {
  const ExprNode& node = pool[id];
  const auto less = [&](ExprId a, ExprId b) { return compare(pool, a, b) < 0; };
  if (!isJunction(node.op) || std::ranges::is_sorted(node.operands(), less)) return id;
  Operands operands(node.operands().begin(), node.operands().end());
  std::ranges::stable_sort(operands, less);
  return pool.make(node.op, spanOf(operands));
}

}  // namespace predjit::ir
