#include "ir/module.hpp"

#include <algorithm>

#include "ir/rewrite.hpp"

namespace predjit::ir {
namespace {

constexpr std::string_view kSearchNames[] = {"in_order",   "list",         "equality",    "euclidean", "manhattan",
                                             "ratio",      "jsd",          "random",      "cost_grid", "step_grid",
                                             "first_tree", "ranked_trees", "granularity", "range",     "kd_grid",
                                             "prediction", "host_ranked",  "network",     "screened"};

template <class AnyModule, class Visit>
void visitRoots(AnyModule& module, const Visit& visit) {
  for (auto& definition : module.definitions) visit(definition.body);
  for (auto& solution : module.solutions) {
    visit(solution.accepts);
    if (solution.workspace) visit(*solution.workspace);
  }
  for (auto& node : module.nodes) {
    visit(node.guard);
    for (auto& key : node.keys) visit(key);
    for (auto& row : node.rows) visit(row.when);
  }
}

void collect(const Pool& pool, ExprId id, IdMap<bool>& seen, std::vector<ExprId>& order) {
  if (seen.find(id) != nullptr) return;
  seen.set(id, true);
  for (const ExprId operand : pool[id].operands()) collect(pool, operand, seen, order);
  order.push_back(id);
}

}  // namespace

std::string_view nameOf(Search search) { return kSearchNames[static_cast<int>(search)]; }

std::optional<Search> searchNamed(std::string_view name) {
  const auto* found = std::ranges::find(kSearchNames, name);
  if (found == std::end(kSearchNames)) return std::nullopt;
  return static_cast<Search>(found - kSearchNames);
}

const SolutionDef* Module::find(int32_t index) const {
  const auto found = std::ranges::lower_bound(solutions, index, {}, &SolutionDef::index);
  return found != solutions.end() && found->index == index ? &*found : nullptr;
}

void forEachRoot(Module& module, const std::function<void(ExprId&)>& visit) { visitRoots(module, visit); }

std::vector<ExprId> rootsOf(const Module& module) {
  std::vector<ExprId> roots;
  visitRoots(module, [&](ExprId id) { roots.push_back(id); });
  return roots;
}

std::vector<ExprId> reachable(const Pool& pool, std::span<const ExprId> roots) {
  IdMap<bool> seen;
  std::vector<ExprId> order;
  for (const ExprId root : roots) collect(pool, root, seen, order);
  return order;
}

std::vector<ExprId> reachable(const Module& module) {
  std::vector<ExprId> roots;
  visitRoots(module, [&](ExprId id) { roots.push_back(id); });
  return reachable(*module.pool, roots);
}

Module detached(const Module& module) {
  Module copy = module;
  copy.pool = module.pool->sibling();
  Rewriter transfer(*module.pool, *copy.pool, [](ExprId id) { return id; });
  visitRoots(copy, [&](ExprId& id) { id = transfer(id); });
  return copy;
}

}  // namespace predjit::ir
