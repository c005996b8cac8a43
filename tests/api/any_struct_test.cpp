// Predicates, properties and rows over a user's struct.
#include "predjit/any_struct.hpp"

#include <cmath>
#include <random>

#include "predjit/explain.hpp"
#include "tests/api/support.hpp"
#include "tests/support/paths.hpp"

namespace user {

enum class Format : int8_t { Unknown = -1, Nchw, Nhwc };
enum class Plain : uint16_t { A, B };
predjit::EnumType enumType(Format /*unused*/) { return {"Format", {{"Unknown", -1}, {"Nchw", 0}, {"Nhwc", 1}}}; }

struct Tile {
  std::array<uint16_t, 2> size{};
  int16_t pad[2][2]{};
  int hidden = 0;
};

struct Conv {
  std::string name{};
  uint64_t m = 0;
  uint32_t k = 0, secret = 0;
  int32_t shift = 0;
  Format format{};
  Plain plain{};
  bool fused = false;
  float alpha = 0;
  double beta = 0;
  Tile tiles[2]{};
};

struct Other {
  BOOST_HANA_DEFINE_STRUCT(Other, (uint64_t, m));
};

}  // namespace user

BOOST_HANA_ADAPT_STRUCT(user::Tile, size, pad);
BOOST_HANA_ADAPT_STRUCT(user::Conv, m, k, shift, format, plain, fused, alpha, beta, tiles);

namespace predjit::test {
namespace {

using user::Conv;
using user::Format;
using user::Other;
using user::Tile;
using Convs = Subject<Conv>;

// Each mistake stands beside its correct form, which shows that the expression is refused for that reason.
#define COMPILES(expression)                                        \
  [](const auto& s, [[maybe_unused]] const Subject<Other>* other) { \
    return std::bool_constant<(requires { (expression); })>();      \
  }
#define EXPECT_COMPILES(expected, expression) \
  static_assert(std::invoke_result_t<decltype(COMPILES(expression)), Convs, const Subject<Other>*>::value == (expected))
#define FIELD(member) (s.template field<&Conv::member>())

EXPECT_COMPILES(true, FIELD(k));
EXPECT_COMPILES(false, FIELD(secret));
EXPECT_COMPILES(false, FIELD(name));
EXPECT_COMPILES(false, s.template field<&Other::m>());
EXPECT_COMPILES(true, FIELD(tiles)[0].template field<&Tile::pad>()[1][1]);
EXPECT_COMPILES(false, FIELD(tiles)[0].template field<&Tile::hidden>());
EXPECT_COMPILES(false, FIELD(m)[0]);
EXPECT_COMPILES(false, FIELD(tiles) == 1);
EXPECT_COMPILES(true, FIELD(m) < FIELD(k));
EXPECT_COMPILES(false, FIELD(m) < FIELD(shift));
EXPECT_COMPILES(true, cast<int64_t>(FIELD(m)) < FIELD(shift));
EXPECT_COMPILES(false, FIELD(alpha) == FIELD(beta));
EXPECT_COMPILES(true, 2 * FIELD(alpha) > 0.5);
EXPECT_COMPILES(false, FIELD(m) > 0.5);
EXPECT_COMPILES(false, FIELD(alpha) % 2);
EXPECT_COMPILES(false, FIELD(m) == true);
EXPECT_COMPILES(true, FIELD(fused) && FIELD(m) != 0);
EXPECT_COMPILES(false, FIELD(fused) && FIELD(m));
EXPECT_COMPILES(false, !FIELD(m));
EXPECT_COMPILES(false, FIELD(fused) + 1);
EXPECT_COMPILES(false, (1 < FIELD(m)) < 5);
EXPECT_COMPILES(true, FIELD(format) == Format::Nhwc);
EXPECT_COMPILES(false, FIELD(format) == user::Plain::B);
EXPECT_COMPILES(false, FIELD(format) == 1);
EXPECT_COMPILES(false, FIELD(m) == other->field<&Other::m>());
EXPECT_COMPILES(false, static_cast<bool>(FIELD(fused)));
EXPECT_COMPILES(true, s.predicate(FIELD(fused)));
EXPECT_COMPILES(false, s.predicate(FIELD(m)));
EXPECT_COMPILES(false, s.predicate(other->field<&Other::m>() == 1));
EXPECT_COMPILES(false, s.predicate("m > 1")(Other{}));
EXPECT_COMPILES(true, s.template property<double>(FIELD(m)));
EXPECT_COMPILES(false, s.template property<uint64_t>(FIELD(beta)));
EXPECT_COMPILES(false, s.template property<uint64_t>(FIELD(fused)));
static_assert(Adapted<Conv> && !Adapted<Status>);

Convs convs() {
  return {{"Multiple", [](const Convs& s, const Operands& in) { return s.field<&Conv::m>() % in.divisor() == 0; }},
          {"FormatIs", [](const Convs& s, const Operands& in) { return s["format"] == in.named<Format>(); }},
          {"TileSize", [](const Convs& s, const Operands& in) {
             return s.field<&Conv::tiles>()[1].field<&Tile::size>()[in.index()];
           }}};
}

std::vector<Conv> samples() {
  std::mt19937 random(7);
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  std::vector<Conv> all(203);
  for (Conv& conv : all) {
    conv = {"",
            4ULL * below(40),
            16U * below(9),
            0,
            below(9) - 4,
            static_cast<Format>(below(3) - 1),
            {},
            below(2) == 0,
            static_cast<float>(below(8)) / 4,
            below(5) - 2.0};
    conv.tiles[1].size[1] = below(60000);
    conv.tiles[1].pad[1][0] = static_cast<int16_t>(below(7) - 3);
  }
  return all;
}

Tree multiple(int value) { return Tree("Multiple", {}, value); }

class AnyStruct : public InEachTier {
 protected:
  // One at a time and as a batch, against the same thing in C++.
  template <class R>
  void expectSame(const Function<Conv, R>& function,
                  const std::type_identity_t<std::function<R(const Conv&)>>& expected) {
    SCOPED_TRACE(function.any().text());
    EXPECT_EQ(function.status().native(), native) << function.status().reason;
    EXPECT_EQ(function.status().reason.empty(), native);
    const auto results = std::make_unique<R[]>(all.size() + 1);
    results[all.size()] = R{1};
    EXPECT_EQ(allocationsIn([&] { function(all[0]), function.many(all, {results.get(), all.size()}); }), 0);
    EXPECT_EQ(results[all.size()], R{1});
    for (size_t i = 0; i < all.size(); ++i) {
      ASSERT_EQ(function(all[i]), expected(all[i])) << i;
      ASSERT_EQ(results[i], expected(all[i])) << i;
    }
  }

