// Every problem that C can write has an answer, and the interpreter, the JIT and a bundle agree on it.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <random>

#include "frontend/format/document.hpp"
#include "frontend/gemm/device.hpp"
#include "frontend/gemm/problem_builder.hpp"
#include "ir/arithmetic.hpp"
#include "ir/strings.hpp"
#include "predjit/predjit.h"
#include "tests/api/every_table.hpp"
#include "tests/api/support.hpp"
#include "tests/support/paths.hpp"

namespace predjit::test {
namespace {

#define EXPECT_OK(call) EXPECT_EQ(call, PREDJIT_OK) << predjit_last_error()

using Group = std::array<predjit_problem, 2>;

constexpr uint64_t kHalfway = uint64_t{1} << 63;

// A narrow field takes the low bytes of these.
std::vector<uint64_t> extremesOf(const Field& field) {
  if (sizeOf(field.storage) == 1) return {0, 1, 2, 3, 26, 63, 64, 128, 254, 255};
  if (field.storage != Storage::F64) {
    return {0,          1,          INT32_MAX,    1U << 31, UINT32_MAX,   1ULL << 32,
            1ULL << 53, 1ULL << 62, kHalfway - 1, kHalfway, kHalfway + 1, UINT64_MAX};
  }
  std::vector<uint64_t> bits;
  for (const double value : {std::nan(""), -std::nan(""), HUGE_VAL, -HUGE_VAL, -0.0, DBL_MAX, DBL_TRUE_MIN})
    bits.push_back(ir::toBits(value));
  return bits;
}

predjit_problem inC(const Problem& problem) {
  predjit_problem same;
  std::memcpy(&same, &problem, sizeof same);
  return same;
}

// Each size becomes an extreme with a chance of one in two, and so do up to three other fields.
predjit_problem spoiled(predjit_problem problem, std::mt19937& random) {
  const auto spoil = [&](const Field& field) {
    const std::vector<uint64_t> values = extremesOf(field);
    ir::storeField(&problem, field.storage, field.offset, values[random() % values.size()]);
  };
  for (const char* size : {"m", "n", "k", "batch"}) {
    if (random() % 2 == 0) spoil(problemSchema().at(size));
  }
  const std::vector<Field>& fields = problemSchema().fields();
  for (uint32_t more = random() % 4; more > 0; --more) spoil(fields[random() % fields.size()]);
  return problem;
}

// The same problems, as only the lowest bit of a flag counts.
Group withOtherFlagBits(Group group) {
  for (predjit_problem& problem : group) {
    for (const Field& field : problemSchema().fields()) {
      if (field.storage == Storage::Bool) reinterpret_cast<uint8_t*>(&problem)[field.offset] ^= 0xfe;
    }
  }
  return group;
}

std::string fieldsOf(const Group& group) {
  std::string text;
  for (const predjit_problem& problem : group) {
    for (const Field& field : problemSchema().fields())
      text += cat(field.name, '=', frontend::decodeField(field, &problem).text(), ' ');
    text += '\n';
  }
  return text;
}

// One library in one engine, asked through the C API alone.
class Asked {
 public:
  Asked(const std::string& path, const std::string& profile, const predjit_device& device,
        const predjit_options& options)
      : native_(options.engine != PREDJIT_ENGINE_INTERPRETER && PREDJIT_HAS_JIT != 0), lite_(profile != "tensile") {
    const predjit_library_options opening{sizeof opening, nullptr, profile.c_str(), nullptr};
    predjit_library* library = nullptr;
    EXPECT_OK(predjit_library_open(path.c_str(), &opening, &library));
    EXPECT_OK(predjit_selector_create(library, &device, &options, &selector_));
    predjit_library_free(library);
    // A bundle has no code for groups where no kernel takes them, and the background might not get to it in time.
    if (!lite_ || options.engine != PREDJIT_ENGINE_TIERED) return;
    for (const int32_t query : {PREDJIT_QUERY_GROUP_TOP, PREDJIT_QUERY_GROUP_ALL_OF_TYPE})
      EXPECT_OK(predjit_warm_up(selector_, query, nullptr, 0));
  }
  Asked(const Asked&) = delete;
  Asked& operator=(const Asked&) = delete;
  ~Asked() {
    predjit_tiers tiers{};
    tiers.struct_size = sizeof tiers;
    EXPECT_OK(predjit_selector_tiers(selector_, &tiers));
    EXPECT_EQ(native_ ? tiers.interpreted_parts : tiers.native_parts, 0) << tiers.reason;
    predjit_selector_free(selector_);
  }

  [[nodiscard]] const predjit_selector* get() const { return selector_; }

