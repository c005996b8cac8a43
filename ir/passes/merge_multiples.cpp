// x % a == 0 && x % b == 0  ->  x % lcm(a, b) == 0.   x % 4 == 0 || x % 8 == 0  ->  x % 4 == 0.
#include <numeric>

#include "ir/passes/rules.hpp"

namespace predjit::ir {
namespace {

std::optional<uint64_t> mergedDivisor(Op op, uint64_t a, uint64_t b) {
  const uint64_t common = std::gcd(a, b);
  if (op == Op::Or) return common == a || common == b ? std::optional(common) : std::nullopt;
  // A wrapped lcm would accept sizes that the original pair rejects.
  uint64_t multiple = 0;
  return __builtin_mul_overflow(a / common, b, &multiple) ? std::nullopt : std::optional(multiple);
}

}  // namespace

std::optional<MultipleOf> asMultiple(const Pool& pool, ExprId id) {
  const ExprNode& test = pool[id];
  if (test.op != Op::Eq || pool.constantOf(test[1]) != 0) return std::nullopt;
  const ExprNode& remainder = pool[test[0]];
  if (remainder.op != Op::Rem || remainder.type != Type::U64) return std::nullopt;
  const Bits divisor = pool.constantOf(remainder[1]).value_or(0);
  return divisor == 0 ? std::nullopt : std::optional(MultipleOf{remainder[0], divisor});
}

ExprId mergeMultiples(Pool& pool, ExprId id) {
  const ExprNode& node = pool[id];
  if (!isJunction(node.op)) return id;
  Operands kept;
  boost::container::small_vector<std::pair<MultipleOf, size_t>, 8> seen;  // With its position in `kept`.
  const auto absorbed = [&](const MultipleOf& next) {
    for (auto& [earlier, position] : seen) {
      if (earlier.subject != next.subject) continue;
      if (const std::optional<uint64_t> divisor = mergedDivisor(node.op, earlier.divisor, next.divisor)) {
        earlier.divisor = *divisor;
        kept[position] = (Expr(pool, next.subject) % *divisor == 0).in(pool);
        return true;
      }
    }
    return false;
  };
  for (const ExprId operand : node.operands()) {
    if (const std::optional<MultipleOf> multiple = asMultiple(pool, operand)) {
      if (absorbed(*multiple)) continue;
      seen.emplace_back(*multiple, kept.size());
    }
    kept.push_back(operand);
  }
  return kept.size() == node.count ? id : pool.junction(node.op, spanOf(kept));
}

}  // namespace predjit::ir
