#include "ir/text/text.hpp"

#include <gtest/gtest.h>

#include "frontend/gemm/context.hpp"
#include "ir/limits.hpp"
#include "ir/text/declarations.hpp"
#include "tests/ir/errors.hpp"

namespace predjit::ir {
namespace {

Pool gemmPool() { return Pool(frontend::sharedProblemSchema(), frontend::contextSchema()); }

std::string typed(std::string_view text) {
  Pool pool = gemmPool();
  return print(pool, parseExpr(pool, text, "--where"));
}

std::string exprError(const std::string& text) {
  return errorOf([&] { typed(text); });
}

std::string moduleError(const std::string& text) {
  return errorOf([&] { parseModule(text, "a.pir"); });
}

std::string headline(const std::string& message) { return message.substr(0, message.find('\n')); }

bool bindsToGemm(std::string_view text) {
  const Module module = parseModule(text, "a.pir", frontend::sharedProblemSchema(), frontend::contextSchema());
  return &module.pool->schema(Space::Subject) == frontend::sharedProblemSchema().get();
}

Module predicateOf(const std::shared_ptr<Pool>& pool, ExprId body) { return {pool, {{"p", body}}}; }

TEST(Text, ReadsWhatPeopleType) {
  const std::pair<const char*, const char*> cases[] = {
      {"m%16==0&&k>=64", "m % 16 == 0 && k >= 64"},
      {"a_type == Half", "a_type == Half"},
      {"Half != a_type", "Half != a_type"},
      {"a_type == 5", "a_type == Half"},
      {"a_type == 200", "a_type == 200"},
      {"a_type in {Half, Float,}", "a_type in {Float, Half}"},
      {"m in {1, 128, 2}", "m in {1, 2} || m == 128"},
      {"gsu in {-1, 2}", "gsu == -1 || gsu == 2"},
      {"beta == 0", "beta == 0.0"},
      {"beta > -.5e1", "beta > -5.0"},
      {"m & 3 == 0", "(m & 3) == 0"},
      {"m & 0xff + 1 == 0", "(m & 256) == 0"},
      {"m < 4 * 1024", "m < 4096"},
      {"gsu > 1 - 2", "gsu > -1"},
      {"m - (n - k) - 1 > 0", "m - (n - k) - 1 > 0"},
      {"f32(m) / 3 < 0.1", "f32(m) / 3.0 < 0.1"},
      {"ceildiv(m, 64) * select(use_e, 2, 1) > device.cu_count",
       "ceildiv(m, 64) * select(use_e, 2, 1) > device.cu_count"},
      {"use_e || sparse == 1 && !swizzle_a // why", "use_e || (sparse == 1 && !swizzle_a)"},
  };
  for (const auto& [text, wanted] : cases) EXPECT_EQ(typed(text), wanted);
}

constexpr std::string_view kEverything = R"(version 1

enum Side: i8 {Left = -1, Middle, "far right" = 7}

field tile.size[1]: u16
field side: Side
field x: f32
context device.cu_count: u32

let %Fits.0 = #Fits(index=1, value={max: 8, "a b": [-1, 2.0, null, "true"]}, extra=nan) {tile.size[1] <= 8}

pred @raw(side: Side) = all() && any(side == "far right") && (true && false) && in(u64(side), u64(side))
prop @floats(x: f32) = min(x, -0.0) + inf * x - nan / f32(f64(-inf)) + f32_bits(0x7fc00001)
prop @"two\u000alines"("in": u8, context "in": u8) = "in" + $"in"

solution 3 = %Fits.0 && side != Left workspace tile.size[1] * 4
solution 7

child "a \"child\""

node 0 ratio "Matching" {
  guard device.cu_count > 8
  keys tile.size[1], x
  0: when %Fits.0 -> solution 3
  1: when true -> solution 7
  table {
    [-9223372036854775808, 2] -> 1 speed 0.1
    [1, 2] -> 0 speed -0
    [1, 2] -> 1 speed f64_bits(0xfff8000000000000)
  }
  model [5e-324, 1.7976931348623157e+308, inf, nan, 1, 2, 3, 4,
    5]
}

node 1 in_order {
  when x < 1.0 -> node 0
  when true -> child "a \"child\""
}
)";

TEST(Text, PrintsWhatItRead) { EXPECT_EQ(print(parseModule(kEverything, "a.pir")), kEverything); }

TEST(Text, TakesAByteOrderMarkAndCarriageReturns) {
  for (const char* ending : {" // note\r\n", " // note\r"}) {
    std::string saved = "\xef\xbb\xbf";
    for (const char c : kEverything) saved += c == '\n' ? ending : std::string(1, c);
    EXPECT_EQ(print(parseModule(saved, "a.pir")), print(parseModule(kEverything, "a.pir")));
  }
  EXPECT_EQ(print(parseModule("", "empty.pir")), "version 1\n");
}

TEST(Text, KeepsAnyBytesInNames) {
  std::string name;
  for (int byte = 0; byte < 256; ++byte) name += static_cast<char>(byte);
  const auto pool = std::make_shared<Pool>(text::layOut({{name, Storage::U8, 0, {name, {{name + "!", 1}}}}}));
  const Expr test = Expr(*pool, pool->field(name)) == 1;
  const Module module{
      pool, {{name, pool->named(Tree(name, name, Value::Map{{name, name}}), test.in(*pool))}}, {}, {name}};
  EXPECT_EQ(toValue(parseModule(print(module), "a.pir")), toValue(module));
}

TEST(Text, KeepsAFloatWhoseShortestDigitsRoundTwice) {
  Pool pool = gemmPool();
  const ExprId id = Expr(7.038531e-26F).in(pool);
  EXPECT_TRUE(parseExpr(pool, print(pool, id), "x") == id);
}

TEST(Text, SharesOnlyInLargeDefinitions) {
  const auto pool = std::make_shared<Pool>(frontend::sharedProblemSchema());
  Expr value(*pool, pool->field("m"));
  for (int doublings = 1; doublings <= 20; ++doublings) {
    value = value + value;
    const std::string text = print(predicateOf(pool, (value > 0).in(*pool)));
    EXPECT_EQ(text.find("let ") != std::string::npos, doublings >= 7) << text;
    EXPECT_LT(text.size(), 1000U);
    EXPECT_EQ(print(parseModule(text, "a.pir")), text);
  }
}

TEST(Text, ReadsTheDeepestExpressionAndRefusesDeeperOnes) {
  const auto pool = std::make_shared<Pool>(frontend::sharedProblemSchema());
  const ExprId flag = pool->field("use_e");
  ExprId id = flag;
  while ((*pool)[id].depth < limits::kExprDepth) id = pool->make(Op::And, {flag, id});
  EXPECT_TRUE(parseExpr(*pool, print(*pool, id), "x") == id);
  for (const char* opening : {"(", "!", "min(", "#A {", "m + ", "#A([", "m in {("}) {
    std::string text;
    for (int i = 0; i < 5000; ++i) text += std::string_view(opening) == "#A([" && i > 0 ? "[" : opening;
    EXPECT_NE(exprError(text).find("error[limit]"), std::string::npos) << opening;
  }
}

TEST(Text, BindsToGivenSchemasOnlyIfEveryFieldSuits) {
  EXPECT_TRUE(bindsToGemm("pred @p(k: u64, context device.cu_count: u32) = k > device.cu_count"));
  EXPECT_TRUE(bindsToGemm("pred @p(device.cu_count: u32, a_type: DataType) = a_type == Half"));
  EXPECT_TRUE(bindsToGemm("enum Older: u8 {None, Float}\npred @p(a_type: Older) = a_type == Float"));
  EXPECT_FALSE(bindsToGemm("enum Renumbered: u8 {Float}\npred @p(a_type: Renumbered) = a_type == Float"));
  EXPECT_FALSE(bindsToGemm("pred @p(m: u32) = m > 0"));
  EXPECT_FALSE(bindsToGemm("pred @p(m: u64, width: u64) = m > width"));
}

TEST(TextErrors, ShowThePlaceAndWhatToDo) {
  EXPECT_EQ(exprError("m > 0 && a_typ == Half"), R"(--where:1:10: error[unknown-field]: no field is named 'a_typ'
 1 | m > 0 && a_typ == Half
   |          ^
  help: did you mean 'a_type'?)");
  EXPECT_EQ(exprError("a_type == half"), R"(--where:1:11: error[unknown-name]: no DataType is named 'half'
 1 | a_type == half
   |           ^
  help: did you mean 'Half'?)");
  EXPECT_EQ(exprError("m = 4"), R"(--where:1:3: error[syntax]: expected an operator or the end, found '='
 1 | m = 4
   |   ^
  help: to compare, write ==)");
  EXPECT_EQ(exprError("1 < m < 4"), R"(--where:1:7: error[syntax]: comparisons do not chain
 1 | 1 < m < 4
   |       ^
  help: write a < b && b < c, or add parentheses)");
  EXPECT_EQ(exprError("m < beta"), R"(--where:1:3: error[type-mismatch]: '<' cannot take (u64, f64)
 1 | m < beta
   |   ^
  help: convert one side, as in u64(x))");
  EXPECT_EQ(moduleError("// Sizes\r\npred @p(m: u64) = (m > 4\r\n\r\n"),
            R"(a.pir:2:25: error[syntax]: expected ')', found the end
 2 | pred @p(m: u64) = (m > 4
   |                         ^)");
  EXPECT_EQ(moduleError("version 2\nfield ???"),
            R"(a.pir:1:9: error[unknown-version]: this is version 2 of the text IR, and this predjit reads version 1
 1 | version 2
   |         ^
  help: use a later predjit, or write the file again with this one)");
}

TEST(TextErrors, NameTheCauseInAnExpression) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "1: error[syntax]: expected an expression, found the end"},
      {"m > 18446744073709551616", "5: error[bad-number]: '18446744073709551616' does not fit in 64 bits"},
      {"m > 4k", "5: error[bad-number]: '4k' is not a number"},
      {"m > 010", "5: error[bad-number]: '010' starts with a zero, which in C would make it octal"},
      {"beta > 1e999", "8: error[bad-number]: '1e999' is not a number that an f64 can hold"},
      {"gsu > -9223372036854775809", "8: error[bad-number]: this number does not fit in an i64"},
      {"m > -1", "3: error[type-mismatch]: '>' cannot take (u64, i64)"},
      {"-m", "2: error[syntax]: expected a number after '-', found 'm'"},
      {"m && use_e", "1: error[type-mismatch]: '&&' joins conditions, but this is of type u64"},
      {"mni(m, n)", "1: error[unknown-name]: no function is named 'mni'"},
      {"min(m)", "1: error[type-mismatch]: 'min' cannot take (u64)"},
      {"lookup(m, n)", "1: error[type-mismatch]: the entries of a lookup must be constants"},
      {"m \xe2\x89\xa5 4", "3: error[syntax]: expected an operator or the end, found '\xe2\x89\xa5'"},
      {"\"m", "1: error[syntax]: this string does not end on its line"},
      {R"("\q")", "2: error[syntax]: unknown escape in a string"},
  };
  for (const auto& [text, wanted] : cases) EXPECT_EQ(headline(exprError(text)), cat("--where:1:", wanted));
}

