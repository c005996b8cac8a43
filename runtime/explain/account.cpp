// Reads a trace as the path, the rejections and their reasons.
#include <algorithm>
#include <cmath>
#include <set>

#include "runtime/explain/inquiry.hpp"

namespace predjit::runtime {
namespace {

using ir::Search;
using Step = Trace::Step;

constexpr size_t kClosest = 3;

// One row that was tried in vain, however many entries named it.
struct Miss {
  uint32_t step;
  double distance;
  Fault fault{};
  bool isKernel = false, quantitative = false;
};

class Accountant {
 public:
  Accountant(Inquiry& inquiry, Explanation& out)
      : inquiry_(inquiry), steps_(inquiry.trace().steps), out_(out), solved_(inquiry.answer()) {}

  Leads run() && {
    if (solved_) winners_ = pathTo(inquiry_.trace(), inquiry_.answer());
    out_.kernel = inquiry_.kernelOf(inquiry_.served());
    out_.notes = inquiry_.overrideNotes();
    out_.match = inquiry_.matchName();
    gatherMisses();
    addRejections();
    addSilentNodes();
    const std::vector<uint32_t> order = decisiveByCloseness();
    addReasons(order);
    addClosest(order);
    addPath(order);
    for (const uint32_t i : order) {
      leads_.conditions.push_back(inquiry_.conditionOf(steps_[misses_[i].step]));
      leads_.preferred.push_back(out_.rejections[i].solution);
    }
    return std::move(leads_);
  }

 private:
  void gatherMisses() {
    std::map<std::array<uint32_t, 3>, size_t> byRow;
    const auto rowOf = [](const Step& step) { return std::array{step.file, step.node, step.row}; };
    for (uint32_t i = 0; i < steps_.size(); ++i) {
      const Step& step = steps_[i];
      if (step.passed) openParents_.insert(step.parent);
      if (step.passed && (!step.yielded || step.yielded == inquiry_.answer() || !inquiry_.solutionOf(step))) continue;
      const Miss miss{i, sortableDistance(step)};
      const auto [known, isNew] = byRow.try_emplace(rowOf(step), misses_.size());
      if (isNew) misses_.push_back(miss);
      if (isScanned(step) && miss.distance < misses_[known->second].distance) misses_[known->second] = miss;
    }
    for (Miss& miss : misses_) {
      const Step& step = steps_[miss.step];
      miss.fault = inquiry_.faultOf(inquiry_.conditionOf(step));
      miss.isKernel = static_cast<bool>(inquiry_.solutionOf(step));
      miss.quantitative = !miss.isKernel && std::ranges::all_of(miss.fault.blames, [&](const Blame& blame) {
        Examiner& examiner = inquiry_.examiner(step.file);
        return examiner.isQuantitative(blame.clauses[0]) && examiner.readsSubject(blame.clauses[0].id);
      });
    }
  }

  // A size of 0 can make a distance NaN, which no sort may be given.
  double sortableDistance(const Step& step) {
    const double distance = inquiry_.distanceOf(step).value_or(0);
    return std::isnan(distance) ? HUGE_VAL : distance;
  }

  [[nodiscard]] bool isScanned(const Step& step) const { return isScan(inquiry_.node(step).search); }

  bool isNearerThanAnswer(const Miss& miss) {
    const Step& step = steps_[miss.step];
    const auto winner = std::ranges::find(winners_, step.parent, [&](uint32_t each) { return steps_[each].parent; });
    if (winner == winners_.end()) return true;
    const Step& won = steps_[*winner];
    const std::span key = keyOf(inquiry_.node(step), step.entry), other = keyOf(inquiry_.node(won), won.entry);
    const bool sameCell = inquiry_.node(step).search == Search::CostGrid && !key.empty() && !other.empty() &&
                          std::ranges::equal(key.first(2), other.first(2));
    return isScanned(step) || sameCell ? miss.distance <= sortableDistance(won) : miss.step < *winner;
  }

  // Most rows of a library are for other devices and types, and that they fail is news only where no row is left.
  bool isDecisive(const Miss& miss, bool reachedKernels) {
    const Step& step = steps_[miss.step];
    if (step.passed) return false;
    if (miss.isKernel || !inquiry_.isLibrary()) return !solved_ || isNearerThanAnswer(miss);
    if (miss.quantitative) return true;
    return !solved_ && !reachedKernels && !openParents_.contains(step.parent);
  }

  void addRejections() {
    const bool reachedKernels = std::ranges::any_of(misses_, &Miss::isKernel);
    for (const Miss& miss : misses_) {
      const Step& step = steps_[miss.step];
      const Condition condition = inquiry_.conditionOf(step);
      Rejection& rejection =
          out_.rejections.emplace_back(inquiry_.placeOf(step), inquiry_.solutionOf(step),
                                       inquiry_.failuresOf(condition, miss.fault), isDecisive(miss, reachedKernels));
      if (!step.passed && rejection.failures.empty())
        rejection.failures.push_back({.reason = "its predicates pass, but the host's filter refuses it"});
    }
  }

