// The nodes and row rules of the later releases, and the host's ranker and filter, on small libraries.
#include <algorithm>
#include <numeric>

#include "frontend/format/transcode.hpp"
#include "ir/strings.hpp"
#include "predjit/bundle.hpp"
#include "predjit/predjit.h"
#include "predjit/ranker.hpp"
#include "predjit/selector.hpp"
#include "tests/api/support.hpp"
#include "tests/support/paths.hpp"

namespace predjit::test {
namespace {

using Indices = std::vector<int>;

const std::string kSizes =
    "{type: FreeSizeA, index: 0}, {type: FreeSizeB, index: 0}, {type: BatchSize, index: 0}, {type: BoundSize, index: "
    "0}";
const std::string kPrediction = "{type: Prediction, table: [0, 1, 2]}";

// Solution 1 needs an even m. 4 has work queues, and 5 is a hybrid.
std::string libraryWith(const std::string& tree) {
  std::string text = "solutions:\n";
  for (int i = 0; i < 6; ++i) {
    text += cat("- {index: ", i, ", name: k", i, ", libraryLogicIndex: ", i % 3,
                ", problemType: {aType: Half}, hardwarePredicate: {type: TruePred}, taskPredicate: {type: TruePred}, ",
                "problemPredicate: {type: Free0SizeMultiple, index: 0, value: ", i == 1 ? 2 : 1,
                "}, sizeMapping: {macroTile: [", 32 << i,
                ", 64, 1], depthU: 64, matrixInstruction: [16, 16, 16, 1], streamK: ", i < 4 ? 0 : i, "}}\n");
  }
  return cat(text, "library: ", tree, '\n');
}

std::string table(const std::string& distance, int index, const std::string& more = "") {
  return cat("{type: Matching, distance: ", distance, ", properties: [", kSizes,
             "], table: [{key: [64, 64, 1, 64], index: ", index, '}', more, "]}");
}

std::string rows(const char* type, std::initializer_list<std::pair<std::string, std::string>> all) {
  std::string text = cat("{type: ", type, ", rows: [");
  for (const auto& [predicate, library] : all)
    text += cat("{predicate: {type: ", predicate, "}, library: ", library, "}, ");
  return text + "]}";
}

Problem sized(uint64_t m) {
  return packedProblem(Transpose::N, Transpose::N, m, 64, 64, DataType::Half, DataType::Half, DataType::Float);
}

template <class Work>
std::string codeOf(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error.code();
  }
  return "";
}

// Ranks the widest tile first.
class Widest final : public Ranker {
 public:
  [[nodiscard]] std::unique_ptr<Ranking> prepare(const Library& library,
                                                 std::span<const Solution> table) const override {
    auto ranking = std::make_unique<Fixed>();
    ranking->order.resize(table.size());
    std::iota(ranking->order.begin(), ranking->order.end(), offset);
    std::ranges::sort(ranking->order, std::greater(), [&](uint32_t position) {
      return library.record(table[position - offset]).at("sizeMapping").at("macroTile").asList()[0].asInt();
    });
    ++prepared;
    return ranking;
  }

  uint32_t offset = 0;
  mutable int prepared = 0;

 private:
  struct Fixed final : Ranking {
    [[nodiscard]] size_t rank(const Problem& /*problem*/, std::span<uint32_t> out) const override {
      return std::ranges::copy(order, out.begin()).out - out.begin();
    }
    std::vector<uint32_t> order;
  };
};

class OddOnly final : public Filter {
 public:
  [[nodiscard]] bool accepts(const Library& /*library*/, Solution solution, const Problem& /*problem*/) const override {
    return solution.index % 2 == 1;
  }
};

class Nodes : public InEachTier {
 protected:
  void write(const std::string& tree) { path = scratch.write("TensileLibrary.yaml", libraryWith(tree)); }
  [[nodiscard]] Selector open() const { return {Library::open(path, {.profile = profile}), device, settings}; }

  [[nodiscard]] Indices ask(Query query, size_t count = 8) const {
    const Selector selector = open();
    std::vector<Solution> out(count);
    out.resize(selector.query(query, {&problem, 1}, out));
    EXPECT_EQ(selector.status().native(), native) << selector.status().reason;
    Indices indices;
    for (const Solution solution : out) indices.push_back(solution.index);
    return indices;
  }
  [[nodiscard]] std::string refusal(Query query, size_t count = 8) const {
    return codeOf([&] { return ask(query, count); });
  }