  std::vector<predjit_solution> select(int32_t query, const Group& group, size_t capacity) {
    size_t found = 0;
    EXPECT_OK(predjit_select(selector_, query, group.data(), group.size(), room_.data(), capacity, &found));
    return {room_.data(), room_.data() + std::min(found, capacity)};
  }

  /// What every kind of query gives, with -2 after each.
  std::vector<int64_t> answers(const Group& group) {
    std::vector<int64_t> all;
    std::array<predjit_solution, 2> picks{};
    EXPECT_OK(predjit_pick_many(selector_, group.data(), group.size(), picks.data()));
    for (const predjit_solution pick : picks) {
      bool accepts = false;
      if (pick.index < 0) continue;
      EXPECT_OK(predjit_accepts(selector_, pick, group.data(), &accepts));
      all.insert(all.end(), {pick.index, int64_t{accepts}});
    }
    for (int32_t query = 0; query <= (lite_ ? PREDJIT_QUERY_GROUP_ALL_OF_TYPE : PREDJIT_QUERY_ALL_OF_TYPE); ++query) {
      const bool ranks = query == PREDJIT_QUERY_TOP || query == PREDJIT_QUERY_GROUP_TOP;
      for (const predjit_solution solution : select(query, group, ranks ? 5 : room_.size())) {
        all.push_back(solution.index);
        if (query != PREDJIT_QUERY_GROUP_TOP) continue;
        uint64_t bytes = 0;
        EXPECT_OK(predjit_group_workspace(selector_, solution, group.data(), group.size(), &bytes));
        all.push_back(static_cast<int64_t>(bytes));
      }
      all.push_back(-2);
    }
    return all;
  }

  /// As text and as JSON. It must name the solution that the query gives.
  std::string explanation(const Group& group, bool grouped, const int32_t* solution) {
    const uint32_t suggestions = UINT32_MAX;
    const predjit_explain_options options{sizeof options, nullptr, solution, &suggestions};
    grouped = grouped && lite_;
    predjit_explanation* why = nullptr;
    EXPECT_OK(grouped ? predjit_explain_group(selector_, group.data(), group.size(), &options, &why)
                      : predjit_explain(selector_, group.data(), &options, &why));
    char *text = nullptr, *json = nullptr;
    predjit_value* value = nullptr;
    EXPECT_OK(predjit_explanation_text(why, true, &text));
    EXPECT_OK(predjit_explanation_value(why, true, &value));
    EXPECT_OK(predjit_value_json(value, &json));
    std::string whole = json != nullptr ? cat(text, json) : "";

    const auto found = select(grouped ? PREDJIT_QUERY_GROUP_TOP : predjit_pick_query(selector_), group, 1);
    const std::string start = cat(R"({"solution":)", found.empty() ? "null" : cat(found[0].index), ',');
    EXPECT_TRUE(json != nullptr && std::string_view(json).starts_with(start)) << whole;
    predjit_string_free(text);
    predjit_string_free(json);
    predjit_value_free(value);
    predjit_explanation_free(why);
    return whole;
  }

 private:
  predjit_selector* selector_ = nullptr;
  bool native_, lite_;
  std::vector<predjit_solution> room_ = std::vector<predjit_solution>(1 << 12);
};

class Extremes : public testing::Test {
 protected:
  Extremes() { options.struct_size = sizeof options; }

  void compile(const std::string& path, const std::string& rules) {
    library = path;
    profile = rules;
    const predjit_library_options opening{sizeof opening, nullptr, profile.c_str(), nullptr};
    predjit_bundle_options compiling{};
    compiling.struct_size = sizeof compiling;
    compiling.library = &opening;
    const int32_t isa = PREDJIT_ISA_HOST;
    compiling.isa = &isa;
    compiling.switches = options.switches;
    compiling.switch_count = options.switch_count;
    EXPECT_OK(predjit_bundle_compile(library.c_str(), bundle.c_str(), &compiling));
  }

  void compileEveryTable(const std::string& rules) {
    const EveryTable made = everyTableOf(rules);
    compile(scratch.write("TensileLibrary.yaml", made.yaml), rules);
    Problem usual =
        packedProblem(Transpose::N, Transpose::N, 64, 64, 64, DataType::Half, DataType::Half, DataType::Float);
    usual.workspace_size = 1 << 30;
    for (usual.inc_d = 0; usual.inc_d < made.tables; ++usual.inc_d) seeds.push_back(inC(usual));
  }

  Asked open(int32_t engine) {
    options.engine = engine;
    return {engine == PREDJIT_ENGINE_TIERED ? bundle : library, profile, device, options};
  }

