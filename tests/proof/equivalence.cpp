#include "tests/proof/equivalence.hpp"

#include <algorithm>

#include "analysis/smt/encoder.hpp"
#include "ir/passes/rules.hpp"
#include "ir/strings.hpp"
#include "ir/text/text.hpp"

namespace predjit::test {
namespace {

using ir::ExprId;
using ir::Op;
using Ids = std::vector<ExprId>;

// In Z3's own steps, so that a loaded machine decides the same.
constexpr smt::Budget kBudget{.steps = 5'000'000};

Ids sorted(Ids ids) {
  std::ranges::sort(ids);
  return ids;
}

Ids under(const ir::Pool& pool, const Ids& roots) { return sorted(ir::reachable(pool, roots)); }

void addConjuncts(const ir::Pool& pool, ExprId id, Ids& into) {
  id = ir::unnamed(pool, id);
  if (pool[id].op != Op::And) {
    if (id != ir::kTrue) into.push_back(id);
    return;
  }
  for (const ExprId operand : pool[id].operands()) addConjuncts(pool, operand, into);
}

// The field whose value a test fixes, and that value.
std::optional<std::pair<ExprId, ir::Bits>> pinOf(const ir::Pool& pool, ExprId test) {
  const ir::ExprNode& node = pool[test];
  if (node.op == Op::Load) return std::pair(test, 1);
  if (node.count == 0 || pool[node[0]].op != Op::Load) return std::nullopt;
  if (node.op == Op::Not) return std::pair(node[0], 0);
  // A float that equals 0 may have either sign.
  if (node.op != Op::Eq || ir::isFloat(pool[node[0]].type) || !pool.constantOf(node[1])) return std::nullopt;
  return std::pair(node[0], pool[node[1]].payload);
}

// The divisor of `x % c == 0`, for an unsigned x; or 0.
uint64_t divisorIn(const ir::Pool& pool, ExprId test) {
  const ir::ExprNode& node = pool[test];
  if (node.op != Op::Eq || pool[node[0]].op != Op::Rem || pool[node[0]].type != Type::U64) return 0;
  return pool.constantOf(node[1]) == 0 ? pool.constantOf(pool[node[0]][1]).value_or(0) : 0;
}

bool isCostly(const ir::Pool& pool, const ir::ExprNode& node) {
  if (node.op == Op::Cast) return ir::isFloat(node.type) || ir::isFloat(pool[node[0]].type);
  if (node.op == Op::Add || node.op == Op::Sub) return ir::isFloat(node.type);
  return (node.op >= Op::Mul && node.op <= Op::CeilDiv) || node.op == Op::Ceil || node.op == Op::Floor;
}

// For each solution and child, when the root yields it.
using Yields = std::map<std::pair<ir::Target::Kind, uint32_t>, ExprId>;
Yields yieldsOf(const ir::Module& module) {
  ir::Pool& pool = *module.pool;
  std::vector<Yields> byNode;
  for (const ir::Node& node : module.nodes) {
    Yields yields;
    for (const auto& [when, target] : node.rows) {
      const Yields below =
          target.kind == ir::Target::Kind::Node ? byNode[target.id] : Yields{{{target.kind, target.id}, ir::kTrue}};
      for (const auto& [leaf, condition] : below) {
        ExprId& any = yields.try_emplace(leaf, ir::kFalse).first->second;
        any = pool.make(Op::Or, {any, pool.make(Op::And, {node.guard, when, condition})});
      }
    }
    byNode.push_back(std::move(yields));
  }
  return byNode.empty() ? Yields{} : byNode.back();
}

}  // namespace

void Equivalence::Tally::add(const Tally& other) {
  for (const auto& [pass, count] : other.steps) steps[pass] += count;
  lemmas += other.lemmas;
  refuted.insert(refuted.end(), other.refuted.begin(), other.refuted.end());
  undecided.insert(undecided.end(), other.undecided.begin(), other.undecided.end());
}

uint64_t Equivalence::Tally::stepCount() const {
  uint64_t total = 0;
  for (const auto& [pass, count] : steps) total += count;
  return total;
}

Equivalence::Equivalence(std::shared_ptr<ir::Pool> pool)
    : pool_(std::move(pool)), context_(std::make_unique<z3::context>()) {}
Equivalence::~Equivalence() = default;

Equivalence::Outcome Equivalence::ask(ExprId a, ExprId b, const Ids& given, Hidden hidden) {
  const ir::Pool& pool = *pool_;
  z3::context& context = *context_;
  smt::Encoder encode(context, pool);
  const auto sortOf = [&](ExprId id) { return encode.constant(pool[id].type, 0).get_sort(); };
  for (const ExprId test : given) {
    if (const auto pin = pinOf(pool, test))
      encode.define(pin->first, encode.constant(pool[pin->first].type, pin->second));
  }
  if (hidden == Hidden::SharedTerms) {
    Ids shared;
    std::ranges::set_intersection(under(pool, {a}), under(pool, {b}), std::back_inserter(shared));
    for (const ExprId id : shared) {
      if (pool[id].count == 0 || pool[id].type == Type::Bool) continue;
      encode.define(id, context.constant(cat("term", ir::indexOf(id)).c_str(), sortOf(id)));
    }
  } else if (hidden == Hidden::Arithmetic) {
    for (const ExprId id : ir::reachable(pool, Ids{a, b})) {
      if (!isCostly(pool, pool[id])) continue;
      z3::expr_vector operands(context);
      z3::sort_vector sorts(context);
      for (const ExprId operand : pool[id].operands()) {
        operands.push_back(encode(operand));
        sorts.push_back(sortOf(operand));
      }
      const std::string name =
          cat(ir::nameOf(pool[id].op), ir::nameOf(pool[id].type), ir::nameOf(pool[pool[id][0]].type));
      encode.define(id, context.function(name.c_str(), sorts, sortOf(id))(operands));
    }
  }

  // Z3's own equality tells the zeros apart, and takes every NaN for one value.
  const z3::expr left = encode(a), right = encode(b);
  const z3::expr same(context, Z3_mk_eq(context, left, right));
  if (same.simplify().is_true()) return Outcome::Proved;
  z3::solver solver = smt::solverFor(context, kBudget);
  for (const ExprId test : given) solver.add(encode(test));
  solver.add(!same);
  const z3::check_result result = solver.check();
  return result == z3::unsat ? Outcome::Proved : result == z3::sat ? Outcome::Refuted : Outcome::Undecided;
}

// A circuit for a remainder of 64 bits is too much for Z3, but a u64 is a natural number, and has the same divisors.
// Every other test becomes a plain unknown.
bool Equivalence::provedOverIntegers(ExprId a, ExprId b) {
  const ir::Pool& pool = *pool_;
  z3::context& context = *context_;
  if (pool[a].type != Type::Bool) return false;
  smt::Encoder encode(context, pool);
  bool divides = false;
  for (const ExprId id : under(pool, {a, b})) {
    const ir::ExprNode& node = pool[id];
    if (node.type != Type::Bool || node.op == Op::Const || node.op >= Op::Not) continue;
    if (const uint64_t divisor = divisorIn(pool, id); divisor != 0) {
      const z3::expr number = context.int_const(cat("number", ir::indexOf(pool[node[0]][0])).c_str());
      encode.define(id, z3::mod(number, context.int_val(divisor)) == 0);
      divides = true;
    } else {
      encode.define(id, context.bool_const(cat("test", ir::indexOf(id)).c_str()));
    }
  }
  if (!divides) return false;
  z3::solver solver(context, z3::solver::simple());
  z3::params limit(context);
  limit.set("rlimit", kBudget.steps);
  solver.set(limit);
  solver.add(encode(a) != encode(b));
  return solver.check() == z3::unsat;
}

Equivalence::Outcome Equivalence::lemma(ExprId a, ExprId b, const Ids& given) {
  Ids key = given;
  key.insert(key.end(), {a, b});
  const auto [found, isNew] = lemmas_.try_emplace(key, Outcome::Undecided);
  if (!isNew) return found->second;
  ++tally_.lemmas;
  if (provedOverIntegers(a, b)) return found->second = Outcome::Proved;
  for (const Hidden hidden : {Hidden::SharedTerms, Hidden::Arithmetic, Hidden::Nothing}) {
    if (found->second != Outcome::Proved) found->second = ask(a, b, given, hidden);
  }
  return found->second;
}

// c && x equals c && y if x equals y wherever c holds. Thousands of Ands differ only in their c, so that a few
// lemmas serve them all.
bool Equivalence::provedByParts(ExprId a, ExprId b) {
  ir::Pool& pool = *pool_;
  Ids left, right, common;
  addConjuncts(pool, a, left);
  addConjuncts(pool, b, right);
  std::ranges::set_intersection(sorted(left), sorted(right), std::back_inserter(common));
  const auto isCommon = [&](ExprId test) { return std::ranges::binary_search(common, test); };
  std::erase_if(left, isCommon);
  std::erase_if(right, isCommon);
  if ((left.empty() && right.empty()) || isCommon(ir::kFalse)) return true;

  const auto proved = [&](ExprId x, ExprId y) {
    const Ids read = under(pool, {x, y});
    Ids given;
    std::ranges::copy_if(common, std::back_inserter(given), [&](ExprId test) {
      const auto pin = pinOf(pool, test);
      return pin && std::ranges::binary_search(read, pin->first);
    });
    return lemma(x, y, given) == Outcome::Proved;
  };
  // A test that was rewritten in its place reads no field that it did not before.
  const auto rewritten = [&](ExprId before, ExprId after) {
    Ids fields = under(pool, {after});
    std::erase_if(fields, [&](ExprId id) { return pool[id].op != Op::Load; });
    return std::ranges::includes(under(pool, {before}), fields);
  };
  if (pool[a].op == Op::And && pool[b].op == Op::And &&
      std::ranges::equal(pool[a].operands(), pool[b].operands(), rewritten) &&
      std::ranges::equal(pool[a].operands(), pool[b].operands(),
                         [&](ExprId x, ExprId y) { return x == y || proved(x, y); })) {
    return true;
  }
  return proved(pool.junction(Op::And, sorted(left)), pool.junction(Op::And, sorted(right)));
}

Equivalence::Outcome Equivalence::compare(ExprId a, ExprId b) {
  a = ir::unnamed(*pool_, a);
  b = ir::unnamed(*pool_, b);
  if (a == b) return Outcome::Proved;
  if (((*pool_)[a].op == Op::And || (*pool_)[b].op == Op::And) && provedByParts(a, b)) return Outcome::Proved;
  return lemma(a, b, {});
}

void Equivalence::proveStep(const ir::Pass& pass, ExprId before, ExprId after) {
  if (before == after) return;
  const auto [found, isNew] = steps_.try_emplace({before, after}, Outcome::Undecided);
  if (!isNew) return;
  ++tally_.steps[pass.name];
  if ((found->second = compare(before, after)) == Outcome::Proved) return;
  (found->second == Outcome::Refuted ? tally_.refuted : tally_.undecided)
      .push_back(cat(pass.name, ": ", print(*pool_, before), "  ->  ", print(*pool_, after)));
}

// Replays the pass's rule to see its steps. Whatever then still differs from the pass's real output is a step too.
void Equivalence::proveChange(const ir::Pass& pass, const ir::Module& before, const ir::Module& after,
                              const ir::Bindings& bindings) {
  ir::Pool& pool = *pool_;
  const auto stepped = [&](ExprId (*rule)(ir::Pool&, ExprId), ExprId id) {
    const ExprId result = rule(pool, id);
    proveStep(pass, id, result);
    return result;
  };
  const bool folds = pass.run == ir::foldDevice;
  ir::Rewriter replay(pool, [&](ExprId id) {
    if (!folds) return pass.rule != nullptr ? stepped(pass.rule, id) : id;
    // That the bound fields have these values is the premise.
    const ir::ExprNode& node = pool[id];
    if (node.op == Op::Load && node.location().space == ir::Space::Context && node.location().field < bindings.size()) {
      if (const std::optional<ir::Bits> value = bindings[node.location().field])
        return pool.constant(node.type, *value);
    }
    if (node.op == Op::Named && pool.constantOf(node[0])) return node[0];
    return stepped(ir::applyIdentities, stepped(ir::foldConstants, id));
  });

  if (pass.rule == nullptr && !folds && !before.nodes.empty()) {
    Yields was = yieldsOf(before), is = yieldsOf(after);
    for (const auto& [leaf, condition] : is) was.try_emplace(leaf, ir::kFalse);
    for (const auto& [leaf, condition] : was)
      proveStep(pass, condition, is.try_emplace(leaf, ir::kFalse).first->second);
    return;
  }
  const Ids from = rootsOf(before), to = rootsOf(after);
  if (from == to) return;
  for (size_t i = 0; i < from.size(); ++i) proveStep(pass, replay(from[i]), to.at(i));
}

void Equivalence::provePass(const ir::Pass& pass, ir::Module& module, const ir::Bindings& bindings) {
  const ir::Module before = module;
  runPass(pass, module, bindings);
  proveChange(pass, before, module, bindings);
}

void Equivalence::proveSimplify(ir::Module& module) {
  ir::Module before = module;
  ir::simplify(module, {.observer = [&](const ir::Pass& pass, const ir::Module& after, auto /*time*/) {
                 proveChange(pass, std::exchange(before, after), after, {});
               }});
}

}  // namespace predjit::test
