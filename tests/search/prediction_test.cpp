// The analytical model against upstream's estimates, and its ranking against two whole sorts.
#include "search/prediction.hpp"

#include <map>

#include "frontend/format/document.hpp"
#include "frontend/gemm/device.hpp"
#include "frontend/gemm/problem_builder.hpp"
#include "search/lazy_sort.hpp"
#include "tests/ir/errors.hpp"
#include "tests/search/support.hpp"
#include "tests/support/paths.hpp"

namespace predjit::test {
namespace {

using search::PredictionQuery;
using search::Tile;

constexpr PredictionQuery kUsual{4096, 512, 1, 1024, 2, 2, 1, 0, 90500, 256, 163840, 4194304, 2200000, 2000000};

template <class Keys>
Numbers numbersOf(const Keys& keys) {
  const auto numbers = std::bit_cast<std::array<int64_t, search::kWidthOf<Keys>>>(keys);
  return {numbers.begin(), numbers.end()};
}

ir::Node tableOf(const std::vector<Tile>& tiles) {
  ir::TableData table{{}, {}, {}, {0}};
  for (const Tile& tile : tiles) {
    table.rows.push_back(table.rows.size());
    for (const int64_t number : numbersOf(tile)) table.keys.push_back(number);
  }
  return nodeOf(ir::Search::Prediction, search::kWidthOf<PredictionQuery>, tiles.size(), std::move(table));
}

std::vector<double> estimatesOf(const search::Blob& index, const PredictionQuery& query) {
  return search::estimatesOf(index.header<search::Index>(), numbersOf(query).data());
}

uint64_t bytesOf(const std::string& type) {
  const std::map<std::string, uint64_t> wide{{"Half", 2},   {"BFloat16", 2},      {"Float", 4},        {"Int32", 4},
                                             {"Int8x4", 4}, {"XFloat32", 4},      {"ComplexFloat", 8}, {"Double", 8},
                                             {"Int64", 8},  {"ComplexDouble", 16}};
  return wide.contains(type) ? wide.at(type) : 1;
}

TEST(Prediction, EstimatesEqualUpstreamsToTheBit) {
  PREDJIT_NEEDS_SHARED();
  size_t count = 0;
  frontend::forEachJsonLine(
      "latencies", readFile(corpusDir() / "tensilelite7/latencies.jsonl"), [&](const Value& line) {
        const Value &problem = line.at("problem"), &sizes = line.at("sizeMapping");
        const auto size = [&](const char* name) { return problem.at(name).asUnsigned(); };
        const auto part = [&](const char* name, size_t i) { return sizes.at(name).asList().at(i).asInt(); };
        const auto transposes = [&](const char* name) { return problem.at(name).asString() != "N" ? 1U : 0U; };
        const Device device = frontend::deviceFrom(line.at("hardware"));
        const PredictionQuery query{size("m"),
                                    size("n"),
                                    size("batch"),
                                    size("k"),
                                    bytesOf(problem.at("a_type").asString()),
                                    bytesOf(problem.at("c_type").asString()),
                                    transposes("trans_a"),
                                    transposes("trans_b"),
                                    frontend::archNumber(device.arch),
                                    device.cu_count,
                                    device.lds_bytes,
                                    device.l2_bytes,
                                    device.clock_khz,
                                    device.memory_clock_khz};
        const Tile tile{0,
                        part("macroTile", 0),
                        part("macroTile", 1),
                        sizes.at("depthU").asInt(),
                        part("matrixInstruction", 0),
                        part("matrixInstruction", 1),
                        part("matrixInstruction", 2),
                        1};
        const Value& expected = line.at("estimate");
        ++count;
        if (HasFailure()) return;
        EXPECT_EQ(estimatesOf(indexOf(tableOf({tile}), true), query).at(0),
                  expected.isNull() ? HUGE_VAL : std::stod(expected.asString()))
            << "on line " << count;
      });
  EXPECT_EQ(count, 3000);
}

Rows sortedTwice(const std::vector<Tile>& tiles, const std::vector<double>& estimates, const RowJudge& judge,
                 size_t count) {
  Rows order, found;
  for (size_t entry = 0; entry < tiles.size(); ++entry) {
    if (estimates[entry] != HUGE_VAL) order.push_back(static_cast<int>(entry));
  }
  std::sort(order.begin(), order.end(), [&](int a, int b) { return estimates[a] < estimates[b]; });
  const auto intensity = [&](int entry) {
    const Tile& t = tiles[entry];
    return static_cast<double>(2 * t.x * t.y * t.z) / static_cast<double>(t.x * t.z + t.y * t.z + t.x * t.y);
  };
  std::sort(order.begin(),
            std::ranges::find_if(order, [&](int entry) { return estimates[entry] - estimates[order[0]] >= 10; }),
            [&](int a, int b) { return intensity(a) > intensity(b); });
  for (size_t i = 0; i < order.size() && found.size() < count; ++i) {
    const auto first =
        std::ranges::find_if(tiles, [&](const Tile& t) { return std::memcmp(&t, &tiles[order[i]], sizeof t) == 0; });
    if (judge.passing[first - tiles.begin()]) found.push_back(static_cast<int>(first - tiles.begin()));
  }
  return found;
}

TEST(Prediction, RanksAsTwoWholeSortsDo) {
  for (uint64_t seed = 0; seed < 60 && !HasFailure(); ++seed) {
    Dice dice(seed);
    const Numbers sides = seed % 2 == 0 ? Numbers{16, 32, 256} : Numbers{16, 32, 48, 64, 96, 128, 192, 256};
    std::vector<Tile> tiles(seed == 0 ? 3000 : dice.among({1, 5, 16, 17, 40, 130, 300}));
    for (Tile& tile : tiles) {
      const int64_t side = dice.among({16, 32});
      tile = {0,    dice.among(sides),   dice.among(sides),    dice.among({32, 64, 512}), side,
              side, dice.among({8, 16}), dice.among({1, 1, 2})};
    }
    const search::Blob indexes[] = {indexOf(tableOf(tiles), false), indexOf(tableOf(tiles), true)};
    for (int round = 0; round < 12; ++round) {
      PredictionQuery query = kUsual;
      for (uint64_t* size : {&query.m, &query.n, &query.k}) *size = dice.among({1, 16, 100, 512, 4096, 50000});
      query.transposesA = dice.below(2);
      query.transposesB = dice.below(2);
      query.ldsBytes = dice.among({1024, 65536, 163840});
      RowJudge judge(tiles.size(), dice);
      for (const size_t count : {1, 8, 100}) {
        const Rows expected = sortedTwice(tiles, estimatesOf(indexes[0], query), judge, count);
        for (const search::Blob& index : indexes) {
          for (const auto rank : {search::rankByPrediction, search::rankByPredictionBaseline})
            EXPECT_EQ(ranked(index, numbersOf(query), judge, count, rank), expected)
                << "seed " << seed << ", top " << count;
        }
      }
    }
  }
}

TEST(Prediction, AnswersWhereUpstreamIsUndefined) {
  const search::Blob index = indexOf(tableOf({{0, 256, 256, 64, 16, 16, 16, 1}, {1, 16, 16, 64, 16, 16, 16, 1}}), true);
  RowJudge judge({true, true});
  for (uint64_t PredictionQuery::* size : {&PredictionQuery::m, &PredictionQuery::n, &PredictionQuery::batch}) {
    PredictionQuery query = kUsual;
    query.*size = 1;
    const std::vector<double> ofOne = estimatesOf(index, query);
    query.*size = 0;
    EXPECT_EQ(estimatesOf(index, query), ofOne);
  }
  PredictionQuery query = kUsual;
  query.m = query.n = query.k = query.batch = UINT64_MAX;
  EXPECT_EQ(ranked(index, numbersOf(query), judge, 8), (Rows{0, 1}));
  query.ldsBytes = 4096;
  EXPECT_EQ(ranked(index, numbersOf(query), judge, 8), Rows{1});
  query.ldsBytes = 4095;
  EXPECT_EQ(ranked(index, numbersOf(query), judge, 8), Rows{});
}

// McIlroy's adversary gives values that drive this std::sort into its heap sort.
std::vector<double> worstCase(int size) {
  std::vector<double> values(size, size);
  Rows order(size);
  std::iota(order.begin(), order.end(), 0);
  int fixed = 0, candidate = 0;
  std::sort(order.begin(), order.end(), [&](int a, int b) {
    if (values[a] == size && values[b] == size) values[a == candidate ? a : b] = fixed++;
    candidate = values[a] == size ? a : values[b] == size ? b : candidate;
    return values[a] < values[b];
  });
  for (double& value : values) value = value < size / 4.0 ? value : size / 4.0 + std::fmod(value, 7);
  return values;
}

TEST(LazySort, LeavesTiesAsStdSortDoes) {
  Dice dice(1);
  for (int size = 0; size < 400; ++size) {
    std::vector<double> values = worstCase(size);
    const int64_t distinct = dice.among({1, 2, 5, 50, 1000});
    for (double& value : values) value = size % 4 == 0 ? value : dice.below(distinct);
    std::vector<uint32_t> expected(size);
    std::iota(expected.begin(), expected.end(), 0);
    std::vector<uint32_t> items = expected;
    std::sort(expected.begin(), expected.end(), [&](uint32_t a, uint32_t b) { return values[a] < values[b]; });
    values.insert(values.begin(), search::kSortMargin, 0);
    values.resize(values.size() + search::kSortMargin);
    search::LazySort<search::BaselineMasks> sort(values.data() + search::kSortMargin, items.data(), size);
    while (!sort.finished()) sort.advance();
    ASSERT_EQ(items, expected) << size;
  }
}

}  // namespace
}  // namespace predjit::test
