#include <array>
#include <cstdlib>
#include <set>

#include "ir/strings.hpp"
#include "predjit/bundle.hpp"
#include "predjit/selector.h"
#include "tests/api/support.hpp"
#include "tests/diff/libraries.hpp"

namespace predjit::test {
namespace {

const std::vector<TunedKernel> kKernels = {
    {0, "zero", 32},
    {1, "small", 64},
    {2, "large", 1024},
    {3, "spare", 0},
    {4, "deep", 0, kNeedsK128},
    {5, "plain", 0, "{type: DeterministicMode, value: false}"},
    {6, "stream", 0, "", 0, "sizeMapping: {streamK: 3},"},
};
const std::string kVersion = "Git Version: 1a2b3c\n";
const std::string kHeader =
    "transA,transB,grouped_gemm,batch_count,m,n,k,a_type,b_type,c_type,d_type,compute_type,solution_index,kernel_"
    "name\n";

class Files {
 protected:
  Selector open(Dialect dialect, const std::string& rows, Options options = {}, const std::string& profile = "") {
    options.overrides = folder.write("overrides.txt", rows);
    return {Library::open(writeLibrary(folder, dialect, kKernels), {.profile = profile}), kDevice, options};
  }

  // The lines of each finding's cases, by severity and code.
  std::map<std::string, std::set<int64_t>> check(Dialect dialect, const std::string& rows, int status) {
    const Outcome outcome = predjit({"check", writeLibrary(folder, dialect, kKernels), "--device", "mi300x", "--format",
                                     "jsonl", "--no-coverage", "--overrides", folder.write("overrides.txt", rows)});
    EXPECT_EQ(outcome.status, status) << outcome.out << outcome.err;
    std::map<std::string, std::set<int64_t>> lines;
    for (const Value& finding : jsonLines(outcome.out)) {
      if (!finding.at("code").asString().starts_with("override-")) continue;
      for (const Value& each : finding.at("cases").asList()) {
        lines[cat(finding.at("severity").asString(), ' ', finding.at("code").asString())].insert(
            each.find("line") != nullptr ? each.at("line").asInt() : 0);
      }
    }
    return lines;
  }

