// What the interpreter did for one query. Set Request::trace to get it.
#pragma once

#include <set>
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
  /// Each file that was entered, and for which query. A search that asks no row leaves no step.
  std::set<std::pair<uint32_t, Query>> parts;
};

}  // namespace predjit::runtime
