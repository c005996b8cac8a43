// Builds the function that finds every open route at once. A field that tells routes apart, such as a type, indexes
// an array of route sets, so the cost does not grow with the number of rows and nothing branches on the problem.
#include <map>

#include "ir/evaluate.hpp"
#include "runtime/native/builders.hpp"

namespace predjit::runtime {
namespace {

using ir::ExprId;
using RouteSet = std::vector<uint64_t>;

// Below this, the routes' tests are few enough to make one by one.
constexpr size_t kRoutesForLookups = 6;

struct Leaf {
  ExprId test;
  RouteSet others;  // The routes that do not need it.
};

// The only field that `test` reads, if that is one byte of the subject.
std::optional<ExprId> soleByte(const ir::Pool& pool, ExprId test) {
  std::optional<ExprId> field;
  for (const ExprId id : ir::reachable(pool, {&test, 1})) {
    if (pool[id].op != ir::Op::Load) continue;
    const ir::Location at = pool[id].location();
    if (field || at.space != ir::Space::Subject || (at.storage != Storage::U8 && at.storage != Storage::Bool))
      return std::nullopt;
    field = id;
  }
  return field;
}

jit::Router::Lookup lookupOf(ExprId value, const std::vector<RouteSet>& sets, std::vector<uint64_t>& data) {
  const auto offset = static_cast<uint32_t>(data.size() * sizeof(uint64_t));
  for (const RouteSet& set : sets) data.insert(data.end(), set.begin(), set.end());
  return {value, static_cast<uint32_t>(sets.size() - 1), offset};
}

jit::Router::Lookup addLookup(const ir::Pool& pool, ExprId field, const std::vector<const Leaf*>& leaves,
                              const RouteSet& all, std::vector<uint64_t>& data) {
  const ir::Location at = pool[field].location();
  std::vector<uint8_t> subject(at.offset + 1);
  std::vector<RouteSet> sets(at.storage == Storage::Bool ? 2 : 256, all);
  for (size_t value = 0; value < sets.size(); ++value) {
    subject.back() = value;
    ir::Evaluator evaluator(pool, subject.data());
    for (const Leaf* leaf : leaves) {
      if (!evaluator.holds(leaf->test))
        std::ranges::transform(sets[value], leaf->others, sets[value].begin(), std::bit_and());
    }
  }
  while (sets.size() > 1 && sets.back() == sets.end()[-2]) sets.pop_back();
  return lookupOf(field, sets, data);
}

}  // namespace

jit::Router buildRouter(ir::Pool& pool, std::span<const ExprId> conditions, std::vector<uint64_t>& data) {
  // Sets are whole vectors, and have no bits past the last route.
  const size_t words = std::max<size_t>((conditions.size() + 63) / 64, 1);
  jit::Router router{.words = static_cast<uint32_t>(words <= 2 ? words : (words + 3) / 4 * 4)};

  RouteSet all(router.words);
  for (size_t route = 0; route < conditions.size(); ++route) all[route / 64] |= uint64_t{1} << route % 64;

  std::vector<Leaf> leaves;
  ir::IdMap<size_t> positions;
  for (size_t route = 0; route < conditions.size(); ++route) {
    for (const ExprId test : pool.conjuncts(conditions[route])) {
      if (positions.find(test) == nullptr) {
        positions.set(test, leaves.size());
        leaves.push_back({test, all});
      }
      leaves[*positions.find(test)].others[route / 64] &= ~(uint64_t{1} << route % 64);
    }
  }

  std::map<ExprId, std::vector<const Leaf*>> byField;
  std::map<RouteSet, std::vector<ExprId>> byRoutes;
  for (const Leaf& leaf : leaves) {
    const std::optional<ExprId> field =
        conditions.size() >= kRoutesForLookups ? soleByte(pool, leaf.test) : std::nullopt;
    field ? byField[*field].push_back(&leaf) : byRoutes[leaf.others].push_back(leaf.test);
  }
  for (const auto& [field, tests] : byField) {
    if (tests.size() > 1) {
      router.lookups.push_back(addLookup(pool, field, tests, all, data));
    } else {
      byRoutes[tests[0]->others].push_back(tests[0]->test);
    }
  }
  for (auto& [others, tests] : byRoutes) {
    std::ranges::stable_sort(tests, {}, [&](ExprId test) { return pool[test].weight; });
    const ExprId test = pool.junction(ir::Op::And, tests);
    if (router.words == 1) {
      router.tests.push_back({test, others[0]});
    } else {
      router.lookups.push_back(lookupOf(test, {others, all}, data));
    }
  }
  if (router.lookups.empty() && router.words > 1) router.lookups.push_back(lookupOf(ir::kFalse, {all}, data));
  if (router.lookups.empty()) router.tests.push_back({ir::kFalse, all[0]});
  return router;
}

}  // namespace predjit::runtime
