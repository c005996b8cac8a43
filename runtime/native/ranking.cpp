// Ranks the solutions of a plan, for any query that does not list them.
#include "runtime/native/judge.hpp"
#include "search/searches.hpp"
#include "search/step_grid.hpp"

namespace predjit::runtime {
namespace {

// Puts what a table's rows yield to the host's filter.
class ScreenedJudge final : public search::Judge {
 public:
  ScreenedJudge(const Walk& walk, const TablePlan& table, const Request& request)
      : host_(walk.dispatcher.host()), request_(request), rows_(walk, table, request) {}

  Solution ask(uint32_t row, uint32_t entry) override {
    const Solution found = rows_.ask(row, entry);
    return found && host_.accepts(found, request_) ? found : Solution{};
  }
  uint32_t liveGroups() override { return rows_.liveGroups(); }
  std::optional<uint32_t> orderByHost(const search::Index& index, std::span<uint32_t> order) override {
    return rows_.orderByHost(index, order);
  }

 private:
  const Host& host_;
  const Request& request_;
  TableJudge rows_;
};

// The two searches of hipBLASLt's libraries are instantiated here, with the judge inlined.
template <class AnyJudge = TableJudge>
[[gnu::always_inline]] inline uint32_t rankTable(const Walk& walk, const Route& route, const Request& request,
                                                 std::span<Solution> out) {
  const TablePlan& table = walk.table(route);
  int64_t key[limits::kTableKeys];
  if (route.keyCount != 0) [[likely]] {
    readKeys(route, request.subject, key);
  } else {
    std::fill_n(key, 4, 0);
    walk.functions[table.keys](request.subject, walk.context, nullptr, key);
  }

  const search::Index& index = *table.at(table.index);
  AnyJudge judge(walk, table, request);
  if (index.search() == ir::Search::StepGrid) return search::rankInStepGrid(index, key, judge, out);
  if (index.search() == ir::Search::Equality) return (out[0] = search::exactMatch(index, key, judge)) ? 1 : 0;
  return search::rank(index, key, judge, out);
}

[[gnu::noinline, gnu::cold]] uint32_t rankScreened(const Walk& walk, const Route& route, const Request& request,
                                                   std::span<Solution> out) {
  return rankTable<ScreenedJudge>(walk, route, request, out);
}

uint32_t rankRange(const Walk& walk, RouteRange range, const Request& request, std::span<Solution> out) {
  uint32_t count = 0;
  walk.forEachOpen(range, [&](const Route& route) {
    count += rankRoute(walk, route, request, out.subspan(count));
    return count < out.size();
  });
  return count;
}

}  // namespace

uint32_t rankRoute(const Walk& walk, const Route& route, const Request& request, std::span<Solution> out) {
  switch (route.kind) {
    case Route::Kind::ScreenedTable: return rankScreened(walk, route, request, out);
    case Route::Kind::Child: return walk.dispatcher.rankChild(route.target, request, out);
    case Route::Kind::Solution: return search::only({static_cast<int32_t>(route.target), walk.file}, out);
    default: return rankTable(walk, route, request, out);
  }
}

uint32_t rankSubLibrary(const Walk& walk, const Member& member, const Request& request, std::span<Solution> out) {
  return rankRange(walk, walk.subLibrary(member), request, out);
}

uint32_t walkRank(Dispatcher& dispatcher, const Plan& plan, uint32_t file, const Request& request,
                  std::span<Solution> out) {
  // hipBLASLt has many children that hold only tuned sizes. Most queries pass through some, and miss.
  if (plan.data->routeCount == 1 && misses(*plan.data, *plan.data->at(plan.data->routes), request.subject)) return 0;
  Walk walk(dispatcher, plan, file, &dispatcher.context(request.query));
  walk.route(request.subject);
  return rankRange(walk, {0, plan.data->rootRoutes}, request, out);
}

}  // namespace predjit::runtime