  const Convs conv = convs();
  const std::vector<Conv> all = samples();
};
PREDJIT_IN_EACH_TIER(AnyStruct);

TEST_P(AnyStruct, EverySourceGivesTheSamePredicate) {
  const auto expected = [](const Conv& c) { return c.m % 16 == 0 && c.format != Format::Unknown; };
  const Tree tree = Tree::allOf({multiple(16), Tree::negation(Tree("FormatIs", {}, "Unknown"))});
  const Scratch scratch;
  const std::string yaml =
      "\xef\xbb\xbftype: And\r\nvalue:\r\n- {type: Multiple, value: 16}\r\n- type: Not\r\n  value: {type: FormatIs, "
      "value: Unknown}\r\n";
  for (const SourceOf<Conv, bool>& source : std::initializer_list<SourceOf<Conv, bool>>{
           "m % 16 == 0 && format != Unknown", tree, tree.state(), tree.state().json(), TreeText{yaml},
           TreeFile{scratch.write("tree.json", tree.state().json())},
           conv.field<&Conv::m>() % 16 == 0 && conv.field<&Conv::format>() != Format::Unknown,
           conv["m"] % 16 == 0 && conv["format"] != Format::Unknown,
           conv.term(multiple(16)) && conv.term("format in {Nchw, Nhwc}")}) {
    expectSame(conv.predicate(source, options), expected);
  }
}

TEST_P(AnyStruct, ReadsEveryKindOfMember) {
  const auto expected = [](const Conv& c) {
    return c.fused ? c.tiles[1].pad[1][0] < c.shift : c.alpha > 0.5 || c.beta == -1;
  };
  const auto pad = conv.field<&Conv::tiles>()[1].field<&Tile::pad>()[1][0];
  expectSame(conv.predicate("select(fused, tiles[1].pad[1][0] < shift, alpha > 0.5 || beta == -1)", options), expected);
  expectSame(conv.predicate(choose(conv.field<&Conv::fused>(), pad < conv.field<&Conv::shift>(),
                                   0.5 < conv.field<&Conv::alpha>() || conv.field<&Conv::beta>() == -1),
                            options),
             expected);
  expectSame(conv.predicate(isOneOf(conv.field<&Conv::format>(), {Format::Unknown, Format::Nhwc}), options),
             [](const Conv& c) { return c.format != Format::Nchw; });
}

TEST_P(AnyStruct, PropertiesOfEachType) {
  expectSame(conv.property<uint64_t>(Tree("TileSize", 1), options), [](const Conv& c) { return c.tiles[1].size[1]; });
  expectSame(conv.property<int64_t>(conv.field<&Conv::shift>() * choose(conv.field<&Conv::fused>(), 3, -2), options),
             [](const Conv& c) { return c.shift * (c.fused ? 3 : -2); });
  expectSame(conv.property<float>(ceilOf(conv.field<&Conv::alpha>() * 3), options),
             [](const Conv& c) { return std::ceil(c.alpha * 3); });
  expectSame(conv.property<double>("ceildiv(m, 32) * k", options), [](const Conv& c) { return (c.m + 31) / 32 * c.k; });
}

TEST_P(AnyStruct, EmptyJunctionsMeanWhatTensileSays) {
  EXPECT_TRUE(conv.predicate(Tree::anyOf({}), options)({}));
  EXPECT_FALSE(conv.predicate(TreeText{"{type: Or, value: []}"}, options)({}));
  EXPECT_TRUE(conv.predicate(TreeText{"{type: And, value: []}"}, options)({}));
}

TEST_P(AnyStruct, IsExplainedByItsOwnFields) {
  const Conv subject{.name = "a member that is no field", .m = 100};
  EXPECT_EQ(explain(conv.predicate("m % 8 == 0", options), subject).failures.at(0).reason,
            "m = 100 is not a multiple of 8");
  const RowSelector<Conv> selector(Rows<Conv>(conv).add("format == Nhwc", 1), options);
  EXPECT_EQ(explain(selector, subject).reasons.at(0).text, "format is Nchw, not Nhwc");
}

TEST_P(AnyStruct, TheGemmProblemHasItsProfilesTypes) {
  Subject<Problem> gemm("tensile", Device{"gfx90a", 104});
  gemm.define({"Square", [](const auto& p, const Operands&) { return p["m"] == p["n"]; }});
  const Tree device("AMDGPU", {}, Tree::allOf({Tree("Processor", {}, "gfx90a"), Tree("CUCount", {}, 104)}).state());
  const auto fits = gemm.predicate(Tree::allOf({device, Tree("Free0SizeMultiple", 0, 8), Tree("Square")}), options);
  EXPECT_TRUE(fits({.m = 16, .n = 16}));
  EXPECT_FALSE(fits({.m = 12, .n = 12}));
  EXPECT_FALSE(fits({.m = 16, .n = 8}));
  EXPECT_FALSE(Subject<Problem>("tensile", Device{"gfx90a", 110}).predicate(device, options)({}));
  EXPECT_EQ(gemm.property<uint64_t>(Tree("BoundSize", 0), options)({.k = 77}), 77);
  EXPECT_EQ(gemm.property<uint64_t>("m / device.cu_count", options)({.m = 312}), 3);
  const RowSelector<Problem> selector(Rows<Problem>(gemm).add(device, 4), options);
  EXPECT_EQ(selector.pick({}).index, 4);

  EXPECT_EQ(errorOf([&] { return Subject<Problem>("tensile").predicate(device); }),
            "<tree>: error[bad-device]: it reads device.arch, and the subject has no device\n"
            "  help: give a device when you make the subject");
  EXPECT_TRUE(errorOf([&] { return gemm.predicate(Tree("Squar")); }).ends_with("did you mean 'Square'?"));
  EXPECT_TRUE(errorOf([&] { return gemm.predicate(Tree("CUCont")); }).ends_with("did you mean 'CUCount'?"));
}

TEST_P(AnyStruct, AForcedSolutionIsNotForRows) {
  const Subject<Problem> gemm("tensile", std::nullopt, {.solutionIndex = 77});
  EXPECT_EQ(RowSelector<Problem>(Rows<Problem>(gemm).add("m > 1", 4), options).pick({.m = 2}).index, 4);
}

TEST(AnyStructErrors, SayWhereAndWhy) {
  const Convs conv = convs();
  const auto refusal = [&](const SourceOf<Conv, bool>& source) {
    return errorOf([&] { return conv.predicate(source); });
  };
  EXPECT_EQ(refusal(TreeText{"type: And\nvalue:\n  - {type: TruePred}\n  - {type: Multipel, value: 4}\n", "rule.yaml"}),
            "rule.yaml:4:5: error[unknown-predicate]: no predicate is named 'Multipel'\n"
            " 4 |   - {type: Multipel, value: 4}\n"
            "   |     ^\n"
            "  at value[1]\n"
            "  help: did you mean 'Multiple'?");
  EXPECT_EQ(refusal(Tree::anyOf({multiple(2), Tree::negation(multiple(0))})),
            "<tree>: error[bad-operand]: Multiple: it needs a value of at least 1, found 0\n"
            "  at value[1].value\n"
            "  help: use 1 to accept every size");
  EXPECT_EQ(refusal("m + 1"),
            "<expression>:1:1: error[type-mismatch]: wanted a result of type bool, found u64\n"
            " 1 | m + 1\n"
            "   | ^\n"
            "  help: compare it with something, as in x != 0");
  EXPECT_TRUE(refusal("m > 1 && secret == 0").starts_with("<expression>:1:10: error[unknown-"));
  EXPECT_TRUE(refusal("m < shift").starts_with("<expression>:1:3: error[type-mismatch]"));
  EXPECT_EQ(refusal(Tree("TileSize", 2)),
            "<tree>: error[bad-operand]: TileSize: index 2 is outside an array whose last is 1");
  EXPECT_TRUE(refusal(TreeText{"[1, 2]"}).starts_with("<tree>:1:1: error["));
  EXPECT_TRUE(
      refusal(TreeFile{"/nonexistent/tree.yaml"}).starts_with("/nonexistent/tree.yaml: error[unreadable-file]"));
  EXPECT_TRUE(errorOf([&] { return conv.property<uint64_t>("beta"); }).ends_with("write u64(x) to round it"));
  EXPECT_TRUE(errorOf([&] { return conv.field<&Conv::m>() > -1; }).starts_with("error[type-mismatch]"));
  const Subject<Other> other;
  EXPECT_EQ(refusal(other["m"] == 1), "error[type-mismatch]: the expression reads the fields of another struct");

  bool one[1];
  EXPECT_EQ(errorOf([&] { conv.predicate(true, {.engine = Engine::Interpreter}).many(std::vector<Conv>(2), one); }),
            "error[bad-argument]: room for 1 answers to 2 subjects");
}

TEST(AnyStructErrors, TypesAreDefinedOnceAndNotByThemselves) {
  Convs conv = convs();
  const auto itself = [](const Convs& s, const Operands& in) { return s.term(in.node()); };
  for (const std::string name : {"Multiple", "And", "TruePred"}) {
    EXPECT_EQ(errorOf([&] { conv.define({name, itself}); }),
              "error[duplicate-predicate]: a type named '" + name + "' is defined already");
  }
  conv.define({"Loop", itself});
  EXPECT_EQ(errorOf([&] { return conv.predicate(Tree("Loop")); }),
            "<tree>: error[limit]: more than the limit of 64 defined types within one another");
  EXPECT_TRUE(conv.predicate(multiple(2), {.engine = Engine::Interpreter})({.m = 4}));
}

class RowSelectors : public AnyStruct {
 protected:
  std::vector<int> ranked(const Rows<Conv>& rows, const Conv& subject) {
    std::vector<Solution> found(16);
    found.resize(RowSelector<Conv>(rows, options).top(subject, found));
    std::vector<int> indices;
    indices.reserve(found.size());
    for (const Solution solution : found) indices.push_back(solution.index);
    return indices;
  }
  [[nodiscard]] Rows<Conv> rows() const { return Rows<Conv>(conv); }
};
PREDJIT_IN_EACH_TIER(RowSelectors);

TEST_P(RowSelectors, AreSortedWithTruePredLast) {
  Rows<Conv> sorted = rows();
  sorted.add(Tree("TruePred"), 6).add(multiple(16), 5).add("m > 1", 0).add(multiple(4), 4).add("true", 7);
  sorted.add(Tree("FormatIs", {}, "Nchw"), 3).add(Tree::allOf({multiple(2), multiple(8)}), 2).add("k == 0", 1);
  EXPECT_EQ(ranked(sorted, {.m = 16}), (std::vector{0, 1, 2, 3, 4, 5, 6, 7}));
  EXPECT_EQ(ranked(sorted, {.m = 1, .k = 1, .format = Format::Nhwc}), (std::vector{6, 7}));
  EXPECT_EQ(ranked(rows(), {}), std::vector<int>{});
}

TEST_P(RowSelectors, MergeTheChildrenOfEqualRows) {
  const Tree even = multiple(2), nchw("FormatIs", {}, "Nchw");
  Rows<Conv> ours = rows().add(Tree::allOf({even, nchw}), rows().add(true, 3).add(multiple(8), 2)).add(true, 9);
  const Convs another = convs();
  Rows<Conv> theirs(another);
  theirs.add(Tree::allOf({nchw, even}), Rows<Conv>(another).add(multiple(4), 1).add(multiple(8), 2))
      .add(multiple(3), 5);
  const Rows<Conv> before = ours;

  ours.merge(theirs);
  EXPECT_EQ(ours.any().rows().size(), 3);
  EXPECT_EQ(ranked(ours, {.m = 24}), (std::vector{1, 2, 3, 5, 9}));
  EXPECT_EQ(ranked(theirs.merge(before), {.m = 24}), (std::vector{1, 2, 3, 5, 9}));
  EXPECT_EQ(ranked(before, {.m = 24}), (std::vector{2, 3, 9}));
  const std::string once = ours.text();
  EXPECT_EQ(ours.merge(ours).text(), once);
  EXPECT_NE(once.find("#Multiple(8)"), std::string::npos) << once;
}

TEST_P(RowSelectors, FallThroughAndOutliveTheirSubject) {
  const RowSelector<Conv> selector = [&] {
    const Convs own = convs();
    Rows<Conv> made(own);
    made.add("fused", Rows<Conv>(own).add("k >= 64", 70).add(multiple(16), 1000000))
        .add("shift < 0", 70)
        .add("alpha > 1", 0);
    return RowSelector<Conv>(made, options);
  }();
  for (const Query query : {Query::Best, Query::Top, Query::All}) selector.warmUp(query);
  EXPECT_EQ(selector.status().native(), native) << selector.status().reason;

  std::vector<Solution> picks(all.size());
  Solution found[4];
  EXPECT_EQ(allocationsIn([&] {
              selector.pickMany(all, picks), (void)selector.top(all[0], found), (void)selector.all(all[0], found);
            }),
            0);
  for (size_t i = 0; i < all.size(); ++i) {
    const Conv& c = all[i];
    const bool deep = c.fused && c.k >= 64, aligned = c.fused && c.m % 16 == 0;
    ASSERT_EQ(picks[i].index, deep ? 70 : aligned ? 1000000 : c.shift < 0 ? 70 : c.alpha > 1 ? 0 : -1) << i;
    ASSERT_EQ(selector.pick(c), picks[i]);
    ASSERT_EQ(selector.all(c, found), (deep || c.shift < 0) + aligned + (c.alpha > 1)) << i;
  }
}

TEST(RowErrors, LeaveTheRowsAsTheyWere) {
  const Convs conv = convs();
  Rows<Conv> rows(conv);
  EXPECT_EQ(errorOf([&] { rows.add(true, -1); }),
            "error[bad-argument]: a solution's index must be 0 or more, found -1");
  EXPECT_NE(errorOf([&] { rows.add("m", 1); }), "no error");
  EXPECT_TRUE(rows.any().rows().empty());

  rows.add("m > 0", 1);
  for (int depth = 1; depth < 64; ++depth) rows = Rows<Conv>(conv).add("k > 0", rows);
  EXPECT_EQ(errorOf([&] { Rows<Conv>(conv).add(true, rows); }),
            "error[limit]: more than the limit of 64 levels of rows");
  EXPECT_EQ(RowSelector<Conv>(rows).pick({.m = 1, .k = 1}).index, 1);
}

}  // namespace
}  // namespace predjit::test
