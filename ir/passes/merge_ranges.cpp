// x >= 4 && x >= 8 -> x >= 8,  x > 8 && x < 4 -> false,  t == A || t == B -> t in {A, B}.
// An Or is merged as the And of what makes its operands false.
#include <algorithm>

#include "ir/passes/domain.hpp"
#include "ir/passes/rules.hpp"

namespace predjit::ir {

ExprId mergeRanges(Pool& pool, ExprId id) {
  const ExprNode& node = pool[id];
  if (!isJunction(node.op)) return id;
  const bool isAnd = node.op == Op::And;

  struct Test {
    Constraint constraint;
    uint32_t position;
  };
  boost::container::small_vector<Test, 32> tests;
  for (uint32_t i = 0; i < node.count; ++i) {
    if (const auto constraint = asConstraint(pool, node[i], isAnd)) tests.push_back({*constraint, i});
  }
  const auto subjectOf = [](const Test& test) { return test.constraint.subject; };
  std::ranges::sort(tests, {}, [&](const Test& test) { return std::pair(subjectOf(test), test.position); });

  std::vector<Operands> replacements;  // For each operand, once anything changes.
  for (auto first = tests.begin(), last = first; first != tests.end(); first = last) {
    Domain domain;
    for (; last != tests.end() && subjectOf(*last) == subjectOf(*first); ++last)
      domain = domain & last->constraint.domain;
    if (domain.empty()) return boolean(!isAnd);
    if (last - first == 1) continue;
    Operands merged = domain.tests(pool, subjectOf(*first));
    if (std::ssize(merged) >= last - first) continue;
    for (ExprId& test : merged) test = isAnd ? test : complementOf(pool, test);
    for (size_t i = replacements.size(); i < node.count; ++i) replacements.push_back({node[i]});
    for (auto test = first; test != last; ++test) replacements[test->position].clear();
    replacements[first->position] = merged;
  }
  if (replacements.empty()) return id;

  Operands operands;
  for (const Operands& each : replacements) operands.insert(operands.end(), each.begin(), each.end());
  return pool.junction(node.op, spanOf(operands));
}

}  // namespace predjit::ir
