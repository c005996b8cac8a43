#include <gtest/gtest.h>

#include <algorithm>

#include "ir/strings.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {
namespace {

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

using Words = std::vector<std::string>;

Outcome selectIn(const std::string& library, Words arguments, const std::string& input = "") {
  arguments.insert(arguments.begin(), {"select", library});
  return predjit(arguments, input);
}

Outcome selectExample(Words arguments, const std::string& input = "") {
  arguments.insert(arguments.begin(), {"--device", "mi300x"});
  return selectIn(sourceDir() / "examples/library", std::move(arguments), input);
}

// In rocBLAS's dialect: one tuned kernel for k a multiple of 8 on `arch`, and a generic one for Float math alone.
std::string classicLibrary(const std::string& arch, const std::string& name = "tuned") {
  const auto solution = [](int index, const std::string& called, const std::string& predicate) {
    return cat("  - {index: ", index, ", name: ", ::predjit::quoted(called), ", hardwarePredicate: {type: TruePred}, ",
               "problemPredicate: ", predicate, "}\n");
  };
  return "solutions:\n" + solution(7, name, "{type: BoundSizeMultiple, index: -1, value: 8}") +
         solution(9, "generic", "{type: F32XdlMathOp, value: Float}") +
         "library:\n  type: Hardware\n  rows:\n"
         "    - predicate: {type: AMDGPU, value: {type: Processor, value: " +
         arch +
         "}}\n"
         "      library:\n        type: Matching\n        distance: Euclidean\n"
         "        properties: [{type: FreeSizeA, index: 0}, {type: FreeSizeB, index: 0}]\n"
         "        table: [{key: [64, 64], index: 7, speed: 1}]\n"
         "    - predicate: {type: TruePred}\n      library: {type: Single, index: 9}\n";
}

constexpr const char* kLog =
    "starting\n"
    "  90 hipblaslt-bench -m 4096 -n 4096 -k 4096 --transA T\n"
    "hipblaslt-bench -m 3000 -n 2000 -k 1000 --transA T --bias_vector\n"
    "   8 hipblaslt-bench -m 1024 -n 1024 -k 100\n"
    "hipblaslt-bench -m 3000 -n 2000 -k 1000 --transA T --bias_vector\n";

TEST(Select, TableMergesRepeatsAndWeighsByCalls) {
  const Outcome outcome = selectExample({"-"}, kLog);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out,
            "calls  op     m     n     k  types  with  index  match    key               kernel\n"
            "   90  TN  4096  4096  4096  f16              0  exact    4096x4096x1x4096  "
            "Cijk_Alik_Bljk_HHS_Bias_MT256x256x64\n"
            "    2  TN  3000  2000  1000  f16    bias      1  nearest  4096x4096x1x256   "
            "Cijk_Alik_Bljk_HHS_Bias_MT128x128x32\n"
            "    8  NN  1024  1024   100  f16              -  none\n"
            "\n"
            "4 problems (3 distinct), 100 calls on gfx942, 304 CUs\n"
            "match     problems  calls  share\n"
            "exact            1     90  90.0%\n"
            "nearest          2      2   2.0%\n"
            "fallback         0      0   0.0%\n"
            "none             1      8   8.0%\n");
  EXPECT_EQ(outcome.err, "note: passed over 1 line with no GEMM (first at line 1)\n");
}

TEST(Select, JsonLinesKeepEveryEntryInOrder) {
  EXPECT_EQ(selectExample({"-", "--format", "jsonl"}, kLog).out,
            "{\"solutions\":[0],\"calls\":90}\n{\"solutions\":[1],\"calls\":1}\n"
            "{\"solutions\":[],\"calls\":8}\n{\"solutions\":[1],\"calls\":1}\n");
}

TEST(Select, DetailsAreCasesThatGiveTheSameAnswers) {
  const std::string details = selectExample({"-", "--format", "jsonl", "--details"}, kLog).out;
  EXPECT_HAS(details, R"("match":"exact","key":[4096,4096,1,4096],"name":"Cijk_Alik_Bljk_HHS_Bias_MT256x256x64")");
  EXPECT_EQ(selectExample({"-", "--format", "csv"}, details).out, selectExample({"-", "--format", "csv"}, kLog).out);
}

TEST(Select, TakesFlagsOrAPastedCommand) {
  const std::string expected = "{\"solutions\":[2],\"calls\":1}\n";
  const Words flags = {"--format", "jsonl", "-m", "4096", "-n", "8", "-k", "8192", "--trans", "TN", "--type", "f16"};
  EXPECT_EQ(selectExample(flags).out, expected);
  EXPECT_EQ(selectExample({"--format", "jsonl", "--", "./hipblaslt-bench", "-m", "4096", "-n", "8", "-k", "8192",
                           "--transA", "T", "--alpha", "-1"})
                .out,
            expected);
  EXPECT_EQ(selectExample({"--format", "jsonl", "hipblaslt-bench -m 4096 -n 8 -k 8192 --transA T"}).out, expected);

  // The split-K kernel needs workspace.
  for (const Words& more : {Words{"--workspace", "0"}, Words{"--set", "workspace_size=0"}}) {
    Words all = flags;
    all.insert(all.end(), more.begin(), more.end());
    EXPECT_EQ(selectExample(all).out, "{\"solutions\":[3],\"calls\":1}\n");
  }
}

