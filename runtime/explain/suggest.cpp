// Searches, cheapest first, for changes to the subject that reach a goal. Each is tried with a real query, and one that
// gets further but still fails is mended again.
#include <algorithm>
#include <set>

#include "ir/arithmetic.hpp"
#include "runtime/explain/inquiry.hpp"

namespace predjit::runtime {
namespace {

constexpr int kTrials = 48;
constexpr int kTrialsOfSameFields = 8;
constexpr size_t kConditionsMended = 256;  // After each trial: those that fail the least.
constexpr double kCostSpread = 8;          // Nobody wants what costs this much more than the first suggestion.

using Members = std::vector<Bytes>;
using Fields = std::set<std::string>;

struct Candidate {
  Members asked, settled;
  std::vector<Change> changes;
};

class Searcher {
 public:
  Searcher(Inquiry& original, double mostCost)
      : original_(original), schema_(original.schema()), customs_(customsFor(schema_)), mostCost_(mostCost) {}

  /// Queues what would mend each of the conditions that fail in `trial`, which was run on `from`.
  void mend(Inquiry& trial, const Members& from, const std::vector<Condition>& conditions) {
    std::vector<std::pair<Condition, Fault>> faults;
    std::set<std::pair<uint32_t, ir::ExprId>> known;
    for (const Condition& each : conditions) {
      if (known.emplace(each.file, each.when).second) faults.emplace_back(each, trial.faultOf(each));
    }
    std::ranges::stable_sort(faults, {}, [](const auto& each) { return clauseCount(each.second.blames); });
    std::vector<const std::vector<Blame>*> mended;
    for (const auto& [condition, fault] : faults) {
      if (mended.size() == kConditionsMended) break;
      const std::vector<Blame>& blames = fault.blames;
      if (blames.empty() || std::ranges::any_of(mended, [&](const auto* other) { return *other == blames; })) continue;
      mended.push_back(&blames);
      for (const Bytes& repaired : repairsOf(condition, fault.subject)) {
        Members asked = from, current = trial.members();
        adopt(fault.subject, repaired, fault.member, asked, current);
        mendLaterMembers(condition, fault.member, asked, current);
        offer(std::move(asked));
      }
    }
  }

  void offerSizes(const std::vector<Trace::Step>& entries) {
    for (const Trace::Step& step : entries) {
      const ir::Node& table = original_.node(step);
      Members asked = original_.members();
      std::optional<Bytes> changed = withKey(*original_.module(step.file).pool, table.keys, keyOf(table, step.entry),
                                             asked[0], original_.context());
      if (!changed) continue;
      asked[0] = std::move(*changed);
      offer(std::move(asked));
    }
  }

  /// `reached(trial, asked)` tells whether a trial has reached the goal. If not, it may queue more.
  template <class Reached>
  std::vector<Suggestion> run(uint32_t most, Reached reached) {
    std::vector<Suggestion> suggestions;
    std::vector<Fields> found;
    std::map<Fields, int> tries;
    for (int trials = 0; trials < kTrials && suggestions.size() < most && !queue_.empty();) {
      auto next = queue_.extract(queue_.begin());
      if (next.key() > mostCost_) break;
      Candidate& candidate = next.mapped();
      Fields fields;
      for (const Change& change : candidate.changes) {
        if (!change.follows) fields.insert(change.field);
      }
      const auto isPart = [&](const Fields& other) { return std::ranges::includes(fields, other); };
      if (std::ranges::any_of(found, isPart) || ++tries[fields] > kTrialsOfSameFields) continue;
      ++trials;
      try {
        Inquiry trial(original_.dispatcher(), original_.query(), std::move(candidate.settled));
        if (!reached(trial, candidate.asked)) continue;
        suggestions.push_back({std::move(candidate.changes), trial.kernelOf(trial.answer()), trial.matchName()});
      } catch (const Error&) {
        continue;  // It leads to a file that is missing or broken.
      }
      found.push_back(std::move(fields));
      mostCost_ = std::min(mostCost_, next.key() + kCostSpread);
    }
    return suggestions;
  }

