// Answers for one solution, which the query may never have come near.
#include <algorithm>
#include <set>

#include "runtime/explain/inquiry.hpp"

namespace predjit::runtime {
namespace {

using Kind = ir::Target::Kind;
using Outcome = SolutionVerdict::Outcome;
using Step = Trace::Step;

// A way from a node down to the solution, the deepest step first, and how many clauses fail on it.
struct Way {
  size_t failing = 0;
  std::vector<Step> steps{};
};

class WayFinder {
 public:
  WayFinder(Inquiry& inquiry, Solution target, std::set<uint32_t> files)
      : inquiry_(inquiry), target_(target), files_(std::move(files)) {}

  // Each file is entered once, so placeholders that name one another end the search.
  std::optional<Way> from(uint32_t file, uint32_t depth = 0) {
    const auto [known, isNew] = byFile_.try_emplace(file);
    if (!isNew || !files_.contains(file) || depth > limits::kChildDepth) return known->second;
    const Loaded& loaded = inquiry_.dispatcher().store().load(file);
    std::vector<std::optional<Way>> routes(loaded.module.nodes.size());
    for (uint32_t id = 0; id < routes.size(); ++id) {
      const std::vector<ir::Row>& rows = loaded.module.nodes[id].rows;
      for (uint32_t row = 0; row < rows.size(); ++row) {
        const auto [kind, target] = rows[row].target;
        std::optional<Way> route = kind == Kind::Node    ? routes[target]
                                   : kind == Kind::Child ? from(loaded.children[target], depth + 1)
                                                         : std::nullopt;
        if (kind == Kind::Solution && Solution{loaded.indices[target], file} == target_) route.emplace();
        if (!route) continue;
        extend(*route, {Trace::kNoParent, file, id, row, search::kNoEntry});
        extend(*route, {Trace::kNoParent, file, id, Trace::kGuard, search::kNoEntry});
        // Such a table offers it for a few sizes only, so any other way is easier.
        if (loaded.module.nodes[id].search == ir::Search::Equality) ++route->failing;
        if (!routes[id] || route->failing < routes[id]->failing) routes[id] = std::move(route);
      }
    }
    return known->second = routes.back();
  }

 private:
  void extend(Way& route, const Step& step) {
    route.failing += clauseCount(inquiry_.faultOf(inquiry_.conditionOf(step)).blames);
    route.steps.push_back(step);
  }

  Inquiry& inquiry_;
  Solution target_;
  std::set<uint32_t> files_;
  std::map<uint32_t, std::optional<Way>> byFile_;
};

// Looks first in the files that the query has read, as a library may have hundreds. `files` gets all that may lie on
// the way to it.
Solution locate(Inquiry& inquiry, int32_t index, std::set<uint32_t>& files) {
  if (inquiry.served() && inquiry.served().index == index) return inquiry.served();
  for (const Inquiry::Visit& visit : inquiry.visits()) files.insert(visit.file);
  for (const uint32_t file : files) {
    if (inquiry.module(file).find(index) != nullptr) return {index, file};
  }
  Store& store = inquiry.dispatcher().store();
  const Solution found = store.find(index);
  if (!found) {
    throw Error("unknown-solution", cat("the library has no solution with the index ", index),
                "an index holds for one build of a library only", {.file = store.description().path});
  }
  for (uint32_t file = 0; file <= found.file; ++file) {
    try {
      store.load(file);
      files.insert(file);
    } catch (const Error&) {
      continue;  // A broken file lies on the way to nothing.
    }
  }
  return found;
}

}  // namespace

std::vector<Condition> judge(Inquiry& inquiry, int32_t index, Explanation& out) {
  std::set<uint32_t> files;
  const Solution solution = locate(inquiry, index, files);
  const ir::SolutionDef& definition = *inquiry.module(solution.file).find(index);
  std::vector<Condition> conditions{{solution.file, definition.accepts, &definition}};
  SolutionVerdict& verdict = out.verdict.emplace(inquiry.kernelOf(solution));
  if (solution == inquiry.served()) return {};
  verdict.failures = inquiry.failuresOf(conditions[0], inquiry.faultOf(conditions[0]));

  const std::optional<Way> route = WayFinder(inquiry, solution, std::move(files)).from(0);
  for (size_t i = route ? route->steps.size() : 0; i-- > 1;) {
    const Step& step = route->steps[i];
    const Condition& condition = conditions.emplace_back(inquiry.conditionOf(step));
    if (const Fault fault = inquiry.faultOf(condition); !fault.blames.empty())
      verdict.obstacles.push_back({inquiry.placeOf(step), {}, inquiry.failuresOf(condition, fault), true});
  }
  if (route) {
    const Step& last = route->steps.front();
    verdict.place = inquiry.placeOf(inquiry.nearestEntry(last.file, last.node, last.row));
  }
  verdict.outcome = !verdict.failures.empty()    ? Outcome::Rejected
                    : !route                     ? Outcome::Unlisted
                    : !verdict.obstacles.empty() ? Outcome::Unreached
                                                 : Outcome::Outranked;
  return conditions;
}

}  // namespace predjit::runtime
