// Searches, cheapest first, for changes to the subject that reach a goal. Each is tried with a real query, and one that
// gets further but still fails is mended again.
#include <algorithm>
#include <set>

#include "ir/arithmetic.hpp"
#include "runtime/explain/inquiry.hpp"

namespace predjit::runtime {
namespace {

constexpr int kTrials = 48;
constexpr int kMissesOfSameFields = 8;
constexpr size_t kPreferredMended = 24;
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

  /// `rate(trial, asked)` gives nothing for a trial that misses the goal, and may then queue more. Otherwise it gives a
  /// rank, where 0 is the best. A change that includes a cheaper one is kept only if it ranks better.
  template <class Rate>
  std::vector<Suggestion> run(uint32_t most, Rate rate) {
    struct Found {
      Fields fields;
      size_t rank;
      Suggestion suggestion;
    };
    std::vector<Found> found;
    std::map<Fields, int> misses;
    for (int trials = 0; trials < kTrials && found.size() < most && !queue_.empty();) {
      auto next = queue_.extract(queue_.begin());
      if (next.key() > mostCost_) break;
      Candidate& candidate = next.mapped();
      Fields fields;
      for (const Change& change : candidate.changes) {
        if (!change.follows) fields.insert(change.field);
      }
      const auto isNeedless = [&](size_t rank) {
        return std::ranges::any_of(found, [&](const Found& other) {
          return other.rank <= rank && std::ranges::includes(fields, other.fields);
        });
      };
      if (isNeedless(0) || misses[fields] == kMissesOfSameFields) continue;
      ++trials;
      try {
        Inquiry trial(original_, std::move(candidate.settled));
        const std::optional<size_t> rank = rate(trial, candidate.asked);
        if (!rank) ++misses[fields];
        if (!rank || isNeedless(*rank)) continue;
        Suggestion suggestion{std::move(candidate.changes), trial.kernelOf(trial.served()), trial.matchName()};
        std::erase_if(found, [&](const Found& other) { return other.fields == fields; });
        found.push_back({std::move(fields), *rank, std::move(suggestion)});
      } catch (const Error&) {
        continue;  // It leads to a file that is missing or broken.
      }
      mostCost_ = std::min(mostCost_, next.key() + kCostSpread);
    }
    std::vector<Suggestion> suggestions;
    suggestions.reserve(found.size());
    for (Found& each : found) suggestions.push_back(std::move(each.suggestion));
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
    if (candidate.changes.empty() || cost > mostCost_ || !offered_.insert(candidate.settled).second) return;
    queue_.emplace(cost, std::move(candidate));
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
  if (inquiry.servedMatch().kind == MatchKind::Override) return {};
  const Solution answer = inquiry.answer();
  Searcher searcher(inquiry, answer ? Customs::kModestCost : kAnyCost);
  std::vector<Condition> conditions = answer ? leads.conditions : failedIn(inquiry);
  if (answer && conditions.size() > kPreferredMended) conditions.resize(kPreferredMended);
  searcher.mend(inquiry, inquiry.members(), conditions);
  searcher.offerSizes(leads.tunedSizes);
  return searcher.run(most, [&](Inquiry& trial, const Members& asked) -> std::optional<size_t> {
    const Solution served = trial.served();
    if (!served && !answer) searcher.mend(trial, asked, failedIn(trial));
    if (!served || served == answer) return std::nullopt;
    const bool closer = trial.servedMatch().kind < inquiry.match().kind;
    if (!answer || (closer && trial.servedMatch().kind <= MatchKind::Exact)) return 0;
    const size_t rank = std::ranges::find(leads.preferred, served) - leads.preferred.begin();
    return closer || rank < leads.preferred.size() ? std::optional(rank) : std::nullopt;
  });
}

std::vector<Suggestion> suggestToMeet(Inquiry& inquiry, const std::vector<Condition>& conditions, uint32_t most) {
  Searcher searcher(inquiry, kAnyCost);
  const auto rate = [&](Inquiry& trial, const Members& asked) -> std::optional<size_t> {
    const auto failing =
        std::ranges::find_if(conditions, [&](const Condition& each) { return !trial.faultOf(each).blames.empty(); });
    if (failing == conditions.end()) return 0;
    searcher.mend(trial, asked, {*failing});
    return std::nullopt;
  };
  rate(inquiry, inquiry.members());
  return searcher.run(most, rate);
}

}  // namespace predjit::runtime