  Scratch folder;
};

// As gemm_ex passes it on, with strides of 1.
Problem gemmEx(uint64_t m) {
  Problem problem = halfProblem(m);
  problem.stride_a = problem.stride_b = problem.stride_c = problem.stride_d = 1;
  return problem;
}

std::vector<int> top(const Selector& selector, const Problem& problem, size_t count) {
  std::vector<Solution> found(count);
  found.resize(selector.top(problem, found));
  std::vector<int> indices;
  indices.reserve(found.size());
  for (const Solution each : found) indices.push_back(each.index);
  return indices;
}

class Overriding : public InEachTier, protected Files {};
PREDJIT_IN_EACH_TIER(Overriding);

TEST_P(Overriding, HipblasltComparesOnlyItsKey) {
  const Selector selector = open(Dialect::Hipblaslt, kVersion + hipblasltRow(64, 3), options);
  Problem problem = halfProblem(64);
  problem.lda = 72;
  problem.beta = 0.5;
  EXPECT_EQ(selector.pick(problem).index, 3);
  EXPECT_EQ(selector.best(problem).index, 3);
  EXPECT_EQ(selector.pick(halfProblem(65)).index, 1);
  problem.batch = 2;
  EXPECT_EQ(selector.pick(problem).index, 1);
}

TEST_P(Overriding, HipblasltTriesRowsFromLastToFirst) {
  const Selector selector =
      open(Dialect::Hipblaslt, hipblasltRow(64, 2) + hipblasltRow(64, 3) + hipblasltRow(64, 5) + hipblasltRow(64, 99),
           options);
  Problem problem = halfProblem(64);
  EXPECT_EQ(selector.pick(problem).index, 5);
  problem.deterministic_mode = true;
  EXPECT_EQ(selector.pick(problem).index, 3);
}

TEST_P(Overriding, TheLibraryGivesTheRestOfATopQuery) {
  const Selector selector = open(Dialect::Hipblaslt, hipblasltRow(64, 3) + hipblasltRow(1024, 2), options);
  EXPECT_EQ(top(selector, halfProblem(64), 1), std::vector({3}));
  EXPECT_EQ(top(selector, halfProblem(64), 4), std::vector({3, 1}));
  EXPECT_EQ(top(selector, halfProblem(1024), 4), std::vector({2}));
  std::array<Solution, 8> all;
  EXPECT_EQ(selector.all(halfProblem(64), all), 3U);
}

TEST_P(Overriding, RocblasComparesStridesAndBeta) {
  const Selector selector = open(Dialect::Rocblas,
                                 rocblasRow(64, 4) +
                                     "N,N,64,64,1,64,7,1,64,64,64,0,0,0,f16_r,f16_r,f32_r,3\n"
                                     "N,N,64,64,2,64,1,0,64,64,64,h,h,s,1\n",
                                 options);
  EXPECT_EQ(selector.pick(gemmEx(64)).index, 3);
  Problem problem = halfProblem(64);
  EXPECT_EQ(selector.pick(problem).index, 1);
  problem.batch = 2;
  EXPECT_EQ(selector.pick(problem).index, 0);
  problem.batch = 1;
  problem.stride_a = problem.stride_b = problem.stride_c = 0;
  EXPECT_EQ(selector.pick(problem).index, 1);
  problem.beta = 1;
  EXPECT_EQ(selector.pick(problem).index, 2);
}

TEST_P(Overriding, RocblasKeepsTheLastRowThatExists) {
  EXPECT_EQ(open(Dialect::Rocblas, rocblasRow(64, 4) + rocblasRow(64, 99), options).pick(gemmEx(64)).index, 3);
  EXPECT_EQ(open(Dialect::Rocblas, rocblasRow(64, 4) + rocblasRow(64, 5), options).pick(gemmEx(64)).index, 1);
}

TEST_P(Overriding, WarmCallsAllocateNothing) {
  const Selector selector =
      open(Dialect::Hipblaslt, hipblasltRow(64, 3) + hipblasltRow(64, 4) + hipblasltRow(70, 99), options);
  selector.warmUp(Query::Top);
  const std::array problems{halfProblem(64), halfProblem(70), halfProblem(1000)};
  std::array<Solution, 3> picks;
  selector.pickMany(problems, picks);
  EXPECT_EQ(allocationsIn([&] { selector.pickMany(problems, picks); }), 0U);
  EXPECT_EQ((std::array{picks[0].index, picks[1].index, picks[2].index}), (std::array{3, 1, 2}));
  EXPECT_EQ(selector.status().native(), native);
}

class Overrides : public testing::Test, protected Files {};

TEST_F(Overrides, PassesOverWhatUpstreamPassesOver) {
  const std::string shortRow = "N,N,0,1,64,64,64,3\n";
  const Selector selector = open(Dialect::Hipblaslt, kVersion + hipblasltRow(64, 0) + shortRow + hipblasltRow(64, 6) +
                                                         hipblasltRow(64, 3, 64, "xf32_r") + hipblasltRow(1024, 3));
  EXPECT_EQ(selector.pick(halfProblem(64)).index, 1);
  EXPECT_EQ(selector.pick(halfProblem(1024)).index, 3);
  EXPECT_EQ(open(Dialect::Hipblaslt, hipblasltRow(64, 6), {.selectionMethod = 2}).pick(halfProblem(64)).index, 6);
}

TEST_F(Overrides, LaterReleasesCompareMore) {
  const auto pick = [&](const std::string& rows) {
    return open(Dialect::Hipblaslt, kHeader + rows, {}, "tensilelite7").pick(halfProblem(64)).index;
  };
  EXPECT_EQ(pick("N,N,0,1,64,64,64,f16_r,f16_r,f16_r,f16_r,f32_r,3,spare\n"), 3);
  EXPECT_EQ(pick("N,N,0,1,64,64,64,f16_r,f16_r,f16_r,f16_r,f32_r,3,other\n"), 1);
  EXPECT_EQ(pick("N,N,0,1,64,64,64,f16_r,f8_r,f16_r,f16_r,f32_r,3,\n"), 1);
  const std::string repeated = hipblasltRow(64, 3) + hipblasltRow(64, 2) + hipblasltRow(64, 3);
  EXPECT_EQ(open(Dialect::Hipblaslt, repeated).pick(halfProblem(64)).index, 3);
  EXPECT_EQ(open(Dialect::Hipblaslt, repeated, {}, "tensilelite7").pick(halfProblem(64)).index, 2);
}

TEST_F(Overrides, RefusesAFileOfAnotherKind) {
  for (const std::string& text : {rocblasRow(64, 4), std::string("some notes\n")}) {
    const Outcome outcome = predjit({"select", writeLibrary(folder, Dialect::Hipblaslt, kKernels), "-", "--overrides",
                                     folder.write("other.txt", text)},
                                    hipblasltRow(64, 1));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.err, "other.txt: error[not-overrides]")) << outcome.err;
  }
}

