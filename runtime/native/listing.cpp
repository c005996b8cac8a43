// Lists every solution of a plan that passes.
#include "runtime/native/judge.hpp"

namespace predjit::runtime {
namespace {

void listRange(const Walk& walk, RouteRange range, const Request& request, Listing& listing);

void listTable(const Walk& walk, const TablePlan& table, const Request& request, Listing& listing) {
  Classes classes(walk, table, request.subject);
  if (classes.liveGroups() == 0) return;
  const Member *member = table.at(table.members), *const end = member + table.memberCount;
  for (; member != end && member->index < 0; ++member) {
    if (classes.passes(member->classId)) listRange(walk, walk.subLibrary(*member), request, listing);
  }

  // Each is written, and kept only if it passes, which spares a branch that nothing could predict.
  constexpr ptrdiff_t kRun = 512;
  union Run {
    Run() {}  // NOLINT(modernize-use-equals-default): it leaves the solutions unset.
    Solution found[kRun];
  } run;
  while (member != end) {
    size_t count = 0;
    const auto gather = [&](auto passes) {
      for (const Member* last = member + std::min(kRun, end - member); member != last; ++member) {
        run.found[count] = {member->index, walk.file};
        count += passes(member->classId) ? 1 : 0;
      }
    };
    if (classes.sieved()) {
      gather([&](uint32_t id) { return classes.survived(id); });
    } else {
      gather([&](uint32_t id) { return classes.passes(id); });
    }
    listing.add({run.found, count});
  }
}

[[gnu::noinline]] void listScreened(const Walk& walk, const TablePlan& table, const Request& request,
                                    Listing& listing) {
  const Classes classes(walk, table, request.subject);
  for (const Member& member : std::span(table.at(table.members), table.memberCount)) {
    if (!classes.passes(member.classId)) continue;
    if (member.index < 0) {
      listRange(walk, walk.subLibrary(member), request, listing);
    } else if (const Solution found{member.index, walk.file}; walk.dispatcher.host().accepts(found, request)) {
      listing.add({&found, 1});
    }
  }
}

void listRange(const Walk& walk, RouteRange range, const Request& request, Listing& listing) {
  walk.forEachOpen(range, [&](const Route& route) {
    const Solution solution{static_cast<int32_t>(route.target), walk.file};
    switch (route.kind) {
      case Route::Kind::ScreenedTable: listScreened(walk, walk.table(route), request, listing); break;
      case Route::Kind::Child: walk.dispatcher.listChild(route.target, request, listing); break;
      case Route::Kind::Solution: listing.add({&solution, 1}); break;
      default: listTable(walk, walk.table(route), request, listing);
    }
    return true;
  });
}

}  // namespace

void walkList(Dispatcher& dispatcher, const Plan& plan, uint32_t file, const Request& request, Listing& listing) {
  Walk walk(dispatcher, plan, file, &dispatcher.context(request.query));
  walk.route(request.subject);
  listRange(walk, {0, plan.data->rootRoutes}, request, listing);
}

}  // namespace predjit::runtime