TEST(TextErrors, NameTheCauseInAModule) {
  const std::pair<const char*, const char*> cases[] = {
      {"pred @p(m: u64) = m + 1", "1:19: error[type-mismatch]: a pred must be of type bool, but this is of type u64"},
      {"pred @p(m: size) = true", "1:12: error[unknown-name]: no type is named 'size'"},
      {"pred @p() = m > 0", "1:13: error[unknown-field]: no field is named 'm'"},
      {"field m: u64\nfield m: u32", "2:7: error[type-mismatch]: the field 'm' was declared earlier with another type"},
      {"solution 0 field m: u64", "1:12: error[syntax]: 'field' must start a line"},
      {"enum E: f32 {A}", "1:9: error[syntax]: expected an integer type, such as u8, found 'f32'"},
      {"enum E: u8 {A}\nenum E: u8 {B}", "2:6: error[duplicate-name]: the enum 'E' is already declared"},
      {"let %a = %a", "1:11: error[unknown-name]: no earlier let defines %a"},
      {"let %a = 1\nlet %a = 2", "2:6: error[duplicate-name]: %a is already defined"},
      {"child a\nchild a", "2:7: error[duplicate-name]: this child is already declared"},
      {"solution 4\nsolution 4", "2:10: error[invalid-ir]: solution 4 comes after solution 4"},
      {"node 1 list {}", "1:6: error[invalid-ir]: expected node 0 here"},
      {"node 0 best {}", "1:8: error[syntax]: expected a kind of search, such as in_order or equality, found 'best'"},
      {"node 0 list {when true -> node 0}", "1:32: error[invalid-ir]: node 0 is not defined before this node"},
      {"node 0 equality {}\nnode 1 list {}", "1:1: error[invalid-ir]: node 0: its search needs a table"},
      {"node 0 ratio {keys 1 table {[1] -> 0}}", "1:36: error[invalid-ir]: this node has no row 0"},
      {"child a\nnode 0 ratio {keys 1 when true -> child a table {\n[1] -> 0\n[1, 2] -> 0}}",
       "4:1: error[invalid-ir]: this entry has 2 keys, and the first has 1"},
      {"\xff\xfep", " error[syntax]: this text is in UTF-16"},
  };
  for (const auto& [text, wanted] : cases) EXPECT_EQ(headline(moduleError(text)), cat("a.pir:", wanted));
}