  Scratch scratch;
  std::string path, profile = "tensilelite10.2";
  Device device{"gfx950", 256};
  Options settings = options;
  Problem problem = sized(64);
};
PREDJIT_IN_EACH_TIER(Nodes);

TEST_P(Nodes, OnlyAQueryThatReachesALaterPredictionNeedsARanker) {
  write(rows("Problem", {{"EqualityMatching", table("Equality", 3)}, {"PredictionMatching", kPrediction}}));
  EXPECT_EQ(ask(Query::Top, 1), Indices{3});
  EXPECT_EQ(ask(Query::All), Indices{3});
  EXPECT_EQ(ask(Query::AllOfType), (Indices{0, 1, 2, 3}));
  EXPECT_EQ(refusal(Query::Top, 2), "needs-ranker");
  EXPECT_EQ(codeOf([&] { open().warmUp(Query::Top, {&problem, 1}); }), "");
  problem = sized(65);
  EXPECT_EQ(refusal(Query::Best), "needs-ranker");
  write("{type: Prediction, table: [1]}");
  EXPECT_EQ(ask(Query::Best), Indices{});
}

TEST_P(Nodes, TheBuiltInModelIsForTwoArchitectures) {
  write(kPrediction);
  profile = "tensilelite7";
  // The narrowest tile reads less than a cache line of A, which doubles its time.
  EXPECT_EQ(ask(Query::Top), (Indices{1, 0, 2}));
  const Selector selector = open();
  Solution out[8];
  selector.warmUp(Query::Top);
  EXPECT_EQ(allocationsIn([&] { selector.top(problem, out); }), 0);
  device = {"gfx90a", 104};
  EXPECT_EQ(refusal(Query::Top), "needs-ranker");
  EXPECT_EQ(ask(Query::AllOfType), (Indices{0, 1, 2}));
  settings.ranker = std::make_shared<Widest>();
  EXPECT_EQ(ask(Query::Top), (Indices{2, 1, 0}));
}

TEST_P(Nodes, AHostRankerOrdersEachTable) {
  write(rows("Problem", {{"PredictionMatching", kPrediction}, {"TruePred", "{type: Prediction, table: [4, 3]}"}}));
  const auto ranker = std::make_shared<Widest>();
  settings.ranker = ranker;
  const Selector selector = open();
  Solution out[8];
  EXPECT_EQ(selector.top(problem, out), 5);
  EXPECT_EQ(selector.best(problem).index, 2);
  EXPECT_EQ(allocationsIn([&] { selector.top(problem, out); }), 0);
  EXPECT_EQ(ranker->prepared, 2);
  problem = sized(65);
  EXPECT_EQ(ask(Query::Top), (Indices{2, 0, 4, 3}));
  ranker->offset = 1;
  EXPECT_EQ(refusal(Query::Top), "bad-ranker");
}

TEST_P(Nodes, UniformOrderNeedsAFilterThatSteersTheSearch) {
  write(rows("Problem", {{"TruePred", table("GridBased", 0, ", {key: [64, 64, 1, 512], index: 3}")},
                         {"TruePred", kPrediction},
                         {"TruePred", "{type: Single, index: 2}"}}));
  settings.ranker = std::make_shared<Widest>();
  EXPECT_EQ(ask(Query::Best), Indices{0});
  problem.uniform_summation_order = true;
  for (const Query query : {Query::Best, Query::Top, Query::All}) EXPECT_EQ(refusal(query), "needs-filter");
  EXPECT_EQ(ask(Query::AllOfType), (Indices{0, 1, 2, 3}));
  settings.filter = std::make_shared<OddOnly>();
  for (const bool bundled : {false, true}) {
    if (bundled) {
      const std::string source = std::exchange(path, path + ".bundle");
      compileBundle(source, path, {.library = {.profile = profile}, .options = {}});
    }
    EXPECT_EQ(ask(Query::Best), Indices{3});
    EXPECT_EQ(ask(Query::Top), (Indices{3, 1}));
    EXPECT_EQ(ask(Query::All), Indices{3});
  }
}

TEST_P(Nodes, WorkQueuesNeedEightDies) {
  write(table("GridBased", 4, ", {key: [64, 64, 1, 128], index: 5}, {key: [64, 64, 1, 256], index: 3}"));
  device = {"gfx942", 228};
  device.xcc_count = 8;
  problem.tile_scheduling_mode = 2;
  EXPECT_EQ(ask(Query::Best), Indices{4});
  device.xcc_count = 0;
  EXPECT_EQ(refusal(Query::Best), "needs-filter");
  settings.streamK5ForceMode = 1;
  EXPECT_EQ(ask(Query::Best), Indices{3});
  settings.streamK5ForceMode = 0;
  EXPECT_EQ(ask(Query::Best), Indices{5});
  settings.streamK5ForceMode = -1;
  problem.tile_scheduling_mode = 1;
  EXPECT_EQ(ask(Query::All), Indices{3});
  problem.tile_scheduling_mode = 0;
  EXPECT_EQ(ask(Query::All), (Indices{3, 5}));
}

TEST_P(Nodes, OnlyTopSkipsTheTunedRows) {
  const std::string range = "{type: Matching, distance: Range, properties: [" + kSizes + ", " + kSizes +
                            "], table: [{key: [-1, -1, -1, -1, -1, -1, -1, -1], index: 1}]}";
  write(rows("Problem", {{"EqualityMatching", table("Equality", 0)},
                         {"RangeMatching", range},
                         {"GridBasedMatching", table("GridBased", 2)},
                         {"TruePred", table("GridBased", 3)}}));
  EXPECT_EQ(ask(Query::Top), (Indices{0, 1, 2, 3}));
  problem.tile_scheduling_mode = 1;
  EXPECT_EQ(ask(Query::Top), (Indices{2, 3}));
  EXPECT_EQ(ask(Query::Best), Indices{0});
  EXPECT_EQ(ask(Query::GroupTop), (Indices{0, 1, 2, 3}));
  settings.streamK5ForceMode = 0;
  EXPECT_EQ(ask(Query::Top, 1), Indices{0});
  settings.predictionLib = 1;
  EXPECT_EQ(ask(Query::Top), Indices{3});
  EXPECT_EQ(ask(Query::All), (Indices{0, 1, 2, 3}));
  profile = "tensilelite7.1";
  EXPECT_EQ(ask(Query::Top), (Indices{2, 3}));
}

TEST_P(Nodes, BestPrefersAnyRowToThatOfAFallbackChip) {
  write(rows("Hardware", {{"AMDGPU, value: {type: PciChipId, value: 30112}", table("GridBased", 0)},
                          {"AMDGPU, value: {type: Processor, value: gfx950}", table("GridBased", 1)}}));
  device.chip_id = 0x75a0;
  EXPECT_EQ(ask(Query::Best), Indices{0});
  device.chip_id = 0x75a3;
  EXPECT_EQ(ask(Query::Best), Indices{1});
  EXPECT_EQ(ask(Query::Top), (Indices{0, 1}));
  problem = sized(65);
  EXPECT_EQ(ask(Query::Best), Indices{0});
}

TEST_P(Nodes, SwitchesChooseTheSearch) {
  write(rows(
      "Problem",
      {{"TruePred", table("MeshBased", 0)},
       {"TruePred", table("GridBased", 1, ", {key: [64, 900, 1, 64], index: 2}, {key: [90, 90, 1, 64], index: 3}")}}));
  problem.n = 65;
  EXPECT_EQ(ask(Query::Best), Indices{2});
  settings.gridKdTree = 1;
  EXPECT_EQ(ask(Query::Best), Indices{3});
  settings.useMesh = 1;
  EXPECT_EQ(ask(Query::Best), Indices{0});
  settings.debugSelection = 1;
  EXPECT_EQ(refusal(Query::Best), "unsupported-switch");
}

TEST_P(Nodes, APackedTableIsFiveNumbersToAnEntry) {
  const auto writePacked = [&](int count, const std::vector<int32_t>& numbers) {
    std::string bytes = frontend::toMsgpack(
        frontend::Syntax::Yaml, libraryWith(cat("{type: Matching, distance: GridBased, useKdTree: true, properties: [",
                                                kSizes, "], table_count: ", count, ", table_bin: BIN}")));
    const std::string packed(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(int32_t));
    bytes.replace(bytes.rfind("BIN") - 1, 4, std::string{'\xc4', static_cast<char>(packed.size())} + packed);
    path = scratch.write("TensileLibrary.dat", bytes);
  };
  writePacked(2, {90, 90, 1, 64, 3, 64, 900, 1, 64, 2});
  EXPECT_EQ(ask(Query::Top), (Indices{3, 2}));
  writePacked(3, {90, 90, 1, 64, 3, 64, 900, 1, 64, 2});
  EXPECT_EQ(refusal(Query::Top), "bad-value");
  writePacked(1, {90, 90, 1, 64, 6});
  EXPECT_EQ(refusal(Query::Top), "dangling-index");
}

TEST_P(Nodes, ANetworkLeavesTheRestUnsorted) {
  const auto repeated = [](int count, const char* number) {
    std::string text;
    for (int i = 0; i < count; ++i) text += cat(number, ", ");
    return text;
  };
  const auto writeNetwork = [&](int scores, const char* biases) {
    write(cat("{type: MLPClassification, table: [2, 1, 0], mlp: {scaler: {mean: [", repeated(12, "0"), "], scale: [",
              repeated(12, "1"), "]}, res_blocks: [], dense: {weight: [", repeated(12 * scores, "0"),
              "], bias: ", biases, "}}}"));
  };
  writeNetwork(3, "[1, 3, 2]");
  EXPECT_EQ(ask(Query::Top), (Indices{1, 2, 0}));
  problem = sized(65);
  EXPECT_EQ(ask(Query::Top), (Indices{2, 0}));
  EXPECT_EQ(ask(Query::Best), Indices{0});
  writeNetwork(2, "[1, 3]");
  EXPECT_EQ(refusal(Query::Top), "bad-table");
}

TEST_P(Nodes, WarmingUpLeavesNothingForTheFirstQuery) {
  profile = "tensilelite7";
  const std::string child = "{type: Placeholder, value: Child}";
  scratch.write("Child.yaml", libraryWith(table("Equality", 3)));
  const auto expectWarm = [&](Query query) {
    for (const bool whole : {false, true}) {
      const Selector selector = open();
      whole ? selector.warmUp(query) : selector.warmUp(query, {&problem, 1});
      const Status before = selector.status();
      Solution out[8];
      EXPECT_EQ(allocationsIn([&] { selector.query(query, {&problem, 1}, out); }), 0) << whole;
      EXPECT_EQ(selector.status().nativeParts, before.nativeParts) << whole;
      EXPECT_EQ(selector.status().interpretedParts, before.interpretedParts) << whole;
    }
  };
  if (native) settings.engine = Engine::Tiered;
  // A table asks its child for the best solution, also in a top query.
  write(cat("{type: Matching, distance: GridBased, properties: [", kSizes,
            "], table: [{key: [64, 64, 1, 64], value: ", child, "}]}"));
  expectWarm(Query::Top);

  // The child asks none of its rows.
  write(rows("Problem", {{"TruePred", child}}));
  problem = sized(65);
  expectWarm(Query::Top);

  settings.solutionIndex = 3;
  expectWarm(Query::Best);

  // A bundle has the plan for a group, but the workspace comes from the IR.
  std::string grouped = libraryWith(table("Equality", 3));
  for (size_t at = 0; (at = grouped.find("Half}", at)) != std::string::npos;)
    grouped.insert(at + 4, ", groupedGemm: true");
  compileBundle(scratch.write("Grouped.yaml", grouped), path += ".bundle", {.library = {.profile = profile}});
  problem = sized(64);
  expectWarm(Query::GroupTop);
}

TEST_P(Nodes, AHostInCSuppliesBoth) {
  write(kPrediction);
  predjit_ranker ranker{};
  ranker.struct_size = sizeof ranker;
  int tables = 0;
  ranker.user = &tables;
  ranker.prepare = [](void* user, const predjit_library*, const predjit_solution*, size_t count, void** state) {
    ++*static_cast<int*>(*state = user);
    return count == 3;
  };
  ranker.rank = [](void*, const predjit_problem* asked, uint32_t* order, size_t* count) {
    for (*count = 0; *count < 3; ++*count) order[*count] = 2 - *count;
    return asked->m != 1;
  };
  ranker.release = [](void* state) { --*static_cast<int*>(state); };
  const predjit_filter filter{
      sizeof filter, nullptr,
      [](void*, const predjit_library* library, predjit_solution solution, const predjit_problem*) {
        predjit_solution_info info{sizeof info, nullptr, nullptr, nullptr};
        return predjit_solution_describe(library, solution, &info) == PREDJIT_OK && info.name[1] == '0';
      }};
  const predjit_options hooks{sizeof hooks, static_cast<int32_t>(GetParam()), 0, false, nullptr, 0, nullptr, &ranker,
                              &filter};
  const predjit_library_options rules{sizeof rules, nullptr, profile.c_str(), nullptr};
  const predjit_device gpu{sizeof gpu, "gfx950", 256, 0, 0, 0, 0, 0, 0, 0};
  predjit_library* library = nullptr;
  predjit_selector* selector = nullptr;
  ASSERT_EQ(predjit_library_open(path.c_str(), &rules, &library), PREDJIT_OK);
  ASSERT_EQ(predjit_selector_create(library, &gpu, &hooks, &selector), PREDJIT_OK);
  const auto pick = [&] {
    predjit_solution found{};
    return predjit_pick(selector, reinterpret_cast<const predjit_problem*>(&problem), &found) == PREDJIT_OK
               ? found.index
               : -2;
  };
  EXPECT_EQ(pick(), 2);
  problem.uniform_summation_order = true;
  EXPECT_EQ(pick(), 0);
  problem.m = 1;
  EXPECT_EQ(pick(), -2);
  EXPECT_STREQ(predjit_last_error_code(), "bad-ranker");
  EXPECT_EQ(tables, 1);
  predjit_selector_free(selector);
  predjit_library_free(library);
  EXPECT_EQ(tables, 0);
}

}  // namespace
}  // namespace predjit::test
