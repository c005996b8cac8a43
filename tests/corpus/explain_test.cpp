// Holds explanations to the selector, to upstream's answers and to the predicates, on a sample of every case file.
#include "predjit/explain.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "frontend/format/document.hpp"
#include "frontend/gemm/device.hpp"
#include "frontend/gemm/problem_builder.hpp"
#include "ir/arithmetic.hpp"
#include "predjit/selector.hpp"
#include "predjit/subject.hpp"
#include "tests/corpus/cases.hpp"
#include "tests/support/paths.hpp"

namespace predjit::test {
namespace {

// Of each file: this many cases with an answer, evenly spread, and as many without.
constexpr size_t kSample = 12;
constexpr size_t kScreenLines = 45;

std::vector<Value> sampleOf(const std::string& path) {
  const std::string text = readFile(path);
  std::array<std::vector<std::string_view>, 2> lines;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    const std::string_view line = std::string_view(text).substr(start, end - start);
    const bool none =
        line.find("\"best\":null") != std::string::npos || line.find("\"top1\":null") != std::string::npos;
    lines[none ? 1 : 0].push_back(line);
  }
  std::vector<Value> cases;
  for (const std::vector<std::string_view>& some : lines) {
    for (size_t i = 0; i < some.size(); i += some.size() / kSample + 1)
      frontend::forEachJsonLine(path, std::string(some[i]), [&](const Value& line) { cases.push_back(line); });
  }
  return cases;
}

class Auditor {
 public:
  Auditor(const Selector& selector, const Options& options, const Value& line)
      : selector_(selector),
        options_(options),
        line_(line),
        subject_(AnySubject::gemm(selector.library().profile(), selector.device(), options)) {
    const Value* group = line.find("problems");
    for (const Value& fields : group != nullptr ? group->asList() : Value::List{line.at("problem")})
      problems_.push_back(frontend::problemFrom(fields));
    query_ = group != nullptr ? Query::GroupTop : selector.pickQuery();
  }

  Explanation run() {
    Explanation why = explained({});
    EXPECT_EQ(why.kernel.solution, answerTo(problems_));
    if (const Value* upstream = line_.find(query_ == Query::Best ? "best" : "top1")) {
      EXPECT_EQ(why.value().at("solution"), *upstream);
    }
    const std::string text = why.text();
    EXPECT_LE(std::ranges::count(text, '\n'), kScreenLines) << text;
    for (size_t i = 0; i < why.rejections.size(); ++i) {
      const bool sampled = i % (why.rejections.size() / kSample + 1) == 0 || std::ranges::count(why.closest, i) != 0;
      if (sampled) audit(why.rejections[i]);
    }
    for (const Suggestion& suggestion : why.suggestions) {
      EXPECT_TRUE(suggestion.kernel.solution && suggestion.kernel.solution != why.kernel.solution) << text;
      EXPECT_EQ(answerTo(changed(suggestion)), suggestion.kernel.solution) << text;
    }
    const auto kernel = std::ranges::find_if(
        why.rejections, [](const Rejection& each) { return each.solution && !each.failures.empty(); });
    if (kernel != why.rejections.end()) auditVerdict(kernel->solution);
    return why;
  }

 private:
  Explanation explained(const ExplainOptions& options) {
    return query_ == Query::GroupTop ? explainGroup(selector_, problems_, options)
                                     : explain(selector_, problems_[0], options);
  }

  Solution answerTo(const std::vector<Problem>& problems) {
    Solution found;
    return selector_.query(query_, problems, {&found, 1}) != 0 ? found : Solution{};
  }

  std::vector<Problem> changed(const Suggestion& suggestion) {
    std::vector<Problem> problems = problems_;
    for (const Change& change : suggestion.changes) {
      const Field& field = problemSchema().at(change.field);
      for (size_t i = 0; i < problems.size(); ++i) {
        if (change.member.value_or(i) == i)
          ir::storeField(&problems[i], field.storage, field.offset, frontend::encodeField(field, change.to));
      }
    }
    return problems;
  }

