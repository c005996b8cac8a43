// Libraries and selectors, as a dispatcher uses them from C++ and from C.
#include <algorithm>
#include <cctype>
#include <thread>

#include "frontend/workload/workload.hpp"
#include "predjit/predjit.h"
#include "predjit/predjit.hpp"
#include "runtime/process.hpp"
#include "tests/api/support.hpp"
#include "tests/support/paths.hpp"

namespace predjit::test {
namespace {

const Device kDevice{"gfx942", 304};

std::string examples() { return sourceDir() / "examples/library"; }

// The example library has solutions 0 to 3 for these, of which 2 needs workspace, and 4 and 5 for NN without a bias.
Problem biased(uint64_t m, uint64_t n, uint64_t k) {
  Problem problem = packedProblem(Transpose::T, Transpose::N, m, n, k, DataType::Half, DataType::Half, DataType::Float);
  problem.use_bias = 1;
  return problem;
}

std::vector<int> indicesOf(std::span<const Solution> solutions) {
  std::vector<int> indices;
  for (const Solution solution : solutions) indices.push_back(solution.index);
  return indices;
}

class Selectors : public InEachTier {
 protected:
  const Selector selector{examples(), kDevice, options};
  const Library& library = selector.library();
};
PREDJIT_IN_EACH_TIER(Selectors);

TEST_P(Selectors, DescribeTheirSolutions) {
  const Solution solution = selector.pick(biased(4096, 4096, 4096));
  const SolutionInfo& info = library.info(solution);
  EXPECT_EQ(info.index, 0);
  EXPECT_EQ(info.kernelName, "Cijk_Alik_Bljk_HHS_Bias_MT256x256x64");
  EXPECT_EQ(info.file, "TensileLibrary_HH_Bias_TN_gfx942");
  EXPECT_EQ(allocationsIn([&] { EXPECT_EQ(&library.info(solution), &info); }), 0);
  EXPECT_EQ(library.record(solution).at("sizeMapping").at("macroTile").json(), Value(Value::List{256, 256, 1}).json());

  EXPECT_EQ(library.find(0), solution);
  EXPECT_EQ(library.info(library.find(5)).file, "TensileLibrary_HH_NN_gfx942");
  EXPECT_FALSE(library.find(6));
  EXPECT_FALSE(library.find(-1));
  for (const Solution stranger : {Solution{}, Solution{5, solution.file}, Solution{0, 99}}) {
    EXPECT_TRUE(errorOf([&] { return library.info(stranger); }).starts_with("error[unknown-solution]"));
    EXPECT_TRUE(errorOf([&] { return library.record(stranger); }).starts_with("error[unknown-solution]"));
    EXPECT_TRUE(errorOf([&] { return selector.accepts(stranger, {}); }).starts_with("error[unknown-solution]"));
  }
}

TEST_P(Selectors, AcceptWhatTheSolutionsPredicatesDo) {
  const Acceptor acceptor = selector.acceptor(library.find(0));
  for (const uint64_t m : {8, 12}) {
    for (const uint64_t k : {64, 72}) {
      EXPECT_EQ(selector.accepts(library.find(0), biased(m, 16, k)), m == 8 && k == 64);
      EXPECT_EQ(acceptor(biased(m, 16, k)), m == 8 && k == 64);
      EXPECT_FALSE(selector.accepts(library.find(4), biased(m, 16, k)));
    }
  }
}

TEST_P(Selectors, NeverWriteBeyondTheBufferAndSayWhatIsEnough) {
  const Problem problem = biased(256, 256, 256);
  for (size_t room = 0; room < 3; ++room) {
    std::vector<Solution> out(room + 1, {99, 99});
    const size_t enough = selector.all(problem, {out.data(), room});
    EXPECT_GT(enough, room);
    EXPECT_LE(selector.top(problem, {out.data(), room}), room);
    EXPECT_EQ(out.back(), (Solution{99, 99}));
    out.resize(enough);
    out.resize(selector.all(problem, out));
    EXPECT_EQ(indicesOf(out), (std::vector{0, 1, 3}));
  }
  Solution out[16];
  EXPECT_EQ(indicesOf({out, selector.allOfType(problem, out)}), (std::vector{0, 1, 2, 3}));
  EXPECT_EQ(selector.all({}, out), 0);
  EXPECT_FALSE(selector.pick({}));
  EXPECT_TRUE(errorOf([&] { selector.pickMany({&problem, 1}, {}); }).starts_with("error[bad-argument]"));
  EXPECT_TRUE(errorOf([&] { selector.topGrouped({}, out); }).starts_with("error[bad-argument]"));
}

TEST_P(Selectors, WarmUpWhatIsAskedFor) {
  const auto parts = [&] { return native ? selector.status().nativeParts : selector.status().interpretedParts; };
  EXPECT_EQ(parts(), 0);
  const Problem problem = biased(256, 256, 256);
  selector.warmUp(Query::Top, {&problem, 1});
  EXPECT_EQ(parts(), 2);
  selector.warmUp(Query::Top);
  EXPECT_EQ(parts(), 3);
  EXPECT_EQ(selector.status().native(), native);
  EXPECT_EQ(selector.status().reason.empty(), native);
  EXPECT_EQ(selector.status().compileNanoseconds != 0, native);
}

TEST(TieredSelector, InterpretsAtFirstAndGivesTheSameAnswerLater) {
  const Selector selector(examples(), kDevice);
  EXPECT_EQ(selector.pick(biased(4096, 4096, 4096)).index, 0);
  EXPECT_EQ(selector.status().nativeParts, 0);
  EXPECT_NE(selector.status().reason, "");
  selector.warmUp(selector.pickQuery());
  EXPECT_EQ(selector.status().native(), PREDJIT_HAS_JIT != 0);
  EXPECT_EQ(selector.pick(biased(4096, 4096, 4096)).index, 0);
}

// From the very first call after warming up. The queries run while this thread holds the process's only locks.
void expectWarmCallsAreFree(const Selector& selector, std::span<const Problem> problems, bool wholeLibrary) {
  std::vector<Solution> out(1 << 16), seen;
  seen.reserve(problems.size());
  for (int kind = 0; kind < kQueryCount; ++kind) {
    const auto query = static_cast<Query>(kind);
    if ((query == Query::GroupTop || query == Query::GroupAllOfType) && !selector.library().isTensileLite()) continue;
    wholeLibrary ? selector.warmUp(query) : selector.warmUp(query, problems);
    size_t answers = 0;
    const auto ask = [&] {
      for (size_t i = 0; i < problems.size(); ++i) {
        if (query == Query::Accepts) {
          for (const Solution solution : seen) answers += selector.accepts(solution, problems[i]) ? 1 : 0;
        } else if (selector.query(query, problems.subspan(i, std::min<size_t>(2, problems.size() - i)),
                                  std::span(out).first(lists(query) ? out.size() : 8)) != 0) {
          ++answers;
          if (query == Query::Best) seen.push_back(out[0]);
        }
      }
    };
    const auto compiling = runtime::lockCompiling(), loading = runtime::lockLoading();
    std::thread([&] { EXPECT_EQ(allocationsIn(ask), 0) << "query " << kind; }).join();
    EXPECT_TRUE(answers > 0 || query == Query::GroupTop || query == Query::GroupAllOfType) << "query " << kind;
  }
}

TEST_P(Selectors, WarmCallsNeitherAllocateNorLock) {
  EXPECT_EQ(allocationsIn([] { operator delete(operator new(1)); }), 1);
  const Problem problems[] = {
      biased(4096, 4096, 4096),
      biased(100, 16, 7),
      {},
      packedProblem(Transpose::N, Transpose::N, 64, 64, 64, DataType::Half, DataType::Half, DataType::Float)};
  expectWarmCallsAreFree(selector, problems, true);
  expectWarmCallsAreFree(Selector(examples(), kDevice, options), problems, false);
  EXPECT_EQ(selector.status().native(), native);
}

TEST_P(Selectors, WarmCallsNeitherAllocateNorLockInAnyKindOfTable) {
  PREDJIT_NEEDS_SHARED();
  for (const std::string cases : {"tensile/KernelsLiteMixed", "tensile/derived_forest", "tensile/derived_granularity",
                                  "tensile/derived_gridbased", "tensile/derived_jsd", "tensile/derived_nodes",
                                  "tensile/derived_random", "tensilelite/derived", "tensilelite/small"}) {
    SCOPED_TRACE(cases);
    const std::filesystem::path name(cases), dialect = corpusDir() / name.parent_path();
    const Library opened = Library::open(dialect / name.stem());
    auto file = workload::Workload::open((dialect / "cases" / name.filename()).string() + ".jsonl",
                                         {.profile = frontend::profileNamed(opened.profile())});
    std::vector<Problem> problems;
    std::optional<Device> device;
    for (const workload::Entry* entry = file.next(); entry != nullptr && problems.size() < 40; entry = file.next()) {
      if (!device) device = entry->device;
      problems.push_back(entry->problems.front());
    }
    const Selector whole(opened, *device, options);  // While it lives, the next shares its code.
    expectWarmCallsAreFree(whole, problems, true);
    expectWarmCallsAreFree(Selector(Library::open(opened.path()), *device, options), problems, false);
  }
}

TEST_P(Selectors, CGivesTheSameAnswersAndAllocatesNothing) {
  const predjit_device device = {sizeof device, "gfx942", 304, 0, 0, 0, 0, 0, 0, 0};
  predjit_options inC{};
  inC.struct_size = sizeof inC;
  inC.engine = static_cast<int32_t>(GetParam());
  predjit_selector* handle = nullptr;
  ASSERT_EQ(predjit_selector_open(examples().c_str(), &device, &inC, &handle), PREDJIT_OK);
  for (const int32_t query : {predjit_pick_query(handle), int32_t{PREDJIT_QUERY_ALL}}) {
    ASSERT_EQ(predjit_warm_up(handle, query, nullptr, 0), PREDJIT_OK);
  }
  for (const uint64_t size : {7, 64, 250, 4096}) {
    const auto problem = std::bit_cast<predjit_problem>(biased(size, size, size));
    predjit_solution picked{}, older{};
    size_t found = 0;
    EXPECT_EQ(allocationsIn([&] {
                EXPECT_EQ(predjit_pick(handle, &problem, &picked), PREDJIT_OK);
                EXPECT_EQ(predjit_pick_sized(offsetof(predjit_problem, alpha), handle, &problem, &older), PREDJIT_OK);
                EXPECT_EQ(predjit_select(handle, PREDJIT_QUERY_ALL, &problem, 1, nullptr, 0, &found), PREDJIT_NO_ROOM);
              }),
              0);
    EXPECT_EQ(picked.index, selector.pick(biased(size, size, size)).index);
    EXPECT_EQ(older.index, picked.index);
  }
  predjit_selector_free(handle);
}

TEST(CErrors, BelongToTheirThread) {
  EXPECT_EQ(predjit_library_load_all(nullptr), PREDJIT_BAD_ARGUMENT);
  std::thread([] {
    EXPECT_STREQ(predjit_last_error(), "");
    predjit_library* library = nullptr;
    EXPECT_EQ(predjit_library_open("/nonexistent", nullptr, &library), PREDJIT_BAD_INPUT);
  }).join();
  EXPECT_STREQ(predjit_last_error(), "error[bad-argument]: library is NULL");
}

TEST(CErrors, StopAnyException) {
  predjit_subject* gemm = nullptr;
  predjit_function* function = nullptr;
  ASSERT_EQ(predjit_subject_gemm("tensile", nullptr, nullptr, &gemm), PREDJIT_OK);
  const predjit_lower throwing = [](void* kind, const predjit_value*, const predjit_value*, char*, size_t) -> int {
    if (*static_cast<int*>(kind) == 0) throw std::bad_alloc();
    if (*static_cast<int*>(kind) == 1) throw std::runtime_error("broken");
    throw 2;
  };
  int kind = 0;
  ASSERT_EQ(predjit_subject_define(gemm, "Throws", throwing, &kind), PREDJIT_OK);
  for (; kind < 3; ++kind) {
    EXPECT_EQ(predjit_compile(gemm, PREDJIT_TREE, "{type: Throws}", PREDJIT_BOOL, nullptr, &function),
              kind == 0 ? PREDJIT_OUT_OF_MEMORY : PREDJIT_INTERNAL_ERROR);
  }
  predjit_subject_free(gemm);
}

std::string lettersOf(std::string text) {
  std::erase_if(text, [](unsigned char c) { return c != ',' && std::isalnum(c) == 0; });
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::toupper(c); });
  return text;
}

TEST(CEnums, HaveTheValuesOfTheProblemsInOrder) {
  const std::string header = lettersOf(readFile(sourceDir() / "include/predjit/problem.h"));
  for (const auto& [field, prefix] : {std::pair{"a_type", "TYPE"},
                                      {"trans_a", "TRANSPOSE"},
                                      {"activation_type", "ACTIVATION"},
                                      {"performance_metric", "METRIC"},
                                      {"kernel_language", "LANGUAGE"},
                                      {"arithmetic_unit", "UNIT"},
                                      {"use_scale_ab", "SCALE"},
                                      {"bias_src", "BIAS"},
                                      {"int4_encoding_a", "INT4"},
                                      {"fused_a2a", "A2A"}}) {
    std::string expected;
    for (const Enumerator& each : problemSchema().at(field).enumType.values) {
      expected +=
          std::string(expected.empty() ? "" : ",") + "PREDJIT" + prefix + (each.name.empty() ? "None" : each.name);
    }
    EXPECT_NE(header.find(lettersOf(expected)), std::string::npos) << expected;
  }
}

}  // namespace
}  // namespace predjit::test
