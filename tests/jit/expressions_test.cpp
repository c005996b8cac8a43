// Compiled expressions against the interpreter on unsimplified IR.
#include <gtest/gtest.h>

#include "ir/arithmetic.hpp"
#include "ir/evaluate.hpp"
#include "ir/strings.hpp"
#include "ir/text/text.hpp"
#include "runtime/native/planner.hpp"
#include "tests/support/random_ir.hpp"

namespace predjit::test {
namespace {

using jit::Cpu;

std::shared_ptr<const runtime::Code> compiled(const jit::Program& program, Cpu cpu) {
  return runtime::compileCode(program, {cpu}, "test");
}

class OnEachCpu : public testing::TestWithParam<Cpu> {
 protected:
  void SetUp() override {
    if (GetParam() > runtime::hostCpu()) GTEST_SKIP() << "this processor lacks those instructions";
  }
};

TEST_P(OnEachCpu, RandomTreesGiveTheSameValuesUnsimplifiedSimplifiedAndCompiled) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    RandomIr random(seed * 7 + static_cast<int>(GetParam()));
    const ir::Module original = random.definitions(12);
    ir::Module simplified = ir::detached(original);
    ir::simplify(simplified);
    const auto raw = compiled(runtime::programOf(original), GetParam()),
               lean = compiled(runtime::programOf(simplified), GetParam());
    for (int trial = 0; trial < 200; ++trial) {
      const Struct subject = random.subject(), context = random.context();
      for (size_t i = 0; i < original.definitions.size(); ++i) {
        const ir::ExprId body = original.definitions[i].body;
        const ir::Bits expected = ir::Evaluator(*original.pool, subject.data(), context.data()).value(body);
        for (const auto& code : {raw, lean}) {
          ASSERT_TRUE(sameValue((*original.pool)[body].type,
                                code->functions()[i](subject.data(), context.data(), nullptr, nullptr), expected))
              << "seed " << seed << (code == raw ? ", unsimplified: " : ", simplified: ")
              << ir::print(*original.pool, body);
        }
      }
    }
  }
}

TEST_P(OnEachCpu, RoundingIsExactAtEveryEdge) {
  Schema schema(sizeof(double));
  schema.add({"x", Storage::F64, 0});
  ir::Module module{std::make_shared<ir::Pool>(std::make_shared<Schema>(schema))};
  for (const char* text : {"ceil(x)", "floor(x)", "ceil(f32(x))", "floor(f32(x))", "u64(x)", "i64(x)", "u64(f32(x))"}) {
    module.definitions.push_back({"", ir::parseExpr(*module.pool, text, "test")});
  }
  const auto code = compiled(runtime::programOf(module), GetParam());
  for (const double magnitude : {0.0, 1e-310, 0.25, 0.5, 1.0, 1.5, 2.5, 0x1p23 - 0.5, 0x1p23, 0x1p23 + 1, 0x1p52 - 0.5,
                                 0x1p52, 0x1p52 + 1, 0x1p63, 0x1p64, 1e300, double{INFINITY}, double{NAN}}) {
    for (const double x : {magnitude, -magnitude}) {
      for (size_t i = 0; i < module.definitions.size(); ++i) {
        const ir::ExprId body = module.definitions[i].body;
        EXPECT_TRUE(sameValue((*module.pool)[body].type, code->functions()[i](&x, nullptr, nullptr, nullptr),
                              ir::Evaluator(*module.pool, &x).value(body)))
            << ir::print(*module.pool, body) << " at " << x;
      }
    }
  }
}

TEST_P(OnEachCpu, MoreClausesOrBytesThanOneTableHoldsAllCount) {
  constexpr uint32_t kBytes = 10;
  Schema schema(kBytes);
  for (uint32_t i = 0; i < kBytes; ++i) schema.add({std::string(1, static_cast<char>('a' + i)), Storage::U8, i});
  ir::Module module{std::make_shared<ir::Pool>(std::make_shared<Schema>(schema))};
  for (const std::string_view pairs : {"ab cd ef gh hi ij", "ab bc cd de ef fg gh ha ac bd"}) {
    std::string text = "true";
    for (size_t i = 0; i < pairs.size(); i += 3) text += cat(" && (", pairs[i], " == 1 || ", pairs[i + 1], " == 1)");
    module.definitions.push_back({"", ir::parseExpr(*module.pool, text, "test")});
  }
  const auto code = compiled(runtime::programOf(module), GetParam());
  for (uint32_t ones = 0; ones < 1U << kBytes; ++ones) {
    uint8_t subject[kBytes];
    for (uint32_t i = 0; i < kBytes; ++i) subject[i] = ones >> i & 1;
    for (size_t i = 0; i < module.definitions.size(); ++i) {
      ASSERT_EQ(code->functions()[i](subject, nullptr, nullptr, nullptr),
                ir::Evaluator(*module.pool, subject).value(module.definitions[i].body))
          << "definition " << i << ", ones " << ones;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Jit, OnEachCpu, testing::Values(Cpu::Baseline, Cpu::Avx2, Cpu::Avx512));

TEST(Jit, EqualProgramsShareTheirCodeAndOthersDoNot) {
  const auto codeFor = [](const char* text) {
    ir::Module module{std::make_shared<ir::Pool>(randomSubjectSchema())};
    const std::string field = randomSubjectSchema()->fields()[static_cast<int>(Storage::U64)].name;
    module.definitions.push_back({"", ir::parseExpr(*module.pool, "u64(" + field + ")" + text, "test")});
    return compiled(runtime::programOf(module), Cpu::Baseline);
  };
  const auto first = codeFor(" > 5");
  EXPECT_EQ(codeFor(" > 5"), first);
  EXPECT_NE(codeFor(" > 6"), first);
  EXPECT_NE(codeFor(" >= 5"), first);
}

}  // namespace
}  // namespace predjit::test