  /// Spoils each seed `rounds` times. Returns for how many seeds some such problem has a solution.
  size_t expectAgreement(size_t rounds) {
    Asked interpreted = open(PREDJIT_ENGINE_INTERPRETER), compiled = open(PREDJIT_ENGINE_JIT);
    Asked bundled = open(PREDJIT_ENGINE_TIERED);
    std::mt19937 random(9);
    std::vector<bool> solved(seeds.size());
    for (size_t i = 0; i < rounds * seeds.size() && !HasFailure(); ++i) {
      const predjit_problem& seed = seeds[i % seeds.size()];
      const Group group{spoiled(seed, random), random() % 2 == 0 ? seed : spoiled(seed, random)};
      const Group same = withOtherFlagBits(group);
      const std::vector<int64_t> expected = interpreted.answers(group);
      EXPECT_EQ(interpreted.answers(same), expected) << fieldsOf(group);
      EXPECT_EQ(compiled.answers(i % 2 == 0 ? group : same), expected) << fieldsOf(group);
      EXPECT_EQ(bundled.answers(i % 2 == 0 ? same : group), expected) << fieldsOf(group);
      const std::vector<predjit_solution> best = interpreted.select(PREDJIT_QUERY_BEST, group, 1);
      if (!best.empty()) solved[i % seeds.size()] = true;

      if (random() % 16 != 0) continue;
      const bool grouped = random() % 3 == 0;
      const std::vector<predjit_solution> listed = interpreted.select(PREDJIT_QUERY_ALL, {seed, seed}, 1 << 12);
      const int32_t* about = listed.empty() || random() % 2 == 0 ? nullptr : &listed[random() % listed.size()].index;
      const std::string why = interpreted.explanation(group, grouped, about);
      EXPECT_EQ((i % 2 == 0 ? compiled : bundled).explanation(same, grouped, about), why) << fieldsOf(group);
    }
    return std::ranges::count(solved, true);
  }