TEST(Json, ListsOperandsBeforeTheirUsers) {
  EXPECT_EQ(toValue(parseModule("pred @p(x: f64) = x < inf", "a.pir")).json(),
            R"({"version":1,"fields":[{"name":"x","space":"subject","type":"f64"}],"expressions":[)"
            R"({"op":"load","type":"f64","field":0},{"op":"const","type":"f64","value":"inf"},)"
            R"({"op":"<","type":"bool","operands":[0,1]}],"definitions":[{"name":"p","body":2}],)"
            R"("solutions":[],"children":[],"nodes":[]})");
  const Value nodes = toValue(parseModule(kEverything, "a.pir")).at("nodes");
  EXPECT_EQ(nodes.asList()[0].at("table").asList()[0].json(),
            R"({"key":[-9223372036854775808,2],"row":1,"speed":0.1})");
  EXPECT_EQ(nodes.asList()[1].at("rows").asList()[1].at("child").asString(), "a \"child\"");
}

TEST(Dot, DrawsAPredicateAsATreeAndKeepsNamesAsText) {
  const std::string dot = toDot(parseModule(R"(pred @"\"];\\N&lt;"(m: u64, a: bool) = m > 4 || a)", "a.pir"));
  EXPECT_EQ(dot.substr(dot.find("  n0")), R"(  n0 [label="@\"];\\N&amp;lt;\l", style=bold];
  n1 [label="||\l", shape=ellipse];
  n2 [label="m > 4\l"];
  n1 -> n2;
  n3 [label="a\l"];
  n1 -> n3;
  n0 -> n1;
}
)");
}

