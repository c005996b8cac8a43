// A predicate or property in its serialized form, {type, index?, value?}.
#pragma once

#include <compare>
#include <string>
#include <vector>

#include "predjit/value.hpp"

namespace predjit {

class PREDJIT_API Tree {
 public:
  /// A null `index` or `value` is an absent one.
  explicit Tree(std::string type, Value index = {}, Value value = {});

  /// Checks the shape of `state` and of the operands of its And, Or and Not nodes, but not the type names.
  static Tree fromState(const Value& state);
  /// The serialized form again: `fromState(s).state() == s`.
  [[nodiscard]] Value state() const;

  /// No operands give TruePred and one gives that operand, for both of these, as in Tensile's Python.
  static Tree allOf(const std::vector<Tree>& operands);
  static Tree anyOf(const std::vector<Tree>& operands);
  static Tree negation(const Tree& operand);

  [[nodiscard]] const std::string& type() const { return type_; }
  [[nodiscard]] const Value& index() const { return index_; }
  [[nodiscard]] const Value& value() const { return value_; }

  /// `Type`, `Type(value)`, `Type(index)` or `Type(index=i, value=v)`.
  [[nodiscard]] std::string text() const;

  /// By (type, index, value), an absent field first, and TruePred after everything else.
  std::strong_ordering operator<=>(const Tree& other) const;
  bool operator==(const Tree& other) const { return (*this <=> other) == 0; }

 private:
  std::string type_;
  Value index_, value_;
  Value::Map extras_;  // Other keys, such as a task tree's sizeMapping. They are written back but not compared.
};

}  // namespace predjit
