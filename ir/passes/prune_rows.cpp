// Removes the rows that can yield nothing, and the nodes that are then out of reach.
// A table that can still answer keeps all its entries, as a failing entry may steer the search.
#include <algorithm>

#include "ir/passes/rules.hpp"

namespace predjit::ir {
namespace {

void dropDeadRows(Module& module) {
  const auto dead = [&](const Row& row) {
    return row.when == kFalse || (row.target.kind == Target::Kind::Node && module.nodes[row.target.id].rows.empty());
  };
  for (Node& node : module.nodes) {
    if (node.guard == kFalse || std::ranges::all_of(node.rows, dead)) {
      node = Node{.label = node.label};
    } else if (node.table == nullptr) {
      std::erase_if(node.rows, dead);
    }
  }
}

void dropUnreachableNodes(Module& module) {
  std::vector<bool> used(module.nodes.size(), false);
  used.back() = true;
  for (size_t id = used.size(); id-- > 0;) {
    for (const Row& row : module.nodes[id].rows) {
      if (used[id] && row.target.kind == Target::Kind::Node) used[row.target.id] = true;
    }
  }
  std::vector<Node> kept;
  std::vector<uint32_t> renumbered(used.size());
  for (size_t id = 0; id < used.size(); ++id) {
    if (!used[id]) continue;
    renumbered[id] = kept.size();
    for (Row& row : kept.emplace_back(std::move(module.nodes[id])).rows) {
      if (row.target.kind == Target::Kind::Node) row.target.id = renumbered[row.target.id];
    }
  }
  module.nodes = std::move(kept);
}

}  // namespace

void pruneRows(Module& module, const Bindings& /*bindings*/) {
  if (module.nodes.empty()) return;
  dropDeadRows(module);
  dropUnreachableNodes(module);
}

}  // namespace predjit::ir
