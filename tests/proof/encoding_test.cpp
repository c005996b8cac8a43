// The encoding against the interpreter. Every proof, and every finding that Z3 decides, rests on their agreeing.
#include <gtest/gtest.h>

#include "analysis/smt/encoder.hpp"
#include "ir/arithmetic.hpp"
#include "ir/evaluate.hpp"
#include "ir/rewrite.hpp"
#include "ir/text/text.hpp"
#include "tests/support/random_ir.hpp"

namespace predjit::smt {
namespace {

using ir::ExprId;

z3::expr same(const z3::expr& a, const z3::expr& b) { return {a.ctx(), Z3_mk_eq(a.ctx(), a, b)}; }

// Z3 computes constants in its rewriter, and everything else as circuits of bits. These are separate code.
enum class By : uint8_t { Rewriter, Circuits };

void expectAgreement(z3::context& context, const ir::Pool& pool, ExprId root, const test::Struct& subject,
                     const test::Struct& device, By by) {
  ir::Evaluator evaluator(pool, subject.data(), device.data());
  Encoder encode(context, pool);
  const z3::expr agrees = same(encode(root), encode.constant(pool[root].type, evaluator.value(root)));
  z3::expr_vector variables(context), values(context), bounds(context);
  for (const auto& [id, bytes] : encode.fields()) {
    const z3::expr value =
        context.bv_val(evaluator.value(id), 64).extract(bytes.get_sort().bv_size() - 1, 0).simplify();
    variables.push_back(bytes);
    values.push_back(value);
    // Not an equation, which Z3 would substitute.
    bounds.push_back(z3::ule(bytes - value, 1) && (bytes - value).extract(0, 0) != 1);
  }
  if (by == By::Rewriter) {
    EXPECT_TRUE(z3::expr(agrees).substitute(variables, values).simplify().is_true()) << print(pool, root);
    return;
  }
  z3::solver solver = solverFor(context, {.steps = 50'000'000});
  solver.add(z3::mk_and(bounds) && !agrees);
  EXPECT_EQ(solver.check(), z3::unsat) << print(pool, root);
}

TEST(Encoding, AgreesWithTheInterpreterOnRandomExpressions) {
  z3::context context;
  std::map<ir::Op, int> met;
  for (uint64_t seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    test::RandomIr random(seed);
    const ir::Module module = random.definitions(6);
    for (int i = 0; i < 3; ++i) {
      const test::Struct subject = random.subject(), device = random.context();
      // Every node, as a wrong number seldom changes the verdict above it.
      for (const ExprId id : ir::reachable(module)) {
        ++met[(*module.pool)[id].op];
        if ((*module.pool)[id].op != ir::Op::Const)
          expectAgreement(context, *module.pool, id, subject, device, By::Rewriter);
      }
    }
  }
  EXPECT_EQ(met.size(), static_cast<size_t>(ir::Op::Or) + 1);
}

TEST(Encoding, AgreesAtTheEdgesAsCircuits) {
  constexpr uint64_t kTop = uint64_t{1} << 63, kAll = ~uint64_t{0};
  struct Inputs {
    uint64_t m, n;
    int64_t stride;
    double beta;
  };
  const Inputs inputs[] = {{kAll, 0, INT64_MIN, std::numeric_limits<double>::quiet_NaN()},
                           {kTop + 1, 3, -7, 0x1p64},
                           {(1U << 24) + 1, 64, -1, -0.0},
                           {5, kAll, 0, -2.5}};
  z3::context context;
  ir::Pool pool(test::randomSubjectSchema(), test::randomContextSchema());
  for (const Inputs& in : inputs) {
    test::Struct subject(test::randomSubjectSchema()->size() / 8 + 1);
    for (const auto& [name, bits] : {std::pair{"m", in.m},
                                     {"n", in.n},
                                     {"stride", ir::toBits(in.stride)},
                                     {"beta", ir::toBits(in.beta)},
                                     {"alpha", ir::toBits(static_cast<float>(in.beta))}}) {
      const Field& field = test::randomSubjectSchema()->at(name);
      ir::storeField(subject.data(), field.storage, field.offset, bits);
    }
    for (const char* text : {"m * n",           "m / n",           "m % n",        "ceildiv(m, n)", "in(n, m)",
                             "stride / i64(m)", "stride % i64(m)", "u64(beta)",    "i64(beta)",     "u64(alpha)",
                             "f32(m)",          "f64(m)",          "f32(stride)",  "f32(beta)",     "ceil(alpha)",
                             "floor(alpha)",    "min(beta, 0)",    "max(0, beta)", "alpha * alpha", "1 / alpha"}) {
      SCOPED_TRACE(in.m);
      expectAgreement(context, pool, ir::parseExpr(pool, text, "test"), subject, {}, By::Circuits);
    }
  }
}

}  // namespace
}  // namespace predjit::smt