TEST_F(Overrides, EachLibraryReadsItsOwnVariable) {
  const std::string library = writeLibrary(folder, Dialect::Hipblaslt, kKernels);
  const std::string file = folder.write("tuned.txt", hipblasltRow(64, 3));
  const auto select = [&](const std::string& variable, const std::vector<std::string>& more = {}) {
    std::vector<std::string> command{"env", variable, predjitPath(), "select", library, "-", "--format", "jsonl"};
    command.insert(command.end(), more.begin(), more.end());
    return run(command, hipblasltRow(64, 1));
  };
  EXPECT_EQ(picksIn(select("HIPBLASLT_TUNING_OVERRIDE_FILE=" + file)), "[3]");
  EXPECT_EQ(picksIn(select("HIPBLASLT_TUNING_OVERRIDE_FILE=" + file, {"--overrides", ""})), "[1]");
  EXPECT_EQ(picksIn(select("ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH=" + file)), "[1]");
  const Outcome missing = select("HIPBLASLT_TUNING_OVERRIDE_FILE=" + file + ".gone");
  EXPECT_EQ(picksIn(missing), "[1]");
  EXPECT_TRUE(contains(missing.err, "no override applies")) << missing.err;

  ::setenv("ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH", folder.write("tuned.csv", rocblasRow(64, 4)).c_str(), 1);
  const Selector selector(writeLibrary(folder, Dialect::Rocblas, kKernels), kDevice);
  ::unsetenv("ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH");
  EXPECT_EQ(selector.pick(gemmEx(64)).index, 3);
}

TEST_F(Overrides, ApplyToABundleAndMayBeCompiledIn) {
  const std::string bundle = folder.path() / "kernels.bundle", other = folder.write("other.txt", hipblasltRow(64, 2));
  BundleOptions options{.device = kDevice};
  options.options.overrides = folder.write("tuned.txt", hipblasltRow(64, 3));
  compileBundle(writeLibrary(folder, Dialect::Hipblaslt, kKernels), bundle, options);
  std::filesystem::remove(*options.options.overrides);
  EXPECT_EQ(Selector(bundle, kDevice).pick(halfProblem(64)).index, 3);
  EXPECT_EQ(Selector(bundle, kDevice, {.overrides = other}).pick(halfProblem(64)).index, 2);
  EXPECT_EQ(Selector(bundle, kDevice, {.overrides = ""}).pick(halfProblem(64)).index, 1);
}

TEST_F(Overrides, ApplyInTheCApi) {
  const std::string file = folder.write("tuned.txt", hipblasltRow(64, 3));
  const predjit_device device{sizeof device, "gfx942", 304, 0, 0, 0, 0, 0, 0, 0};
  predjit_options options{};
  options.struct_size = sizeof options;
  options.overrides = file.c_str();
  predjit_selector* selector = nullptr;
  ASSERT_EQ(
      predjit_selector_open(writeLibrary(folder, Dialect::Hipblaslt, kKernels).c_str(), &device, &options, &selector),
      PREDJIT_OK);
  const auto problem = std::bit_cast<predjit_problem>(halfProblem(64));
  predjit_solution solution{};
  EXPECT_EQ(predjit_pick(selector, &problem, &solution), PREDJIT_OK);
  EXPECT_EQ(solution.index, 3);
  predjit_selector_free(selector);
}

