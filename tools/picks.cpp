#include "tools/picks.hpp"

#include <algorithm>
#include <array>

namespace predjit::tools {

using analysis::appendBytes;
using analysis::appendProblem;

std::vector<uint64_t> groupWorkspaces(const Selector& selector, const Answer& answer) {
  std::vector<uint64_t> workspaces;
  if (answer.query() != Query::GroupTop) return workspaces;
  for (const Solution each : answer.solutions()) workspaces.push_back(selector.groupWorkspace(each, answer.problems()));
  return workspaces;
}

Pick& Picks::add(const Question& question) {
  const auto& [entry, selector, query, count] = question;
  key_.clear();
  appendBytes(key_, std::array<uint64_t, 5>{reinterpret_cast<uintptr_t>(&selector), static_cast<uint64_t>(query), count,
                                            entry.retriesAsFloat, entry.returnsEarly});
  for (const Problem& problem : entry.problems) appendProblem(key_, problem);

  Pick*& pick = byKey_[key_];
  if (pick == nullptr) {
    answer_.ask(selector, entry, query, count);
    pick = &picks_.emplace_back(Pick{
        .selector = &selector,
        .problem = entry.problem(),
        .members = entry.grouped ? entry.problems.size() : 0,
        .solutions = {answer_.solutions().begin(), answer_.solutions().end()},
        .workspaces = groupWorkspaces(selector, answer_),
        .askedAsFloat = answer_.askedAsFloat(),
        .match = entry.returnsEarly ? Match{MatchKind::Empty}
                                    : runtime::matchOf(selector, query, answer_.problems(), answer_.first(), count)});
  }
  pick->calls = saturatedSum(pick->calls, entry.calls);
  return *pick;
}

void Picks::clear() {
  byKey_.clear();
  picks_.clear();
}

}  // namespace predjit::tools
