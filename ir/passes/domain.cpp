#include "ir/passes/domain.hpp"

#include <algorithm>

namespace predjit::ir {
namespace {

constexpr uint64_t kAll = ~uint64_t{0};

uint64_t bias(Type type) { return type == Type::I64 ? uint64_t{1} << 63 : 0; }

// The bits from `low` to `high` that a word has.
uint64_t span(uint64_t low, uint64_t high) {
  return (low < 64 ? kAll << low : 0) & (high < 63 ? kAll >> (63 - high) : kAll);
}

}  // namespace

Domain::Domain(uint64_t low, uint64_t high, uint64_t small) : low_(low), high_(high), small_(small & span(low, high)) {
  if (low_ < 64) low_ = std::countr_zero(small_);
  if (high_ < 64 && small_ != 0) high_ = std::bit_width(small_) - 1;
}

bool Domain::within(const Domain& other) const {
  return low_ >= other.low_ && high_ <= other.high_ && (small_ & ~other.small_) == 0;
}

Domain Domain::operator&(const Domain& other) const {
  return {std::max(low_, other.low_), std::min(high_, other.high_), small_ & other.small_};
}

std::optional<Bits> Domain::only(Type type) const {
  return low_ == high_ ? std::optional(low_ ^ bias(type)) : std::nullopt;
}

std::optional<uint64_t> Domain::leastMultipleOf(uint64_t divisor) const {
  for (uint64_t factor = low_ / divisor + (low_ % divisor != 0 ? 1 : 0); factor <= high_ / divisor; ++factor) {
    const uint64_t value = factor * divisor;
    if (value >= 64 || (small_ >> value & 1) != 0) return value;
  }
  return std::nullopt;
}

Operands Domain::tests(Pool& pool, ExprId subject) const {
  const Type type = pool[subject].type;
  const auto test = [&](Op op, uint64_t value) {
    return pool.make(op, {subject, pool.constant(type, value ^ bias(type))});
  };
  if (low_ == high_) return {test(Op::Eq, low_)};

  // People read an enum as a set, never as a range.
  const Field* field = pool.fieldOf(subject);
  const bool isEnum = type == Type::U64 && field != nullptr && !field->enumType.values.empty();
  const uint64_t low = isEnum && low_ <= 64 ? 0 : low_;
  const uint64_t holes = span(low, high_) & ~small_;
  if (high_ < 64 && (holes != 0 || isEnum)) return {test(Op::In, small_)};

  Operands tests;
  if (low != 0) tests.push_back(test(Op::Ge, low));
  if (high_ != kAll) tests.push_back(test(Op::Le, high_));
  if (std::has_single_bit(holes)) {
    tests.push_back(test(Op::Ne, std::countr_zero(holes)));
  } else if (holes != 0) {
    tests.push_back(pool.make(Op::Not, {test(Op::In, holes)}));
  }
  return tests;
}

std::optional<Constraint> asConstraint(const Pool& pool, ExprId test, bool verdict) {
  const ExprNode& node = pool[test];
  if (node.op == Op::Not) return asConstraint(pool, node[0], !verdict);
  if (!isComparison(node.op) && node.op != Op::In) return std::nullopt;
  const ExprNode& right = pool[node[1]];
  if (right.op != Op::Const || !isInteger(right.type)) return std::nullopt;

  const uint64_t c = right.payload ^ bias(right.type);
  const auto of = [&](Domain domain) { return Constraint{node[0], domain}; };
  const Domain none(1, 0);
  if (node.op == Op::In) return of(verdict ? Domain(0, 63, c) : Domain(0, kAll, ~c));
  if (node.op == Op::Eq || node.op == Op::Ne) {
    if (verdict == (node.op == Op::Eq)) return of({c, c});
    if (c < 64 && right.type == Type::U64) return of({0, kAll, ~(uint64_t{1} << c)});
    return std::nullopt;
  }
  if (node.op == Op::Lt || node.op == Op::Ge) {
    return of(verdict == (node.op == Op::Ge) ? Domain(c, kAll) : c == 0 ? none : Domain(0, c - 1));
  }
  return of(verdict == (node.op == Op::Le) ? Domain(0, c) : c == kAll ? none : Domain(c + 1, kAll));
}

}  // namespace predjit::ir
