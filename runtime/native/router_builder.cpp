// Builds the function that finds every open route at once. A field that tells routes apart, such as a type, indexes
// an array of route sets, so the cost does not grow with the number of rows and nothing branches on the problem.
#include <map>

#include "jit/byte_test.hpp"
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

jit::Router::Lookup lookupOf(ExprId value, const std::vector<RouteSet>& sets, std::vector<uint64_t>& data) {
  const auto offset = static_cast<uint32_t>(data.size() * sizeof(uint64_t));
  for (const RouteSet& set : sets) data.insert(data.end(), set.begin(), set.end());
  return {value, static_cast<uint32_t>(sets.size() - 1), offset};
}

jit::Router::Lookup addLookup(jit::ByteTests& byteTests, ExprId field, const std::vector<const Leaf*>& leaves,
                              std::vector<RouteSet> sets, std::vector<uint64_t>& data) {
  for (const Leaf* leaf : leaves) {
    const std::optional<jit::ByteTest> test = byteTests(leaf->test);
    for (size_t value = 0; test && value < sets.size(); ++value) {
      if (!test->passes[value]) std::ranges::transform(sets[value], leaf->others, sets[value].begin(), std::bit_and());
    }
  }
  while (sets.size() > 1 && sets.back() == sets.end()[-2]) sets.pop_back();
  return lookupOf(field, sets, data);
}

}  // namespace

jit::Router buildRouter(ir::Pool& pool, std::span<const ExprId> conditions, std::vector<uint64_t>& data) {
  // Sets are whole vectors, and have no bits past the last route.
  const size_t words = std::max<size_t>((conditions.size() + 63) / 64, 1);
  constexpr size_t kPart = jit::Router::kWordsInPart;
  jit::Router router{.words = static_cast<uint32_t>(words <= 2 ? words : (words + kPart - 1) / kPart * kPart)};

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

  jit::ByteTests byteTests(pool);
  std::map<ExprId, std::vector<const Leaf*>> byField;
  std::map<RouteSet, std::vector<ExprId>> byRoutes;
  for (const Leaf& leaf : leaves) {
    const std::optional<jit::ByteTest> test =
        conditions.size() >= kRoutesForLookups ? byteTests(leaf.test) : std::nullopt;
    test ? byField[test->field].push_back(&leaf) : byRoutes[leaf.others].push_back(leaf.test);
  }
  for (const auto& [field, tests] : byField) {
    if (tests.size() > 1) {
      router.lookups.push_back(
          addLookup(byteTests, field, tests, std::vector(pool[field].type == Type::Bool ? 2 : 256, all), data));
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
