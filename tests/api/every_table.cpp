#include "tests/api/every_table.hpp"

#include <vector>

#include "frontend/tensile/profile.hpp"
#include "ir/strings.hpp"

namespace predjit::test {
namespace {

using frontend::Profile;

constexpr int kKernels = 24;    // More than a sort takes in one step.
constexpr int kUsualEntry = 6;  // Its key is 64 cubed, and its kernel tests nothing.

template <class Item>
std::string listOf(int count, Item item) {
  std::string text = "[";
  for (int i = 0; i < count; ++i) text += cat(item(i), ", ");
  return text + ']';
}

// Tests that divide, wrap, round or convert, and tests of each kind of field.
std::vector<std::string> testsOf(Profile profile) {
  std::vector<std::string> tests = {
      "TruePred",
      "Free0SizeMultiple, index: 0, value: 3",
      "BoundSizeMultiple, index: 0, value: 64",
      "AIGreaterThanEqual, value: 20.5",
      "AILessThanEqual, value: 900",
      "BufferLoadOffsetLimitCheck, value: {DUorMT0: 16, DUorMT1: 8, ShiftPtrElemA: 1, ShiftPtrElemB: 0}",
      "BufferStoreOffsetLimitCheck, value: 256",
      "CUEfficiency",
      "Or, value: [{type: BetaZero}, {type: AlphaValue, value: '1'}]",
      "OperationIdentifierEqual, value: Contraction_l_Ailk_Bljk_Cijk_Dijk",
      cat("And, value: [{type: HighPrecisionAccumulate, value: true}, {type: StridedBatched, value: true}, ",
          "{type: DeterministicMode, value: false}, {type: KernelLanguageCompatible, value: Assembly}]")};
  if (!isLite(profile)) return tests;
  tests.insert(tests.end(),
               {"WorkgroupNumberCheck, index: 0, value: [64, 64, 2]", "GlobalSplitUCheckMinK, value: [32, 2]",
                "SynchronizerSizeCheck, index: 0, value: [64, 64, 4, 4, 128]", "Activation, value: Hipblaslt_all",
                "BiasSrcWhiteList, value: [0, 3]", "BiasDataTypeWhiteList, value: [Half, Float]",
                "TypesEqual, value: [Half, Half, Half, Half, Half]"});
  if (profile < Profile::Lite70) tests.emplace_back("WorkspaceCheck, index: 0, value: [8, 4, 2]");
  return tests;
}

std::string kernelsOf(Profile profile) {
  const std::vector<std::string> tests = testsOf(profile);
  const char* task = profile == Profile::Lite64 ? "TruePred" : "WorkspaceCheck";
  return listOf(kKernels, [&](int i) {
    return cat("{index: ", i, ", name: k", i, ", libraryLogicIndex: ", i, ", hardwarePredicate: {type: TruePred}, ",
               "problemPredicate: {type: ", tests[i % tests.size()],
               "}, taskPredicate: {type: ", i % 4 == 0 ? task : "TruePred",
               "}, problemType: {aType: Half, bType: Half, cType: Half, dType: Half, ",
               "highPrecisionAccumulate: true, groupedGemm: ", i % 2 == 0 ? "true" : "false",
               "}, ideals: {'64': ", i + 1, ", '4096': ", 30 - i, "}, sizeMapping: {macroTile: [", 16 + 16 * (i % 7),
               ", ", 32 << i % 3, ", 1], depthU: ", 16 << i % 4,
               ", workGroup: [16, 16, 1], matrixInstruction: [16, 16, 16, 1], ",
               "workspaceSizePerElemC: 4, globalSplitU: ", i == 4 && isLite(profile) ? -1 : 1 + i % 3,
               ", streamK: ", i == 8 ? 3 : 0, "}}");
  });
}

const char* const kFourSizes =
    "{type: FreeSizeA, index: 0}, {type: FreeSizeB, index: 0}, {type: BatchSize, index: 0}, "
    "{type: BoundSize, index: 0}, ";

std::string keyOfEntry(int entry) {
  constexpr int64_t kSides[] = {1, 64, 100, 4096, INT32_MAX};
  return cat('[', kSides[entry % 5], ", ", kSides[entry / 5 % 5], ", ", entry / 25 * 7 + 1, ", ", 64 << entry % 3, ']');
}

std::string matching(const std::string& distance) {
  return cat("Matching, distance: ", distance, ", properties: [", kFourSizes, "], table: ", listOf(50, [](int i) {
               return cat("{key: ", keyOfEntry(i), ", index: ", (i + kKernels - kUsualEntry) % kKernels,
                          ", speed: ", i % 4, '}');
             }));
}

std::string ranges() {
  std::string properties;
  for (const char* size : {"FreeSizeA", "FreeSizeB", "BatchSize", "BoundSize"})
    properties += cat("{type: ", size, ", index: 0}, {type: ", size, ", index: 0}, ");
  return cat("Matching, distance: Range, properties: [", properties, "], table: [",
             "{key: [0, 64, -1, -1, 1, 1, -1, 99], index: 1}, {key: [65, -1, -1, -1, -1, -1, -1, -1], index: 2}, ",
             "{key: [-1, -1, 0, 9223372036854775807, -1, -1, -1, -1], index: 3}]");
}

// A granularity of no tiles is NaN.
std::string forest() {
  return cat("DecisionTree, features: [", kFourSizes, "{type: Tile0Granularity, value: 0.0078125}, ",
             "{type: WavesPerSIMD, value: {mt0: 0.5, mt1: 0.25, cus: 0.125, ws: 2}}], ",
             "nullValue: {type: Single, index: 7}, trees: ", listOf(6, [](int i) {
               return cat("{value: {type: Single, index: ", i, "}, tree: [{featureIdx: ", 5 - i,
                          ", threshold: ", i == 1 ? 0.7 : 200, ", nextIdxLTE: -1, nextIdxGT: -2}]}");
             }));
}

std::string network() {
  const auto numbers = [](int count) { return listOf(count, [](int i) { return (i * 7 % 11 - 5) * 0.25; }); };
  const auto layer = [&](int inputs, int outputs) {
    return cat("{weight: ", numbers(inputs * outputs), ", bias: ", numbers(outputs), '}');
  };
  return cat("MLPClassification, table: ", listOf(kKernels, std::identity()), ", mlp: {scaler: {mean: ", numbers(12),
             ", scale: ", listOf(12, [](int i) { return i + 1; }), "}, res_blocks: [{linear1: ", layer(12, 4),
             ", linear2: ", layer(4, 4), ", res: ", layer(12, 4), "}], dense: ", layer(4, kKernels), '}');
}

}  // namespace

EveryTable everyTableOf(const std::string& profile) {
  const Profile rules = frontend::profileNamed(profile);
  const std::string all = listOf(kKernels, std::identity());
  std::vector<std::string> tables = {forest(), cat("GranularitySelection, indices: ", all,
                                                   ", exact: [{key: ", keyOfEntry(kUsualEntry), ", value: 5}]")};
  for (const char* distance : {"Equality", "GridBased", "Euclidean", "Manhattan", "Ratio", "JSD", "Random"})
    tables.push_back(matching(distance));
  if (rules >= Profile::Lite70) tables.insert(tables.end(), {network(), "Prediction, table: " + all});
  if (rules >= Profile::Lite71) tables.insert(tables.end(), {ranges(), matching("GridBased, useKdTree: true")});

  const std::string rows = listOf(static_cast<int>(tables.size()), [&](int i) {
    return cat("{predicate: {type: StrideDEqual, index: 0, value: ", i, "}, library: {type: ", tables[i], "}}");
  });
  return {cat("{solutions: ", kernelsOf(rules), ", library: {type: Problem, rows: ", rows, "}}"), tables.size()};
}

}  // namespace predjit::test
