// The searches that compute their ranking, at the ties and thresholds where upstream's comparisons show.
#include "ir/arithmetic.hpp"
#include "tests/search/support.hpp"

namespace predjit::test {
namespace {

using ir::Search;

Rows bestOf(const ir::Node& node, const Numbers& key) {
  RowJudge judge(std::vector<bool>(node.rows.size(), true));
  return ranked(indexOf(node, true), key, judge, 1);
}

TEST(CostGrid, TheFasterOfTwoEntriesOfEqualCostWins) {
  const ir::TableData table{.rows = {0, 1}, .keys = {64, 64, 64, 64, 64, 64}, .speeds = {1, 2}};
  EXPECT_EQ(bestOf(nodeOf(Search::CostGrid, 3, 2, table), {60, 60, 60}), Rows{1});
}

TEST(CostGrid, TilesASizeUpTo32768) {
  const int64_t entry[] = {16384, 100, 8, 0}, largest[] = {32768, 100, 8, 0}, beyond[] = {32769, 100, 8, 0};
  EXPECT_EQ(search::costGridDistance(largest, entry), 100 * 2);
  EXPECT_EQ(search::costGridDistance(beyond, entry), 10000 * 16385);
}

TEST(Forest, AFeatureAtTheThresholdTakesTheLowerWay) {
  // One tree of one branch: yes if feature 0 is at most 64. The last row is the fallback.
  const ir::Node node = nodeOf(Search::FirstTree, 2, 2, {.model = {1, 0, 64, -2, -1}});
  const auto at = [&](float feature) { return bestOf(node, {static_cast<int64_t>(ir::toBits(feature)), 0}); };
  EXPECT_EQ(at(64), Rows{0});
  EXPECT_EQ(at(65), Rows{1});
  EXPECT_EQ(at(NAN), Rows{1});
}

TEST(Granularity, BetweenTwoIdealSpeedsTheOneAtTheLowerKCounts) {
  // The rows have one shape. The first has the speed 1 at k = 32 and 9 at k = 96, and the second always 5.
  const ir::TableData table{.model = {64, 64, 16, 16, 1, 1, 0, 2, 32, 1, 96, 9,  //
                                      64, 64, 16, 16, 1, 1, 0, 1, 64, 5}};
  const ir::Node node = nodeOf(Search::Granularity, 5, 2, table);
  EXPECT_EQ(bestOf(node, {512, 512, 1, 64, 64}), Rows{1});
  EXPECT_EQ(bestOf(node, {512, 512, 1, 65, 64}), Rows{0});
}

}  // namespace
}  // namespace predjit::test
