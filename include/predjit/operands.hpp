// What the row that defines a predicate type is told about the serialized node that it lowers.
#pragma once

#include <vector>

#include "predjit/expr.hpp"
#include "predjit/schema.hpp"
#include "predjit/tree.hpp"

namespace predjit {

/// The operands of one serialized node. Each accessor throws an Error if the node lacks it or has the wrong kind.
class PREDJIT_API Operands {
 public:
  explicit Operands(const Tree& node) : node_(node) {}

  [[nodiscard]] const Tree& node() const { return node_; }
  [[nodiscard]] int64_t index() const;

  [[nodiscard]] const Value& value() const;
  [[nodiscard]] uint64_t size() const { return value().asUnsigned(); }
  [[nodiscard]] uint64_t divisor() const;
  [[nodiscard]] bool flag() const { return value().asBool(); }
  /// Also takes a bool, which older files have for what is now a count.
  [[nodiscard]] int64_t integer() const;
  [[nodiscard]] double real() const { return value().asDouble(); }
  /// A list of exactly `count` elements.
  [[nodiscard]] const Value::List& list(size_t count) const;
  /// A list of exactly `count` integers that fit an int.
  [[nodiscard]] std::vector<int64_t> integers(size_t count) const;

  template <class Enum>
  [[nodiscard]] Enum named() const {
    return namedBy<Enum>(value());
  }
  template <class Enum>
  [[nodiscard]] std::vector<Expr> allNamed() const {
    std::vector<Expr> all;
    for (const Value& name : value().asList()) all.emplace_back(namedBy<Enum>(name));
    return all;
  }
  template <class Enum>
  static Enum namedBy(const Value& name) {
    return static_cast<Enum>(enumType(Enum{}).valueOf(name.asString()));
  }

 private:
  const Tree& node_;
};

}  // namespace predjit