  // A node that asks no row leaves no rejection to tell of it.
  void addSilentNodes() {
    std::set<uint32_t> parents;
    for (const Step& step : steps_) parents.insert(step.parent);
    for (const auto [parent, file, id] : inquiry_.visits()) {
      if (parents.contains(parent)) continue;
      const ir::Node& node = inquiry_.module(file).nodes[id];
      if (node.search == Search::Equality && !node.table->rows.empty()) {
        leads_.tunedSizes.push_back(inquiry_.nearestEntry(file, id, Trace::kGuard));
        out_.missedTables.push_back(inquiry_.placeOf(leads_.tunedSizes.back()));
      } else if (!solved_ && (parent != Trace::kNoParent || node.rows.empty())) {
        const std::string note = cat("the search reaches a node of the type ", node.label, ", which ",
                                     node.rows.empty() ? "lists no solution" : "offers no solution for these sizes");
        if (std::ranges::count(out_.notes, note) == 0) out_.notes.push_back(note);
      }
    }
  }

  // With an answer, the closest is the one that the search would have liked best. With none, it fails the least.
  std::vector<uint32_t> decisiveByCloseness() {
    std::vector<uint32_t> order;
    for (uint32_t i = 0; i < misses_.size(); ++i) {
      if (out_.rejections[i].decisive) order.push_back(i);
    }
    std::ranges::stable_sort(order, {}, [&](uint32_t i) {
      const Miss& miss = misses_[i];
      const Step& step = steps_[miss.step];
      const bool ranked = inquiry_.isLibrary();
      return std::tuple(ranked && !miss.isKernel, solved_ ? 0 : clauseCount(miss.fault.blames),
                        ranked ? step.parent : 0, isScanned(step) ? miss.distance : 0);
    });
    return order;
  }

  void addReasons(const std::vector<uint32_t>& order) {
    struct Group {
      std::string key;
      Phrase phrase;
      Reason reason;
      uint32_t last;
      bool varied = false;
    };
    std::vector<Group> groups;
    for (const uint32_t i : order) {
      const Fault& fault = misses_[i].fault;
      const ir::Pool& pool = *inquiry_.module(steps_[misses_[i].step].file).pool;
      Examiner examiner(pool, fault.subject.data(), inquiry_.context());
      for (const Blame& blame : fault.blames) {
        const Tree* label = blame.label ? &pool[*blame.label].label() : nullptr;
        const Phrase phrase = phraseOf(examiner, blame.clauses[0]);
        const std::string key = label != nullptr ? label->type() + label->index().text() : phrase.before + phrase.after;
        const auto group = std::ranges::find(groups, key, &Group::key);
        if (group == groups.end()) {
          groups.push_back({key, phrase, {label != nullptr ? label->type() : "", "", 1}, i});
        } else {
          group->varied = !group->phrase.merge(phrase) || group->varied;
          if (std::exchange(group->last, i) != i) ++group->reason.count;
        }
      }
    }
    for (Group& group : groups) {
      group.reason.text = group.phrase.text() + (group.varied ? ", and the like" : "");
      out_.reasons.push_back(std::move(group.reason));
    }
    std::ranges::stable_sort(out_.reasons, std::greater(), &Reason::count);
  }

  void addClosest(const std::vector<uint32_t>& order) {
    std::vector<std::string> causes;
    for (const uint32_t i : order) {
      std::string cause;
      for (const Failure& failure : out_.rejections[i].failures) {
        cause += failure.name + ':';
        for (const auto& value : failure.values) cause += value.first + ',';
      }
      // With no answer they come by how much fails, and one that only adds to an earlier cause is no news.
      const auto repeats = [&](const std::string& other) {
        return solved_ ? cause == other : cause.find(other) != std::string::npos;
      };
      if (out_.closest.size() == kClosest || std::ranges::any_of(causes, repeats)) continue;
      causes.push_back(cause);
      out_.closest.push_back(i);
    }
  }

  void addPath(const std::vector<uint32_t>& order) {
    uint32_t last = Trace::kNoParent;
    if (!winners_.empty()) {
      last = winners_.front();
    } else if (!order.empty()) {
      last = steps_[misses_[order.front()].step].parent;
    } else {
      for (uint32_t i = 0; i < steps_.size(); ++i) last = steps_[i].passed ? i : last;
    }
    for (; last != Trace::kNoParent; last = steps_[last].parent) out_.path.push_back(inquiry_.placeOf(steps_[last]));
    std::ranges::reverse(out_.path);
  }

  Inquiry& inquiry_;
  const std::vector<Step>& steps_;
  Explanation& out_;
  bool solved_;
  std::vector<uint32_t> winners_;   // Deepest first.
  std::vector<Miss> misses_;        // Parallel to the rejections.
  std::set<uint32_t> openParents_;  // The steps under which some row passed.
  Leads leads_;
};

}  // namespace

Leads account(Inquiry& inquiry, Explanation& out) { return Accountant(inquiry, out).run(); }

}  // namespace predjit::runtime