  Scratch scratch;
  std::string library, profile, bundle = scratch.path() / "bundle";
  std::vector<predjit_problem> seeds;
  predjit_device device{sizeof device, "gfx942", 304, 0, 0, 0, 0, 0, 0, 0};
  predjit_options options{};
};

TEST_F(Extremes, InTensilesTables) {
  compileEveryTable("tensile");
  EXPECT_EQ(expectAgreement(60), seeds.size());
}

TEST_F(Extremes, InTensileLitesTables) {
  compileEveryTable("tensilelite");
  EXPECT_EQ(expectAgreement(50), seeds.size());
}

TEST_F(Extremes, InTheModelsAndOnAnyDevice) {
  compileEveryTable("tensilelite7");
  EXPECT_EQ(expectAgreement(60), seeds.size());
  for (const uint32_t each : {1U, UINT32_MAX}) {
    device = {sizeof device, "gfx950", each, each, each, each, UINT32_MAX, each, each, each};
    EXPECT_GT(expectAgreement(10), 0);
  }
}

TEST_F(Extremes, InTheLatestTablesWithAHostsRankerAndFilter) {
  const predjit_ranker ranker{
      sizeof ranker, nullptr,
      [](void*, const predjit_library*, const predjit_solution*, size_t, void**) { return true; },
      [](void*, const predjit_problem*, uint32_t* order, size_t* count) {
        std::iota(order, order + (*count = 8), 0);
        return true;
      },
      nullptr};
  const predjit_filter filter{sizeof filter, nullptr,
                              [](void*, const predjit_library*, predjit_solution solution, const predjit_problem*) {
                                return solution.index % 3 != 0;
                              }};
  options.ranker = &ranker;
  options.filter = &filter;
  compileEveryTable("tensilelite10.2");
  EXPECT_EQ(expectAgreement(60), seeds.size());
}

TEST_F(Extremes, UnderExtremeSwitches) {
  for (const int32_t value : {INT32_MIN, INT32_MAX}) {
    std::vector<predjit_switch> switches;
    for (const char* variable :
         {"TENSILE_SOLUTION_SELECTION_METHOD", "TENSILE_NAIVE_SEARCH", "TENSILE_GRIDBASED_KDTREE",
          "TENSILE_GRIDBASED_BATCH_EXP", "TENSILE_STREAMK_FIXED_GRID", "TENSILE_STREAMK_DYNAMIC_GRID",
          "TENSILE_STREAMK_MAX_CUS", "TENSILE_STREAMK_GRID_MULTIPLIER"})
      switches.push_back({variable, value});
    options.switches = switches.data();
    options.switch_count = switches.size();
    compileEveryTable("tensilelite7");
    EXPECT_GT(expectAgreement(15), 0);
    seeds.clear();
  }
}

TEST_F(Extremes, InRealLibraries) {
  PREDJIT_NEEDS_SHARED();
  for (const auto& [dialect, name] :
       {std::pair{"tensile", "KernelsLiteNavi"}, {"tensilelite", "small"}, {"tensilelite7", "derived"}}) {
    SCOPED_TRACE(name);
    std::optional<Device> first;
    std::istringstream cases(readFile(corpusDir() / dialect / "cases" / cat(name, ".jsonl")));
    seeds.clear();
    for (std::string text; seeds.size() < 30 && std::getline(cases, text);) {
      const Value line = frontend::Document("", frontend::Syntax::Json, text).value();
      if (!first && !line.at("best").isNull()) first = frontend::deviceFrom(line.at("hardware"));
      seeds.push_back(inC(frontend::problemFrom(line.at("problem"))));
    }
    ASSERT_TRUE(first);
    device.arch = first->arch.c_str();
    device.cu_count = first->cu_count;
    compile(corpusDir() / dialect / name, dialect);
    EXPECT_GT(expectAgreement(3), 0);
  }
}

TEST_F(Extremes, NumbersThatMeanNothingAreRefused) {
  library = sourceDir() / "examples/library";
  profile = "tensilelite";
  Asked asked = open(PREDJIT_ENGINE_INTERPRETER);
  const Group group{inC({}), inC({})};
  const predjit_problem* problem = group.data();
  predjit_solution out[2];
  size_t found = 0;
  uint64_t bytes = 0;
  predjit_explanation* why = nullptr;
  predjit_selector* other = nullptr;
  const auto refused = [](predjit_status status) { return status == PREDJIT_BAD_ARGUMENT; };
  for (const int32_t number : {INT32_MIN, -1, 7, 256, INT32_MAX}) {
    const predjit_explain_options explaining{sizeof explaining, &number, nullptr, nullptr};
    EXPECT_PRED1(refused, predjit_select(asked.get(), number, problem, 1, out, 1, &found));
    EXPECT_PRED1(refused, predjit_warm_up(asked.get(), number, problem, 1));
    EXPECT_PRED1(refused, predjit_explain(asked.get(), problem, &explaining, &why));
    for (int32_t predjit_options::* field : {&predjit_options::engine, &predjit_options::isa}) {
      predjit_options wrong = options;
      wrong.*field = number;
      EXPECT_PRED1(refused, predjit_selector_open(library.c_str(), &device, &wrong, &other));
    }
    for (const predjit_solution foreign : {predjit_solution{number, 0}, {0, static_cast<uint32_t>(number)}})
      EXPECT_EQ(predjit_group_workspace(asked.get(), foreign, problem, 1, &bytes), PREDJIT_BAD_INPUT);
  }
  for (const size_t count : {kHalfway, SIZE_MAX}) {
    EXPECT_PRED1(refused, predjit_pick_many(asked.get(), problem, count, out));
    EXPECT_PRED1(refused, predjit_select(asked.get(), PREDJIT_QUERY_GROUP_TOP, problem, count, out, 1, &found));
    EXPECT_PRED1(refused, predjit_select(asked.get(), PREDJIT_QUERY_ALL, problem, 1, out, count, &found));
    EXPECT_PRED1(refused, predjit_explain_group(asked.get(), problem, count, nullptr, &why));
    EXPECT_PRED1(refused, predjit_pick_sized(count, asked.get(), problem, out));
  }
  EXPECT_PRED1(refused, predjit_select(asked.get(), PREDJIT_QUERY_GROUP_TOP, problem, 0, out, 1, &found));
  EXPECT_OK(predjit_pick_many(asked.get(), nullptr, 0, nullptr));
  EXPECT_TRUE(asked.select(PREDJIT_QUERY_TOP, group, 0).empty());
  EXPECT_TRUE(asked.select(PREDJIT_QUERY_TOP, group, 1).empty());
}

TEST(ExtremeArguments, OnlyTheLowestBitOfAFlagCounts) {
  const auto problemWith = [](uint8_t byte) {
    predjit_gemm_arguments gemm{};
    predjit_hipblaslt_arguments arguments{};
    gemm.struct_size = sizeof gemm;
    arguments.struct_size = sizeof arguments;
    for (bool* flag : {&gemm.c_equals_d, &arguments.bias, &arguments.pointer_arrays, &arguments.swizzle_a})
      std::memcpy(flag, &byte, 1);
    predjit_problem problem{};
    EXPECT_OK(predjit_hipblaslt_problem(&gemm, &arguments, &problem));
    return std::string(reinterpret_cast<const char*>(&problem), offsetof(predjit_problem, scale_block_size_a));
  };
  EXPECT_EQ(problemWith(0xfe), problemWith(0));
  EXPECT_EQ(problemWith(0xff), problemWith(1));
  EXPECT_NE(problemWith(0), problemWith(1));
}

}  // namespace
}  // namespace predjit::test
