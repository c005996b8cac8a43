// One query, run by the interpreter with a trace, and what can be read from it. The other files here build on this.
#pragma once

#include <map>

#include "runtime/dispatcher.hpp"
#include "runtime/explain/phrase.hpp"
#include "runtime/explain/repair.hpp"
#include "runtime/match.hpp"
#include "runtime/overrides.hpp"
#include "runtime/trace.hpp"

namespace predjit::runtime {

/// What a row, a guard or a solution tests.
struct Condition {
  uint32_t file;
  ir::ExprId when;
  /// Set if the test is a solution's, which every member of a group must pass.
  const ir::SolutionDef* solution = nullptr;
};

/// Why a condition fails. For a group, that is for the first member on which it does.
struct Fault {
  std::vector<Blame> blames;
  uint32_t member = 0;
  Bytes subject{};  ///< That member, as the condition saw it.
};

/// A scan asks entries in the order of their keys. The other searches ask them in the order that they prefer.
constexpr bool isScan(ir::Search search) {
  using enum ir::Search;
  return search == Euclidean || search == Manhattan || search == Ratio || search == Jsd;
}

class Inquiry {
 public:
  /// Runs the query. There are several members only for Query::GroupTop.
  Inquiry(const Selector& selector, Query query, std::vector<Bytes> members)
      : Inquiry(selector.dispatcher(), &selector, query, std::move(members)) {}
  Inquiry(Dispatcher& rows, Query query, std::vector<Bytes> members)
      : Inquiry(rows, nullptr, query, std::move(members)) {}
  /// The same question about other subjects.
  Inquiry(const Inquiry& like, std::vector<Bytes> members)
      : Inquiry(like.dispatcher_, like.selector_, like.query_, std::move(members)) {}
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;

  [[nodiscard]] Dispatcher& dispatcher() const { return dispatcher_; }
  [[nodiscard]] Query query() const { return query_; }
  [[nodiscard]] const std::vector<Bytes>& members() const { return members_; }
  [[nodiscard]] const void* context() const { return &dispatcher_.context(query_); }
  [[nodiscard]] const Trace& trace() const { return trace_; }
  /// What the traced nodes gave.
  [[nodiscard]] Solution answer() const { return answer_; }
  [[nodiscard]] const Match& match() const { return match_; }
  /// What the caller gets, which is another solution where an override applies.
  [[nodiscard]] Solution served() const { return override_.row != nullptr ? override_.solution : answer_; }
  [[nodiscard]] Match servedMatch() const;
  /// Empty unless it is a library.
  [[nodiscard]] std::string matchName() const { return std::string(isLibrary() ? nameOf(servedMatch().kind) : ""); }
  /// As against rows that a caller has built.
  [[nodiscard]] bool isLibrary() const { return selector_ != nullptr; }
  /// What the rows of an override file that have the problem's key did, or why they did nothing.
  std::vector<std::string> overrideNotes();

  [[nodiscard]] const Schema& schema() const { return module(0).pool->schema(ir::Space::Subject); }
  [[nodiscard]] const ir::Module& module(uint32_t file) const { return dispatcher_.store().load(file).module; }
  [[nodiscard]] const ir::Node& node(const Trace::Step& step) const { return module(step.file).nodes[step.node]; }
  [[nodiscard]] Condition conditionOf(const Trace::Step& step) const;
  /// The solution that a step's row names, if it names one.
  [[nodiscard]] Solution solutionOf(const Trace::Step& step) const;

  struct Visit {
    uint32_t parent, file, node;
  };
  /// The nodes that the query entered, each with the step that led to it. One that asks no row leaves no step.
  [[nodiscard]] std::vector<Visit> visits() const;

  /// On the first member, which is all that tables and routing rows see.
  Examiner& examiner(uint32_t file);
  /// Its blames are empty if the condition holds.
  Fault faultOf(const Condition& condition);
  std::vector<Failure> failuresOf(const Condition& condition, const Fault& fault);
  /// A member of `members` as the condition sees it.
  [[nodiscard]] Bytes asSeen(const Condition& condition, const std::vector<Bytes>& members, size_t member) const;

  /// The node and row of a step, which need not be one of the trace.
  RowReference placeOf(const Trace::Step& step);
  std::optional<double> distanceOf(const Trace::Step& step);
  /// The step for the entry nearest to the query, among those of `row` or, for Trace::kGuard, among all.
  Trace::Step nearestEntry(uint32_t file, uint32_t node, uint32_t row);
  [[nodiscard]] KernelReference kernelOf(Solution solution) const;

 private:
  Inquiry(Dispatcher& dispatcher, const Selector* selector, Query query, std::vector<Bytes> members);
  [[nodiscard]] const Overrides* overrides() const;
  const std::vector<int64_t>& queryKey(uint32_t file, uint32_t node);

  Dispatcher& dispatcher_;
  const Selector* selector_;
  Query query_;
  std::vector<Bytes> members_;
  Trace trace_;
  Solution answer_;
  Match match_;
  Overrides::Hit override_;
  std::map<uint32_t, Examiner> examiners_;
  std::map<std::pair<uint32_t, uint32_t>, std::vector<int64_t>> queryKeys_;
};

/// What stood in the way of a better answer, the closest first.
struct Leads {
  std::vector<Condition> conditions;
  std::vector<Trace::Step> tunedSizes;  ///< Entries of exact-size tables that lie near the query.
  std::vector<Solution> preferred;      ///< The solutions that would have won.
};

/// Fills all of `out` that comes from the trace alone.
Leads account(Inquiry& inquiry, Explanation& out);
/// Fills `out.verdict`. Returns all that the solution must pass.
std::vector<Condition> judge(Inquiry& inquiry, int32_t index, Explanation& out);

/// Changes after which there is an answer or, if there was one, a preferred one.
std::vector<Suggestion> suggestAnswers(Inquiry& inquiry, const Leads& leads, uint32_t most);
/// Changes after which all of `conditions` hold.
std::vector<Suggestion> suggestToMeet(Inquiry& inquiry, const std::vector<Condition>& conditions, uint32_t most);

}  // namespace predjit::runtime
