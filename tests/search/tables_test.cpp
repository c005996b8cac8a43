// The searches of Matching tables, against plain loops over the sorted entries.
#include <cfloat>
#include <cmath>

#include "search/exact.hpp"
#include "search/grid.hpp"
#include "tests/search/support.hpp"

namespace predjit::test {
namespace {

using ir::Search;

struct Entry {
  Numbers key;
  int row;
  double speed = 0;
};

// Few distinct values make many ties and equal keys.
const Numbers kSizes[] = {{1, 2, 3, 4},
                          {1, 1, 2, 4, 8, 12, 16, 20, 24, 32, 40, 48, 56, 64, 96, 128, 160, 192, 224, 256, 512, 1024},
                          {0, 1, 4096, 16777216, 16777217, 16777219, INT32_MAX - 2, INT32_MAX},
                          {-(int64_t{1} << 40), INT32_MIN, -3, -1, 0, 1, 3, int64_t{1} << 31, int64_t{1} << 40}};

struct Table {
  Table(Search kind, size_t width, size_t rowCount, std::vector<Entry> given) : entries(std::move(given)) {
    ir::TableData data;
    for (const Entry& entry : entries) {
      data.keys.insert(data.keys.end(), entry.key.begin(), entry.key.end());
      data.rows.push_back(entry.row);
      data.speeds.push_back(entry.speed);
    }
    node = nodeOf(kind, width, rowCount, std::move(data));
    std::sort(entries.begin(), entries.end(),
              [](const Entry& a, const Entry& b) { return a.key < b.key || (a.key == b.key && a.speed > b.speed); });
  }