TEST(Dot, ListsALongConjunctionInOneBoxAndLeavesOutWhatOnlyListingsTest) {
  std::string text = "field m: u64\ncontext query.lists: bool\nchild c\npred @p(m: u64) = m > 0";
  for (int i = 1; i < 10; ++i) text += cat(" && #T(", i, ") {m > 0}");
  text += "\nnode 0 in_order {when query.lists || #A {m > 1} && #B {m > 2} -> child c}";
  const std::string dot = toDot(parseModule(text, "a.pir"), {"query.lists"});
  for (const char* part : {R"(m > 0\lT(1)\lT(2)\l)", R"([label="if A\l&amp;&amp; B\l"])"}) {
    EXPECT_NE(dot.find(part), std::string::npos) << part << " is not in\n" << dot;
  }
}

TEST(Dot, SummarizesTablesChainsAndLongRunsOfRows) {
  std::string text = "field m: u64\nfield a: bool\nsolution 0\nchild c\n";
  text += "node 0 ratio {keys m when a -> solution 0 table {[1] -> 0 [2] -> 0}}\n";
  text += "node 1 in_order {when m < 900 -> node 0}\nnode 2 in_order {when a && m == 500 -> node 1\n";
  for (int i = 0; i < 99; ++i) text += cat("when a && m == ", i, " -> child c\n");
  const std::string dot = toDot(parseModule(text + "}", "a.pir"));
  for (const char* part : {R"(keys m\l2 entries\l1 row to 1 solution\l)", R"([label="if a\l"])",
                           R"(row 0\lif m == 500\l&amp;&amp; m < 900\l)", "88 more rows to 1 child"}) {
    EXPECT_NE(dot.find(part), std::string::npos) << part << " is not in\n" << dot;
  }
}

}  // namespace
}  // namespace predjit::ir
