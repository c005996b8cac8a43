// The state of one query in one file's plan.
#pragma once

#include "ir/arithmetic.hpp"
#include "runtime/dispatcher.hpp"
#include "search/exact.hpp"

namespace predjit::runtime {

/// A child has this many routes at most, as a rule, and they are nearly always open.
inline constexpr uint32_t kFewRoutes = 4;

struct Walk {
  Walk(Dispatcher& dispatcher, const Plan& plan, uint32_t file, const void* context)
      : dispatcher(dispatcher), data(*plan.data), functions(plan.functions), context(context), file(file) {}

  /// Finds the open routes.
  [[gnu::always_inline]] void route(const void* subject) {
    openWords = functions[0](subject, context, data.at(data.routerData), open);
    if (data.routeCount <= 64) {
      open[0] = openWords;
      openWords = open[0] != 0 ? 1 : 0;
    }
  }

  /// Calls `visit` on each open route of the range until it returns false.
  template <class Visit>
  [[gnu::always_inline]] void forEachOpen(RouteRange range, Visit visit) const {
    const Route* routes = data.at(data.routes);
    for (uint32_t route = next(range.begin); route < range.end; route = next(route + 1)) {
      if ((open[route / 64] >> route % 64 & 1) != 0 && !visit(routes[route])) return;
    }
  }

  /// The next route that may be open. If each of a few is simply tried, the processor starts on its table without
  /// waiting for the router.
  [[nodiscard]] [[gnu::always_inline]] uint32_t next(uint32_t route) const {
    if (data.routeCount <= kFewRoutes || route >= data.routeCount) return route;
    const uint32_t word = route / 64;
    const uint64_t rest = open[word] & ~uint64_t{0} << route % 64;
    const uint64_t words = (openWords & ~uint64_t{1} << word) | uint64_t{rest != 0} << word;
    if (words == 0) return UINT32_MAX;
    const uint32_t found = __builtin_ctzll(words);
    return found * 64 + __builtin_ctzll(open[found] & ~uint64_t{0} << (route % 64 & (0U - uint32_t{found == word})));
  }

  [[nodiscard]] const TablePlan& table(const Route& route) const { return data.inTables<TablePlan>(route.target); }
  [[nodiscard]] RouteRange subLibrary(const Member& member) const { return data.at(data.ranges)[~member.index]; }

  [[nodiscard]] bool test(const TablePlan& table, uint32_t classId, const void* subject) const {
    return functions[table.test](subject, context, table.at(table.records) + size_t{classId} * table.recordSize,
                                 nullptr) != 0;
  }

  Dispatcher& dispatcher;
  const PlanData& data;
  const jit::Entry* functions;
  const void* context;
  uint32_t file;
  uint64_t openWords;  ///< A bit for each word of `open` that is not 0.
  uint64_t open[kMaxRouteWords];
};

/// For a route that has its keys' offsets. Writes four.
[[gnu::always_inline]] inline void readKeys(const Route& route, const void* subject, int64_t* key) {
#pragma GCC unroll 4
  for (uint32_t i = 0; i < 4; ++i)
    key[i] = static_cast<int64_t>(ir::loadField(subject, Storage::I64, route.keyOffsets[i]));
  key[3] &= 3 - int64_t{route.keyCount};
}

/// True only if the route leads to a table of exact sizes that lacks the subject's; and nearly always if it does.
[[gnu::always_inline]] inline bool misses(const PlanData& data, const Route& route, const void* subject) {
  if (route.kind != Route::Kind::Exact) return false;
  int64_t key[4];
  readKeys(route, subject, key);
  return !search::mayHold(&data.inTables<uint64_t>(route.probe), route.hashShift, search::hashOfKey(key, 4));
}

/// What one open route yields.
uint32_t rankRoute(const Walk& walk, const Route& route, const Request& request, std::span<Solution> out);
/// What a row that is no solution leads to.
uint32_t rankSubLibrary(const Walk& walk, const Member& member, const Request& request, std::span<Solution> out);

}  // namespace predjit::runtime