TEST_F(Overrides, SelectAndExplainShowThatOneAnswered) {
  const std::string library = writeLibrary(folder, Dialect::Hipblaslt, kKernels);
  const std::string file =
      folder.write("tuned.txt", kVersion + hipblasltRow(64, 3) + hipblasltRow(64, 4) + hipblasltRow(64, 99));
  const Outcome selected = predjit({"select", library, "-", "--overrides", file}, hipblasltRow(64, 1));
  EXPECT_TRUE(contains(selected.out, "3  override  line 2  spare")) << selected.out;
  EXPECT_TRUE(contains(selected.err, "passed over 1 row of " + file + " (first at line 4)")) << selected.err;
  const Outcome explained = predjit({"explain", library, "-", "--overrides", file}, hipblasltRow(64, 1));
  for (const char* part : {"solution 3 (override)", "line 4 of", "line 3 of", "overrides the library"}) {
    EXPECT_TRUE(contains(explained.out, part)) << part << '\n' << explained.out;
  }
}

// Users report that tuned indices hold for one build only, and that overrides then fail quietly.
TEST_F(Overrides, CheckFindsEachKindOfBadRow) {
  std::string otherType = hipblasltRow(128, 3);
  otherType.replace(otherType.find("f16_r"), 5, "f32_r");
  const auto found = check(Dialect::Hipblaslt,
                           kVersion + hipblasltRow(64, 99) + otherType + hipblasltRow(70, 4) + hipblasltRow(71, 0) +
                               hipblasltRow(72, 6) + hipblasltRow(73, 2) + hipblasltRow(73, 3) + "N,N,0,1,2\n" +
                               hipblasltRow(74, 4, 128),
                           1);
  EXPECT_EQ(found, (decltype(found){{"error override-stale", {2, 3}},
                                    {"error override-never-applies", {4, 5, 6}},
                                    {"warning override-shadowed", {7}},
                                    {"error override-unreadable", {9}},
                                    {"note override-version", {1}}}));
}

TEST_F(Overrides, CheckKnowsWhatRocblasNeverAsks) {
  const auto found = check(Dialect::Rocblas,
                           rocblasRow(64, 4, "0.5") + rocblasRow(65, 4) + rocblasRow(65, 3) +
                               "N,N,66,64,1,64,1,0,8,64,66,h,h,s,4\n" + "n,N,67,64,1,64,1,0,67,64,67,h,h,s,4\n",
                           1);
  EXPECT_EQ(found, (decltype(found){{"error override-never-applies", {1, 4}},
                                    {"warning override-shadowed", {2}},
                                    {"warning override-spelling", {5}}}));
}

TEST_F(Overrides, CheckPassesASoundFile) {
  EXPECT_TRUE(check(Dialect::Rocblas, rocblasRow(64, 4) + rocblasRow(64, 3, "2"), 0).empty());
  const auto found = check(Dialect::Hipblaslt, hipblasltRow(64, 3), 0);
  EXPECT_EQ(found, (decltype(found){{"warning override-version", {0}}}));
}

class Remap : public testing::Test {
 protected:
  Outcome remap(Dialect dialect, const std::string& text, std::vector<std::string> more = {}) {
    const std::vector<TunedKernel> renumbered = {{0, "plain", 0},
                                                 {7, "small", 64},
                                                 {30, "spare", 0, "{type: FalsePred}"},
                                                 {300, "spare", 0},
                                                 {41, "large", 1024, kNeedsK128}};
    more.insert(more.begin(), {"remap", writeLibrary(before, dialect, kKernels),
                               writeLibrary(after, dialect, renumbered), before.write("tuned.txt", text)});
    return predjit(more);
  }
  Scratch before, after;
};

