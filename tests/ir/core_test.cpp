// The evaluator, the pool, the verifier and schemas that Hana derives.
#include <gtest/gtest.h>

#include "ir/evaluate.hpp"
#include "ir/limits.hpp"
#include "ir/passes/passes.hpp"
#include "ir/text/text.hpp"
#include "predjit/adapt.hpp"
#include "tests/ir/errors.hpp"

namespace shop {

enum class Fruit : int8_t { Unknown = -1, Apple, Pear };
static predjit::EnumType enumType(Fruit) { return {"Fruit", {{"Unknown", -1}, {"Apple", 0}, {"Pear", 1}}}; }
enum class Shelf : uint16_t {};

struct Box {
  BOOST_HANA_DEFINE_STRUCT(Box, (std::array<uint32_t, 2>, size), (float, weight));
};

struct Order {
  bool urgent;
  Fruit fruit;
  Shelf shelf;
  int64_t unadapted;
  Box boxes[2];
  double price;
};

}  // namespace shop

BOOST_HANA_ADAPT_STRUCT(shop::Order, urgent, fruit, shelf, boxes, price);

namespace predjit::ir {
namespace {

Pool orderPool() { return Pool(std::make_shared<Schema>(schemaOf<shop::Order>())); }

TEST(Adapt, DerivesNamesTypesAndOffsets) {
  using shop::Order;
  const Schema schema = schemaOf<Order>();
  EXPECT_EQ(schema.size(), sizeof(Order));
  EXPECT_EQ(schema.fields().size(), 10U);
  EXPECT_EQ(schema.at("urgent"), (Field{"urgent", Storage::Bool, 0}));
  EXPECT_EQ(schema.at("fruit"), (Field{"fruit", Storage::I8, offsetof(Order, fruit), enumType(shop::Fruit{})}));
  EXPECT_EQ(schema.at("shelf"), (Field{"shelf", Storage::U16, offsetof(Order, shelf)}));
  EXPECT_EQ(schema.at("boxes[1].size[1]").offset, offsetof(Order, boxes) + sizeof(shop::Box) + 4);
  EXPECT_EQ(schema.at("boxes[0].weight").storage, Storage::F32);
  EXPECT_EQ(schema.at("price"), (Field{"price", Storage::F64, offsetof(Order, price)}));
  EXPECT_EQ(schema.find("unadapted"), nullptr);
}

TEST(Adapt, PredicatesReadTheStruct) {
  Pool pool = orderPool();
  const ExprId id = parseExpr(pool, "urgent && fruit == Unknown && boxes[1].size[0] == 7 && price < 2", "test");
  shop::Order order{true, shop::Fruit::Unknown, {}, 0, {{}, {{7, 8}, 1}}, 1.5};
  EXPECT_TRUE(Evaluator(pool, &order).holds(id));
  order.fruit = shop::Fruit::Pear;
  EXPECT_FALSE(Evaluator(pool, &order).holds(id));
}

TEST(Schema, RefusesAFieldThatCannotBe) {
  Schema schema(8);
  schema.add({"a", Storage::U32, 4});
  EXPECT_EQ(errorOf([&] { schema.add({"a", Storage::U8, 0}); }), "error[bad-schema]: two fields are named 'a'");
  EXPECT_EQ(errorOf([&] { schema.add({"b", Storage::U64, 1}); }),
            "error[bad-schema]: field 'b' ends beyond the struct's 8 bytes");
}

TEST(Evaluator, IsTotal) {
  const std::pair<const char*, const char*> cases[] = {
      {"u64(7) / 0", "0"},
      {"u64(7) % 0", "7"},
      {"u64(0) - 1", "18446744073709551615"},
      {"u64(4294967296) * 4294967296", "0"},
      {"i64(-9223372036854775808) / -1", "-9223372036854775808"},
      {"i64(-9223372036854775808) % -1", "i64(0)"},
      {"i64(-7) / 2", "-3"},
      {"i64(-7) % 2", "-1"},
      {"ceildiv(u64(18446744073709551615), 2)", "9223372036854775808"},
      {"ceildiv(u64(7), 0)", "0"},
      {"min(i64(-1), 1)", "-1"},
      {"min(f64(nan), 1)", "nan"},
      {"min(f64(1), nan)", "1.0"},
      {"max(f64(-0.0), 0)", "-0.0"},
      {"f64(1) / 0", "inf"},
      {"f32(16777216) + 1", "f32(16777216.0)"},
      {"ceil(f64(-0.5))", "-0.0"},
      {"floor(f32(-0.5))", "f32(-1.0)"},
      {"f64(nan) == nan || f64(nan) <= 1 || f64(nan) > 1", "false"},
      {"f64(nan) != nan", "true"},
      {"u64(f64(nan))", "0"},
      {"u64(f64(-1))", "0"},
      {"u64(f32(1e30))", "18446744073709551615"},
      {"i64(f64(-inf))", "-9223372036854775808"},
      {"u64(i64(-1))", "18446744073709551615"},
      {"bool(f64(nan)) && bool(u64(256)) && !bool(f32(-0.0))", "true"},
      {"u64(63) in {63} && !(u64(64) in {0})", "true"},
      {"lookup(u64(1), 5, 6) + lookup(u64(2), 5, 6) + lookup(u64(18446744073709551615), 5)", "6"},
      {"all() && !any()", "true"},
  };
  Pool pool = orderPool();
  for (const auto& [text, wanted] : cases) {
    const ExprId id = parseExpr(pool, text, "test");
    ASSERT_NE(pool[id].op, Op::Const) << text;
    const Bits value = Evaluator(pool, nullptr).value(id);
    EXPECT_EQ(print(pool, pool.constant(pool[id].type, value)), wanted) << text;
  }
}

TEST(Evaluator, ReadsOnlyTheLowestBitOfABool) {
  Pool pool = orderPool();
  const ExprId id = pool.field("urgent");
  for (const uint8_t byte : {2, 3}) EXPECT_EQ(Evaluator(pool, &byte).value(id), byte & 1U);
}

TEST(Evaluator, TellsApartMoreVerdictsThanItRemembers) {
  Pool pool = orderPool();
  std::vector<ExprId> tests(2000);
  for (size_t i = 0; i < tests.size(); ++i) tests[i] = (Expr(pool, pool.field("shelf")) < i).in(pool);
  shop::Order order{};
  order.shelf = shop::Shelf{1000};
  Evaluator evaluator(pool, &order);
  for (size_t i = 0; i < 2 * tests.size(); ++i) ASSERT_EQ(evaluator.holds(tests[i % 2000]), i % 2000 > 1000) << i;
}

TEST(Pool, MakesOneNodeOfEqualExpressions) {
  Pool pool = orderPool();
  const auto id = [&](const char* text) { return indexOf(parseExpr(pool, text, "test")); };
  EXPECT_EQ(id("#A(1) {price > 1}"), id("#A(value=1) {price > 1.0}"));
  EXPECT_NE(id("#A(1) {urgent}"), id("#A(index=1) {urgent}"));
  EXPECT_NE(id("price * 0.0"), id("price * -0.0"));
  EXPECT_NE(id("u64(1)"), id("i64(1)"));
}

TEST(Simplify, TakesTheDeepestExpression) {
  const auto pool = std::make_shared<Pool>(std::make_shared<Schema>(schemaOf<shop::Order>()));
  const Expr price(*pool, pool->field("price"));
  Expr sum = price;
  while ((*pool)[sum.in(*pool)].depth < limits::kExprDepth - 1) sum = sum + price;
  const Row row{(sum < 1).in(*pool), {Target::Kind::Solution, 0}};
  Module module{pool, {}, {{}}, {}, {{.guard = row.when, .rows = {row}}}};
  simplify(module);
  EXPECT_TRUE(module.nodes[0].rows[0].when == kTrue);
}

TEST(Verifier, NamesTheBrokenRule) {
  const Module sound = parseModule(R"(field m: u64
      solution 1 solution 2 child a
      node 0 ratio {keys m when true -> solution 1 table {[1] -> 0 [2] -> 0}}
      node 1 in_order {when true -> node 0 when true -> child a})",
                                   "test");
  const ExprId number = sound.nodes[0].keys[0];
  const auto table = [](TableData data) { return std::make_shared<TableData>(std::move(data)); };
  const std::pair<const char*, std::function<void(Module&)>> cases[] = {
      {"solution 1: indices must rise from 0", [](Module& m) { m.solutions[1].index = 1; }},
      {"solution 1: its predicate is not a bool", [&](Module& m) { m.solutions[0].accepts = number; }},
      {"solution 1: its workspace is not a u64", [](Module& m) { m.solutions[0].workspace = kTrue; }},
      {"two children are named 'a'", [](Module& m) { m.children.emplace_back("a"); }},
      {"node 0: its guard is not a bool", [&](Module& m) { m.nodes[0].guard = number; }},
      {"node 0: a row's condition is not a bool", [&](Module& m) { m.nodes[0].rows[0].when = number; }},
      {"node 0: a row names a solution that does not exist", [](Module& m) { m.nodes[0].rows[0].target.id = 2; }},
      {"node 1: a row names a child that does not exist", [](Module& m) { m.children.clear(); }},
      {"node 1: a row must lead to an earlier node", [](Module& m) { m.nodes[1].rows[0].target.id = 1; }},
      {"node 0: its search needs a table", [](Module& m) { m.nodes[0].table = nullptr; }},
      {"node 0: its search needs keys", [](Module& m) { m.nodes[0].keys.clear(); }},
      {"node 1: its search takes no table", [](Module& m) { m.nodes[1].table = m.nodes[0].table; }},
      {"node 1: its search takes no keys", [&](Module& m) { m.nodes[1].keys = {number}; }},
      {"node 0: some entries lack a speed", [&](Module& m) { m.nodes[0].table = table({{0, 0}, {1, 2}, {1}, {}}); }},
      {"node 0: its entries have keys of different lengths",
       [&](Module& m) { m.nodes[0].table = table({{0, 0}, {1}, {}, {}}); }},
      {"node 0: an entry names a row that it does not have",
       [&](Module& m) { m.nodes[0].table = table({{1}, {1}, {}, {}}); }},
  };
  for (const auto& [wanted, damage] : cases) {
    Module module = sound;
    damage(module);
    EXPECT_EQ(errorOf([&] { verify(module); }), cat("error[invalid-ir]: ", wanted));
  }
}

TEST(Verifier, BoundsDepthAndPaths) {
  const auto chain = [](uint32_t length, size_t fanOut) {
    Module module = parseModule("node 0 list {}", "test");
    for (uint32_t id = 1; id < length; ++id) {
      module.nodes.push_back({.rows = std::vector<Row>(fanOut, {kTrue, {Target::Kind::Node, id - 1}})});
    }
    return errorOf([&] { verify(module); });
  };
  EXPECT_EQ(chain(limits::kNodeDepth, 1), "no error");
  EXPECT_EQ(chain(limits::kNodeDepth + 1, 1), "error[limit]: more than the limit of 64 levels of library nodes");
  EXPECT_EQ(chain(30, 2), "error[limit]: more than the limit of 4194304 paths through a library file");
}

}  // namespace
}  // namespace predjit::ir
