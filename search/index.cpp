// Sorts tables as upstream does, and hands each to its search.
#include <numeric>
#include <ranges>

#include "search/distances.hpp"
#include "search/exact.hpp"
#include "search/prediction.hpp"
#include "search/searches.hpp"
#include "search/step_grid.hpp"

namespace predjit::search {

using ir::Search;

namespace {

// The keys of an entry.
uint32_t widthOf(const ir::Node& node) {
  switch (node.search) {
    case Search::Granularity: return 4;
    case Search::Prediction: return kWidthOf<Tile>;
    case Search::HostRanked:
    case Search::Network: return 1;
    default: return node.keys.size();
  }
}

bool isPrediction(Search search) { return search == Search::Prediction || search == Search::HostRanked; }
bool isStepGrid(Search search) { return search == Search::StepGrid || search == Search::KdGrid; }

// By key, then fastest first. Entries can tie in both, and then the order that libstdc++'s unstable std::sort leaves
// decides answers. It depends only on the results of the comparisons, so sorting positions gives upstream's order.
std::vector<uint32_t> sortedOrder(const ir::Node& node, uint32_t width) {
  const ir::TableData& table = *node.table;
  const auto before = [&](uint32_t a, uint32_t b) {
    const int64_t *x = &table.keys[size_t{a} * width], *y = &table.keys[size_t{b} * width];
    for (uint32_t i = 0; i < width; ++i) {
      if (x[i] != y[i]) return x[i] < y[i];
    }
    if (node.search == Search::Granularity) return a < b;
    return !table.speeds.empty() && table.speeds[a] > table.speeds[b];
  };
  std::vector<uint32_t> order(table.rows.size());
  std::iota(order.begin(), order.end(), 0);
  if (std::ranges::adjacent_find(order, std::not_fn(before)) != order.end())
    std::sort(order.begin(), order.end(), before);
  return order;
}

void addEntries(IndexWriter& index, const ir::Node& node, std::span<const uint8_t> groups) {
  const ir::TableData& data = *node.table;
  const std::vector<uint32_t> order = sortedOrder(node, index.header.width);
  SortedTable table{index.header.width, {}, {}};
  table.keys.reserve(data.keys.size());
  table.rows.reserve(order.size());
  std::vector<double> speeds;
  for (const uint32_t entry : order) {
    const auto key = std::span(data.keys).subspan(size_t{entry} * table.width, table.width);
    table.keys.insert(table.keys.end(), key.begin(), key.end());
    table.rows.push_back(data.rows[entry]);
    if (!data.speeds.empty()) speeds.push_back(data.speeds[entry]);
  }

  const bool fast = !groups.empty(), exact = node.search == Search::Equality || node.search == Search::Granularity;
  if (isStepGrid(node.search) || node.search == Search::CostGrid) addGrid(index, table, groups);
  // A StepGrid has a model only to say that its release has the later rules.
  if (index.header.search() == Search::KdGrid)
    addKdTree(index, table, node.search == Search::KdGrid || !data.model.empty());
  if (exact) addKeyHash(index, table);
  if (fast && node.search == Search::Euclidean && index.header.scansAll == 0) addBoxTree(index, table, speeds, groups);
  if (index.header.search() != Search::StepGrid) {
    index.header.rows = index.add(table.rows);
    index.header.keys = index.add(table.keys, Blob::kAlignment);
    if (!speeds.empty() && !exact) index.header.speeds = index.add(speeds);
  }
  if (!fast) index.header.origins = index.add(order);
}

uint32_t firstRows(const Index& index, Judge& judge, std::span<Solution> out) {
  uint32_t count = 0;
  for (uint32_t row = 0; row < index.rowCount && count < out.size(); ++row)
    count += only(judge.ask(row, kNoEntry), out.subspan(count));
  return count;
}

// Upstream draws one by rand(). Any is as good as another, so we take the lowest.
Solution lowestIndex(const Index& index, Judge& judge) {
  Solution lowest;
  for (uint32_t row = 0; row < index.rowCount; ++row) {
    if (const Solution found = judge.ask(row, kNoEntry); found && (!lowest || found < lowest)) lowest = found;
  }
  return lowest;
}

}  // namespace

void require(bool holds, std::string_view rule) {
  if (!holds) throw Error("bad-table", std::string(rule));
}

void requireRowForEachEntry(const ir::Node& node) {
  require(std::ranges::equal(node.table->rows, std::views::iota(size_t{0}, node.rows.size())),
          "it needs one entry for each row, in order");
}

bool hasVariants(Search search) {
  return isStepGrid(search) || search == Search::Euclidean || search == Search::Manhattan || search == Search::Ratio ||
         search == Search::Jsd;
}

void validate(const ir::Pool& pool, const ir::Node& node) {
  if (node.table == nullptr) return;
  const ir::TableData& table = *node.table;
  const bool isForest = node.search == Search::FirstTree || node.search == Search::RankedTrees;
  for (size_t i = 0; i < node.keys.size(); ++i) {
    const Type type = pool[node.keys[i]].type;
    const bool isFeature = node.search == Search::Network || (isForest && i + 1 < node.keys.size());
    require(isFeature ? type == Type::F32 : ir::isInteger(type), "a key has the wrong type");
  }
  require(table.keys.size() == table.rows.size() * widthOf(node), "its entries' keys have the wrong length");
  require(std::ranges::none_of(table.speeds, [](double speed) { return std::isnan(speed); }), "a speed is NaN");
  if (isStepGrid(node.search) || node.search == Search::CostGrid || node.search == Search::Jsd) {
    require(node.keys.size() >= 3, "its distance needs at least three properties");
  }
  require(node.search != Search::Range || node.keys.size() == kRangeKeys, "a Range needs eight properties");
  if (isForest) validateForest(node);
  if (isPrediction(node.search)) validatePrediction(node);
  if (node.search == Search::Network) validateNetwork(node);
  if (node.search == Search::Granularity) validateGranularity(node);
}

Blob prepare(const ir::Node& node, std::span<const uint8_t> groups, Variants variants) {
  IndexWriter index;
  index.header.kind = static_cast<uint32_t>(variants.kdTree && isStepGrid(node.search) ? Search::KdGrid : node.search);
  index.header.width = widthOf(node);
  index.header.scansAll = variants.scansAll ? 1 : 0;
  index.header.foldsBatch = index.header.width > 3 && !variants.keepsBatch ? 1 : 0;
  index.header.rowCount = node.rows.size();
  if (node.table != nullptr) {
    index.header.entries = node.table->rows.size();
    if (isPrediction(node.search)) {
      addPrediction(index, node, !groups.empty());
    } else if (node.search == Search::Network) {
      addNetwork(index, node);
    } else {
      addEntries(index, node, groups);
    }
    if (node.search != Search::Network) index.header.model = index.add(node.table->model);
  }
  return std::move(index).finish();
}

uint32_t rank(const Index& index, Key key, Judge& judge, std::span<Solution> out) {
  switch (index.search()) {
    case Search::InOrder:
    case Search::Screened:
    case Search::List: return firstRows(index, judge, out);
    case Search::Equality: return only(exactMatch(index, key, judge), out);
    case Search::Euclidean:
      return only(index.boxes ? nearestByTree(index, key, judge) : nearestByScan(index, key, judge), out);
    case Search::Manhattan:
    case Search::Ratio:
    case Search::Jsd: return only(nearestByScan(index, key, judge), out);
    case Search::Random: return only(lowestIndex(index, judge), out);
    case Search::CostGrid: return only(bestInCostGrid(index, key, judge), out);
    case Search::StepGrid: return rankInStepGrid(index, key, judge, out);
    case Search::FirstTree:
    case Search::RankedTrees: return rankByForest(index, key, judge, out);
    case Search::Range: return only(firstInRange(index, key, judge), out);
    case Search::KdGrid: return rankInKdGrid(index, key, judge, out);
    case Search::Prediction:
    case Search::HostRanked: return rankByPrediction(index, key, judge, out);
    case Search::Network: return rankByNetwork(index, key, judge, out);
    case Search::Granularity: return only(bestByGranularity(index, key, judge), out);
  }
  return 0;
}

std::optional<double> distanceBetween(Search search, Key query, std::span<const int64_t> entry) {
  const size_t last = entry.size() > 3 ? 3 : 2;
  switch (search) {
    case Search::Equality:
    case Search::Euclidean: return Euclidean::distance(query, entry.data(), entry.size());
    case Search::Manhattan: return Manhattan::distance(query, entry.data(), entry.size());
    case Search::Ratio: return Ratio::distance(query, entry.data(), entry.size());
    case Search::Jsd: return Jsd::distance(query, entry.data(), entry.size());
    case Search::CostGrid: return costGridDistance(query, entry.data());
    case Search::KdGrid:
    case Search::StepGrid: return gapInK(query[last], entry[last]);
    default: return std::nullopt;
  }
}

}  // namespace predjit::search
