#include "runtime/native/walker.hpp"

#include "ir/arithmetic.hpp"
#include "runtime/dispatcher.hpp"
#include "search/exact.hpp"
#include "search/searches.hpp"
#include "search/step_grid.hpp"

namespace predjit::runtime {
namespace {

constexpr uint32_t kFewRoutes = 4;

// One query in one file.
struct Walk {
  Walk(Dispatcher& dispatcher, const Plan& plan, uint32_t file, const Request& request)
      : dispatcher(dispatcher),
        data(*plan.data),
        functions(plan.functions),
        context(&dispatcher.context(request.query)),
        file(file) {
    openWords = functions[0](request.subject, context, data.at(data.routerData), open);
    if (data.routeCount <= 64) open[0] = std::exchange(openWords, 1);
  }

  // Calls `visit` on each open route of the range until it returns false.
  template <class Visit>
  [[gnu::always_inline]] void forEachOpen(RouteRange range, Visit visit) const {
    const Route* routes = data.at(data.routes);
    for (uint32_t route = next(range.begin); route < range.end; route = next(route + 1)) {
      if ((open[route / 64] >> route % 64 & 1) != 0 && !visit(routes[route])) return;
    }
  }

  // The next route that may be open. A child's few routes are nearly always open, and if each is simply tried, the
  // processor starts on its table without waiting for the router.
  [[nodiscard]] [[gnu::always_inline]] uint32_t next(uint32_t route) const {
    if (data.routeCount <= kFewRoutes || route >= data.routeCount) return route;
    const uint32_t word = route / 64;
    const uint64_t rest = open[word] & ~uint64_t{0} << route % 64;
    const uint64_t words = (openWords & ~uint64_t{1} << word) | uint64_t{rest != 0} << word;
    if (words == 0) return UINT32_MAX;
    const uint32_t found = __builtin_ctzll(words);
    return found * 64 + __builtin_ctzll(open[found] & ~uint64_t{0} << (route % 64 & (0U - uint32_t{found == word})));
  }

  [[nodiscard]] const TablePlan& table(const Route& route) const { return *data.at(Ref<TablePlan>{route.target}); }
  [[nodiscard]] RouteRange subLibrary(const Member& member) const { return data.at(data.ranges)[~member.index]; }

  Dispatcher& dispatcher;
  const PlanData& data;
  const jit::Entry* functions;
  const void* context;
  uint32_t file;
  uint64_t openWords;
  uint64_t open[kMaxRouteWords];
};

// Which classes of a table pass: one at a time by its test, or all at once by its sieve.
class Classes {
 public:
  Classes(const Walk& walk, const TablePlan& table, const void* subject)
      : walk_(walk), table_(table), subject_(subject) {}

  [[nodiscard]] bool sieved() const { return sieved_; }
  [[nodiscard]] bool survived(uint32_t id) const { return (live_[id / 32] >> id % 32 & 1) != 0; }
  [[nodiscard]] bool test(uint32_t id, const void* subject) const {
    return walk_.functions[table_.test](subject, walk_.context,
                                        table_.at(table_.records) + size_t{id} * table_.recordSize, nullptr) != 0;
  }
  [[nodiscard]] bool passes(uint32_t id) const { return sieved_ ? survived(id) : test(id, subject_); }

  uint32_t liveGroups() {
    if (!sieved_) table_.sieve != kNoFunction ? sieve() : testEach();
    return groups_;
  }

 private:
  [[gnu::noinline]] void testEach() {
    if (table_.fewClasses == 0) return;
    groups_ = 0;
    for (uint32_t id = 0; id < table_.fewClasses; ++id) groups_ |= uint32_t{test(id, subject_)} << id;
    live_[0] = groups_;
    sieved_ = true;
  }

  [[gnu::noinline]] void sieve() {
    uint64_t failed[kMaxLeafWords];
    walk_.functions[table_.sieve](subject_, walk_.context, table_.at(table_.columns), failed);
    const auto* sets = reinterpret_cast<const ClassBlock*>(table_.at(table_.survivors));
    ClassBlock any{};
    for (uint32_t block = 0; block < table_.classBlocks; ++block) {
      ClassBlock live = *sets++;
      for (uint32_t word = 0; word < table_.leafWords; ++word, sets += 64) {
        for (uint64_t bits = failed[word] & table_.at(table_.leaves)[word]; bits != 0; bits &= bits - 1)
          live &= sets[__builtin_ctzll(bits)];
      }
      std::memcpy(live_ + block * (kClassesInBlock / 32), &live, sizeof live);
      any |= live;
    }
    groups_ = any[0] | any[1] | any[2] | any[3] | any[4] | any[5] | any[6] | any[7];
    sieved_ = true;
  }

  const Walk& walk_;
  const TablePlan& table_;
  const void* subject_;
  bool sieved_ = false;
  uint32_t groups_ = ~0U;
  uint32_t live_[kMaxClasses / 32];
};

uint32_t rankSubLibrary(const Walk& walk, const Member& member, const Request& request, std::span<Solution> out);

// Most searches end on the first row that they ask, so the sieve waits until some rows have failed.
class TableJudge final : public search::Judge {
 public:
  TableJudge(const Walk& walk, const TablePlan& table, const Request& request)
      : walk_(walk), table_(table), request_(request), classes_(walk, table, request.subject) {}

  [[gnu::always_inline]] Solution ask(uint32_t row, uint32_t /*entry*/) override {
    const Member member = table_.at(table_.members)[row];
    if (member.index < 0 || !request_.group.empty()) [[unlikely]] {
      return askUnusual(member);
    }
    if (classes_.passes(member.classId)) return {member.index, walk_.file};
    if (++failures_ == kFailuresBeforeSieve) classes_.liveGroups();
    return {};
  }

