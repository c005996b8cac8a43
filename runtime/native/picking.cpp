// Finds one solution in a plan. Nearly always that is the first row which a table's search would ask, so a route's
// probe names that row, and the search itself runs only if it fails.
#include "runtime/native/judge.hpp"
#include "search/atlas.hpp"
#include "search/searches.hpp"

namespace predjit::runtime {
namespace {

[[gnu::noinline]] Solution searchGrid(const Walk& walk, const TablePlan& table, const Request& request,
                                      search::Key key) {
  TableJudge judge(walk, table, request);
  Solution found;
  return search::rankInStepGrid(*table.at(table.index), key, judge, {&found, 1}) != 0 ? found : Solution{};
}

[[gnu::noinline]] Solution searchRoute(const Walk& walk, const Route& route, const Request& request) {
  if (route.kind == Route::Kind::Table && route.keyCount != 0) {
    const TablePlan& table = walk.table(route);
    if (const search::Index& index = *table.at(table.index); index.boxes) {
      int64_t key[4];
      readKeys(route, request.subject, key);
      TableJudge judge(walk, table, request);
      return search::nearestByTree(index, key, judge);
    }
  }
  Solution found;
  return rankRoute(walk, route, request, {&found, 1}) != 0 ? found : Solution{};
}

// `isOpen` is asked as late as can be, as most tables of exact sizes miss, and a probe need not wait for it.
template <class IsOpen>
[[gnu::always_inline]] inline Solution pickFrom(const Walk& walk, const Route& route, const Request& request,
                                                IsOpen isOpen) {
  if (route.kind > Route::Kind::Charted) return isOpen() ? searchRoute(walk, route, request) : Solution{};
  if (misses(walk.data, route, request.subject)) return {};
  const TablePlan& table = walk.table(route);
  int64_t key[limits::kTableKeys];
  readKeys(route, request.subject, key);
  uint32_t row = search::kNoEntry;
  if (route.kind == Route::Kind::Charted) {
    row = search::firstRow(walk.data.inTables<search::Atlas>(route.probe), key, route.keyCount == 4);
  } else {
    const search::Index& index = *table.at(table.index);
    const uint32_t entry = search::findEntry(index, key);
    if (entry == search::kNoEntry) return {};
    row = index.at(index.rows)[entry];
  }
  if (!isOpen()) return {};
  if (row != search::kNoEntry) [[likely]] {
    const Member member = table.at(table.members)[row];
    if (walk.test(table, member.classId, request.subject)) return {member.index, walk.file};
  }
  return route.kind == Route::Kind::Charted ? searchGrid(walk, table, request, key) : Solution{};
}

[[gnu::always_inline]] inline Solution pickAmongFew(Walk& walk, const Request& request) {
  const Route* routes = walk.data.at(walk.data.routes);
  bool routed = false;
  for (uint32_t route = 0; route < walk.data.rootRoutes; ++route) {
    const Solution found = pickFrom(walk, routes[route], request, [&] {
      if (!std::exchange(routed, true)) walk.route(request.subject);
      return (walk.open[0] >> route & 1) != 0;
    });
    if (found) return found;
  }
  return {};
}

[[gnu::noinline]] Solution pickOwn(const Walk& walk, const Route& route, const Request& request) {
  return pickFrom(walk, route, request, [] { return true; });
}

}  // namespace

Solution walkPick(Dispatcher& dispatcher, const Plan& plan, uint32_t file, const Request& request) {
  Walk walk(dispatcher, plan, file, &dispatcher.context(request.query));
  walk.route(request.subject);
  const Request inChild{
      .subject = request.subject, .query = request.query, .depth = 1, .nestedVisits = request.nestedVisits};
  // Each turn takes the lowest open route without a branch, as no processor could predict which word holds it.
  uint64_t rest = 0;
  for (uint64_t words = walk.openWords; words != 0; words &= words - (rest == 0 ? 1 : 0)) {
    const uint32_t word = __builtin_ctzll(words);
    rest = walk.open[word] & (rest != 0 ? rest : ~uint64_t{0});
    const uint32_t position = word * 64 + __builtin_ctzll(rest);
    rest &= rest - 1;
    if (position >= walk.data.rootRoutes) break;

    const Route& route = walk.data.at(walk.data.routes)[position];
    const Plan* child = route.kind == Route::Kind::Child && request.depth == 0
                            ? dispatcher.publishedPlan(route.target, request.query)
                            : nullptr;
    Solution found;
    if (child != nullptr && child->data->routeCount <= kFewRoutes) {
      Walk inner(dispatcher, *child, route.target, walk.context);
      found = pickAmongFew(inner, inChild);
    } else {
      found = pickOwn(walk, route, request);
    }
    if (found) return found;
  }
  return {};
}

}  // namespace predjit::runtime