  std::vector<Entry> entries;
  ir::Node node;
};

Table randomTable(Search kind, size_t width, const Numbers& sizes, Dice& dice) {
  const size_t rows = 1 + dice.below(70);
  const bool unbatched = dice.below(2) == 0;
  std::vector<Entry> entries(dice.among({1, 2, 9, 40, 150, 600}));
  for (Entry& entry : entries) {
    for (size_t i = 0; i < width; ++i) entry.key.push_back(i == 2 && width > 3 && unbatched ? 1 : dice.among(sizes));
    entry.row = static_cast<int>(dice.below(rows));
    entry.speed = dice.below(3);
  }
  return {kind, width, rows, std::move(entries)};
}

// Calls `check(table, indexes, key, judge)` for many queries on each of many tables.
template <class Check>
void forRandomQueries(Search kind, const Numbers& widths, search::Variants variants, Check check) {
  for (uint64_t seed = 0; seed < 80 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Numbers& sizes = kSizes[seed % std::size(kSizes)];
    const size_t width = dice.among(widths);
    const Table table = randomTable(kind, width, sizes, dice);
    const search::Blob indexes[] = {indexOf(table.node, false, variants), indexOf(table.node, true, variants)};
    for (int query = 0; query < 30; ++query) {
      Numbers key = table.entries[dice.below(table.entries.size())].key;
      for (int64_t& part : key) {
        if (query % 5 != 0) part = dice.among(sizes) + dice.among({0, 0, 0, 1, -1, 2});
      }
      RowJudge judge(table.node.rows.size(), dice);
      for (const search::Blob& index : indexes) check(table.entries, index, key, judge);
    }
  }
}

double squared(int64_t a, int64_t b) { return static_cast<double>(a - b) * static_cast<double>(a - b); }

double euclidean(const Numbers& a, const Numbers& b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += squared(a[i], b[i]);
  return sum;
}

Rows nearest(const std::vector<Entry>& entries, const Numbers& key, const RowJudge& judge) {
  const ptrdiff_t start = std::ranges::lower_bound(entries, key, {}, &Entry::key) - entries.begin();
  Rows best;
  double least = DBL_MAX, speed = 0;
  for (const int step : {1, -1}) {
    for (ptrdiff_t i = step > 0 ? start : start - 1; i >= 0 && i < std::ssize(entries); i += step) {
      const Entry& entry = entries[i];
      if (!best.empty() && entry.key != key && squared(key[0], entry.key[0]) >= least) break;
      const double distance = euclidean(key, entry.key);
      if (!judge.passing[entry.row] || distance > least || (distance == least && entry.speed <= speed)) continue;
      best = {entry.row};
      least = distance;
      speed = entry.speed;
    }
  }
  return best;
}

TEST(Euclidean, EveryFormGivesTheScansAnswer) {
  int trees = 0;
  forRandomQueries(Search::Euclidean, {1, 2, 3, 3, 4, 4, 5}, {},
                   [&](auto& entries, auto& index, auto& key, auto& judge) {
                     const Rows expected = nearest(entries, key, judge);
                     EXPECT_EQ(ranked(index, key, judge, 2), expected);
                     if (!index.template header<search::Index>().boxes) return;
                     ++trees;
                     for (const auto byTree : {search::nearestByTree, search::nearestByTreeBaseline}) {
                       const auto rank = [&](auto& header, auto* bits, auto& asked, auto& out) {
                         return search::only(byTree(header, bits, asked), out);
                       };
                       EXPECT_EQ(ranked(index, key, judge, 1, rank), expected);
                     }
                   });
  EXPECT_GT(trees, 1000);
}

TEST(Euclidean, TheTreeTellsRowsApartBeyond16Bits) {
  const Table table(Search::Euclidean, 3, 65538, {{{8, 8, 8}, 65537}, {{64, 64, 64}, 0}});
  RowJudge judge(std::vector<bool>(65538, true));
  EXPECT_EQ(ranked(indexOf(table.node, true), {9, 9, 9}, judge, 1), Rows{65537});
}

TEST(Euclidean, TheFastestOfManyPointsAtOneDistanceWins) {
  std::vector<Entry> ring;
  for (int64_t n = -5; n <= 5; ++n) {
    for (int64_t k = -5; k <= 5; ++k) {
      if (n * n + k * k == 25) ring.push_back({{10, 10 + n, 10 + k}, static_cast<int>(ring.size())});
    }
  }
  ASSERT_EQ(ring.size(), 12U);
  RowJudge judge(std::vector<bool>(ring.size(), true));
  for (Entry& fastest : ring) {
    fastest.speed = 1;
    const Table table(Search::Euclidean, 3, ring.size(), ring);
    EXPECT_EQ(ranked(indexOf(table.node, true), {10, 10, 10}, judge, 1), Rows{fastest.row});
    fastest.speed = 0;
  }
}

TEST(Euclidean, TheNaiveSearchTakesTheFirstOfTheNearest) {
  forRandomQueries(Search::Euclidean, {3, 4}, {.scansAll = true},
                   [](auto& entries, auto& index, auto& key, auto& judge) {
                     Rows expected;
                     double least = DBL_MAX;
                     for (const Entry& entry : entries) {
                       if (!judge.passing[entry.row] || euclidean(key, entry.key) >= least) continue;
                       least = euclidean(key, entry.key);
                       expected = {entry.row};
                     }
                     EXPECT_EQ(ranked(index, key, judge, 1), expected);
                   });
}

TEST(Equality, TriesOnlyTheFirstEntryWithTheKey) {
  forRandomQueries(Search::Equality, {1, 3, 4, 6}, {}, [](auto& entries, auto& index, auto& key, auto& judge) {
    const auto found = std::ranges::find(entries, key, &Entry::key);
    EXPECT_EQ(ranked(index, key, judge, 2),
              found != entries.end() && judge.passing[found->row] ? Rows{found->row} : Rows{});
  });
}

TEST(Equality, FindsKeysThatAllBelongInTheLastSlot) {
  std::vector<Entry> entries;
  for (Numbers key{1, 1, 1, 1}; entries.size() < 8; ++key[0]) {
    if (search::hashOfKey(key.data(), 4) >> 56 == 255) entries.push_back({key, static_cast<int>(entries.size())});
  }
  const search::Blob index = indexOf(Table(Search::Equality, 4, entries.size(), entries).node, true);
  RowJudge judge(std::vector<bool>(entries.size(), true));
  for (const Entry& entry : entries) EXPECT_EQ(ranked(index, entry.key, judge, 1), Rows{entry.row});
  // A free slot must follow them, or a miss would read on.
  const auto& header = index.header<search::Index>();
  EXPECT_EQ(header.at(header.hash)[(UINT64_MAX >> header.hashShift) + entries.size()], search::kNoEntry);
}

TEST(Range, TheFirstEntryThatHoldsTheQueryDecides) {
  const Table table(Search::Range, 8, 3,
                    {{{64, -1, -1, -1, -1, -1, -1, -1}, 2},
                     {{16, 64, 8, 32, 1, 2, 128, 256}, 0},
                     {{-1, 15, -1, -1, -1, -1, -1, 100}, 1}});
  const search::Blob index = indexOf(table.node, true);
  const auto at = [&](int64_t m, int64_t n, int64_t batch, int64_t k, bool firstPasses = true) {
    RowJudge judge({firstPasses, true, true});
    return ranked(index, {m, m, n, n, batch, batch, k, k}, judge, 3);
  };
  EXPECT_EQ(at(16, 8, 1, 128), Rows{0});
  EXPECT_EQ(at(64, 32, 2, 256), Rows{0});
  EXPECT_EQ(at(64, 32, 2, 256, false), Rows{});
  EXPECT_EQ(at(64, 33, 2, 256), Rows{2});
  EXPECT_EQ(at(65, 32, 2, 256), Rows{2});
  EXPECT_EQ(at(0, 8, 1, 100), Rows{1});
  for (const Rows& none : {at(15, 8, 1, 101), at(16, 7, 1, 128), at(16, 8, 0, 128), at(16, 8, 3, 128),
                           at(16, 8, 1, 127), at(16, 8, 1, 257)}) {
    EXPECT_EQ(none, Rows{});
  }
}

struct Span {
  size_t first, end;
};

// The entries of `within` whose `level`th key is the least that is not below `wanted`, or else the greatest.
Span runOf(const std::vector<Entry>& entries, Span within, size_t level, int64_t wanted) {
  if (within.first == within.end) return within;
  Span run{within.first, 0};
  while (entries[run.first].key[level] < std::min(wanted, entries[within.end - 1].key[level])) ++run.first;
  for (run.end = run.first; run.end < within.end && entries[run.end].key[level] == entries[run.first].key[level];)
    ++run.end;
  return run;
}

Rows walked(const std::vector<Entry>& entries, Numbers key, const RowJudge& judge, size_t count, bool folds) {
  Rows found;
  const auto add = [&](const Entry& entry) {
    if (judge.passing[entry.row] && std::ranges::count(found, entry.row) == 0) found.push_back(entry.row);
  };
  const size_t k = key.size() > 3 ? 3 : 2;
  size_t base = 1, step = 0;
  while (base * (base + 1) / 2 < count) ++base;
  Span m{}, n{}, cell{};
  while (cell.end != entries.size() && found.size() < count) {
    const bool nextM = step == base && base != 1;
    step = nextM ? 1 : step + 1;
    base -= nextM ? 1 : 0;
    m = runOf(entries, {nextM ? m.end : n.end, entries.size()}, 0, key[0]);
    n = runOf(entries, m, 1, key[1]);
    cell = runOf(entries, n, 2, key[2]);
    const Entry* best = nullptr;
    for (const Entry& entry : std::span(entries).subspan(cell.first, cell.end - cell.first)) {
      if (judge.passing[entry.row] &&
          (best == nullptr || std::abs(entry.key[k] - key[k]) <= std::abs(best->key[k] - key[k])))
        best = &entry;
    }
    if (std::exchange(folds, false) && k == 3 && key[2] != 1) {
      int64_t& side = key[key[0] > key[1] ? 0 : 1];
      side = static_cast<int64_t>(static_cast<uint64_t>(side) * static_cast<uint64_t>(std::exchange(key[2], 1)));
      if ((best != nullptr ? *best : entries[0]).key[2] == 1) {
        m = n = cell = {};
        base = step = 0;
        continue;
      }
    }
    if (best != nullptr) add(*best);
  }
  for (size_t i = cell.first; i > 0 && found.size() < count;) add(entries[--i]);
  return found;
}

TEST(StepGrid, WalksAsThePlainLoopDoes) {
  for (const bool folds : {true, false}) {
    forRandomQueries(Search::StepGrid, {3, 4, 4, 4}, {.keepsBatch = !folds},
                     [&](auto& entries, auto& index, auto& key, auto& judge) {
                       for (const size_t count : {1, 3, 8})
                         EXPECT_EQ(ranked(index, key, judge, count), walked(entries, key, judge, count, folds))
                             << count;
                     });
  }
}

TEST(Grid, VisitsEachRowOnceOnItsWayBack) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Dice dice(seed);
    const Table table = randomTable(Search::StepGrid, 4, kSizes[1], dice);
    const search::Blob index = indexOf(table.node, true);
    for (uint32_t end = 0; end <= table.entries.size(); end += 1 + dice.below(9)) {
      Rows expected, visited;
      for (uint32_t entry = end; entry-- > 0;) {
        if (std::ranges::count(expected, table.entries[entry].row) == 0) expected.push_back(table.entries[entry].row);
      }
      const size_t wanted = 1 + dice.below(80);
      expected.resize(std::min(expected.size(), wanted));
      search::visitBackwards(index.header<search::Index>(), end, [&](uint32_t row, uint32_t entry) {
        EXPECT_EQ(table.entries[entry].row, row);
        visited.push_back(static_cast<int>(row));
        return visited.size() < wanted;
      });
      ASSERT_EQ(visited, expected) << "seed " << seed << ", from " << end;
    }
  }
}