TEST_F(Remap, ChangesOnlyTheIndices) {
  const auto file = [](int small, int spare) {
    std::string row = hipblasltRow(64, small);
    return cat("\xef\xbb\xbf", kVersion, "# tuned on Monday\r\n\n", row.insert(row.size() - 1, "\r"),
               hipblasltRow(70, spare), "  ");
  };
  const Outcome outcome = remap(Dialect::Hipblaslt, file(1, 3));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, file(7, 300));
  EXPECT_TRUE(contains(outcome.err, "still has the Git Version 1a2b3c")) << outcome.err;
  EXPECT_EQ(remap(Dialect::Hipblaslt, kVersion + hipblasltRow(64, 1), {"--git-version", "ffee"}).out,
            "Git Version: ffee\n" + hipblasltRow(64, 7));
  EXPECT_EQ(remap(Dialect::Rocblas, rocblasRow(64, 2) + rocblasRow(70, 4)).out,
            rocblasRow(64, 8) + rocblasRow(70, 301));
}

TEST_F(Remap, ListsWhatItCannotMap) {
  const std::string bad = hipblasltRow(64, 4) + hipblasltRow(65, 99) + hipblasltRow(66, 5);
  const Outcome outcome = remap(Dialect::Hipblaslt, bad + hipblasltRow(67, 2));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, bad + hipblasltRow(67, 41));
  for (const char* part :
       {":1: did not map 4: the new library has no kernel deep", ":2: did not map 99: the old library has no",
        ":3: did not map 5: plain now has the index 0", ":4: mapped, but large rejects", "mapped 1 of 4 rows"}) {
    EXPECT_TRUE(contains(outcome.err, part)) << part << '\n' << outcome.err;
  }
  EXPECT_EQ(remap(Dialect::Hipblaslt, bad + hipblasltRow(67, 1), {"--drop-unmapped"}).out, hipblasltRow(67, 7));
}

TEST_F(Remap, DropsAHeaderWithItsOnlyRow) {
  const auto row = [](int index) { return cat(kHeader, "N,N,0,1,64,64,64,h,h,h,h,s,", index, ",\n"); };
  EXPECT_EQ(remap(Dialect::Hipblaslt, row(4) + row(1) + row(99), {"--drop-unmapped"}).out, row(7));
}

TEST_F(Remap, KeepsEachEncodingOfTunableOp) {
  const auto file = [](int lite, int plusOne, int negated) {
    return cat("Validator,ROCBLAS_VERSION,4.1.0\nGemmTunableOp_Half_NN,nn_64_64_64,Gemm_Hipblaslt_NN_", lite,
               ",0.1\nGemmTunableOp_Half_NN,nn_65_64_64,Gemm_Rocblas_", plusOne,
               ",0.1\nGemmTunableOp_Half_NN,nn_66_64_64,Gemm_Rocblas_", negated,
               ",0.1\nGemmTunableOp_Half_NN,nn_67_64_64,Default,inf\n");
  };
  const Outcome outcome = remap(Dialect::Hipblaslt, file(1, 2, -12));
  EXPECT_EQ(outcome.out, file(7, 2, -12));
  EXPECT_TRUE(contains(outcome.err, ":3: did not map 2: it is one of rocBLAS's numbers")) << outcome.err;
  EXPECT_EQ(remap(Dialect::Rocblas, file(1, 2, -12)).out, file(1, 8, -18));
}

TEST_F(Remap, NeverOverwritesItsInput) {
  const std::string text = hipblasltRow(64, 1), input = before.write("tuned.txt", text);
  const std::string soft = after.path() / "soft", hard = before.path() / "hard", fresh = after.path() / "fresh";
  std::filesystem::create_symlink(input, soft);
  std::filesystem::create_hard_link(input, hard);
  for (const std::string& output : {input, soft, hard}) {
    const Outcome outcome = remap(Dialect::Hipblaslt, text, {"-o", output});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.err, "never overwrites")) << outcome.err;
    EXPECT_EQ(readFile(output), text);
  }
  EXPECT_EQ(remap(Dialect::Hipblaslt, text, {"-o", fresh}).status, 0);
  EXPECT_EQ(readFile(fresh), hipblasltRow(64, 7));
}

}  // namespace
}  // namespace predjit::test
