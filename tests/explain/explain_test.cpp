// The explain API, on a struct of the test's own and on the example library.
#include "predjit/explain.hpp"

#include <gtest/gtest.h>

#include "predjit/predjit.h"
#include "predjit/rows.hpp"
#include "predjit/selector.hpp"
#include "tests/support/paths.hpp"

namespace predjit::test {
namespace {

using enum SolutionVerdict::Outcome;

struct Job {
  uint64_t width = 100, height = 30, scratch_bytes = 0;
  float load = 0.75F;
  int32_t offset = -3;
  uint8_t layout = 0;
  bool fast = false;
};

AnySubject jobs() {
  Schema schema(sizeof(Job));
  schema.add({"width", Storage::U64, offsetof(Job, width)});
  schema.add({"height", Storage::U64, offsetof(Job, height)});
  schema.add({"scratch_bytes", Storage::U64, offsetof(Job, scratch_bytes)});
  schema.add({"load", Storage::F32, offsetof(Job, load)});
  schema.add({"offset", Storage::I32, offsetof(Job, offset)});
  schema.add({"layout", Storage::U8, offsetof(Job, layout), EnumType::dense("Layout", {"Rows", "Columns", "Tiles"})});
  schema.add({"fast", Storage::Bool, offsetof(Job, fast)});
  return AnySubject(std::move(schema));
}

const Options kInterpreted{.engine = Engine::Interpreter};

std::string textOf(const std::vector<Change>& changes) {
  std::string text;
  for (const Change& change : changes) {
    if (!change.follows) text += (text.empty() ? "" : " ") + change.field + '=' + change.to.text();
  }
  return text;
}

TEST(Predicate, PutsEachCoreOperationIntoWordsAndMendsIt) {
  const struct {
    const char *source, *reasons, *change;
  } cases[] = {
      {"width % 8 == 0", "width = 100 is not a multiple of 8", "width=104"},
      {"width % 4 != 0", "width = 100 is a multiple of 4", "width=101"},
      {"width >= 128", "width = 100 is less than 128", "width=128"},
      {"128 < width", "width = 100 is not more than 128", "width=129"},
      {"!(width > 64)", "width = 100 is more than 64", "width=64"},
      {"width == height", "width = 100 differs from height = 30", "width=30"},
      {"offset >= 0", "offset = -3 is less than 0", "offset=0"},
      {"load <= 0.5", "load = 0.75 is more than 0.5", "load=0.5"},
      {"layout == Tiles", "layout is Rows, not Tiles", "layout=Tiles"},
      {"layout != Rows", "layout is Rows, not Columns or Tiles", "layout=Columns"},
      {"layout in {Columns, Tiles}", "layout is Rows, not Columns or Tiles", "layout=Columns"},
      {"fast", "fast is false, not true", "fast=true"},
      {"width * height * 4 <= scratch_bytes", "needs 12000 bytes, scratch_bytes = 0", "scratch_bytes=12000"},
      {"(width + 4) * select(fast, 8, 2) < 200", "(width + 4) * 2 = 208 is not less than 200", "width=95"},
      {"width > 1 && height % 4 == 0 && fast", "height = 30 is not a multiple of 4|fast is false, not true",
       "height=32 fast=true"},
      {"fast || width % 8 == 0", "fast is false, not true|width = 100 is not a multiple of 8", "width=104"},
      {"#Aligned(8) {fast || width % 8 == 0}", "width = 100 is not a multiple of 8", "width=104"},
      {"#Square {width == 7 && height == 7}", "width is 100, not 7; height is 30, not 7", "width=7 height=7"},
      {"width % 8 == 0 && width % 3 == 0", "width = 100 is not a multiple of 8|width = 100 is not a multiple of 3",
       "width=120"},
  };
  const Job job;
  for (const auto& [source, reasons, change] : cases) {
    SCOPED_TRACE(source);
    const PredicateExplanation why = explain(jobs().compile(source, Type::Bool, kInterpreted), &job);
    std::string found;
    for (const Failure& failure : why.failures) found += (found.empty() ? "" : "|") + failure.reason;
    EXPECT_FALSE(why.holds);
    EXPECT_EQ(found, reasons);
    ASSERT_FALSE(why.suggestions.empty());
    EXPECT_EQ(textOf(why.suggestions[0]), change);
  }
}

TEST(Predicate, SuggestsNothingWhereNothingHelps) {
  const Job job;
  for (const char* source : {"width > 200 && width < 100", "false", "offset > 5000000000"}) {
    const PredicateExplanation why = explain(jobs().compile(source, Type::Bool, kInterpreted), &job);
    EXPECT_FALSE(why.holds || why.failures.empty()) << source;
    EXPECT_TRUE(why.suggestions.empty()) << why.text();
  }
  EXPECT_EQ(explain(jobs().compile("width > 1", Type::Bool, kInterpreted), &job).text(), "It holds\n");
  EXPECT_THROW(explain(jobs().compile("width", Type::U64, kInterpreted), &job), Error);
}

TEST(Predicate, NamesTheFieldsOfADeepSum) {
  const Job job;
  std::string sum = "height";
  for (int i = 0; i < 60; ++i) sum = "width + (" + sum + ')';
  const PredicateExplanation why = explain(jobs().compile(sum + " < 3", Type::Bool, kInterpreted), &job);
  EXPECT_EQ(why.failures.at(0).reason, "f(width, height) = 6030 is not less than 3");
}

TEST(Predicate, NamesALabelUnderANot) {
  const Job job;
  const PredicateExplanation why = explain(jobs().compile("!#Wide(64) {width > 64}", Type::Bool, kInterpreted), &job);
  EXPECT_EQ(why.text(),
            "It fails\n  Not(Wide(64)): width = 100 is more than 64\n\n"
            "Changes that make it hold (each was tried)\n  width 100 -> 64\n");
}

TEST(Rows, AreExplainedLikeALibrary) {
  const AnySubject subject = jobs();
  AnyRows inner(subject), rows(subject);
  inner.add("width % 16 == 0", 7);
  inner.add("width % 8 == 0", 8);
  rows.add("layout == Rows", inner);
  rows.add("fast", 9);
  const AnyRowSelector selector(rows, kInterpreted);

  Job job;
  const Explanation none = explain(selector, &job);
  EXPECT_FALSE(none.kernel.solution);
  ASSERT_EQ(none.reasons.size(), 2);
  EXPECT_EQ(none.reasons[0].text, "width = 100 is not a multiple of 8 or 16");
  ASSERT_EQ(none.suggestions.size(), 2);
  EXPECT_EQ(textOf(none.suggestions[0].changes), "width=104");
  EXPECT_EQ(none.suggestions[0].kernel.solution.index, 8);
  EXPECT_EQ(textOf(none.suggestions[1].changes), "fast=true");

  job.width = 104;
  EXPECT_EQ(explain(selector, &job).text(), R"(Answer: solution 8

Path
  Rows  row 1 of 2  layout == Rows
  Rows  row 2 of 2  width % 8 == 0

Preferred, but rejected: 1 solution
  solution 7, at Rows row 1 of 2
    width = 104 is not a multiple of 16

Changes that get a preferred solution (each was tried)
  width 104 -> 112  gives solution 7
)");
}

class Example : public testing::Test {
 protected:
  static Problem half(Transpose a, uint64_t m, uint64_t n, uint64_t k) {
    return packedProblem(a, Transpose::N, m, n, k, DataType::Half, DataType::Half, DataType::Float);
  }