class KdGrid : public testing::Test {
 protected:
  // By the rules of 6.4 under the switch, or by the later ones.
  Rows at(bool later, const Numbers& key, size_t count = 1) {
    const Table table(later ? Search::KdGrid : Search::StepGrid, 4, 5,
                      {{{100, 100, 1, 64}, 0},
                       {{100, 100, 1, 128}, 1},
                       {{100, 900, 1, 64}, 2},
                       {{200, 110, 1, 64}, 3},
                       {{900, 100, 1, 64}, 4}});
    return ranked(indexOf(table.node, true, {.kdTree = !later}), key, judge, count);
  }

  RowJudge judge{std::vector<bool>(5, true)};
};

TEST_F(KdGrid, TakesTheNearestCellsThatAreLargeEnough) {
  for (const bool later : {false, true}) {
    EXPECT_EQ(at(later, {100, 101, 1, 64}, 8), (Rows{3, 2}));
    EXPECT_EQ(at(later, {100, 100, 1, 96}), Rows{0});
    EXPECT_EQ(at(later, {100, 100, 1, 97}), Rows{1});
    // Past the greatest m, only n must be large enough.
    EXPECT_EQ(at(later, {901, 101, 1, 64}), Rows{3});
  }
}

TEST_F(KdGrid, TheLaterRulesTryHarder) {
  EXPECT_EQ(at(false, {150, 500, 1, 64}), Rows{});
  EXPECT_EQ(at(true, {150, 500, 1, 64}), Rows{3});
  judge.passing[3] = false;
  EXPECT_EQ(at(false, {100, 101, 1, 64}), Rows{});
  EXPECT_EQ(at(true, {100, 101, 1, 64}), Rows{2});
}

TEST_F(KdGrid, OnlyTheEarlierRulesUseTheTreeForABatch) {
  // The nearest cell has two entries, so the tree keeps to it. The walk folds the batch into n.
  EXPECT_EQ(at(false, {50, 55, 2, 64}), Rows{0});
  EXPECT_EQ(at(true, {50, 55, 2, 64}), Rows{2});
  // A cell of one entry makes the tree fold it too.
  EXPECT_EQ(at(false, {150, 50, 2, 64}), Rows{4});
}

}  // namespace
}  // namespace predjit::test
