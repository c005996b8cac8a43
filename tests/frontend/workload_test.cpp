#include "frontend/workload/workload.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "frontend/gemm/problem_builder.hpp"
#include "frontend/workload/describe.hpp"
#include "frontend/workload/devices.hpp"
#include "frontend/workload/text.hpp"
#include "ir/limits.hpp"
#include "tests/support/paths.hpp"

namespace predjit::workload {
namespace {

using frontend::Profile;

ReadOptions lite(Profile profile = Profile::Lite64) { return {.profile = profile}; }

// The entries' views are stale.
std::vector<Entry> entriesOf(Workload& workload) {
  std::vector<Entry> entries;
  while (const Entry* entry = workload.next()) entries.push_back(*entry);
  return entries;
}
std::vector<Entry> read(std::string_view text, ReadOptions options = {}) {
  Workload workload = Workload::ofText("w", text, std::move(options));
  return entriesOf(workload);
}
Entry only(std::string_view text, ReadOptions options = {}) {
  const std::vector<Entry> entries = read(text, std::move(options));
  EXPECT_EQ(entries.size(), 1U) << text;
  return entries.at(0);
}
std::string failure(std::string_view text, ReadOptions options = {}) {
  try {
    read(text, std::move(options));
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

// The named fields' values, between spaces. With no names, all of them.
std::string fields(const Problem& problem, std::initializer_list<std::string_view> names = {}) {
  std::string text;
  const auto add = [&](const Field& field) {
    text += cat(text.empty() ? "" : " ", frontend::decodeField(field, &problem).text());
  };
  for (const std::string_view name : names) add(problemSchema().at(name));
  if (names.size() == 0) std::ranges::for_each(problemSchema().fields(), add);
  return text;
}
std::string shape(const Entry& entry) {
  return fields(entry.problem(), {"trans_a", "trans_b", "m", "n", "k", "batch", "a_type", "d_type", "compute_type"});
}

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

TEST(Workload, RocblasLogsOfOneCallAgree) {
  const Entry bench = only(
      "./rocblas-bench -f gemm_strided_batched_ex --transposeA T --transposeB N -m 8 -n 9 -k 10 --alpha -0.5 "
      "--a_type f16_r --lda 12 --stride_a 0 --b_type f16_r --ldb 10 --stride_b 90 --beta 1 --c_type f16_r --ldc 8 "
      "--stride_c 72 --d_type f16_r --ldd 8 --stride_d 72 --batch_count 3 --compute_type f32_r --algo 0 "
      "--solution_index 0 --flags 0 --atomics_not_allowed");
  EXPECT_EQ(shape(bench), "T N 8 9 10 3 Half Half Float");
  EXPECT_EQ(fields(bench.problem(), {"lda", "stride_a", "c_equals_d", "deterministic_mode"}), "12 0 true true");
  EXPECT_EQ(bench.query, Query::Best);
  for (const std::string_view line :
       {"rocblas_gemm_strided_batched_ex,T,N,8,9,10,-0.5,0x1,f16_r,12,0,0x2,f16_r,10,90,1,0x3,f16_r,8,72,0x3,f16_r,8,"
        "72,3,f32_r,0,0,none,atomics_not_allowed",
        "- { rocblas_function: \"rocblas_gemm_strided_batched_ex\", atomics_mode: atomics_not_allowed, a_type: "
        "\"f16_r\", b_type: \"f16_r\", c_type: \"f16_r\", d_type: \"f16_r\", compute_type: \"f32_r\", transA: 'T', "
        "transB: 'N', M: 8, N: 9, K: 10, alpha: 2.0, lda: 12, stride_a: 0, beta: 1.0, batch_count: 3, flags: none }",
        "rocBLAS error: No Tensile solution found for { a_type: \"f16_r\", b_type: \"f16_r\", c_type: \"f16_r\", "
        "d_type: \"f16_r\", compute_type: \"f32_r\", transA: 'T', transB: 'N', M: 8, N: 9, K: 10, alpha: -0.5, "
        "row_stride_a: 1, col_stride_a: 12, row_stride_b: 1, col_stride_b: 10, col_stride_c: 8, col_stride_d: 8, "
        "beta: 1, batch_count: 3, strided_batch: true, stride_a: 0, stride_b: 90, stride_c: 72, stride_d: 72, "
        "atomics_mode: atomics_not_allowed }"}) {
    EXPECT_EQ(fields(only(line).problem()), fields(bench.problem())) << line;
  }
}

TEST(Workload, RocblasDefaultsAndFunctions) {
  const Entry plain = only("rocblas-bench -f gemm -r h -m 300 --batch_count 5", {.defaultArch = "gfx942"});
  EXPECT_EQ(shape(plain), "N N 300 128 128 1 Half Half Half");
  EXPECT_EQ(fields(plain.problem(), {"lda", "ldd", "workspace_size"}), "300 300 134217728");
  const Entry complex = only("rocblas_zgemm_batched,C,N,4,5,6,(1,0),0x1,6,0x2,6,(0,1),0x3,4,7,atomics_allowed");
  EXPECT_EQ(shape(complex), "C N 4 5 6 7 ComplexDouble ComplexDouble ComplexDouble");
  EXPECT_FALSE(complex.problem().strided_batched);
  EXPECT_EQ(complex.problem().beta, 2);
  EXPECT_FALSE(only("rocblas-bench -m 1 --atomics_allowed").problem().deterministic_mode);
  EXPECT_TRUE(only("M,N,K,trans,type,atomics_allowed\n1,2,3,NN,f16,false").problem().deterministic_mode);
  EXPECT_TRUE(only("rocblas-bench -f gemm -m 0").returnsEarly);
  EXPECT_TRUE(only("rocblas-bench -f gemm -m 1 --math_mode 1").retriesAsFloat);
}

TEST(Workload, OnlyRocblasBenchTakesAWorkspaceOfZeroForTheDefault) {
  const auto workspaceOf = [](std::string_view text, ReadOptions options = {}) {
    return only(text, std::move(options)).problem().workspace_size;
  };
  EXPECT_EQ(workspaceOf("rocblas-bench -m 1 --user_allocated_workspace 0"), 32U << 20);
  EXPECT_EQ(workspaceOf("Tests:\n- { M: 1, N: 2, K: 3, trans: NN, type: f16, user_allocated_workspace: 0 }"),
            32U << 20);
  EXPECT_EQ(workspaceOf("rocblas-bench -m 1", {.arguments = {{Key::Workspace, "0"}}}), 0U);
  EXPECT_EQ(workspaceOf("M,N,K,trans,type,workspace\n1,2,3,NN,f16,0"), 0U);
}

TEST(Workload, PassesOverOtherOutputAndKeepsCounts) {
  Workload workload = Workload::ofText("w",
                                       "\xef\xbb\xbf# a comment\r\n"
                                       "loading, 3 of 4\r\n\r\n"
                                       "{\"loss\": 2.5}\n"
                                       "./rocblas-bench -f axpy -n 5 --incx 1\n"
                                       "rocblas-bench INFO: lda < min_lda\n"
                                       "   14 ./rocblas-bench -f gemm -m 1 2>&1 | tee log\n"
                                       "10%\rstep 3,./ROCBLAS-BENCH -F GEMM -M 2 ./rocblas-bench -f gemm -m 3\n"
                                       "rocblas-bench \\\n  -f gemm \\\n  -m=4 --bath_count 2\n"
                                       "rocblas_sgemm,N,N,5,1,1,1,0x1,5,0x2,1,0,0x3,5,atomics_allowed\n"
                                       "rocblas-bench -f gemm -m 5 -n 1 -k 1 --lda 5 --ldb 1 --ldc 5\n"
                                       "transA,transB,M,N,K,rocblas-Gflops,us\nN,N,5,1,1,0.1,9",
                                       {});
  std::string seen;
  for (const Entry& entry : entriesOf(workload)) seen += cat(entry.line, ':', entry.problem().m, 'x', entry.calls, ' ');
  EXPECT_EQ(seen, "7:1x14 8:2x1 8:3x1 9:4x1 12:5x1 ");
  EXPECT_EQ(workload.tally().otherLines, 6U);
  EXPECT_EQ(workload.tally().firstOtherLine, 2U);
  EXPECT_EQ(workload.tally().notes.size(), 2U);  // None is about `loss` or `--incx`.
  EXPECT_EQ(workload.tally().notes.at(0), "passed over the unknown flag '--bath_count'; did you mean 'batch_count'?");
}

TEST(Workload, HipblasltBenchAndProfileAgree) {
  const Entry bench = only(
      "hipblaslt-bench --api_method c -m 8 -n 9 -k 10 --lda 16  --beta 0.000000 --transA T --transB N --scaleA 2 "
      "--scaleB 2 --bias_vector --bias_source d --a_type f8_r --b_type f16_r --c_type f16_r --d_type f16_r "
      "--bias_type f32_r --aux_type --compute_type f32_f16_r --solution_index 77 --activation_type relu",
      lite());
  EXPECT_EQ(fields(bench.problem(), {"compute_input_type", "use_bias", "bias_type", "use_scale_ab", "activation_enum",
                                     "workspace_size"}),
            "Half 1 Float Vector Relu 134217728");
  EXPECT_EQ(bench.query, Query::Top);
  EXPECT_EQ(bench.recorded->index(), 77);
  const Entry profile = only(
      "- { function: matmul, M: 8, N: 9, K: 10, lda: 16, transA: T, transB: N, scaleA: 2, scaleB: 2, : , : , "
      "bias_vector: true, a_type: f8_r, b_type: f16_r, c_type: f16_r, d_type: f16_r, bias_type: f32_r, "
      "compute_type: c_f32_fast_f16_r, activation_type: relu, call_count: 61 }",
      lite());
  EXPECT_EQ(fields(profile.problem()), fields(bench.problem()));
  EXPECT_EQ(profile.calls, 61U);
}

TEST(Workload, Groups) {
  constexpr std::string_view kLine =
      "hipblaslt-bench --api_method cpp --grouped_gemm -m 1 -n 2 -k 3 -m 4 -n 5 --beta 1";
  const Entry group = only(kLine, lite());
  ASSERT_EQ(group.problems.size(), 2U);
  EXPECT_EQ(group.query, Query::GroupTop);
  EXPECT_EQ(fields(group.problems[0], {"m", "n", "k", "lda", "grouped_gemm"}), "1 2 3 1 true");
  EXPECT_EQ(fields(group.problems[1], {"m", "n", "k", "lda", "grouped_gemm_count"}), "4 5 3 4 2");
  EXPECT_HAS(failure(kLine), "rocBLAS has no grouped GEMM");
}

TEST(Workload, AnotherDeviceKeepsNothingOfTheFiles) {
  constexpr std::string_view kTable = "gpu,M,N,K,trans,type\nmi300a,1,2,3,NN,f16\n";
  EXPECT_EQ(only(kTable, {.device = deviceNamed("mi300x")}).device, deviceNamed("mi300x"));
  EXPECT_EQ(only(kTable, {.device = {.arch = "gfx942", .cu_count = 228}}).device, deviceNamed("mi300a"));
  EXPECT_EQ(only(kTable, {.device = {.cu_count = 38}}).device.is_apu, 1);
}

TEST(Workload, RocblasRefusesTheFlagsOfAnEpilogue) {
  EXPECT_HAS(failure("rocblas-bench -m 1", {.arguments = {{Key::Bias, "1"}}}), "--bias is for hipBLASLt");
}

TEST(Workload, Fp8FollowsTheGenerationAndTheDevice) {
  const auto typeOf = [](std::string_view name, Profile profile, const char* device) {
    const ReadOptions options{.profile = profile, .device = deviceNamed(device)};
    return only(cat("hipblaslt-bench -m 1 --a_type ", name), options).problem().a_type;
  };
  EXPECT_EQ(typeOf("f8_fnuz_r", Profile::Lite64, "mi300x"), DataType::Float8);
  EXPECT_EQ(typeOf("bf8_r", Profile::Lite70, "mi300x"), DataType::BFloat8_fnuz);
  EXPECT_EQ(typeOf("f8_r", Profile::Lite70, "mi355x"), DataType::Float8);
  EXPECT_EQ(typeOf("f8_fnuz_r", Profile::Lite70, "mi355x"), DataType::Float8_fnuz);
}

TEST(Workload, OverrideRowsKeepTheirIndexAndItsBytes) {
  const std::string rocblas =
      "N,T,8,9,1,10,1,0.5,8,9,8,f16_r,f16_r,f32_r,101\r\n"
      "N,T,8,9,2,10,1,0,8,9,8,500,600,700,f16_r,f16_r,f32_r, -14\r\n";
  const std::vector<Entry> rows = read(rocblas);
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0].format, Format::RocblasOverride);
  EXPECT_EQ(fields(rows[0].problem(), {"k", "stride_a", "stride_c"}), "10 1 1");
  EXPECT_EQ(fields(rows[1].problem(), {"batch", "stride_a", "stride_d"}), "2 500 700");
  EXPECT_EQ(rows[0].recorded->index(), 100);
  EXPECT_EQ(rows[1].recorded->index(), 3);
  EXPECT_EQ(rocblas.substr(rows[1].recorded->begin, rows[1].recorded->end - rows[1].recorded->begin), "-14");

  Workload tuned = Workload::ofText("w",
                                    "Git Version: abc-dirty\n    T,N,0,1,8,9,10,1,10,80,0,10,90,8,72,8,72,bf16_r,"
                                    "bf16_r,f32_r,f32_r,f32_r,0,0,0,0,0,none,1,f32_r,0,1.5,2.5,3.5,42,gfx942:xnack-,80",
                                    lite());
  const Entry row = entriesOf(tuned).at(0);
  EXPECT_EQ(shape(row), "T N 8 9 10 1 BFloat16 Float Float");
  EXPECT_EQ(row.format, Format::HipblasltOverride);
  EXPECT_EQ(row.columns, 37U);
  EXPECT_EQ(row.named, (Device{.arch = "gfx942:xnack-", .cu_count = 80}));
  EXPECT_EQ(tuned.gitVersion()->revision, "abc-dirty");
  EXPECT_EQ(tuned.gitVersion()->begin, 13U);
}

TEST(Workload, TunableOp) {
  const std::vector<Entry> rows = read(
      "Validator,GCN_ARCH_NAME,gfx950:sramecc+\n"
      "GemmTunableOp_Half_TN,tn_8_9_10,Gemm_Hipblaslt_TN_12,0.1\n"
      "GemmStridedBatchedTunableOp_float_NT,nt_8_9_10_B_3_ld_16_9_8,Gemm_Rocblas_-9,0.1\n"
      "GemmAndBiasTunableOp_BFloat16_TN,tn_8_9_10_ld_10_10_8,Default,inf\n"
      "ScaledGemmTunableOp_Float8_e4m3fn_Float8_e5m2_BFloat16_TN,tn_8_9_10_ld_10_10_8_rw_1_bias_Half\n",
      lite(Profile::Lite70));
  ASSERT_EQ(rows.size(), 4U);
  EXPECT_EQ(shape(rows[0]), "T N 8 9 10 1 Half Half Float");
  EXPECT_EQ(rows[0].recorded->index(), 12);
  EXPECT_EQ(rows[0].device.arch, "gfx950:sramecc+");
  EXPECT_EQ(fields(rows[1].problem(), {"batch", "lda", "stride_a"}), "3 16 160");
  EXPECT_EQ(rows[1].recorded->index(), std::nullopt);
  EXPECT_EQ(fields(rows[2].problem(), {"use_bias", "bias_type"}), "1 BFloat16");
  EXPECT_EQ(fields(rows[3].problem(), {"compute_input_type", "d_type", "use_scale_ab", "use_bias", "bias_type"}),
            "Float8BFloat8 BFloat16 Vector 1 Half");
}

TEST(Workload, TablesAsPeopleSaveThem) {
  const std::string clean = fields(only("transA,transB,M,N,K,beta,type\nN,T,8,9,10,0.5,f64").problem());
  for (const std::string_view text :
       {"\xef\xbb\xbfk; m; N ;Trans;Beta;DType\r\n\r\n10;8;9,0;nt;0,5;double\r\n;;;;;\r\n",
        "Shapes, May\n\"M\",\"N\",\"K\",trans_a,trans_b,beta,type,note\r"
        "\"8\",9.0,10,N,T,.5,d,\"a, b\"\rTotal,1,,,,,,",
        "| m | n | k | trans | beta | type |\n|---|:-:|---|---|---|---|\n"
        "| 8 | 9 | 10 | NT | 3 | f64_r |",
        "\tm\tn\tk\ttrans\tbeta\ttype\n\t8\t9\t10\tNT\t3\tfp64"}) {
    EXPECT_EQ(fields(only(text).problem()), clean) << text;
  }
}

TEST(Workload, WholeNumbersAreTakenOnlyWhereTheyAreCertain) {
  for (const std::string_view text : {"10368", "+10368", "10368.0", "10368,00", "10,368", "10 368", "1.0368E+04"}) {
    EXPECT_EQ(wholeNumber(text), 10368U) << text;
  }
  EXPECT_EQ(wholeNumber("1,000,000"), 1000000U);
  for (const std::string_view text : {"", ",", "-1", "1.5", "10.368", "1.000", "1,000", "1,0,0", "1.08E+09", "1e",
                                      "1.25e1", "99999999999999999999"}) {
    EXPECT_EQ(wholeNumber(text), std::nullopt) << text;
  }
  EXPECT_HAS(failure("calls,M,N,K,trans,type\n#N/A,1,2,3,NN,f16"), "found '#N/A'");
  EXPECT_EQ(read("name,M,N,K,trans,type\nup,1,2,3,NN,f16\nTotal,1,2,3,,").size(), 1U);
  EXPECT_EQ(only("\x1b[36m(pid=7)\x1b[0m rocblas-bench -f gemm -m 3\x1b[0m").problem().m, 3U);
}

TEST(Workload, RowMajorTablesAreTurned) {
  EXPECT_EQ(shape(only("gfx,cu_num,M,N,K,dtype,outdtype\ngfx950,256,1,128,2880,torch.bfloat16,torch.float32")),
            "T N 128 1 2880 1 BFloat16 Float Float");
  EXPECT_EQ(shape(only("M,N,K,type\n1,128,64,f16", {.rowMajor = true})), "T N 128 1 64 1 Half Half Float");
  EXPECT_EQ(shape(only("{M: 1, N: 128, K: 64, type: f16}", {.rowMajor = true})), "T N 128 1 64 1 Half Half Float");
  EXPECT_HAS(failure("M,N,K,type,trans\n1,128,64,f16,T", {.rowMajor = true}), "two of N, T and C");
}

TEST(Workload, TransformerEngine) {
  const Entry row = only(
      "dev_cap,m,n,k,trans_a,trans_b,type_a,type_b,type_d,bias_type,ldd,scale_mode,epi,comp,ws_max,algo_id\n"
      "904,8,9,10,T,N,float8e4m3,float8e5m2,bfloat16,float32,16,0,bgradb,f32,4096,5",
      lite());
  EXPECT_EQ(fields(row.problem(), {"c_type", "ldc", "use_scale_ab", "bias_src", "use_gradient", "workspace_size"}),
            "BFloat16 16 Scalar B true 4096");
  EXPECT_EQ(row.device.arch, "gfx942");
}

TEST(Workload, SuitesStandForEveryCombination) {
  const std::string suite =
      "include: common.yaml\ninclude: more.yaml\nDefinitions:\n  - &half { a_type: f16_r, b_type: f16_r, d_type: f16_r "
      "}\n"
      "Tests:\n- function:\n    matmul: *half\n  matrix_size:\n    - { M: 1, N: 2, K: 3 }\n    - { M: 4, N: 5, K: 6 }\n"
      "  transA: [N, T]\n  transB: N\n";
  std::string seen;
  for (const Entry& entry : read(suite, lite()))
    seen += cat(entry.line, fields(entry.problem(), {"trans_a", "m"}), ' ');
  EXPECT_EQ(seen, "9N 1 9T 1 10N 4 10T 4 ");
  EXPECT_EQ(
      shape(only("Definitions:\n- &base { M: 1, N: 2, K: 3, trans: NN, type: f64 }\nTests:\n- { M: 7, <<: *base }")),
      "N N 7 2 3 1 Double Double Double");
  EXPECT_HAS(failure("Tests:\n- function: { matmul: *other }\n  M: 1\n"), "the alias *other is not defined");
  EXPECT_HAS(failure("Tests:\n- &a { x: *a }\n"), "levels of nesting");
  EXPECT_HAS(failure("Tests:\n- { M: 1\n- x"), "not valid YAML");
}

TEST(Workload, InASuitesMergeTheEarlierMapHidesTheLater) {
  const std::string maps =
      "Definitions:\n- &a { M: 1, N: [8, 9], type: f64 }\n- &b { M: [5, 6], K: 3, trans: NN, type: f32 }\nTests:\n";
  EXPECT_EQ(shape(only(maps + "- { N: 2, <<: [*a, *b] }")), "N N 1 2 3 1 Double Double Double");
  EXPECT_EQ(read(maps + "- { <<: [*b, { <<: *a }] }").size(), 4U);
  EXPECT_HAS(failure(maps + "- { <<: [*other, { M: 1 }] }"), "the alias *other is not defined");
  EXPECT_HAS(failure("Tests:\n- &a { <<: [*a] }\n"), "w:2:3: error[limit]");
}

TEST(Workload, FlagsWinExceptOverACasesHardware) {
  ReadOptions options{.device = deviceNamed("AMD Instinct MI300A"),
                      .arguments = {{Key::Workspace, "1 MiB"}},
                      .fields = {{"arithmetic_unit", "VALU"}}};
  const Entry own = only(
      R"({"hardware":{"arch":"gfx90a","cu_count":104},"problem":{"trans_a":"N","trans_b":"T","m":1,"n":2,"k":3,)"
      R"("a_type":"Half","b_type":"Half","c_type":"Half","d_type":"Half","compute_type":"Float","beta":0.5},"best":7})",
      options);
  EXPECT_EQ(own.device, (Device{.arch = "gfx90a", .cu_count = 104}));
  EXPECT_EQ(fields(own.problem(), {"ldb", "beta", "workspace_size", "arithmetic_unit"}), "2 0.5 1048576 VALU");

  options.arguments = {{Key::Type, "bf16"}, {Key::OutType, "f32"}, {Key::Transposes, "TN"}};
  const Entry row = only("arch,CUs,m,n,k,a_type,transA\ngfx950,256,1,2,3,f64,N", options);
  EXPECT_EQ(row.device, (Device{.arch = "gfx942", .cu_count = 228, .is_apu = 1}));
  EXPECT_EQ(shape(row), "T N 1 2 3 1 BFloat16 Float Float");
}

TEST(Workload, AFlagWinsWhereTheFunctionLacksTheArgument) {
  const auto with = [](Key key, const char* value) {
    return fields(only("rocblas-bench -f gemm -r h -m 256 -n 2 -k 3", {.arguments = {{key, value}}}).problem(),
                  {"batch", "stride_a", "ldd", "d_type", "compute_type"});
  };
  EXPECT_EQ(with(Key::Batch, "1"), "1 0 256 Half Half");
  EXPECT_EQ(with(Key::Batch, "8"), "8 768 256 Half Half");
  EXPECT_EQ(with(Key::ComputeType, "f32"), "1 1 256 Half Float");
  EXPECT_EQ(with(Key::DType, "f32"), "1 1 256 Float Half");
  EXPECT_EQ(with(Key::Ldd, "300"), "1 1 300 Half Half");
}

TEST(Workload, ACaseTakesWholeFloatsAsSizes) {
  const Entry entry =
      only(R"({"problem":{"trans_a":"N","trans_b":"T","m":64.0,"n":2,"k":3,"stride_a":0.0,"beta":0.0,)"
           R"("a_type":"Half","b_type":"Half","c_type":"Half","d_type":"Half","compute_type":"Float"}})");
  EXPECT_EQ(fields(entry.problem(), {"m", "stride_a", "beta"}), "64 0 0.0");
}

TEST(Workload, CommandsAndFlagsAlone) {
  Workload command = Workload::ofCommand({"-m", "7", "--transA", "T"}, lite());
  EXPECT_EQ(shape(entriesOf(command).at(0)), "T N 7 128 128 1 Half Half Float");
  Workload flags = Workload::ofFlags({.arguments = {{Key::M, "1"},
                                                    {Key::N, "2"},
                                                    {Key::K, "3"},
                                                    {Key::Transposes, "nt"},
                                                    {Key::InType, "i8"},
                                                    {Key::OutType, "i32"}}});
  EXPECT_EQ(shape(entriesOf(flags).at(0)), "N T 1 2 3 1 Int8 Int32 Int32");
}

TEST(Workload, EveryValueThatIsOfferedForAFlagIsTaken) {
  size_t offered = 0;
  for (const CallFlag& flag : callFlags()) {
    for (const std::string& value : usualValues(flag)) {
      ReadOptions options{.profile = frontend::Profile::Lite70};
      options.arguments.emplace_back(flag.key, value);
      EXPECT_NO_THROW(Workload::ofText("w", "M,N,K,trans,type\n1,2,3,NN,f16", options).next()) << flag.name << value;
      ++offered;
    }
  }
  EXPECT_GT(offered, 100U);
}

TEST(Workload, DescribesEnumValuesThatHaveNoName) {
  Problem p = packedProblem(Transpose{200}, Transpose::T, 1, 1, 1, DataType::Float, DataType::Float, DataType::Float);
  p.activation_enum = Activation{201};
  EXPECT_EQ(describe(p), "?T 1x1x1 f32 201");
}

TEST(Workload, MessagesNameTheLineAndTheFlag) {
  EXPECT_EQ(failure("hello\nrocblas-bench -f gemm -m 12x"),
            "w:2:26: error[bad-value]: expected a whole number of 0 or more, found '12x'\n"
            " 2 | rocblas-bench -f gemm -m 12x\n"
            "   |                          ^\n"
            "  help: write plain digits, with no separators or exponent");
  EXPECT_HAS(failure("M,N,K,trans\n1,2,3,NN"), "w:2: error[missing-field]: the problem lacks a type");
  EXPECT_HAS(failure("M,N,K,type\n1,2,3,f16"), "give --trans");
  EXPECT_HAS(failure("M,N,K,q_dtype_w\n1,2,3,torch.int8"), "give --out-type");
  EXPECT_HAS(failure("hipblaslt-bench -m 1 --a_type --b_type f16_r"), "give --a-type");
  EXPECT_HAS(failure("hipblaslt-bench -m 1 -n"), "-n has no value");
  EXPECT_HAS(failure("M;N;K;trans;type\n1.024;2;3;NN;f16"), "found '1.024'");
  EXPECT_HAS(failure("M,N,K,trans,type\n1,024,2,3,NN,f16"), "the row has 6 cells");
  EXPECT_HAS(failure("M,N,K,trans,type\n1,2"), "cut short");
  EXPECT_HAS(failure("M,N,K,m\n"), "says the same as an earlier one");
  EXPECT_HAS(failure("N,N,1,2,3"), "has no header");
  EXPECT_HAS(failure("- { function: matmul, M: 1, N"), "no closing }");
  EXPECT_HAS(failure("rocblas_sgemm,N,N,5"), "too few arguments");
  EXPECT_HAS(failure("GemmTunableOp_Half_TN,tn_8_9"), "incomplete");
  EXPECT_HAS(failure(R"({"problem":{"mm":1}})"), "did you mean");
  EXPECT_HAS(failure(R"({"problem":{"m":1)"), "not valid JSON");
  EXPECT_HAS(failure("\xff\xfeM"), "UTF-16");
  EXPECT_HAS(failure(std::string(limits::kLineBytes + 1, 'x')), "bytes in a line");
}

TEST(Workload, StreamsPastItsWindowAndGoesOnAfterAnError) {
  std::string text = "rocblas-bench -m x\n";
  for (int i = 1; i <= 9000; ++i) text += cat("N,T,", i, ",9,1,10,1,0,8,9,8,f16_r,f16_r,f32_r,", i, "\r\n");
  const test::Scratch scratch;
  Workload workload = Workload::open(scratch.write("w", text), {});
  EXPECT_THROW(workload.next(), Error);
  const std::vector<Entry> entries = entriesOf(workload);
  ASSERT_EQ(entries.size(), 9000U);
  EXPECT_EQ(entries.back().line, 9001U);
  EXPECT_EQ(text.substr(entries.back().recorded->begin), "9000\r\n");
}

TEST(Workload, PublishedFilesYieldTheirCounts) {
  PREDJIT_NEEDS_SHARED();
  struct Sample {
    const char* name;
    size_t problems;
    uint64_t calls, otherLines;
    const char* lacks = nullptr;
  };
  for (const Sample& sample : std::initializer_list<Sample>{{"hipblaslt_log_qwen3_32b.log", 65, 65, 0},
                                                            {"hipblaslt_log_small_f32.log", 14, 14, 0},
                                                            {"hipblaslt_profile_made_up.yaml", 3, 1264, 0},
                                                            {"hipblaslt_suite_probset1.yaml", 35, 35, 0, "give --type"},
                                                            {"hipblaslt_override_gptoss_v26.3.txt", 12, 12, 0},
                                                            {"hipblaslt_override_gptoss_v26.5.txt", 20, 20, 0},
                                                            {"te_algo_gptoss.csv", 9, 9, 0},
                                                            {"rocblas_log_sd15.log", 751, 751, 0},
                                                            {"rocblas_mixed_made_up.log", 3, 30, 1},
                                                            {"rocblas_list_dlrm_bf16.txt", 7, 7, 0},
                                                            {"rocblas_counts_hpl.csv", 315, 2100, 0, "give --type"},
                                                            {"rocblas_override_made_up.csv", 2, 2, 0},
                                                            {"tunableop_gfx942_rocm60.csv", 347, 347, 0},
                                                            {"tunableop_gfx1151_rocm72.csv", 26, 26, 0},
                                                            {"aiter_untuned_a8w8.csv", 66, 66, 0, "give --out-type"},
                                                            {"aiter_tuned_gptoss_bf16.csv", 260, 260, 0}}) {
    SCOPED_TRACE(sample.name);
    const std::filesystem::path path = test::sharedDir() / "workloads" / sample.name;
    for (const Profile profile : {Profile::Tensile, Profile::Lite70}) {
      ReadOptions options{.profile = profile};
      if (sample.lacks != nullptr) {
        EXPECT_HAS(failure(test::readFile(path), options), sample.lacks);
        options.arguments = {{Key::Type, "f16"}};
      }
      Workload workload = Workload::open(path, options);
      const std::vector<Entry> entries = entriesOf(workload);
      uint64_t calls = 0;
      for (const Entry& entry : entries) calls += entry.calls;
      EXPECT_EQ(entries.size(), sample.problems);
      EXPECT_EQ(calls, sample.calls);
      EXPECT_EQ(workload.tally().otherLines, sample.otherLines);
      for (const std::string& note : workload.tally().notes) EXPECT_FALSE(note.starts_with("passed over")) << note;
    }
  }
}

}  // namespace
}  // namespace predjit::workload
