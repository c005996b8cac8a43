#include "predjit/value.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>

#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit {
namespace {

bool isPlainName(std::string_view text) {
  const auto isWordLetter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (text.empty() || std::isdigit(static_cast<unsigned char>(text[0])) != 0) return false;
  return std::ranges::all_of(text, isWordLetter) && text != "true" && text != "false" && text != "null" &&
         text != "nan" && text != "inf";
}

Value::Map sorted(Value::Map map) {
  std::ranges::stable_sort(map, {}, &Value::Map::value_type::first);
  return map;
}

}  // namespace

Value::Value() = default;
Value::Value(Kind kind, uint64_t bits) : kind_(kind), bits_(bits) {}
Value::Value(bool value) : Value(Kind::Bool, value ? 1 : 0) {}
Value::Value(double value) : Value(Kind::Float, std::bit_cast<uint64_t>(value)) {}
Value::Value(std::string value) : kind_(Kind::String), string_(std::move(value)) {}
Value::Value(std::string_view value) : Value(std::string(value)) {}
Value::Value(const char* value) : Value(std::string(value)) {}
Value::Value(List value) : kind_(Kind::List), list_(std::move(value)) {}
Value::Value(Map value) : kind_(Kind::Map), map_(std::move(value)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

void Value::require(bool holds, std::string_view wanted) const {
  if (holds) return;
  std::string found = isList() ? "a list" : isMap() ? "a map" : isString() ? quoted(string_.substr(0, 60)) : text();
  throw Error("bad-value", cat("expected ", wanted, ", found ", found));
}

bool Value::asBool() const {
  require(kind_ == Kind::Bool || (kind_ == Kind::Unsigned && bits_ <= 1), "true or false");
  return bits_ != 0;
}

int64_t Value::asInt() const {
  require(kind_ == Kind::Negative || (kind_ == Kind::Unsigned && bits_ >> 63 == 0), "an integer below 2^63");
  return static_cast<int64_t>(bits_);
}

uint64_t Value::asUnsigned() const {
  require(kind_ == Kind::Unsigned, "an integer from 0 to 2^64-1");
  return bits_;
}

double Value::asDouble() const {
  require(isInteger() || kind_ == Kind::Float, "a number");
  return static_cast<double>(number());
}

const std::string& Value::asString() const {
  require(isString(), "a string");
  return string_;
}

const Value::List& Value::asList() const {
  require(isList(), "a list");
  return list_;
}

const Value::Map& Value::asMap() const {
  require(isMap(), "a map");
  return map_;
}

const Value* Value::find(std::string_view key) const {
  for (const auto& [name, value] : asMap()) {
    if (name == key) return &value;
  }
  return nullptr;
}

const Value& Value::at(std::string_view key) const {
  if (const Value* value = find(key)) return *value;
  throw Error("missing-key", cat("the key '", key, "' is missing"));
}

long double Value::number() const {
  if (kind_ == Kind::Float) return std::bit_cast<double>(bits_);
  if (kind_ == Kind::Negative) return static_cast<int64_t>(bits_);
  return bits_;
}

void Value::write(std::string& out, bool json) const {
  const auto string = [&](const std::string& text) {
    out += json ? quoted(validUtf8(text)) : isPlainName(text) ? text : quoted(text);
  };
  const char* const comma = json ? "," : ", ";
  const char* separator = "";
  switch (kind_) {
    case Kind::Null: out += "null"; break;
    case Kind::Bool: out += bits_ != 0 ? "true" : "false"; break;
    case Kind::Negative: append(out, static_cast<int64_t>(bits_)); break;
    case Kind::Unsigned: append(out, bits_); break;
    case Kind::Float: {
      const std::string digits = json && !std::isfinite(asDouble()) ? "null" : cat(asDouble());
      out += digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
      break;
    }
    case Kind::String: string(string_); break;
    case Kind::List:
      out += '[';
      for (const Value& element : list_) {
        out += std::exchange(separator, comma);
        element.write(out, json);
      }
      out += ']';
      break;
    case Kind::Map:
      out += '{';
      for (const auto& [key, value] : map_) {
        out += std::exchange(separator, comma);
        string(key);
        out += json ? ":" : ": ";
        value.write(out, json);
      }
      out += '}';
      break;
  }
}

std::string Value::json() const {
  std::string out;
  write(out, true);
  return out;
}

std::string Value::text() const {
  std::string out;
  write(out, false);
  return out;
}

std::strong_ordering Value::operator<=>(const Value& other) const {
  const auto family = [](const Value& value) { return value.isInteger() ? Kind::Float : value.kind_; };
  if (family(*this) != family(other)) return family(*this) <=> family(other);
  if (isString()) return string_ <=> other.string_;
  if (isList()) {
    return std::lexicographical_compare_three_way(list_.begin(), list_.end(), other.list_.begin(), other.list_.end());
  }
  if (isMap()) {
    const Map a = sorted(map_), b = sorted(other.map_);
    return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end());
  }
  const long double a = number(), b = other.number();
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) <=> std::isnan(b);
  return (a > b) <=> (a < b);
}

}  // namespace predjit
