// The answers to a workload's distinct questions, with how each was matched. Logs repeat a few problems many times.
#pragma once

#include <deque>
#include <unordered_map>

#include "runtime/match.hpp"
#include "tools/select_report.hpp"

namespace predjit::tools {

using runtime::kMatchKinds;
using runtime::Match;
using runtime::MatchKind;

struct Pick {
  const Selector* selector;
  Problem problem;     ///< The first, of a group.
  size_t members = 0;  ///< 0 unless it is a group.
  std::vector<Solution> solutions{};
  std::vector<uint64_t> workspaces{};  ///< For each solution of a ranked group.
  bool askedAsFloat = false;
  Match match{};
  uint64_t calls = 0;
  std::string text{};  ///< For a report to keep what it made of this.
};

/// Whether its first solution was chosen, and is not just the first of a list.
inline bool hasPick(const Pick& pick) { return !pick.solutions.empty() && pick.match.kind != MatchKind::Listed; }

class Picks {
 public:
  /// Answers the question if it is new, and counts it.
  Pick& add(const Question& question);
  /// In the order in which they first came.
  [[nodiscard]] const std::deque<Pick>& all() const { return picks_; }
  /// Whether there are so many that a report should let go of them.
  [[nodiscard]] bool many() const { return picks_.size() >= 1U << 15; }
  void clear();

 private:
  std::unordered_map<std::string, Pick*> byKey_;
  std::deque<Pick> picks_;
  std::string key_;
  Answer answer_;
};

/// The bytes that each of the answer's solutions needs, if it ranks them for a group.
std::vector<uint64_t> groupWorkspaces(const Selector& selector, const Answer& answer);

using analysis::saturatedSum;

}  // namespace predjit::tools
