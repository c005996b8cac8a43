// What the interpreter did for one query. Set Request::trace to get it.
#pragma once

#include <vector>

#include "predjit/solution.hpp"
#include "search/index.hpp"

namespace predjit::runtime {

struct Trace {
  static constexpr uint32_t kGuard = UINT32_MAX, kNoParent = UINT32_MAX;

  /// One row that was tried, or one guard that failed. `store.load(file).module.nodes[node]` is its node.
  struct Step {
    uint32_t parent;  ///< The step whose row led here.
    uint32_t file, node;
    uint32_t row;         ///< Or kGuard.
    uint32_t entry;       ///< The position in the node's TableData that named the row, or search::kNoEntry.
    bool passed = false;  ///< Whether the row's condition held.
    Solution yielded{};   ///< The first solution that came of it, in a ranking query.
  };

  /// In the order in which they began. A search may pass over a row that yielded and go on to a better one, so when
  /// one solution was asked for, a node's winner is its last step that yielded.
  std::vector<Step> steps;
  uint32_t current = kNoParent;

  /// The steps from the root to the answer of a query for one solution. Empty if there was none.
  [[nodiscard]] std::vector<Step> winningPath() const {
    std::vector<Step> path;
    for (uint32_t parent = kNoParent;;) {
      size_t i = steps.size();
      while (i > 0 && (steps[i - 1].parent != parent || !steps[i - 1].yielded)) --i;
      if (i == 0) return path;
      path.push_back(steps[parent = i - 1]);
    }
  }
};

}  // namespace predjit::runtime
