#include "ir/passes/rules.hpp"
#include "runtime/native/builders.hpp"

namespace predjit::runtime {

using ir::ExprId;
using ir::Op;

// A lookup's table is not worth a column for each entry. A huge leaf is not worth walking as a tree.
bool Shapes::isOpaque(ExprId id) const {
  const ir::ExprNode& node = pool_[id];
  return node.op == Op::Lookup || node.op == Op::Load || node.weight > 8192 || id == ir::kTrue || id == ir::kFalse;
}

// With its divisor in a column, x % 8 == 0 would divide, so it becomes (x & 7) == 0. And x * a < c gets back the
// addend of 0 that folding took away, to look like its relatives.
ExprId Shapes::regular(ExprId id) {
  if (const ExprId* known = regular_.find(id)) return *known;
  const ir::ExprNode& node = pool_[id];
  ExprId result = id;
  if (const std::optional<ir::MultipleOf> multiple = asMultiple(pool_, id);
      multiple && std::has_single_bit(multiple->divisor)) {
    result = ((Expr(pool_, multiple->subject) & (multiple->divisor - 1)) == 0).in(pool_);
  } else if (node.op == Op::Lt && pool_[node[0]].op == Op::Mul && pool_[node[0]].type == Type::U64) {
    result = (Expr(pool_, node[0]) + 0 < Expr(pool_, node[1])).in(pool_);
  }
  regular_.set(id, result);
  return result;
}

std::vector<ExprId> Shapes::leavesOf(ExprId condition) {
  std::vector<ExprId> leaves = pool_.conjuncts(condition);
  for (ExprId& leaf : leaves) leaf = regular(leaf);
  return leaves;
}

ExprId Shapes::shapeOf(ExprId id) {
  if (isOpaque(id)) return id;
  if (const ExprId* known = shapes_.find(id)) return *known;
  const ir::ExprNode& node = pool_[id];
  ir::Operands operands;
  for (const ExprId operand : node.operands()) operands.push_back(shapeOf(operand));
  const ExprId shape = node.op == Op::Const ? pool_.constant(node.type, 0) : pool_.rebuild(node, ir::spanOf(operands));
  shapes_.set(id, shape);
  return shape;
}

void Shapes::collect(ExprId id, std::vector<ir::Bits>& constants) const {
  if (isOpaque(id)) return;
  if (pool_[id].op == Op::Const) constants.push_back(pool_[id].payload);
  for (const ExprId operand : pool_[id].operands()) collect(operand, constants);
}

Shaped Shapes::split(ExprId leaf) {
  Shaped shaped{leaf, shapeOf(leaf), {}};
  collect(leaf, shaped.constants);
  return shaped;
}

ExprId Shapes::fill(ExprId shape, const std::function<ExprId(Type)>& next) {
  if (isOpaque(shape)) return shape;
  const ir::ExprNode& node = pool_[shape];
  if (node.op == Op::Const) return next(node.type);
  ir::Operands operands;
  for (const ExprId operand : node.operands()) operands.push_back(fill(operand, next));
  return pool_.rebuild(node, ir::spanOf(operands));
}

ExprId Shapes::merge(std::span<const Shaped* const> leaves, const Bind& bind) {
  size_t position = 0;
  std::vector<ir::Bits> values(leaves.size());
  return fill(leaves[0]->shape, [&](Type type) {
    for (size_t i = 0; i < leaves.size(); ++i) values[i] = leaves[i]->constants[position];
    ++position;
    const bool differ = std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
    return differ ? bind(type, values) : pool_.constant(type, values[0]);
  });
}

}  // namespace predjit::runtime
