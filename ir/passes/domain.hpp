// The values that an integer expression can take, as far as comparisons with constants tell.
#pragma once

#include <optional>

#include "ir/rewrite.hpp"

namespace predjit::ir {

/// A range, less some of the values below 64, which is where enums live. An i64 is held with its sign bit flipped,
/// so that both types order as unsigned numbers.
class Domain {
 public:
  Domain() = default;
  Domain(uint64_t low, uint64_t high, uint64_t small = ~uint64_t{0});

  [[nodiscard]] bool empty() const { return low_ > high_; }
  [[nodiscard]] bool within(const Domain& other) const;
  [[nodiscard]] Domain operator&(const Domain& other) const;
  /// The one value of `type` that it holds, if that is all.
  [[nodiscard]] std::optional<Bits> only(Type type) const;
  /// Its least member that `divisor` divides. For a domain of u64, and a divisor above 0.
  [[nodiscard]] std::optional<uint64_t> leastMultipleOf(uint64_t divisor) const;
  /// Tests on `subject` that together say this. The domain must not be empty.
  [[nodiscard]] Operands tests(Pool& pool, ExprId subject) const;

 private:
  uint64_t low_ = 0, high_ = ~uint64_t{0};  // Both are members.
  uint64_t small_ = ~uint64_t{0};           // The members below 64.
};

struct Constraint {
  ExprId subject;
  Domain domain;
};

/// What `test` says of an integer when its value is `verdict`, if a Domain can say exactly that.
std::optional<Constraint> asConstraint(const Pool& pool, ExprId test, bool verdict = true);

}  // namespace predjit::ir
