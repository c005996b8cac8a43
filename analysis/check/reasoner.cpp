#include "analysis/check/reasoner.hpp"

#include <algorithm>

#include "ir/passes/rules.hpp"
#include "ir/strings.hpp"
#include "ir/text/text.hpp"
#include "predjit/error.hpp"
#include "runtime/modules.hpp"

namespace predjit::analysis {
namespace {

using ir::ExprId;
using ir::Op;
using smt::Verdict;

constexpr runtime::OptionalModule kSolverModule{"libpredjit_smt.so", "PREDJIT_SMT_MODULE", smt::kApiSymbol,
                                                "the Z3 module", "solver-unavailable"};

// A row that only a switch or the other ranking query reaches is no fault, so these stay open.
constexpr std::string_view kOpenFields[] = {"query.top", "option.selection_method", "option.prediction_lib",
                                            "option.use_mesh"};

void split(const ir::Pool& pool, ExprId id, Tests& into) {
  if (pool[id].op == Op::And) {
    for (const ExprId operand : pool[id].operands()) split(pool, operand, into);
  } else if (ir::unnamed(pool, id) != ir::kTrue) {
    into.push_back(id);
  }
}

}  // namespace

Tests operator+(Tests first, const Tests& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Reasoner::Reasoner(const frontend::Context& context, smt::Budget budget, std::function<void()> poll)
    : pool_(std::make_shared<ir::Pool>(frontend::sharedProblemSchema(), frontend::contextSchema())),
      fixed_{.context = context},
      budget_(budget),
      poll_(std::move(poll)),
      solverMissing_(budget.milliseconds == 0),
      obstacle_(solverMissing_ ? "Z3 is turned off" : "Z3 did not answer within its limit") {
  fixed_.context.query = frontend::QueryContext::of(Query::Best);
}

// Labels stay, even on constants, so that a finding can name the predicate.
ExprId Reasoner::bind(ExprId id) {
  const ir::ExprNode& node = (*pool_)[id];
  if (ir::isJunction(node.op)) {
    Tests operands(node.operands().begin(), node.operands().end());
    const ExprId decisive = ir::boolean(node.op == Op::Or);
    std::erase(operands, ir::boolean(node.op == Op::And));
    return std::ranges::count(operands, decisive) != 0 ? decisive : pool_->junction(node.op, operands);
  }
  if (node.op != Op::Load) return ir::foldConstants(*pool_, id);
  const std::string& name = pool_->fieldOf(id)->name;
  // With cu_fallback a caller waives a predicate. Selection never sets it.
  const bool open = node.location().space == ir::Space::Subject
                        ? name != "cu_fallback"
                        : name.starts_with("device.") || std::ranges::count(kOpenFields, name) != 0;
  return open ? id : pool_->constant(node.type, fixed_.get(node.location()));
}

ExprId Reasoner::importValue(const ir::Pool& from, ExprId value) {
  auto found = imports_.find(&from);
  if (found == imports_.end()) {
    found = imports_.try_emplace(&from, from, *pool_, [this](ExprId id) { return bind(id); }).first;
  }
  return found->second(value);
}

Tests Reasoner::import(const ir::Pool& from, ExprId condition) {
  Tests tests;
  split(*pool_, importValue(from, condition), tests);
  return tests;
}

ExprId Reasoner::pin(ExprId field, const Point& point) {
  const ir::ExprNode& node = (*pool_)[field];
  return pool_->make(Op::Eq, {field, pool_->constant(node.type, point.get(node.location()))});
}

Reasoner::Answer Reasoner::solve(const Tests& tests, const Point& hint) {
  if (hint.passes(*pool_, tests)) return {Verdict::Satisfiable, hint};
  if (std::ranges::any_of(tests, [&](ExprId test) { return ir::unnamed(*pool_, test) == ir::kFalse; })) {
    return {Verdict::Unsatisfiable};
  }
  poll_();
  const ExprId all = pool_->junction(Op::And, tests);
  const auto [simple, isNew] = simplified_.try_emplace(all, all);
  if (isNew) ir::simplify(pool_, {&simple->second, 1});
  auto found = answers_.find(simple->second);
  if (found == answers_.end()) found = answers_.emplace(simple->second, decide(simple->second, hint)).first;
  return found->second;
}

Reasoner::Answer Reasoner::decide(ExprId simplified, Point point) {
  const Tests tests = pool_->conjuncts(simplified);
  if (simplified == ir::kFalse || !settleRanges(*pool_, tests, point)) return {Verdict::Unsatisfiable};
  if (climb(*pool_, tests, point)) return {Verdict::Satisfiable, point};
  return refine(tests, point);
}

// Z3 gets only the tests that have failed so far, the smallest first. Few of them matter, and the others may hold
// float arithmetic that it takes seconds to encode.
Reasoner::Answer Reasoner::refine(const Tests& tests, Point point) {
  for (Tests asked; asked.size() < tests.size();) {
    Tests failing = tests;
    std::erase_if(failing, [&](ExprId test) { return point.passes(*pool_, {&test, 1}); });
    asked.push_back(std::ranges::min(failing, {}, [&](ExprId test) { return (*pool_)[test].weight; }));
    const smt::Answer& answer = askSolver(pool_->junction(Op::And, asked));
    if (answer.verdict != Verdict::Satisfiable) return {answer.verdict};
    for (const auto& [at, bits] : answer.model) point.set(at, bits);
    if (!point.passes(*pool_, asked)) break;
    if (Point near = point; climb(*pool_, tests, near)) return {Verdict::Satisfiable, near};
  }
  return {};
}

const smt::Answer& Reasoner::askSolver(ExprId test) {
  static const smt::Answer kUndecided;
  if (solver_ == nullptr && !solverMissing_) {
    try {
      solver_ = &runtime::apiOf<smt::Api>(kSolverModule);
    } catch (const Error& error) {
      solverMissing_ = true;
      obstacle_ = error.message();
    }
  }
  if (solverMissing_) return kUndecided;
  poll_();
  const auto [found, isNew] = solverAnswers_.try_emplace(test);
  if (isNew) solver_->solve(*pool_, test, budget_, found->second);
  return found->second;
}

// Drops the tests that can be spared, in ever smaller runs.
Tests Reasoner::blame(const Tests& given, const Tests& tests, const Point& hint) {
  Tests kept = tests;
  for (const ExprId test : tests) {
    if (!hint.passes(*pool_, {&test, 1}) && solve(given + Tests{test}, hint).no()) return {test};
  }
  for (size_t run = std::bit_floor(kept.size()); run > 0; run /= 2) {
    for (size_t first = 0; first < kept.size();) {
      Tests fewer = kept;
      fewer.erase(fewer.begin() + first, fewer.begin() + std::min(first + run, kept.size()));
      if (solve(given + fewer, hint).no()) {
        kept = std::move(fewer);
      } else {
        first += run;
      }
    }
  }
  return kept;
}

std::string Reasoner::describe(const Tests& tests) const {
  std::string text;
  for (const ExprId test : tests) {
    const ir::ExprNode& node = (*pool_)[test];
    text += text.empty() ? "" : " and ";
    if (node.op == Op::Named) {
      text += node.label().text();
    } else if (node.op == Op::Not || ir::isJunction(node.op)) {
      text += node.op == Op::Not ? "Not(" : node.op == Op::And ? "And(" : "Or(";
      for (uint32_t i = 0; i < node.count; ++i) text += cat(i == 0 ? "" : ", ", describe({node[i]}));
      text += ')';
    } else {
      text += ir::print(*pool_, test);
    }
  }
  return tests.empty() ? "TruePred" : text;
}

bool Reasoner::aboutDevice(ExprId test) {
  if (const bool* known = aboutDevice_.find(test)) return *known;
  const ir::ExprNode& node = (*pool_)[test];
  const bool about = node.op == Op::Load
                         ? pool_->fieldOf(test)->name.starts_with("device.")
                         : std::ranges::all_of(node.operands(), [&](ExprId operand) { return aboutDevice(operand); });
  aboutDevice_.set(test, about);
  return about;
}

}  // namespace predjit::analysis