 private:
  [[nodiscard]] std::vector<Bytes> repairsOf(const Condition& condition, const Bytes& subject) const {
    return repairs(*original_.module(condition.file).pool, condition.when, subject, original_.context());
  }

  // Writes what differs between `before` and `after` into one member, or into all where they must agree.
  void adopt(const Bytes& before, const Bytes& after, size_t member, Members& asked, Members& current) const {
    for (const Field& field : schema_.fields()) {
      const ir::Bits bits = ir::loadField(after.data(), field.storage, field.offset);
      if (bits == ir::loadField(before.data(), field.storage, field.offset)) continue;
      for (size_t i = 0; i < asked.size(); ++i) {
        if (i != member && customs_.isPerMember(field)) continue;
        for (Members* each : {&asked, &current}) ir::storeField((*each)[i].data(), field.storage, field.offset, bits);
      }
    }
  }

  void mendLaterMembers(const Condition& condition, size_t member, Members& asked, Members& current) const {
    while (condition.solution != nullptr && ++member < asked.size()) {
      const Bytes seen = original_.asSeen(condition, current, member);
      const std::vector<Bytes> repaired = repairsOf(condition, seen);
      if (repaired.empty()) return;
      adopt(seen, repaired.front(), member, asked, current);
    }
  }

  void offer(Members asked) {
    if (!offered_.insert(asked).second) return;
    Candidate candidate{asked, asked, {}};
    for (uint32_t i = 0; i < asked.size(); ++i) {
      const Bytes& original = original_.members()[i];
      if (!customs_.settle(original, candidate.settled[i])) return;
      for (Change& change : changesBetween(schema_, original, asked[i], candidate.settled[i])) {
        if (asked.size() > 1 && customs_.isPerMember(schema_.at(change.field))) change.member = i;
        if (i == 0 || change.member) candidate.changes.push_back(std::move(change));
      }
    }
    const double cost = customs_.cost(candidate.changes);
    if (!candidate.changes.empty() && cost <= mostCost_) queue_.emplace(cost, std::move(candidate));
  }

  Inquiry& original_;
  const Schema& schema_;
  const Customs& customs_;
  double mostCost_;
  std::multimap<double, Candidate> queue_;
  std::set<Members> offered_;
};

std::vector<Condition> failedIn(const Inquiry& trial) {
  std::vector<Condition> failed;
  for (const Trace::Step& step : trial.trace().steps) {
    if (!step.passed) failed.push_back(trial.conditionOf(step));
  }
  return failed;
}

constexpr double kAnyCost = std::numeric_limits<double>::infinity();

}  // namespace

std::vector<Suggestion> suggestAnswers(Inquiry& inquiry, const Leads& leads, uint32_t most) {
  const Solution answer = inquiry.answer();
  Searcher searcher(inquiry, answer ? Customs::kModestCost : kAnyCost);
  searcher.mend(inquiry, inquiry.members(), answer ? leads.conditions : failedIn(inquiry));
  searcher.offerSizes(leads.tunedSizes);
  return searcher.run(most, [&](Inquiry& trial, const Members& asked) {
    if (!trial.answer() && !answer) searcher.mend(trial, asked, failedIn(trial));
    if (!trial.answer() || trial.answer() == answer) return false;
    return !answer || trial.match() < inquiry.match() || std::ranges::count(leads.preferred, trial.answer()) != 0;
  });
}

std::vector<Suggestion> suggestToMeet(Inquiry& inquiry, const std::vector<Condition>& conditions, uint32_t most) {
  Searcher searcher(inquiry, kAnyCost);
  const auto reached = [&](Inquiry& trial, const Members& asked) {
    const auto failing =
        std::ranges::find_if(conditions, [&](const Condition& each) { return !trial.faultOf(each).blames.empty(); });
    if (failing != conditions.end()) searcher.mend(trial, asked, {*failing});
    return failing == conditions.end();
  };
  reached(inquiry, inquiry.members());
  return searcher.run(most, reached);
}

}  // namespace predjit::runtime