  const std::string path_ = sourceDir() / "examples/library";
  const Device device_{"gfx942", 304};
  const Selector selector_{path_, device_, kInterpreted};
};

TEST_F(Example, NamesTheNearerSolutionAndItsCure) {
  const Explanation why = explain(selector_, half(Transpose::T, 4096, 8, 8192));
  EXPECT_EQ(why.kernel.solution.index, 3);
  EXPECT_EQ(why.kernel.libraryLogicIndex, 3);
  EXPECT_EQ(why.kernel.file, "TensileLibrary_HH_Bias_TN_gfx942");
  EXPECT_EQ(why.path.back().entry->key, (std::vector<int64_t>{4096, 16, 1, 256}));
  EXPECT_EQ(why.path.back().entry->distance, 8192 - 256);
  ASSERT_EQ(why.closest.size(), 1);
  const Failure& failure = why.rejections[why.closest[0]].failures.at(0);
  EXPECT_EQ(failure.name, "WorkspaceCheck");
  EXPECT_EQ(failure.reason, "needs 1048576 bytes, workspace_size = 0");
  ASSERT_EQ(why.suggestions.size(), 1);
  EXPECT_EQ(textOf(why.suggestions[0].changes), "workspace_size=1048576");
}

TEST_F(Example, PadsToATunedSizeAndKeepsTheLayoutValid) {
  Problem problem = half(Transpose::T, 4096, 14, 14336);
  problem.ldb = 16000;
  problem.workspace_size = 1 << 30;
  const Explanation why = explain(selector_, problem);
  EXPECT_EQ(why.missedTables.at(0).entry->key, (std::vector<int64_t>{4096, 16, 1, 14336}));
  EXPECT_TRUE(why.suggestions.empty()) << "the tuned size has the same kernel";

  const Explanation none = explain(selector_, half(Transpose::N, 64, 64, 100));
  EXPECT_EQ(none.value().at("suggestions").asList().at(0).at("changes").text(),
            "[{field: k, from: 100, to: 104}, {field: ldb, from: 100, to: 104, follows: true}, "
            "{field: stride_a, from: 6400, to: 6656, follows: true}, "
            "{field: stride_b, from: 6400, to: 6656, follows: true}]");
}

TEST_F(Example, CombinesChangesAcrossLevels) {
  Problem problem = half(Transpose::N, 64, 64, 100);
  problem.use_bias = 1;
  const Explanation why = explain(selector_, problem);
  ASSERT_EQ(why.suggestions.size(), 2);
  EXPECT_EQ(textOf(why.suggestions[0].changes), "use_bias=0 k=104");
  EXPECT_EQ(textOf(why.suggestions[1].changes), "trans_a=T");
  EXPECT_TRUE(explain(selector_, problem, {.suggestions = 0}).suggestions.empty());
}

TEST_F(Example, AnswersForOneSolution) {
  const Problem problem = half(Transpose::T, 1024, 1024, 128);
  const auto outcome = [&](int32_t index) { return explain(selector_, problem, {.solution = index}).verdict->outcome; };
  EXPECT_EQ(outcome(1), Chosen);
  EXPECT_EQ(outcome(0), Outranked);
  EXPECT_EQ(outcome(2), Rejected);
  EXPECT_EQ(outcome(4), Rejected);
  EXPECT_THROW(outcome(77), Error);
  EXPECT_THROW(explain(selector_, problem, {.query = Query::All}), Error);
}

TEST_F(Example, TellsAClosedWayFromNoWay) {
  const Scratch scratch;
  const std::string solution = ", hardwarePredicate: {type: TruePred}, problemPredicate: {type: TruePred}}\n";
  const std::string path =
      scratch.write("library.yaml", "solutions:\n- {index: 0" + solution + "- {index: 1" + solution + R"(
library:
  type: Problem
  rows: [{predicate: {type: SizeGreaterThan, index: 0, value: 99}, library: {type: Single, index: 0}}]
)");
  const Selector selector(path, device_, kInterpreted);
  const Explanation closed = explain(selector, half(Transpose::N, 64, 64, 64), {.solution = 0});
  EXPECT_EQ(closed.verdict->outcome, Unreached);
  EXPECT_EQ(closed.verdict->obstacles.at(0).failures.at(0).reason, "m = 64 is not more than 99");
  EXPECT_EQ(textOf(closed.suggestions.at(0).changes), "m=100");
  EXPECT_EQ(explain(selector, half(Transpose::N, 64, 64, 64), {.solution = 1}).verdict->outcome, Unlisted);
}

TEST_F(Example, NamesTheMemberOfAGroupThatFails) {
  const std::vector<Problem> group{half(Transpose::N, 64, 64, 64), half(Transpose::N, 64, 64, 100),
                                   half(Transpose::N, 64, 64, 9)};
  const Explanation why = explainGroup(selector_, group);
  EXPECT_FALSE(why.kernel.solution);
  EXPECT_EQ(why.rejections[why.closest.at(0)].failures.at(0).member, 1);
  EXPECT_NE(why.text().find("problem 2's k 100 -> 104; problem 3's k 9 -> 16  gives solution 5"), std::string::npos)
      << why.text();
  EXPECT_THROW(explainGroup(selector_, {}), Error);
}

TEST_F(Example, ASuggestionNeverLeadsToAMissingFile) {
  const Scratch scratch;
  for (const char* name : {"TensileLibrary_lazy_gfx942.yaml", "TensileLibrary_HH_NN_gfx942.yaml"})
    scratch.write(name, readFile(path_ + '/' + name));
  const Selector selector(scratch.path(), device_, kInterpreted);
  EXPECT_EQ(explain(selector, half(Transpose::N, 64, 64, 100)).suggestions.size(), 1);
  EXPECT_THROW(explain(selector, half(Transpose::T, 64, 64, 100)), Error);
}

TEST_F(Example, IsExplainedInC) {
  predjit_device device{};
  device.struct_size = sizeof device;
  device.arch = "gfx942";
  device.cu_count = 304;
  predjit_selector* selector = nullptr;
  ASSERT_EQ(predjit_selector_open(path_.c_str(), &device, nullptr, &selector), PREDJIT_OK);
  const Problem problem = half(Transpose::N, 64, 64, 100);
  const auto* given = reinterpret_cast<const predjit_problem*>(&problem);
  const int32_t index = 4;
  const predjit_explain_options options{sizeof options, nullptr, &index, nullptr};

  predjit_explanation* why = nullptr;
  ASSERT_EQ(predjit_explain(selector, given, &options, &why), PREDJIT_OK);
  char* text = nullptr;
  ASSERT_EQ(predjit_explanation_text(why, false, &text), PREDJIT_OK);
  EXPECT_EQ(text, explain(selector_, problem, {.solution = 4}).text());
  predjit_string_free(text);
  predjit_explanation_free(why);

  ASSERT_EQ(predjit_explain_group(selector, given, 1, nullptr, &why), PREDJIT_OK);
  predjit_value* value = nullptr;
  ASSERT_EQ(predjit_explanation_value(why, false, &value), PREDJIT_OK);
  EXPECT_EQ(predjit_value_count(predjit_value_find(value, "reasons")), 1);
  predjit_value_free(value);
  predjit_explanation_free(why);

  EXPECT_EQ(predjit_explain(selector, nullptr, nullptr, &why), PREDJIT_BAD_ARGUMENT);
  EXPECT_EQ(why, nullptr);
  predjit_selector_free(selector);
}

TEST(AnyStruct, IsExplainedInC) {
  predjit_schema* schema = nullptr;
  predjit_subject* subject = nullptr;
  predjit_function* predicate = nullptr;
  predjit_rows* rows = nullptr;
  predjit_row_selector* selector = nullptr;
  predjit_options options{};
  options.struct_size = sizeof options;
  options.engine = PREDJIT_ENGINE_INTERPRETER;
  ASSERT_EQ(predjit_schema_create(sizeof(Job), &schema), PREDJIT_OK);
  ASSERT_EQ(predjit_schema_add(schema, PREDJIT_MEMBER(Job, width), PREDJIT_U64), PREDJIT_OK);
  ASSERT_EQ(predjit_subject_create(schema, &subject), PREDJIT_OK);
  ASSERT_EQ(predjit_compile(subject, PREDJIT_EXPRESSION, "width < 9", PREDJIT_BOOL, &options, &predicate), PREDJIT_OK);
  ASSERT_EQ(predjit_rows_create(subject, &rows), PREDJIT_OK);
  ASSERT_EQ(predjit_rows_add(rows, PREDJIT_EXPRESSION, "width < 9", 1), PREDJIT_OK);
  ASSERT_EQ(predjit_row_selector_create(rows, &options, &selector), PREDJIT_OK);

  const Job job;
  predjit_explanation* both[2] = {};
  EXPECT_EQ(predjit_explain_predicate(predicate, &job, &both[0]), PREDJIT_OK);
  EXPECT_EQ(predjit_row_explain(selector, &job, nullptr, &both[1]), PREDJIT_OK);
  for (predjit_explanation* why : both) {
    char* text = nullptr;
    ASSERT_EQ(predjit_explanation_text(why, false, &text), PREDJIT_OK);
    EXPECT_NE(std::string(text).find("width = 100 is not less than 9"), std::string::npos) << text;
    predjit_string_free(text);
    predjit_explanation_free(why);
  }
  predjit_row_selector_free(selector);
  predjit_rows_free(rows);
  predjit_function_free(predicate);
  predjit_subject_free(subject);
  predjit_schema_free(schema);
}

}  // namespace
}  // namespace predjit::test
