// The three formats, and the reader that they share.
#include <gtest/gtest.h>

#include <random>

#include "frontend/format/reader.hpp"
#include "ir/limits.hpp"
#include "tests/support/paths.hpp"

namespace predjit::frontend {
namespace {

using namespace std::string_literals;

std::string failureOf(const std::function<void()>& read) {
  try {
    read();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

Value parsed(Syntax syntax, const std::string& text) { return Document("in", syntax, text).value(); }
std::string failureOf(Syntax syntax, const std::string& text) {
  return failureOf([&] { parsed(syntax, text); });
}

Value randomValue(std::mt19937_64& random, int depth) {
  const uint64_t bits = random() >> random() % 64;
  const size_t size = random() % 50 == 0 ? random() % 400 : random() % 20;
  Value::List list;
  Value::Map map;
  switch (random() % (depth > 0 ? 8 : 6)) {
    case 0: return bits % 3 == 0 ? Value() : Value(bits % 3 == 1);
    case 1: return bits;
    case 2: return static_cast<int64_t>(~bits);
    case 3: return static_cast<double>(bits) / 7;
    case 4: return std::string(size, 'x');
    case 5: return std::string(random() % 300 == 0 ? 70000 : size % 3, 'y');
    case 6:
      while (list.size() < size) list.push_back(randomValue(random, depth - 1));
      return list;
    default:
      while (map.size() < size) map.emplace_back(cat('k', map.size()), randomValue(random, depth - 1));
      return map;
  }
}

// msgpack-cxx writes these and decodes them, so it is the judge of where our reader finds each one's end.
TEST(Reader, FindsTheEndOfEveryValueAcrossItsWindow) {
  std::mt19937_64 random(1);
  Value::List values;
  while (values.size() < 1500) values.push_back(randomValue(random, 2));
  const test::Scratch scratch;
  const Document document = Document::open(scratch.write("values.dat", toMsgpack(values)));
  ASSERT_GT(document.size(), 1U << 19);

  Reader reading(document), skipping(document);
  ASSERT_EQ(reading.beginList(), values.size());
  skipping.beginList();
  for (const Value& expected : values) {
    if (expected.kind() == Value::Kind::Negative) {
      EXPECT_EQ(reading.integer(), expected.asInt());
    } else if (expected.kind() == Value::Kind::Float) {
      EXPECT_EQ(reading.number(), expected.asDouble());
    } else {
      EXPECT_EQ(expected.isString() ? Value(reading.string()) : reading.value(), expected);
    }
    skipping.skip();
    ASSERT_EQ(skipping.offset(), reading.offset());
  }
  EXPECT_EQ(reading.offset(), document.size());
}

TEST(Reader, PassesOverBinaryExtensionsAndSingleFloats) {
  const Document document("in", Syntax::Msgpack, "\x95\xc4\x02zz\xc7\x01\x07z\xd5\x07zz\xca\x3f\x80\0\0\x2a"s);
  Reader reader(document);
  reader.beginList();
  for (int i = 0; i < 3; ++i) reader.skip();
  EXPECT_EQ(reader.number(), 1.0);
  EXPECT_EQ(reader.integer(), 42);
}

TEST(Formats, AgreeOnOneDocument) {
  const Value expected = Value::Map{{"a", Value::List{1, -2, 2.5, true, Value(), "1", "", UINT64_MAX}},
                                    {"b", Value::Map{{"7", "gfx90a"}}}};
  const std::string yaml = "a: [1, -2, 2.5, true, null, '1', '', 18446744073709551615]\r\nb: {7: gfx90a}  # note\r\n";
  EXPECT_EQ(parsed(Syntax::Yaml, yaml), expected);
  EXPECT_EQ(parsed(Syntax::Yaml, "\xef\xbb\xbf---\r\n" + yaml + "...\r\n"), expected);
  EXPECT_EQ(parsed(Syntax::Json, "\xef\xbb\xbf" + expected.json() + "\r\n"), expected);
  EXPECT_EQ(parsed(Syntax::Msgpack, toMsgpack(expected)), expected);
  EXPECT_EQ(parsed(Syntax::Yaml, "[0x75a0, 0xg]").json(), R"([30112,"0xg"])");
  EXPECT_EQ(parsed(Syntax::Yaml, "[&x {p: [1]}, *x]").json(), R"([{"p":[1]},{"p":[1]}])");
}

TEST(Formats, AFloatOfTwoToThe64StaysOne) {
  for (const Syntax syntax : {Syntax::Yaml, Syntax::Json}) {
    const Value value = parsed(syntax, "[18446744073709551616]").asList().at(0);
    EXPECT_EQ(value.kind(), Value::Kind::Float);
    EXPECT_EQ(value.asDouble(), 0x1p64);
  }
}

TEST(Formats, JsonAndMessagesAreUtf8WhateverTheInput) {
  // A character, a stray byte, a surrogate, a control that terminals obey, and a character cut short.
  const std::string text = "\xc3\xa9 \xff \xed\xa0\x80 \xc2\x9b \xe2\x82";
  EXPECT_EQ(Value(Value::Map{{"\x80", text}}).json(),
            "{\"\ufffd\":\"\u00e9 \ufffd \ufffd\ufffd\ufffd \xc2\x9b \ufffd\ufffd\"}");
  EXPECT_STREQ(Error("c", text).what(), "error[c]: \u00e9 \\xff \\xed\\xa0\\x80 \\u009b \\xe2\\x82");
  EXPECT_LT(std::strlen(Error("c", std::string(1 << 20, 'x')).what()), 4096U);
}

TEST(Formats, ASyntaxErrorHasItsLineAndColumn) {
  EXPECT_EQ(failureOf(Syntax::Yaml, "a: 1\nb: caf\xff\n").substr(0, 7), "in:2:7:");
  EXPECT_EQ(
      failureOf(Syntax::Yaml, "a: 1\nb: [2, 3}\n"),
      "in:2:9: error[bad-syntax]: not valid YAML: did not find expected ',' or ']'\n 2 | b: [2, 3}\n   |         ^");
  EXPECT_EQ(failureOf(Syntax::Json, "{\"a\": 1,\n \"b\" 2}").substr(0, 42),
            "in:2:7: error[bad-syntax]: not valid JSON:");
  EXPECT_NE(failureOf(Syntax::Yaml, "a: 1\n---\nb: 2\n").find("a second YAML document"), std::string::npos);
}

TEST(Formats, RefuseWhatIsPastALimit) {
  const std::string deep(100000, '[');
  for (const std::string& failure : {failureOf(Syntax::Yaml, deep), failureOf(Syntax::Json, deep),
                                     failureOf(Syntax::Msgpack, std::string(100000, '\x91') + '\0')}) {
    EXPECT_NE(failure.find("limit of 256 levels of nesting"), std::string::npos) << failure;
  }
  std::string bomb = "a0: &a0 [xxxxxxxx]\n";
  for (int i = 1; i < 60; ++i) bomb += cat('a', i, ": &a", i, " [*a", i - 1, ", *a", i - 1, "]\n");
  EXPECT_NE(failureOf(Syntax::Yaml, bomb).find("bytes from YAML aliases"), std::string::npos);
  EXPECT_NE(failureOf(Syntax::Yaml, "&a [*a]").find("no complete value has the anchor 'a'"), std::string::npos);
  EXPECT_NE(failureOf(Syntax::Msgpack, "\xdd\xff\xff\xff\xff").find("truncated-file"), std::string::npos);
}

}  // namespace
}  // namespace predjit::frontend
