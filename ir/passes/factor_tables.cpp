// Moves the tests that all rows of a table share into its guard, where they are made once.
// Rows that can never pass do not count, as no guard can change what they yield.
#include <algorithm>

#include "ir/passes/rules.hpp"

namespace predjit::ir {
namespace {

void factor(Pool& pool, Node& node) {
  std::optional<std::vector<ExprId>> shared;
  for (const Row& row : node.rows) {
    if (row.when == kFalse) continue;
    std::vector<ExprId> tests = pool.conjuncts(row.when);
    if (!shared) shared = tests;
    std::ranges::sort(tests);
    std::erase_if(*shared, [&](ExprId test) { return !std::ranges::binary_search(tests, test); });
    if (shared->empty()) return;
  }
  if (!shared) return;

  std::vector<ExprId> guard = pool.conjuncts(node.guard);
  guard.insert(guard.end(), shared->begin(), shared->end());
  node.guard = pool.junction(Op::And, guard);
  std::ranges::sort(*shared);
  for (Row& row : node.rows) {
    std::vector<ExprId> rest = pool.conjuncts(row.when);
    std::erase_if(rest, [&](ExprId test) { return std::ranges::binary_search(*shared, test); });
    row.when = pool.junction(Op::And, rest);
  }
}

}  // namespace

void factorTables(Module& module, const Bindings& /*bindings*/) {
  for (Node& node : module.nodes) {
    if (node.search != Search::InOrder) factor(*module.pool, node);
  }
}

}  // namespace predjit::ir
