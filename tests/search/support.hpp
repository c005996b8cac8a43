// Tables and judges for the tests of the searches.
#pragma once

#include <gtest/gtest.h>

#include <random>

#include "search/searches.hpp"

namespace predjit::test {

using Numbers = std::vector<int64_t>;
using Rows = std::vector<int>;

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}
  uint32_t below(size_t count) { return engine_() % count; }
  int64_t among(const Numbers& values) { return values[below(values.size())]; }

 private:
  std::mt19937_64 engine_;
};

/// A row yields the solution of its own number, if it passes.
class RowJudge final : public search::Judge {
 public:
  /// All rows pass, or most, few or none.
  RowJudge(size_t rows, Dice& dice) {
    const int64_t percent = dice.among({100, 100, 80, 50, 10, 3, 0});
    for (size_t row = 0; row < rows; ++row) passing.push_back(dice.below(100) < percent);
  }
  explicit RowJudge(std::vector<bool> rows) : passing(std::move(rows)) {}

  Solution ask(uint32_t row, uint32_t /*entry*/) override {
    return passing.at(row) ? Solution{static_cast<int32_t>(row)} : Solution{};
  }
  uint32_t liveGroups() override {
    uint32_t groups = 0;
    for (size_t row = 0; row < passing.size(); ++row) groups |= passing[row] ? 1U << row % 32 : 0;
    return groups;
  }

  std::vector<bool> passing;
};

inline ir::Node nodeOf(ir::Search kind, size_t keys, size_t rows, ir::TableData table) {
  return {.search = kind,
          .rows = std::vector<ir::Row>(rows),
          .keys = std::vector<ir::ExprId>(keys),
          .table = std::make_shared<ir::TableData>(std::move(table))};
}

/// The index of a plan if `fast`, and otherwise that of the interpreter.
inline search::Blob indexOf(const ir::Node& node, bool fast, search::Variants variants = {}) {
  std::vector<uint8_t> groups;
  for (size_t row = 0; fast && row < node.rows.size(); ++row) groups.push_back(row % 32);
  return search::prepare(node, groups, variants);
}

template <class Rank = decltype(&search::rank)>
Rows ranked(const search::Blob& index, Numbers key, search::Judge& judge, size_t count, Rank rank = search::rank) {
  key.resize(key.size() + 4);
  std::vector<Solution> out(count);
  out.resize(rank(index.header<search::Index>(), key.data(), judge, out));
  Rows rows;
  for (const Solution solution : out) rows.push_back(solution.index);
  return rows;
}

}  // namespace predjit::test