TEST(Select, KindsOfMatchAndTheFloatRetry) {
  const Scratch scratch;
  const Outcome outcome = selectIn(scratch.write("lib.yaml", classicLibrary("gfx90a")), {"-", "--device", "mi210"},
                                   "rocblas-bench -f gemm -m 64 -n 64\nrocblas-bench -f gemm -m 65 -n 64\n"
                                   "rocblas-bench -f gemm -k 3 --math_mode 1\nrocblas-bench -f gemm -m 0\n");
  EXPECT_HAS(outcome.out, "7  exact     64x64  tuned\n");
  EXPECT_HAS(outcome.out, "7  nearest   64x64  tuned\n");
  EXPECT_HAS(outcome.out, "retried-as-f32      9  fallback         generic\n");
  EXPECT_HAS(outcome.out, "-  empty\n");
}

TEST(Select, NamesFromALibraryStayText) {
  const Scratch scratch;
  const std::string library = scratch.write("lib.yaml", classicLibrary("gfx90a", "=cmd(\"a\",1)\x1b[2J"));
  const auto print = [&](const char* format) {
    return selectIn(library, {"-", "--device", "mi210", "--format", format}, "rocblas-bench -f gemm").out;
  };
  EXPECT_HAS(print("csv"), ",\"'=cmd(\"\"a\"\",1)");
  EXPECT_EQ((print("csv") + print("table")).find('\x1b'), std::string::npos);
}

TEST(Select, TheWorkloadCanPickAFoldersLibrary) {
  const Scratch scratch;
  static_cast<void>(scratch.write("TensileLibrary_lazy_gfx90a.yaml", classicLibrary("gfx90a")));
  static_cast<void>(scratch.write("TensileLibrary_lazy_gfx908.yaml", classicLibrary("gfx908", "other")));
  const Outcome outcome =
      selectIn(scratch.path(), {"-"}, "gpu,m,n,k,trans,type\nmi100,8,8,8,NN,f32\nMI210,8,8,8,NN,f32");
  EXPECT_HAS(outcome.out, "gfx908, 120 CUs  NN  8  8  8  f32        7  nearest  64x64  other\n");
  EXPECT_HAS(outcome.out, "gfx90a, 104 CUs  NN  8  8  8  f32        7  nearest  64x64  tuned\n");
}

TEST(Select, ExportsHipblasltsOverrideFile) {
  const Outcome outcome =
      selectExample({"-", "--format", "override", "--git-version", "abc"},
                    "hipblaslt-bench -m 4096 -n 8 -k 8192 --transA T --bias_vector\n" + std::string(kLog));
  EXPECT_TRUE(outcome.out.starts_with(
      "Git Version: abc\n    T,N,0,1,4096,8,8192,1,8192,33554432,1,8192,65536,4096,32768,4096,32768,f16_r,f16_r,f16_r,"
      "f16_r,f32_r,0,0,0,0,0,none,1,f16_r,0,0,0,0,2,gfx942,304\n"))
      << outcome.out;
  EXPECT_HAS(outcome.err, "left out 1 problem: hipBLASLt ignores the index 0");
  EXPECT_HAS(outcome.err, "left out 1 problem: no solution");
  EXPECT_EQ(selectExample({"-", "--format", "override", "--git-version", "abc"}, outcome.out).out, outcome.out);
  EXPECT_HAS(selectExample({"-", "--format", "override"}, kLog).err, "give --git-version");
  EXPECT_HAS(selectExample({"-", "--format", "override", "--git-version", "a b"}, kLog).err, "a revision is one word");
}

TEST(Select, ExportsRocblassOverrideFile) {
  const Scratch scratch;
  const std::string library = scratch.write("lib.yaml", classicLibrary("gfx90a"));
  const Outcome outcome = selectIn(library, {"-", "--device", "mi210", "--format", "override"},
                                   "rocblas-bench -f gemm -n 4 --beta 0.5\n"
                                   "rocblas-bench -f gemm_ex --a_type f8_r --b_type f8_r --compute_type f32_r\n");
  EXPECT_TRUE(outcome.out.ends_with("_index\nN,N,128,4,1,128,1,2,128,128,128,0,0,0,f32_r,f32_r,f32_r,8\n"))
      << outcome.out;
  EXPECT_EQ(outcome.err, "note: left out 1 problem: rocBLAS reads no override for the type f8_r\n");
}

