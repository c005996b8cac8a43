// Decides whether some problem passes a list of tests. It tries, in turn: a witness that the caller has, the
// simplifier, ranges and divisors, a search for a witness, and Z3.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "analysis/check/witness.hpp"
#include "analysis/smt/api.hpp"
#include "ir/passes/passes.hpp"
#include "ir/rewrite.hpp"

namespace predjit::analysis {

/// Expressions of a Reasoner's pool that must all hold.
using Tests = std::vector<ir::ExprId>;
Tests operator+(Tests first, const Tests& second);

class Reasoner {
 public:
  struct Answer {
    smt::Verdict verdict = smt::Verdict::Undecided;
    Point witness{};  ///< If it is satisfiable. The interpreter has confirmed it.

    [[nodiscard]] bool yes() const { return verdict == smt::Verdict::Satisfiable; }
    [[nodiscard]] bool no() const { return verdict == smt::Verdict::Unsatisfiable; }
  };

  /// Questions are about a query that picks, under the options in `context`, but for those that turn rows on. Z3 is
  /// not asked if the budget has no time. `poll` is called now and then, and may throw.
  Reasoner(const frontend::Context& context, smt::Budget budget, std::function<void()> poll);

  [[nodiscard]] ir::Pool& pool() const { return *pool_; }
  /// A condition of a library as tests: split at its Ands, but not within a label.
  Tests import(const ir::Pool& from, ir::ExprId condition);
  ir::ExprId importValue(const ir::Pool& from, ir::ExprId value);
  /// The test that `field` has the value that `point` gives it.
  ir::ExprId pin(ir::ExprId field, const Point& point);

  /// A witness is sought near `hint`.
  Answer solve(const Tests& tests, const Point& hint);
  /// Of `tests`, which together with `given` pass nothing, a few that are enough for that.
  Tests blame(const Tests& given, const Tests& tests, const Point& hint);

  /// The serialized predicates that the tests came from, or else their text IR.
  [[nodiscard]] std::string describe(const Tests& tests) const;
  /// Whether all that `test` reads is the device.
  bool aboutDevice(ir::ExprId test);

  /// Why a question stays undecided.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }
  [[nodiscard]] uint64_t solverQuestions() const { return solverAnswers_.size(); }

 private:
  using Import = ir::Rewriter<std::function<ir::ExprId(ir::ExprId)>>;

  ir::ExprId bind(ir::ExprId id);
  Answer decide(ir::ExprId simplified, Point point);
  Answer refine(const Tests& tests, Point point);
  const smt::Answer& askSolver(ir::ExprId test);

  std::shared_ptr<ir::Pool> pool_;
  Point fixed_;
  smt::Budget budget_;
  std::function<void()> poll_;
  std::map<const ir::Pool*, Import> imports_;
  ir::IdMap<bool> aboutDevice_;
  std::map<ir::ExprId, ir::ExprId> simplified_;
  std::map<ir::ExprId, Answer> answers_;
  std::map<ir::ExprId, smt::Answer> solverAnswers_;
  const smt::Api* solver_ = nullptr;
  bool solverMissing_ = false;
  std::string obstacle_;
};

}  // namespace predjit::analysis
