// An atlas against the search that it was made from.
#include "search/atlas.hpp"

#include "tests/search/support.hpp"

namespace predjit::test {
namespace {

search::Blob gridOf(size_t width, const Numbers& keys, search::Variants variants = {}) {
  ir::TableData data;
  data.keys = keys;
  for (uint32_t row = 0; row < keys.size() / width; ++row) data.rows.push_back(row);
  return indexOf(nodeOf(ir::Search::StepGrid, width, data.rows.size(), data), true, variants);
}

// Returns for how many of the queries the atlas knew the row.
size_t compareWithSearch(const search::Blob& grid, const search::Blob& atlas, const Numbers& sizes, Dice& dice) {
  const auto& index = grid.header<search::Index>();
  const bool hasBatch = index.width == 4;
  RowJudge passesAll(std::vector<bool>(index.rowCount, true));
  size_t known = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const auto size = [&] { return dice.among(sizes) + dice.among({-1, 0, 0, 1, 7}); };
    const Numbers key =
        hasBatch ? Numbers{size(), size(), dice.among({1, 1, 0, 2, 40}), size()} : Numbers{size(), size(), size(), 0};
    Numbers changed = key;
    const uint32_t row = search::firstRow(atlas.header<search::Atlas>(), changed.data(), hasBatch);
    RowJudge judge(index.rowCount, dice);
    EXPECT_EQ(ranked(grid, changed, judge, 1), ranked(grid, key, judge, 1));
    if (row == search::kNoEntry) continue;
    ++known;
    EXPECT_EQ(Rows{static_cast<int>(row)}, ranked(grid, key, passesAll, 1));
    judge.passing[row] = true;
    EXPECT_EQ(Rows{static_cast<int>(row)}, ranked(grid, key, judge, 1));
  }
  return known;
}

TEST(Atlas, NamesTheRowThatWinsIfItPasses) {
  const Numbers someSizes[] = {
      {1, 2, 3, 16, 17},
      {1, 8, 16, 24, 32, 48, 64, 96, 128, 160, 192, 256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096},
      {-9, 0, 1, 4096, INT32_MAX - 1, INT32_MAX, int64_t{1} << 40}};
  size_t known = 0;
  for (uint64_t seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Numbers& sizes = someSizes[seed % std::size(someSizes)];
    const size_t width = 3 + dice.below(2);
    const Numbers batches = dice.below(3) == 0 ? Numbers{0, 1, 2, 40} : Numbers{1};
    Numbers keys(width * dice.among({1, 3, 40, 500}));
    for (size_t i = 0; i < keys.size(); ++i) keys[i] = dice.among(width == 4 && i % 4 == 2 ? batches : sizes);
    const search::Blob grid = gridOf(width, keys, {.keepsBatch = dice.below(4) == 0});
    if (const std::optional<search::Blob> atlas = search::chart(grid.header<search::Index>()))
      known += compareWithSearch(grid, *atlas, sizes, dice);
  }
  EXPECT_GT(known, 6000U);
}

TEST(Atlas, IsNotMadeForMoreRowsThanItCanNumber) {
  const auto charts = [](uint32_t row) {
    const ir::Node node = nodeOf(ir::Search::StepGrid, 3, row + 1, {.rows = {row}, .keys = {8, 8, 8}});
    return search::chart(indexOf(node, true).header<search::Index>()).has_value();
  };
  EXPECT_TRUE(charts(65534));
  EXPECT_FALSE(charts(65536));
}

TEST(Atlas, IsNotMadeForATableWhoseSizesAreAllDifferent) {
  Numbers keys;
  for (int64_t size = 1; size <= 200; ++size) keys.insert(keys.end(), {size, size * 7 % 211, size});
  EXPECT_FALSE(search::chart(gridOf(3, keys).header<search::Index>()));
  keys.resize(size_t{3} * 8);
  EXPECT_TRUE(search::chart(gridOf(3, keys).header<search::Index>()));
}

}  // namespace
}  // namespace predjit::test