  // Each predicate is lowered anew from its serialized form.
  void audit(const Rejection& rejection) {
    if (rejection.solution && query_ != Query::GroupTop) {
      EXPECT_EQ(selector_.accepts(rejection.solution, problems_[0]), rejection.failures.empty());
    }
    for (const Failure& failure : rejection.failures) {
      EXPECT_FALSE(failure.reason.empty());
      Problem problem = problems_[failure.member.value_or(0)];
      if (rejection.solution && query_ == Query::GroupTop) {
        problem.workspace_size_grouped_gemm = selector_.groupWorkspace(rejection.solution, problems_);
        problem.grouped_gemm_count = static_cast<int32_t>(problems_.size());
      }
      for (const auto& [name, value] : failure.values) {
        if (const Field* field = problemSchema().find(name)) {
          EXPECT_EQ(frontend::decodeField(*field, &problem), value) << name;
        }
      }
      if (failure.tree.isNull()) continue;
      const AnyFunction test = subject_.compile(standalone(failure, rejection.solution), Type::Bool, options_);
      EXPECT_EQ(test(&problem) != 0, failure.negated) << failure.predicate << ": " << failure.reason;
    }
  }

  // A task predicate has no operands, and reads its solution's record.
  Value standalone(const Failure& failure, Solution solution) {
    if (!solution || failure.tree.asMap().size() != 1) return failure.tree;
    const Value record = selector_.library().record(solution);
    const Value* task = record.find("taskPredicate");
    if (task == nullptr || task->json().find(failure.name) == std::string::npos) return failure.tree;
    return Value::Map{
        {"type", failure.name}, {"sizeMapping", record.at("sizeMapping")}, {"problemType", record.at("problemType")}};
  }

  void auditVerdict(Solution rejected) {
    const Explanation why = explained({.solution = rejected.index, .suggestions = 2});
    EXPECT_EQ(why.verdict->outcome, SolutionVerdict::Outcome::Rejected);
    audit({.solution = why.verdict->kernel.solution, .failures = why.verdict->failures});
    for (const Suggestion& suggestion : why.suggestions) {
      const std::vector<Problem> problems = changed(suggestion);
      EXPECT_EQ(answerTo(problems), suggestion.kernel.solution);
      EXPECT_TRUE(query_ == Query::GroupTop || selector_.accepts(why.verdict->kernel.solution, problems[0]));
    }
  }

  const Selector& selector_;
  const Options& options_;
  const Value& line_;
  AnySubject subject_;
  std::vector<Problem> problems_;
  Query query_;
};

class Explanations : public testing::TestWithParam<std::string> {};

TEST_P(Explanations, AgreeWithTheSelectorAndThePredicates) {
  PREDJIT_NEEDS_SHARED();
  const std::filesystem::path name = GetParam();
  const Library library = Library::open(libraryOf(name));
  const Options options{.engine = Engine::Interpreter, .selectionMethod = GetParam().ends_with(".streamk") ? 2 : 0};
  std::map<Device, Selector> selectors;
  int cases = 0, unsolved = 0, helped = 0;
  for (const Value& line :
       sampleOf((corpusDir() / name.parent_path() / "cases" / name.filename()).string() + ".jsonl")) {
    SCOPED_TRACE(line.json().substr(0, 700));
    const Device device = frontend::deviceFrom(line.at("hardware"));
    const Explanation why =
        Auditor(selectors.try_emplace(device, library, device, options).first->second, options, line).run();
    ++cases;
    if (why.kernel.solution) continue;
    ++unsolved;
    helped += why.suggestions.empty() ? 0 : 1;
    EXPECT_FALSE(why.reasons.empty() && why.missedTables.empty() && why.notes.empty()) << why.text(true);
  }
  EXPECT_GT(cases, kSample / 2);
  RecordProperty("cases", cases);
  RecordProperty("unsolved", unsolved);
  RecordProperty("helped", helped);
}

INSTANTIATE_TEST_SUITE_P(Corpus, Explanations, testing::ValuesIn(caseFiles()), [](const auto& info) {
  std::string name = info.param;
  std::ranges::replace_if(name, [](char c) { return c == '/' || c == '.'; }, '_');
  return name;
});

}  // namespace
}  // namespace predjit::test
