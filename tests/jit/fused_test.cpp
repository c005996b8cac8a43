// The tests that the JIT makes several at a time, at the edges of what each passes.
#include <gtest/gtest.h>

#include "ir/arithmetic.hpp"
#include "jit/byte_test.hpp"
#include "predjit/selector.hpp"
#include "runtime/native/planner.hpp"
#include "runtime/native/windows.hpp"
#include "runtime/store.hpp"

namespace predjit::test {
namespace {

TEST(ByteTest, IsARangeExactlyWhereOneGivesItsValues) {
  const auto valuesOf = [](jit::ByteRange range) {
    std::bitset<256> values;
    for (unsigned byte = 0; byte < 256; ++byte)
      values[byte] = static_cast<uint8_t>((byte & range.mask) - range.low) <= range.span;
    return values;
  };
  const auto rangeOf = [](const std::bitset<256>& values) { return jit::ByteTest{{}, 0, values}.asRange(); };
  for (const uint8_t mask : {0, 1, 6, 0x81, 0xfd, 0xff}) {
    for (const uint8_t low : {0, 1, 2, 128, 255}) {
      for (const uint8_t span : {0, 1, 5, 254, 255}) {
        const std::bitset<256> values = valuesOf({mask, low, span});
        const std::optional<jit::ByteRange> found = rangeOf(values);
        EXPECT_EQ(found ? valuesOf(*found) : std::bitset<256>(), values);
      }
    }
  }
  EXPECT_FALSE(rangeOf(0b100101));
}

// Each solution has every kind of test that is fused, with constants of its own. A plain problem passes them all.
class FusedTests : public testing::TestWithParam<Isa> {
 protected:
  FusedTests() {
    module_.nodes.push_back({.search = ir::Search::List});
    for (const uint64_t c : {1, 2, 3, 96, 4096, 65535, 65536}) {
      const uint64_t power = std::bit_floor(c), small = c % 5;
      add(field("m") >= c && field("n") > c && field("k") % power == 0 && field("k") >= small &&
          field("batch") % 2 == 0 && field("lda") * c < kLimit && field("ldb") * 8 + c < kLimit &&
          (field("ldd") * c + 3) * 2 < kLimit && (field("beta") == 0 || field("ldc") * c < kLimit) &&
          field("inc_a") == 1 && field("inc_b") == 1 && field("inc_d") == 1 && field("gsu") == 0 &&
          field("trans_a") != 1 + small && field("a_type") == 0 && field("b_type") <= c && field("strided_batched") &&
          !field("use_e") && isOneOf(field("c_type"), {0, 2}) && isOneOf(field("d_type"), {0, 3, 9}) &&
          (field("use_bias") == 1 || isOneOf(field("bias_type"), {0, 5, 8})) &&
          (field("activation_type") == 0 || field("activation_enum") > 3 || field("use_gradient")) &&
          (field("sparse") == 0 || (field("factor_dim") == small && field("bias_length") >= field("m"))));
    }
    add(field("m") >= 4 && field("a_type") == 0);
  }

  Expr field(std::string_view name) { return {*module_.pool, module_.pool->field(name)}; }
  void add(Expr accepts) {
    const auto position = static_cast<uint32_t>(module_.solutions.size());
    module_.solutions.push_back({static_cast<int32_t>(position), accepts.in(*module_.pool)});
    module_.nodes[0].rows.push_back({module_.solutions.back().accepts, {ir::Target::Kind::Solution, position}});
  }

  static std::vector<uint64_t> edges() {
    std::vector<uint64_t> values{5, 8, 9, 255, 1ULL << 48, 1ULL << 63, (1ULL << 63) + (1 << 17), UINT64_MAX - 1};
    for (const uint64_t c : {1, 2, 3, 8, 96, 4096, 65535, 65536})
      values.insert(values.end(), {c, kLimit / c, (kLimit / 2 - 3) / c, (kLimit - c) / 8, UINT64_MAX / c});
    for (const uint64_t value : std::vector(values)) values.insert(values.end(), {value - 1, value + 1});
    return values;
  }

  static constexpr uint64_t kLimit = 1ULL << 32;
  ir::Module module_{std::make_shared<ir::Pool>(frontend::sharedProblemSchema(), frontend::contextSchema())};
};

TEST_P(FusedTests, AgreeWithTheInterpreterWhenAnyOneFieldIsAtAnEdge) {
  const Library library(runtime::storeOf(module_, {.profile = frontend::Profile::Lite64}));
  const Selector reference(library, {"gfx942", 8}, {.engine = Engine::Interpreter});
  const Selector native(library, {"gfx942", 8}, {.engine = Engine::Jit, .isa = GetParam()});
  const Problem plain{.m = 1 << 17, .n = 1 << 17, .k = 1 << 17, .batch = 2, .lda = 9, .ldb = 9, .ldc = 9, .ldd = 9};
  std::vector<Solution> found(module_.solutions.size()), expected(found.size());
  ASSERT_EQ(reference.all(plain, expected), expected.size());

  Problem awake = plain;  // It needs the tests that the plain one is spared.
  awake.beta = 1, awake.sparse = 1, awake.factor_dim = 1, awake.bias_length = plain.m;
  awake.activation_type = Activation::Relu, awake.use_gradient = true;
  for (const Problem& start : {plain, awake}) {
    for (const Field& changed : problemSchema().fields()) {
      for (const uint64_t value : edges()) {
        Problem problem = start;
        ir::storeField(&problem, changed.storage, changed.offset, value);
        for (const ir::SolutionDef& solution : module_.solutions) {
          ASSERT_EQ(native.accepts({solution.index}, problem), reference.accepts({solution.index}, problem))
              << changed.name << " = " << value << ", solution " << solution.index;
        }
        ASSERT_EQ(native.best(problem), reference.best(problem)) << changed.name << " = " << value;
      }
    }
  }
  EXPECT_TRUE(native.status().native()) << native.status().reason;
}

INSTANTIATE_TEST_SUITE_P(OnEachIsa, FusedTests, testing::Values(Isa::Baseline, Isa::Host));

TEST_F(FusedTests, AWindowLeavesWhatItsConstantsCannotExpress) {
  const auto leaves = [&](std::initializer_list<Expr> tests) {
    std::vector<ir::ExprId> ids;
    for (const Expr& test : tests) ids.push_back(test.in(*module_.pool));
    return ids;
  };
  const std::vector<ir::ExprId> beyond = leaves({field("batch") > UINT64_MAX, field("k") >= 65536});
  std::vector classes{leaves({field("m") >= 1, field("n") >= 1, field("k") >= 1}), beyond};
  const runtime::Windows windows(*module_.pool, classes);
  EXPECT_TRUE(classes[0].empty());
  EXPECT_EQ(classes[1], beyond);
}

TEST_F(FusedTests, TablesThatDifferOnlyInSuchConstantsShareTheirCode) {
  const auto fingerprint = [&](uint64_t c) {
    module_.solutions.clear();
    module_.nodes[0].rows.clear();
    add(field("a_type") == c && field("trans_a") != c && !field("use_e") && field("m") >= c &&
        field("lda") * c < kLimit);
    return runtime::fingerprintOf(runtime::planFor(module_, {}, Query::Accepts, {}).program);
  };
  EXPECT_EQ(fingerprint(2), fingerprint(9));
}

}  // namespace
}  // namespace predjit::test
