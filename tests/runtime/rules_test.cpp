// The rules of the releases that no corpus covers, at their boundaries. Each value is worked out from the formula.
#include <gtest/gtest.h>

#include "frontend/gemm/device.hpp"
#include "frontend/gemm/problem_builder.hpp"
#include "frontend/tensile/evidence.hpp"
#include "frontend/tensile/lowering.hpp"
#include "ir/strings.hpp"
#include "runtime/truth_table.hpp"
#include "tests/ir/errors.hpp"

namespace predjit::test {
namespace {

Value yaml(const std::string& fields) {
  return frontend::Document("", frontend::Syntax::Yaml, '{' + fields + '}').value();
}

struct Case {
  std::string fields;  ///< What differs from a Half NN GEMM of 64 cubed on an MI300X. `device` is a map.
  bool holds;
};

runtime::TruthInput inputOf(const std::string& fields) {
  Device device{.arch = "gfx942", .cu_count = 304};
  frontend::ProblemBuilder problem;
  for (const Value& layer :
       {yaml("trans_a: N, trans_b: N, m: 64, n: 64, k: 64, a_type: Half, b_type: Half, c_type: Half, "
             "d_type: Half, compute_type: Float"),
        yaml(fields)}) {
    for (const auto& [name, value] : layer.asMap()) {
      name == "device" ? void(device = frontend::deviceFrom(value, device)) : problem.set(name, value);
    }
  }
  return {device, problem.finish()};
}

// `release` follows "tensilelite" in the profile's name, or is "tensile".
void expectRule(const std::string& release, const std::string& tree, const std::vector<Case>& cases,
                Options options = {}) {
  const frontend::Profile profile = frontend::profileNamed(release == "tensile" ? release : "tensilelite" + release);
  const frontend::Lowering lowering(profile);
  const ir::Module module{lowering.pool(), {{"p", frontend::lowerLooseTree(lowering.terms(), yaml("type: " + tree))}}};
  std::vector<runtime::TruthInput> inputs;
  inputs.reserve(cases.size());
  for (const Case& each : cases) inputs.push_back(inputOf(each.fields));
  for (const Engine engine : {Engine::Interpreter, Engine::Jit}) {
    options.engine = engine;
    Status status;
    const std::string verdicts = runtime::truthTable(module, inputs, profile, options, status)[0];
    EXPECT_EQ(status.native(), engine == Engine::Jit) << status.reason;
    for (size_t i = 0; i < cases.size(); ++i)
      EXPECT_EQ(verdicts[i] == '1', cases[i].holds) << release << ": " << tree << " with " << cases[i].fields;
  }
}

TEST(LaterRules, SixTypes) {
  expectRule("7.x+", "TypesEqual, value: [Half, Half, Half, Half, Float8_fnuz, BFloat8_fnuz]",
             {{"compute_input_type: Float8BFloat8_fnuz", true},
              {"compute_input_type: BFloat8Float8_fnuz", false},
              {"compute_input_type: Float8BFloat8", false},
              {"compute_input_type: Float8_fnuz", false},
              {"compute_input_type: Float8_fnuz, compute_input_type_b: BFloat8_fnuz", true}});
  expectRule("10.2", "TypesEqual, value: [Float4, Float8, Half, Half, Float4, Float8]",
             {{"a_type: Float4, b_type: Float8", true}, {"a_type: Float4, b_type: Float4", false}});
}

TEST(LaterRules, Synchronizer) {
  // 64 counters for each 64 by 64 tile: 6,400 tiles make 409,600, and 102,400 make 16 times that.
  const std::string check = "SynchronizerSizeCheck, index: 0, value: [64, 64, 4, 4, 4, 2]";
  for (const char* release : {"7.1", "7.x+"}) {
    expectRule(release, check,
               {{"m: 409600, ldc: 500000", true},
                {"m: 409601", false},
                {"batch: 6401", false},
                {"m: 409601, gsu: 1", true},
                {"m: 409601, gsu: -1", true},
                {"m: 409601, gsu: 65537", true}});
  }
  expectRule("10.2", check,
             {{"m: 6553600", true},
              {"m: 6553601", false},
              {"m: 409600, grouped_gemm: true, grouped_gemm_count: 16", true},
              {"m: 409601, grouped_gemm: true, grouped_gemm_count: 1", false},
              {"grouped_gemm: true, grouped_gemm_count: 17", false}});
  expectRule("7.1", "SynchronizerSizeCheck, index: 0, value: [64, 64, 4, 4, 4, -1]",
             {{"m: 409601", true}, {"m: 409601, gsu: 2", false}});
}

TEST(LaterRules, StoreLimit) {
  // 2 bytes by 256 columns: 2^32 is an ld of 2^23, and 0xfffff000 one of 8 less.
  const std::string check = "BufferStoreOffsetLimitCheck, value: 256";
  expectRule("7.1", check, {{"n: 256, ldd: 8388607", true}, {"n: 1, ldd: 8388608", false}});
  expectRule("10.2", check,
             {{"n: 300, ldd: 8388599", true}, {"n: 300, ldd: 8388600", false}, {"n: 255, ldd: 8388608", true}});
}

TEST(LaterRules, SeveralReleasesMustAllAccept) {
  const std::string check = "BufferStoreOffsetLimitCheck, value: 256";
  const std::string both = "n: 256, ldd: 8388599", older = "n: 256, ldd: 8388600", newer = "n: 1, ldd: 8388608";
  const std::string neither = "n: 256, ldd: 8388608";
  expectRule("7.1+", check, {{both, true}, {older, false}, {newer, false}, {neither, false}});
  expectRule("7.1+", "Not, value: {type: " + check + '}',
             {{both, false}, {older, false}, {newer, false}, {neither, true}});
  expectRule("7.x+", cat("Or, value: [{type: ", check, "}, {type: Not, value: {type: ", check, "}}]"),
             {{older, true}, {newer, true}});
}

TEST(LaterRules, LoadLimitsAndNarrowTypes) {
  const std::string check =
      "BufferLoadOffsetLimitCheck, value: {DUorMT0: 16, DUorMT1: 8, ShiftPtrElemA: 1, ShiftPtrElemB: 0}";
  // (16 lda + 1) / 2, and 3 (16 lda + 1) / 4, rounded down.
  expectRule("10.2", check,
             {{"a_type: Float4, lda: 536870911", true},
              {"a_type: Float4, lda: 536870912", false},
              {"a_type: Float6, lda: 357913941", true},
              {"a_type: BFloat6, lda: 357913942", false},
              {"a_type: Int8x4, lda: 268435455", true},
              {"k: 15, lda: 134217728", true},
              {"k: 15, lda: 134217728, trans_a: T", false},
              {"n: 7, ldb: 268435456", true},
              {"n: 7, ldb: 268435456, trans_b: T", false}});
  expectRule("7.1", check, {{"k: 15, lda: 134217728", false}, {"a_type: Int8x4, lda: 67108864", false}});
  expectRule("10.2", "BufferLoadOffsetLimitCheck_Beta, value: 256",
             {{"beta: 1, ldc: 33554431", true}, {"beta: 1, ldc: 33554432", false}, {"ldc: 33554432", true}});
  // 2 * 64^3 flops over 2,048 + 2,048 + 8,192 bytes are 42.67; with 3,072 for A they are 39.4.
  expectRule("10.2", "AIGreaterThanEqual, value: 42.6",
             {{"a_type: Float4, b_type: Float4", true}, {"a_type: Float6, b_type: Float4", false}});
}

TEST(LaterRules, ActivationAndXcc) {
  const std::string all = "Activation, value: Hipblaslt_all";
  expectRule("7", all, {{"activation_type: Clamp", false}});
  expectRule("7.1", all, {{"activation_type: Clamp", true}, {"activation_type: Drelu", false}});
  expectRule("10.2", all, {{"activation_type: Drelu", true}, {"activation_type: Swish", false}});
  const std::string xcc = "WorkgroupMappingXCCCheck, value: [8, -1]";
  expectRule("7.x+", xcc,
             {{"", true}, {"device: {cu_count: 228}", false}, {"device: {cu_count: 228}, cu_fallback: true", true}});
  expectRule("10.2", xcc, {{"device: {cu_count: 228}", true}, {"device: {cu_count: 228, arch: gfx950}", false}});
  expectRule("7.1", "WorkgroupMappingXCCCheck, value: [-1, 7]", {{"", true}});
}

TEST(LaterRules, FieldsOfTheProblem) {
  const char* const rows[][3] = {
      {"MXBlockA, value: 32", "mx_block_a: 32", "mx_block_b: 32"},
      {"MXBlockB, value: 0", "mx_block_a: 32", "mx_block_b: 32"},
      {"DataTypeMXSA, value: E5M3", "mx_scale_a_type: E5M3", "mx_scale_b_type: E5M3"},
      {"DataTypeMXSB, value: E8", "mx_scale_a_type: E5M3", "mx_scale_b_type: E5M3"},
      {"UseGateResidual, value: false", "", "use_gate_residual: true"},
      {"GateResidualDataTypeWhiteList, value: [Half]", "gate_type: Float", "use_gate_residual: true, gate_type: Float"},
      {"ScaleBlockSizeA, value: 128", "scale_block_size_a: 128", "scale_block_size_a: 64"},
      {"ScaleZeroPointA, value: true", "scale_zero_point_a: true", ""},
      {"Int4EncodingA, value: UnsignedBias8", "int4_encoding_a: UnsignedBias8", ""},
      {"UseScaleAB, value: Block", "use_scale_ab: Block", "use_scale_ab: Scalar"},
      {"FusedA2A, value: Disabled", "", "fused_a2a: A2AGemm"},
      {"FusedGemmA2A, value: true", "fused_a2a: GemmA2A", ""}};
  for (const auto& [tree, passes, fails] : rows) expectRule("10.2", tree, {{passes, true}, {fails, false}});
}

TEST(LaterRules, Shapes) {
  expectRule("7.1", "Free1SizeDivByValueLowbitGT1, index: 0, value: 32",
             {{"", true}, {"n: 96", false}, {"n: 65", false}, {"n: 0", false}});
  expectRule("7.x", "ClusterDimCheck, index: 0, value: [32, 32, 1, 2, 4]",
             {{"m: 33, n: 97", true}, {"m: 32, n: 97", false}, {"n: 96", false}, {"gsu: 2", true}});
  // Lines of 64 elements, a depth of 64 and two tiles of 32. With ldb = 70 the second shifts by 58.
  const uint64_t ring = uint64_t{128} << 48 | uint64_t{64} << 32 | 32 << 16 | 8 << 8 | 2;
  expectRule("7.x", cat("KRingShiftTailWrapOnly, index: -1, value: ", ring),
             {{"", true},
              {"n: 96", false},
              {"ldb: 70, k: 58", true},
              {"ldb: 70, k: 57", false},
              {"ldb: 65, k: 63, n: 128", true},
              {"ldb: 127, k: 3, n: 128", true},
              {"ldb: 127, k: 2, n: 128", false}});
}

TEST(LaterRules, AllToAll) {
  const std::string sends = "fused_a2a: GemmA2A, a2a_world_size: 2, ";
  expectRule("10.2", "GemmA2AShape, value: 32",
             {{"m: 1", true},
              {sends + "a2a_extent: 64", true},
              {sends + "a2a_extent: 32", false},
              {sends + "a2a_extent: 128", false},
              {sends + "a2a_extent: 0", false},
              {sends + "a2a_extent: 64, batch: 2", false},
              {sends + "a2a_extent: 64, ldd: 68", false},
              {sends + "a2a_extent: 64, ldd: 4194296", true},
              {sends + "a2a_extent: 64, ldd: 4194304", false},
              {sends + "m: 262144, a2a_extent: 262080", true},
              {sends + "m: 262144, a2a_extent: 262144", false}});
  expectRule("7.x", "FusedA2ATileDivisible, value: 32",
             {{"m: 1", true}, {sends + "a2a_extent: 128", true}, {sends + "a2a_extent: 128, m: 65", false}});
  expectRule("10.2", "A2AGemmShape, value: 16",
             {{"", false},
              {"a2a_world_size: 4", true},
              {"a2a_world_size: 8", false},
              {"a2a_world_size: 4, n: 2", false},
              {"a2a_world_size: 1, k: 131072", true},
              {"a2a_world_size: 1, k: 131088", false},
              {"a2a_world_size: 4, ldb: 72", false},
              {"a2a_world_size: 4, trans_b: T", false},
              {"a2a_world_size: 4, gsu_coalesced: true", false}});
}

TEST(LaterRules, ChipIds) {
  const auto chip = [](int id) { return cat("device: {arch: gfx950, chip_id: ", id, '}'); };
  expectRule(
      "7.1", cat("PciChipId, value: ", 0x75a0),
      {{chip(0), true}, {chip(0x75b8), true}, {chip(0x75a1), false}, {cat("device: {chip_id: ", 0x75a0, '}'), false}});
  expectRule("7.1", cat("PciChipId, value: ", 0x75a3),
             {{chip(0x75a3), true}, {chip(0x75a0), false}, {chip(0x75b3), false}});
  expectRule("7.1", "XCCCount, value: 6", {{"", false}, {"device: {xcc_count: 6}", true}});
}

// Tiles of 64 by 64 by 16, of 256 threads. A partial tile takes 16,384 bytes.
std::string task(const std::string& type, const std::string& more) {
  return cat(type,
             ", sizeMapping: {macroTile: [64, 64, 1], depthU: 16, workGroup: [64, 2, 2], workspaceSizePerElemC: 4, ",
             more, '}');
}

// The cases at which a problem needs exactly `bytes` of workspace.
void expectNeed(const std::string& release, const std::string& tree, const std::string& fields, uint64_t bytes,
                const Options& options = {}) {
  expectRule(release, tree,
             {{cat("workspace_size: ", bytes, ", ", fields), true},
              {cat("workspace_size: ", bytes - 1, ", ", fields), bytes == 0}},
             options);
}

constexpr uint64_t kTile = 16384;

TEST(LaterRules, LaunchLimits) {
  expectRule("7.1+", task("LaunchLimits", "globalSplitU: 4"),
             {{"batch: 16777215", true}, {"batch: 16777216", false}, {"m: 65, batch: 8388608", false}});
  for (const char* persistent : {"streamK: 3", "tileProcessingStrategy: DataParallel",
                                 "tileProcessingStrategy: StreamK, workAssignment: Hybrid"})
    expectRule("10.2", task("LaunchLimits", persistent), {{"batch: 16777216", true}});
  expectRule("10.2", task("LaunchLimits", "tileProcessingStrategy: None, workAssignment: Hybrid"),
             {{"batch: 16777216", false}});
}

TEST(LaterRules, AutomaticSplit) {
  const std::string check =
      task("WorkspaceCheck", "globalSplitU: -1, globalAccumulation: 3, synchronizerSizePerWG: 4096");
  expectNeed("7.1+", check, "k: 95", 0);  // 5.9 iterations are too few for two parts of 3.
  expectNeed("7.1+", check, "k: 96", 2 * kTile);
  expectNeed("7.1+", check, "k: 96, gsu: 5", 5 * kTile);
  expectNeed("7.1+", check, "k: 100000", 304 * kTile);              // One for each CU.
  expectNeed("7.1+", check, "k: 100000, batch: 100", 300 * kTile);  // 409,600 counters.
  expectNeed("7.1+", check, "k: 100000, batch: 101", 0);
  expectNeed("7.1+", task("WorkspaceCheck", "globalSplitU: -1"), "k: 100000, batch: 152", 304 * kTile);
  expectNeed("7.1+", task("WorkspaceCheck", "globalSplitU: -1"), "k: 100000, batch: 153", 0);
  expectNeed("7", check, "k: 100000", 0);
}

TEST(LaterRules, Workspace) {
  // Two copies of 4 bytes reach 128 MiB at 2^24 elements.
  expectRule("10.2", task("WorkspaceCheck", "globalSplitU: 2"),
             {{"m: 4096, n: 4096, workspace_size: 999999999", true},
              {"m: 4096, n: 4097, workspace_size: 999999999", false},
              {"gsu: -1, workspace_size: 999999999", false}});
  expectNeed("7", task("WorkspaceCheck", "streamK: 3"), "k: 1024", 8 * kTile);
  expectNeed("7.1", task("WorkspaceCheck", "streamK: 3"), "k: 1024", 0);
  const auto custom = [](const std::string& fields) {
    return task("WorkspaceCheck", "globalSplitU: 2, globalAccumulation: 2") +
           ", customKernel: {name: k, macrotile: [16, 8, 1], " + fields + '}';
  };
  expectNeed("10.2", custom("generated: true"), "", 2 * kTile);
  expectNeed("10.2", custom("workspaceType: SplitK, workspaceSizePerElemC: 2"), "", 512);
  expectNeed("10.2", custom("workspaceType: None"), "compute_type: Double", 2048);
  expectNeed("10.2", custom("workspaceType: StreamKWithReduction"), "", 0);
}

TEST(Switches, SizeTheStreamKGrid) {
  const std::string check = task("WorkspaceCheck", "streamK: 3");
  const uint64_t flagged = kTile + 4;
  expectNeed("tensile", check, "", 304 * flagged);
  expectNeed("tensile", check, "", 7 * flagged, {.streamKFixedGrid = 7, .streamKDynamicGrid = 3});
  expectNeed("tensile", check, "batch: 5", 5 * kTile, {.streamKDynamicGrid = 1});
  expectNeed("tensile", check, "batch: 305", 244 * flagged, {.streamKDynamicGrid = 2});  // 1,220 quarters in fives.
  expectNeed("tensile", check, "", 10 * flagged, {.streamKMaxCus = 10, .streamKGridMultiplier = 2});
  expectNeed("tensile", check, "", 608 * flagged, {.streamKGridMultiplier = 2});
  expectNeed("7", check, "k: 1024", 8 * kTile, {.streamKMaxCus = 10});
  expectNeed("7", check, "k: 1024", 10 * kTile, {.streamKDynamicGrid = 0, .streamKMaxCus = 10});
  expectNeed("7", check, "k: 1024", 0, {.streamKDynamicGrid = 4});
  expectNeed("7", check, "k: 1024", 0, {.streamKFixedGrid = 7, .streamKDataParallel = 1});
  EXPECT_EQ(errorOf([&] { expectNeed("7", check, "", 0, {.streamKDynamicGrid = 5}); }),
            "error[unsupported-switch]: TENSILE_STREAMK_DYNAMIC_GRID=5 cannot be honoured: it sizes the Stream-K grid "
            "by a cost "
            "model that predjit does not have\n  help: unset it, or override it with --streamk-dynamic-grid");
}

TEST(OlderRules, HaveTheirOwnMeaning) {
  const std::string sync = "SynchronizerSizeCheck, index: 0, value: [64, 64, 8, 4, 128]";
  expectRule("6.1", sync, {{"m: 16384", true}, {"m: 16385", false}});  // 8 / 4 * 2 counters for a tile, of 1,024.
  expectRule("6.2", sync, {{"m: 1024", true}, {"m: 1025", false}});    // 8 * 2 * 4, of 1,024.
  expectRule("6.3", sync, {{"m: 40960", true}, {"m: 40961", false}});
  expectNeed("6.1", "WorkspaceCheck, index: 0, value: [8, 4]", "gsu: 3", 2 * kTile);
  expectNeed("6.1", "WorkspaceCheck, index: 0, value: [8, 4]", "use_gradient: true, use_bias: 1, bias_src: A",
             2 * kTile + 256);
  expectRule("6.1", "GlobalSplitUCheckMinK, value: 64", {{"", true}, {"k: 63", false}});
  expectRule("6.1", "TypesEqual, value: [Half, Half, Half, Half]",
             {{"compute_input_type: Float", true}, {"d_type: Float", false}});
  expectRule("6.1", "BiasSrcWhiteList, value: [3]", {{"use_bias: 1", true}, {"use_bias: 1, bias_length: 65", false}});
  expectRule("6.1", "UseBias, value: true", {{"use_bias: 1", true}, {"", false}});
  expectRule("6.1", "UseScaleDVec, value: true", {{"use_scale_alpha_vec: 1", true}, {"", false}});
  expectRule("6.2", "UseScaleAB, value: true", {{"use_scale_ab: Scalar", true}, {"", false}});
  expectRule("6.2", "Activation, value: All", {{"activation_type: Hipblaslt_all", true}, {"", false}});
  expectRule("6.3", "Activation, value: All", {{"", true}});
  expectRule("6.3", "Activation, value: Relu", {{"activation_type: Relu", true}, {"", false}});
  expectRule("6.3", "Experimental", {{"", true}}, {.selectionMethod = 2});
}

TEST(Evidence, NamesTheReleases) {
  const auto verdict = [](const std::string& fields, frontend::Version install = {}) {
    frontend::Evidence evidence(install);
    evidence.add(yaml(fields));
    return nameOf(evidence.verdict());
  };
  const auto types = [](int count) {
    std::string names = "Half";
    while (--count > 0) names += ", Half";
    return "a: {type: TypesEqual, value: [" + names + "]}, ";
  };
  const std::string task = "taskPredicate: {type: TruePred}, ", later = "taskPredicate: {type: LaunchLimits}, ";
  EXPECT_EQ(verdict(types(4) + task + "kernelName: k"), "tensile");
  EXPECT_EQ(verdict(types(4) + "b: {type: ActivationHPA, value: true}"), "tensilelite6.1");
  EXPECT_EQ(verdict(types(5) + "b: {type: UseBias, value: false}"), "tensilelite6.1");
  EXPECT_EQ(verdict(types(5) + "b: {type: UseScaleAB, value: false}"), "tensilelite6.2");
  EXPECT_EQ(verdict(types(5)), "tensilelite");
  EXPECT_EQ(verdict(types(5), {6, 3}), "tensilelite6.3");
  EXPECT_EQ(verdict(types(5) + "b: {type: SwizzleTensorA, value: false}", {6, 3}), "tensilelite");
  EXPECT_EQ(verdict(types(5) + task + "name: Clamp", {10, 2}), "tensilelite7");
  EXPECT_EQ(verdict(types(5) + task + "b: {type: ActivationEnumWhiteList, value: [Clamp]}"), "tensilelite7.1");
  EXPECT_EQ(verdict(types(5) + later, {10, 2}), "tensilelite7.1");
  EXPECT_EQ(verdict(later), "tensilelite7.1+");
  EXPECT_EQ(verdict(later, {7, 2}), "tensilelite7.1");
  EXPECT_EQ(verdict(types(6), {7, 14}), "tensilelite7.x+");
  EXPECT_EQ(verdict(types(6), {10, 2}), "tensilelite10.2");
  EXPECT_EQ(verdict(types(6) + "sizeMapping: {tileProcessingStrategy: None}"), "tensilelite10.2");
}

}  // namespace
}  // namespace predjit::test
