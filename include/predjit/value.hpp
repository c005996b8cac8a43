// A piece of a serialized document, whichever of msgpack, YAML and JSON it came from.
#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "predjit/export.h"

namespace predjit {

class PREDJIT_API Value {
 public:
  /// `Negative` and `Unsigned` split the integers by sign, so that each integer has one form.
  enum class Kind : uint8_t { Null, Bool, Negative, Unsigned, Float, String, List, Map };
  using List = std::vector<Value>;
  using Map = std::vector<std::pair<std::string, Value>>;  ///< In document order.

  Value();
  Value(bool value);
  Value(double value);
  Value(std::string value);
  Value(std::string_view value);
  Value(const char* value);
  Value(List value);
  Value(Map value);
  template <std::signed_integral T>
  Value(T value) : Value(value < 0 ? Kind::Negative : Kind::Unsigned, static_cast<uint64_t>(int64_t{value})) {}
  template <std::unsigned_integral T>
  Value(T value) : Value(Kind::Unsigned, value) {}

  // Out of line: they are recursive, and would otherwise be compiled into every file that holds a Value.
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool isNull() const { return kind_ == Kind::Null; }
  [[nodiscard]] bool isInteger() const { return kind_ == Kind::Negative || kind_ == Kind::Unsigned; }
  [[nodiscard]] bool isString() const { return kind_ == Kind::String; }
  [[nodiscard]] bool isList() const { return kind_ == Kind::List; }
  [[nodiscard]] bool isMap() const { return kind_ == Kind::Map; }

  // Each throws an Error that says what was wanted and what was found.
  [[nodiscard]] bool asBool() const;  ///< Also takes 0 and 1.
  [[nodiscard]] int64_t asInt() const;
  [[nodiscard]] uint64_t asUnsigned() const;
  [[nodiscard]] double asDouble() const;  ///< Also takes integers.
  [[nodiscard]] const std::string& asString() const;
  [[nodiscard]] const List& asList() const;
  [[nodiscard]] const Map& asMap() const;

  /// A map's entry, or null if it has none.
  [[nodiscard]] const Value* find(std::string_view key) const;
  /// A map's entry, which must be there.
  [[nodiscard]] const Value& at(std::string_view key) const;

  /// One line of JSON. NaN and infinities, which JSON lacks, are written as null.
  [[nodiscard]] std::string json() const;
  /// For people: like JSON, but a string that is a plain name has no quotes.
  [[nodiscard]] std::string text() const;
  /// A string as it is, and anything else as `text` gives it.
  [[nodiscard]] std::string plain() const { return isString() ? string_ : text(); }

  /// A total order: numbers by size, lists element by element, maps as their sorted (key, value) pairs.
  std::strong_ordering operator<=>(const Value& other) const;
  bool operator==(const Value& other) const { return (*this <=> other) == 0; }

 private:
  Value(Kind kind, uint64_t bits);
  void require(bool holds, std::string_view wanted) const;
  void write(std::string& out, bool json) const;
  [[nodiscard]] long double number() const;

  Kind kind_ = Kind::Null;
  uint64_t bits_ = 0;
  std::string string_;
  List list_;
  Map map_;
};

}  // namespace predjit