// One kernel that takes every problem.
std::string liteLibrary(int streamK) {
  return cat("solutions:\n  - {index: 3, name: only, hardwarePredicate: {type: TruePred}, ",
             "problemPredicate: {type: TruePred}, sizeMapping: {streamK: ", streamK, "}}\n",
             "library: {type: Matching, distance: Euclidean, properties: [{type: FreeSizeA, index: 0}], ",
             "table: [{key: [8], index: 3, speed: 1}]}\n");
}

TEST(Select, AnExportedRowAppliesToItsCall) {
  const Scratch scratch;
  const std::string library = scratch.write("lib.yaml", liteLibrary(0));
  for (const char* profile : {"tensilelite", "tensilelite7"}) {
    for (const char* compute : {"f32", "xf32", "f32_bf16"}) {
      const auto select = [&](Words more) {
        more.insert(more.end(), {"--device", "mi300x", "--profile", profile, "-m", "8", "-n", "8", "-k", "8", "--trans",
                                 "NN", "--type", "f32", "--compute-type", compute});
        return selectIn(library, more);
      };
      const Outcome exported = select({"--format", "override", "--git-version", "1"});
      EXPECT_EQ(exported.err, "");
      EXPECT_HAS(select({"--overrides", scratch.write("picks", exported.out)}).out, "3  override");
    }
  }
}

TEST(Select, ExportsNoRowThatDoesNothing) {
  const Scratch scratch;
  const Outcome outcome =
      selectIn(scratch.write("lib.yaml", liteLibrary(3)),
               {"-", "--device", "mi300x", "--profile", "tensilelite", "--format", "override", "--git-version", "1"},
               "hipblaslt-bench -m 8\n");
  EXPECT_EQ(outcome.out, "Git Version: 1\n");
  EXPECT_HAS(outcome.err, "left out 1 problem: hipBLASLt 6.4 takes a Stream-K solution");
}

TEST(Select, CountsTheProblemsThatAnotherRowTakes) {
  const std::string call = "hipblaslt-bench -m 4096 -n 8 -k 8192 --transA T --workspace ";
  const auto notes = [](const std::string& log) {
    return selectExample({"-", "--format", "override", "--git-version", "1"}, log).err;
  };
  EXPECT_HAS(notes(call + "8000000\n" + call + "0\n"), "1 problem will not get the pick");
  // The later row's kernel needs workspace, so the call that has none goes on to its own row.
  EXPECT_EQ(notes(call + "0\n" + call + "8000000\n"), "");
}

TEST(Select, SaysWhatIsMissing) {
  const auto refusal = [](const Outcome& outcome) { return outcome.status == 2 ? outcome.err : "no refusal"; };
  EXPECT_EQ(refusal(selectIn(sourceDir() / "examples/library", {"-"}, "\nhipblaslt-bench -m 1\n")),
            "<stdin>:2: error[missing-device]: the problem lacks the CU count of its gfx942\n"
            " 2 | hipblaslt-bench -m 1\n"
            "  help: give --device NAME, such as mi300x; or --arch and --cu-count\n");
  EXPECT_HAS(refusal(selectExample({})), "there is no problem to answer");
  EXPECT_HAS(refusal(selectExample({"-"}, "hello\nworld\n")), "found no GEMM in its 2 lines");
  EXPECT_HAS(refusal(selectExample({"-m", "1", "-n", "1", "-k", "1", "--type", "f16"})), "give --trans");
  EXPECT_HAS(refusal(selectIn("unused", {"-", "--device", "mi3"})), "no device is named 'mi3'");
}

TEST(Select, SaysWhenAFlagHasNoEffect) {
  EXPECT_HAS(selectExample({"-", "--details"}, kLog).err, "--details applies only to --format jsonl");
  EXPECT_HAS(selectExample({"-", "--query", "all", "--count", "2"}, kLog).err, "--count applies only to --query top");
}

TEST(Select, SkipsBadLinesOnlyIfAsked) {
  const std::string log = "hipblaslt-bench -m x\nhipblaslt-bench -m 8\n";
  EXPECT_EQ(selectExample({"-"}, log).status, 2);
  const Outcome outcome = selectExample({"-", "--skip-bad-lines", "--format", "jsonl"}, log);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(std::ranges::count(outcome.out, '\n'), 1);
  EXPECT_HAS(outcome.err, "skipped 1 bad line");
}

TEST(Select, SummarizesMoreDistinctProblemsThanItKeeps) {
  std::string table = "m,n,k\n";
  for (int m = 1; m <= 40000; ++m) table += cat(m, ",8,100\n");
  const Outcome outcome = selectExample({"-", "--trans", "NN", "--type", "f16", "--format", "summary"}, table);
  EXPECT_HAS(outcome.out, "40000 problems, 40000 calls");
  EXPECT_HAS(outcome.out, "none         40000  40000  100.0%\n");
}

}  // namespace
}  // namespace predjit::test
