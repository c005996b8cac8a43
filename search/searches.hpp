// The searches that index.cpp dispatches to, each in a file of its own.
#pragma once

#include <algorithm>

#include "search/index.hpp"

namespace predjit::search {

using IndexWriter = BlobWriter<Index>;

/// A table's entries in upstream's order.
struct SortedTable {
  uint32_t width;
  std::vector<int64_t> keys;
  std::vector<uint32_t> rows;

  [[nodiscard]] uint32_t size() const { return rows.size(); }
  [[nodiscard]] std::span<const int64_t> keyOf(uint32_t entry) const {
    return std::span(keys).subspan(size_t{entry} * width, width);
  }
  [[nodiscard]] bool startsKey(uint32_t entry) const {
    return entry == 0 || !std::ranges::equal(keyOf(entry), keyOf(entry - 1));
  }
};

void addKeyHash(IndexWriter& index, const SortedTable& table);
void addGrid(IndexWriter& index, const SortedTable& table, std::span<const uint8_t> groups);
void addBoxTree(IndexWriter& index, const SortedTable& table, std::span<const double> speeds,
                std::span<const uint8_t> groups);

/// `fallsBack` chooses the later rules, in which the StepGrid's walk takes over for a batch or when nothing passes.
void addKdTree(IndexWriter& index, const SortedTable& table, bool fallsBack);

Solution nearestByScan(const Index& index, Key key, Judge& judge);
Solution nearestByTree(const Index& index, Key key, Judge& judge);
/// The same without the vector instructions that baseline x86-64 lacks.
Solution nearestByTreeBaseline(const Index& index, Key key, Judge& judge);

Solution bestInCostGrid(const Index& index, Key key, Judge& judge);
double costGridDistance(Key query, Key entry);

uint32_t rankInKdGrid(const Index& index, Key key, Judge& judge, std::span<Solution> out);

inline constexpr uint32_t kRangeKeys = 8;
Solution firstInRange(const Index& index, Key key, Judge& judge);

void validateNetwork(const ir::Node& node);
void addNetwork(IndexWriter& index, const ir::Node& node);
uint32_t rankByNetwork(const Index& index, Key key, Judge& judge, std::span<Solution> out);

void validateForest(const ir::Node& node);
uint32_t rankByForest(const Index& index, Key key, Judge& judge, std::span<Solution> out);

void validateGranularity(const ir::Node& node);
Solution bestByGranularity(const Index& index, Key key, Judge& judge);

/// Throws an Error for a table that breaks `rule`, unless it `holds`.
void require(bool holds, std::string_view rule);
/// Likewise, unless each entry stands for the row of the same number.
void requireRowForEachEntry(const ir::Node& node);

/// For a search that finds one solution at most.
inline uint32_t only(Solution found, std::span<Solution> out) {
  out[0] = found;
  return found ? 1 : 0;
}

}  // namespace predjit::search
