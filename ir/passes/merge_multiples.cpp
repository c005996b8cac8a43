// x % a == 0 && x % b == 0  ->  x % lcm(a, b) == 0.   x % 4 == 0 || x % 8 == 0  ->  x % 4 == 0.
#include <numeric>

#include <algorithm>
#include "ir/passes/rules.hpp"

namespace predjit::ir {
namespace {

// How many earlier tests of its subject a test may merge with. Trying them all would take quadratic time.
constexpr size_t kMostOpen = 8;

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
  struct Test {
    MultipleOf multiple;
    uint32_t position;
  };
  boost::container::small_vector<Test, 8> tests, open;
  for (uint32_t i = 0; i < node.count; ++i) {
    if (const std::optional<MultipleOf> multiple = asMultiple(pool, node[i])) tests.push_back({*multiple, i});
  }
  if (tests.size() < 2) return id;
  std::ranges::sort(tests, {}, [](const Test& test) { return std::pair(test.multiple.subject, test.position); });

  boost::container::small_vector<std::optional<ExprId>, 32> operands(node.operands().begin(), node.operands().end());
  const auto absorb = [&](Test& earlier, const Test& next) {
    const std::optional<uint64_t> divisor = mergedDivisor(node.op, earlier.multiple.divisor, next.multiple.divisor);
    if (!divisor) return false;
    earlier.multiple.divisor = *divisor;
    operands[earlier.position] = (Expr(pool, next.multiple.subject) % *divisor == 0).in(pool);
    operands[next.position].reset();
    return true;
  };
  for (const Test& next : tests) {
    if (!open.empty() && open[0].multiple.subject != next.multiple.subject) open.clear();
    if (std::ranges::any_of(open, [&](Test& earlier) { return absorb(earlier, next); })) continue;
    if (open.size() == kMostOpen) open.erase(open.begin());
    open.push_back(next);
  }

  Operands kept;
  for (const std::optional<ExprId> operand : operands) {
    if (operand) kept.push_back(*operand);
  }
  return kept.size() == node.count ? id : pool.junction(node.op, spanOf(kept));
}

}  // namespace predjit::ir