  uint32_t liveGroups() override { return classes_.liveGroups(); }

  std::optional<uint32_t> orderByHost(const search::Index& index, std::span<uint32_t> order) override {
    return walk_.dispatcher.host().order(walk_.file, index, request_, order);
  }

 private:
  static constexpr uint32_t kFailuresBeforeSieve = 6;

  [[gnu::noinline]] Solution askUnusual(Member member) {
    Solution found;
    if (member.index < 0) {
      return classes_.passes(member.classId) && rankSubLibrary(walk_, member, request_.forBest(), {&found, 1}) != 0
                 ? found
                 : Solution{};
    }
    const ir::Module& module = walk_.dispatcher.store().load(walk_.file).module;
    const uint64_t workspace = workspaceFor(*module.pool, *module.find(member.index), request_.group, walk_.context);
    const auto passes = [&](const Problem& problem) { return classes_.test(member.classId, &problem); };
    return everyMemberPasses(request_.group, workspace, passes) ? Solution{member.index, walk_.file} : found;
  }

  const Walk& walk_;
  const TablePlan& table_;
  const Request& request_;
  uint32_t failures_ = 0;
  Classes classes_;
};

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

[[gnu::always_inline]] inline void readKeys(const TablePlan& table, const void* subject, int64_t* key) {
#pragma GCC unroll 4
  for (uint32_t i = 0; i < 4; ++i) {
    key[i] = static_cast<int64_t>(ir::loadField(subject, Storage::I64, table.keyOffsets[i])) & table.keyMasks[i];
  }
}

// hipBLASLt has many children that hold only tuned sizes. Most queries pass through some, and miss.
[[gnu::always_inline]] inline bool cannotAnswer(const PlanData& data, const void* subject) {
  if (!data.onlyExact) return false;
  const TablePlan& table = *data.at(data.onlyExact);
  int64_t key[limits::kTableKeys];
  readKeys(table, subject, key);
  return search::findEntry(*table.at(table.index), key) == search::kNoEntry;
}

// The two searches of hipBLASLt's picks are instantiated here, with the judge inlined.
template <class AnyJudge = TableJudge>
[[gnu::always_inline]] inline uint32_t rankTable(const Walk& walk, const TablePlan& table, const Request& request,
                                                 std::span<Solution> out) {
  int64_t key[limits::kTableKeys];
  if (table.keys == kNoFunction) [[likely]] {
    readKeys(table, request.subject, key);
  } else {
    std::fill_n(key, std::size(table.keyOffsets), 0);
    walk.functions[table.keys](request.subject, walk.context, nullptr, key);
  }

  const search::Index& index = *table.at(table.index);
  AnyJudge judge(walk, table, request);
  if (index.search() == ir::Search::StepGrid) return search::rankInStepGrid(index, key, judge, out);
  if (index.search() == ir::Search::Equality) return (out[0] = search::exactMatch(index, key, judge)) ? 1 : 0;
  if (index.boxes) return (out[0] = search::nearestByTree(index, key, judge)) ? 1 : 0;
  return search::rank(index, key, judge, out);
}

[[gnu::noinline, gnu::cold]] uint32_t rankScreened(const Walk& walk, const TablePlan& table, const Request& request,
                                                   std::span<Solution> out) {
  return rankTable<ScreenedJudge>(walk, table, request, out);
}

[[gnu::always_inline]] inline uint32_t rankRange(const Walk& walk, RouteRange range, const Request& request,
                                                 std::span<Solution> out) {
  uint32_t count = 0;
  walk.forEachOpen(range, [&](const Route& route) __attribute__((always_inline)) {
    switch (route.kind) {
      case Route::Kind::Table: count += rankTable(walk, walk.table(route), request, out.subspan(count)); break;
      case Route::Kind::ScreenedTable:
        count += rankScreened(walk, walk.table(route), request, out.subspan(count));
        break;
      case Route::Kind::Child: count += walk.dispatcher.rankChild(route.target, request, out.subspan(count)); break;
      case Route::Kind::Solution: out[count++] = {static_cast<int32_t>(route.target), walk.file}; break;
    }
    return count < out.size();
  });
  return count;
}

uint32_t rankSubLibrary(const Walk& walk, const Member& member, const Request& request, std::span<Solution> out) {
  return rankRange(walk, walk.subLibrary(member), request, out);
}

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
      case Route::Kind::Table: listTable(walk, walk.table(route), request, listing); break;
      case Route::Kind::ScreenedTable: listScreened(walk, walk.table(route), request, listing); break;
      case Route::Kind::Child: walk.dispatcher.listChild(route.target, request, listing); break;
      case Route::Kind::Solution: listing.add({&solution, 1}); break;
    }
    return true;
  });
}

}  // namespace

uint32_t walkRank(Dispatcher& dispatcher, const Plan& plan, uint32_t file, const Request& request,
                  std::span<Solution> out) {
  if (cannotAnswer(*plan.data, request.subject)) return 0;
  const Walk walk(dispatcher, plan, file, request);
  return rankRange(walk, {0, plan.data->rootRoutes}, request, out);
}

void walkList(Dispatcher& dispatcher, const Plan& plan, uint32_t file, const Request& request, Listing& listing) {
  const Walk walk(dispatcher, plan, file, request);
  listRange(walk, {0, plan.data->rootRoutes}, request, listing);
}

}  // namespace predjit::runtime
