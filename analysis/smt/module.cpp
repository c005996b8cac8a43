// The Z3 module's entry point.
#include "analysis/smt/encoder.hpp"
#include "predjit/export.h"

namespace predjit::smt {
namespace {

void solve(const ir::Pool& pool, ir::ExprId test, Budget budget, Answer& answer) try {
  // A context of its own makes the answer independent of the questions before it, and of other threads.
  z3::context context;
  Encoder encode(context, pool);
  z3::solver solver = solverFor(context, budget);
  solver.add(encode(test));
  for (const auto& [id, bytes] : encode.fields()) {
    z3::expr_vector named(context);
    for (const Enumerator& each : pool.fieldOf(id)->enumType.values) {
      named.push_back(encode(id) == encode.constant(pool[id].type, each.value));
    }
    if (!named.empty()) solver.add(z3::mk_or(named));
  }
  const z3::check_result result = solver.check();
  if (result == z3::unsat) answer.verdict = Verdict::Unsatisfiable;
  if (result != z3::sat) return;
  const z3::model model = solver.get_model();
  for (const auto& [id, bytes] : encode.fields()) {
    answer.model.emplace_back(pool[id].location(), model.eval(bytes, true).get_numeral_uint64());
  }
  answer.verdict = Verdict::Satisfiable;
} catch (...) {
  answer = {};  // Z3 ran out of time or memory.
}

}  // namespace
}  // namespace predjit::smt

extern "C" PREDJIT_API const predjit::smt::Api* predjit_smt_api() {
  static constexpr predjit::smt::Api kApi{PREDJIT_VERSION, predjit::smt::solve};
  return &kApi;
}
