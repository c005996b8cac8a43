// DecisionTree nodes. The keys are f32 features, and last whether a ranked list is wanted. There is a row for each
// tree, and a last one to fall back on. The model has, for each tree, its number of branches and then the branches.
#include "ir/arithmetic.hpp"
#include "search/searches.hpp"

namespace predjit::search {
namespace {

// A branch's numbers. Its ways lead to a later or earlier branch, or to a verdict.
constexpr size_t kFeature = 0, kThreshold = 1, kIfAtMost = 2, kOtherwise = 3, kBranchSize = 4;
constexpr double kYes = -2;

// A path that is longer than the tree has a loop, on which upstream would hang. That is a no.
bool saysYes(const double* branches, size_t count, Key key) {
  double next = 0;
  for (size_t steps = 0; steps < count && next >= 0; ++steps) {
    const double* branch = branches + static_cast<size_t>(next) * kBranchSize;
    const auto feature = ir::fromBits<float>(key[static_cast<size_t>(branch[kFeature])]);
    next = branch[feature <= static_cast<float>(branch[kThreshold]) ? kIfAtMost : kOtherwise];
  }
  return next == kYes;
}

Solution predicted(const Index& index, Key key, Judge& judge) {
  const double* tree = index.at(index.model);
  for (uint32_t row = 0; row + 1 < index.rowCount; ++row) {
    const auto count = static_cast<size_t>(*tree++);
    if (const Solution found = saysYes(tree, count, key) ? judge.ask(row, kNoEntry) : Solution{}) return found;
    tree += count * kBranchSize;
  }
  return {};
}

// Upstream goes through the trees' solutions by heap address, and we by index.
Solution nextOfTrees(const Index& index, Judge& judge, Solution after) {
  Solution next;
  for (uint32_t row = 0; row + 1 < index.rowCount; ++row) {
    if (const Solution found = judge.ask(row, kNoEntry); found > after && (!next || found < next)) next = found;
  }
  return next;
}

}  // namespace

void validateForest(const ir::Node& node) {
  const auto within = [](double value, double low, size_t end) {
    return value >= low && value < static_cast<double>(end) && value == std::floor(value);
  };
  std::span<const double> model = node.table->model;
  size_t trees = 0;
  for (; !model.empty(); ++trees) {
    require(within(model[0], 0, (model.size() - 1) / kBranchSize + 1), "a decision tree is incomplete");
    const auto count = static_cast<size_t>(model[0]);
    model = model.subspan(1);
    for (size_t i = 0; i < count; ++i, model = model.subspan(kBranchSize)) {
      require(within(model[kFeature], 0, node.keys.size() - 1),
              "a decision tree tests a feature that it does not have");
      require(within(model[kIfAtMost], kYes, count) && within(model[kOtherwise], kYes, count),
              "a decision tree leads to a branch that it does not have");
    }
  }
  require(trees + 1 == node.rows.size(), "it needs a row for each decision tree, and one more");
}

uint32_t rankByForest(const Index& index, Key key, Judge& judge, std::span<Solution> out) {
  const bool ranked = index.search() == ir::Search::RankedTrees, wantsList = key[index.width - 1] != 0;
  uint32_t count = only(predicted(index, key, judge), out);
  if (count == out.size() || (count == 1 && !wantsList)) return count;

  const Solution fallback = judge.ask(index.rowCount - 1, kNoEntry);
  // TensileLite's best returns nothing if the fallback fails, and otherwise something else than the fallback.
  if (!wantsList) return only(ranked && fallback ? nextOfTrees(index, judge, {}) : fallback, out);
  count += only(fallback, out.subspan(count));
  for (Solution next; count < out.size() && (next = nextOfTrees(index, judge, next));) {
    if (next != fallback) out[count++] = next;
  }
  return count;
}

}  // namespace predjit::search
