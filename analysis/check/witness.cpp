#include "analysis/check/witness.hpp"

#include <algorithm>
#include <map>

#include "ir/arithmetic.hpp"
#include "ir/passes/domain.hpp"
#include "ir/passes/rules.hpp"

namespace predjit::analysis {
namespace {

using ir::Bits;
using ir::ExprId;
using ir::Op;

constexpr int kMostMoves = 48;
constexpr size_t kMostConstants = 24;
constexpr Bits kLandmarks[] = {1, 2, 16, 256, 4096, 1U << 16, 1U << 20, 1U << 27, Bits{1} << 32, Bits{1} << 40, 0};

// How many tests within `id` would have to change for it to hold.
uint64_t shortfall(const ir::Pool& pool, ExprId id, ir::Evaluator& evaluator) {
  if (evaluator.holds(id)) return 0;
  const ir::ExprNode& node = pool[id];
  if (!ir::isJunction(node.op) || node.count == 0) return 1;
  uint64_t sum = 0, least = UINT64_MAX;
  for (const ExprId operand : node.operands()) {
    const uint64_t each = shortfall(pool, operand, evaluator);
    sum += each;
    least = std::min(least, each);
  }
  return node.op == Op::And ? sum : least;
}

// Stops counting at `enough`.
uint64_t shortfall(const ir::Pool& pool, std::span<const ExprId> tests, const Point& point, uint64_t enough) {
  ir::Evaluator evaluator = point.evaluator(pool);
  uint64_t sum = 0;
  for (size_t i = 0; i < tests.size() && sum < enough; ++i) sum += shortfall(pool, tests[i], evaluator);
  return sum;
}

// The values worth trying for a field of a test that consists of `nodes`.
std::vector<Bits> candidates(const ir::Pool& pool, ExprId load, std::span<const ExprId> nodes, const Point& point) {
  const Type type = pool[load].type;
  if (type == Type::Bool) return {0, 1};
  std::vector<Bits> values;
  for (const Enumerator& each : pool.fieldOf(load)->enumType.values) values.push_back(each.value);
  if (!values.empty()) return values;

  for (const ExprId id : nodes) {
    const ir::ExprNode& node = pool[id];
    if (!ir::isBinary(node.op) || values.size() >= kMostConstants) continue;
    if (node[0] != load && node[1] != load) continue;
    const Bits other = point.evaluator(pool).value(node[node[0] == load ? 1 : 0]);
    values.insert(values.end(), {other, other + 1, other - 1});
  }
  for (const Bits landmark : kLandmarks) values.push_back(ir::converted(type, Type::U64, landmark));
  return values;
}

}  // namespace

Bits Point::get(ir::Location at) const {
  return ir::loadField(at.space == ir::Space::Subject ? static_cast<const void*>(&problem) : &context, at.storage,
                       at.offset);
}

void Point::set(ir::Location at, Bits bits) {
  ir::storeField(at.space == ir::Space::Subject ? static_cast<void*>(&problem) : &context, at.storage, at.offset, bits);
}

bool Point::passes(const ir::Pool& pool, std::span<const ExprId> tests) const {
  ir::Evaluator values = evaluator(pool);
  return std::ranges::all_of(tests, [&](ExprId test) { return values.holds(test); });
}

bool settleRanges(const ir::Pool& pool, std::span<const ExprId> tests, Point& point) {
  struct Bounds {
    ir::Domain domain;
    uint64_t divisor = 1;
  };
  std::map<ExprId, Bounds> numbers;
  for (const ExprId test : tests) {
    const ir::ExprNode& node = pool[test];
    if (node.op == Op::Load) point.set(node.location(), 1);
    if (node.op == Op::Not && pool[node[0]].op == Op::Load) point.set(pool[node[0]].location(), 0);
    if (const std::optional<ir::MultipleOf> multiple = ir::asMultiple(pool, test)) {
      numbers[multiple->subject].divisor = multiple->divisor;
    } else if (const std::optional<ir::Constraint> constraint = ir::asConstraint(pool, test)) {
      ir::Domain& domain = numbers[constraint->subject].domain;
      domain = domain & constraint->domain;
    }
  }
  for (const auto& [id, bounds] : numbers) {
    const ir::ExprNode& node = pool[id];
    if (node.type != Type::U64) continue;
    const uint64_t now = node.op == Op::Load ? point.get(node.location()) : 0;
    // The nearest above, or else the least that is not 0: a size of 0 fails many other tests.
    std::optional<uint64_t> value;
    for (const uint64_t from : {now, uint64_t{1}, uint64_t{0}}) {
      if (!value) value = (bounds.domain & ir::Domain(from, UINT64_MAX)).leastMultipleOf(bounds.divisor);
    }
    if (!value) return false;
    if (node.op == Op::Load) point.set(node.location(), *value);
  }
  return true;
}

bool climb(const ir::Pool& pool, std::span<const ExprId> tests, Point& point) {
  uint64_t least = shortfall(pool, tests, point, UINT64_MAX);
  const auto improve = [&](ExprId test) {
    const std::vector<ExprId> nodes = ir::reachable(pool, {&test, 1});
    std::optional<Point> best;
    for (const ExprId load : nodes) {
      if (pool[load].op != Op::Load) continue;
      Point trial = point;
      for (const Bits value : candidates(pool, load, nodes, point)) {
        trial.set(pool[load].location(), value);
        const uint64_t left = shortfall(pool, tests, trial, least);
        if (left >= least) continue;
        best = trial;
        least = left;
      }
    }
    if (best) point = *best;
    return best.has_value();
  };
  for (int moves = 0; least != 0 && moves < kMostMoves; ++moves) {
    if (std::ranges::none_of(tests, [&](ExprId test) { return !point.passes(pool, {&test, 1}) && improve(test); }))
      break;
  }
  return least == 0;
}

}  // namespace predjit::analysis
