// a && a -> a,  a && !a -> false,  a && (a || b) -> a,  and the same with && and || exchanged.
#include <algorithm>

#include "ir/passes/rules.hpp"

namespace predjit::ir {
namespace {

// Whether `id` is the member of a complementary pair that looks for the other, so that each pair is tried once.
bool isNegative(const ExprNode& node) {
  return node.op == Op::Not || node.op == Op::Ne || node.op == Op::Lt || node.op == Op::Gt;
}

}  // namespace

ExprId dropDuplicates(Pool& pool, ExprId id) {
  const ExprNode& node = pool[id];
  if (!isJunction(node.op)) return id;
  Operands sorted(node.operands().begin(), node.operands().end());
  std::ranges::sort(sorted);
  const auto present = [&](ExprId operand) { return std::ranges::binary_search(sorted, operand); };

  Operands kept;
  boost::container::small_vector<bool, 64> taken(sorted.size(), false);
  for (const ExprId operand : node.operands()) {
    const ExprNode& inner = pool[operand];
    if (isNegative(inner) && present(complementOf(pool, operand))) return boolean(node.op == Op::Or);
    const bool absorbed = isJunction(inner.op) && inner.op != node.op && std::ranges::any_of(inner.operands(), present);
    const bool repeated = std::exchange(taken[std::ranges::lower_bound(sorted, operand) - sorted.begin()], true);
    if (!absorbed && !repeated) kept.push_back(operand);
  }
  return kept.size() == node.count ? id : pool.junction(node.op, spanOf(kept));
}

}  // namespace predjit::ir
