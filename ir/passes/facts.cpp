#include "ir/passes/facts.hpp"

#include "ir/limits.hpp"
#include "ir/passes/rules.hpp"

namespace predjit::ir {

void Facts::assume(ExprId test) {
  Pool& pool = *pool_;
  const ExprNode& node = pool[test];
  if (node.op == Op::Const) return;
  verdicts_.set(test, true);
  if (node.op == Op::And || node.op == Op::Named) {
    for (const ExprId operand : node.operands()) assume(operand);
    return;
  }
  // At the limit of size there is no room for a Not, so no expression has one that this could settle.
  if (node.depth < limits::kExprDepth && node.weight < limits::kExprWeight)
    verdicts_.set(complementOf(pool, test), false);
  if (const std::optional<Constraint> constraint = asConstraint(pool, test)) {
    const Domain* known = find(&Facts::domains_, constraint->subject);
    domains_.set(constraint->subject, known != nullptr ? *known & constraint->domain : constraint->domain);
  }
  if (const std::optional<MultipleOf> multiple = asMultiple(pool, test))
    divisors_.set(multiple->subject, multiple->divisor);
}

ExprId Facts::operator()(ExprId id) const {
  Pool& pool = *pool_;
  const Type type = pool[id].type;
  if (type != Type::Bool) {
    const Domain* known = find(&Facts::domains_, id);
    const std::optional<Bits> value = known != nullptr ? known->only(type) : std::nullopt;
    return value ? pool.constant(type, *value) : id;
  }
  if (const bool* verdict = find(&Facts::verdicts_, id)) return boolean(*verdict);
  // Of x == c and x != c, a Domain can always hold the first.
  const bool verdict = pool[id].op != Op::Ne;
  if (const std::optional<Constraint> constraint = asConstraint(pool, id, verdict)) {
    if (const Domain* known = find(&Facts::domains_, constraint->subject)) {
      if ((*known & constraint->domain).empty()) return boolean(!verdict);
      if (known->within(constraint->domain)) return boolean(verdict);
    }
  }
  if (const std::optional<MultipleOf> multiple = asMultiple(pool, id)) {
    const uint64_t* divisor = find(&Facts::divisors_, multiple->subject);
    if (divisor != nullptr && *divisor % multiple->divisor == 0) return kTrue;
  }
  return id;
}

}  // namespace predjit::ir
