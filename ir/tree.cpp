#include "predjit/tree.hpp"

#include <algorithm>

#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit {
namespace {

bool isTree(const Value& value) {
  const Value* type = value.isMap() ? value.find("type") : nullptr;
  return type != nullptr && type->isString();
}

Value fieldOf(const Value& state, std::string_view key) {
  const Value* value = state.find(key);
  return value != nullptr ? *value : Value();
}

Tree shallowTree(const Value& state) {
  return Tree(state.at("type").asString(), fieldOf(state, "index"), fieldOf(state, "value"));
}

void checkShape(const Value& state) {
  const std::string& type = state.at("type").asString();
  if (type == "Not") checkShape(state.at("value"));
  if (type == "And" || type == "Or") std::ranges::for_each(state.at("value").asList(), checkShape);
}

// Operands that are predicates themselves compare as predicates, so TruePred is last at every level.
std::strong_ordering compareOperands(const Value& a, const Value& b) {
  if (isTree(a) && isTree(b)) return shallowTree(a) <=> shallowTree(b);
  if (isTree(a) != isTree(b)) return isTree(a) <=> isTree(b);
  if (!a.isList() || !b.isList()) return a <=> b;
  return std::lexicographical_compare_three_way(a.asList().begin(), a.asList().end(), b.asList().begin(),
                                                b.asList().end(), compareOperands);
}

std::string operandText(const Value& value) {
  if (isTree(value)) return shallowTree(value).text();
  if (!value.isList()) return value.text();
  std::string out;
  for (const Value& element : value.asList()) out += (out.empty() ? "" : ", ") + operandText(element);
  return cat('[', out, ']');
}

Tree combine(const char* type, const std::vector<Tree>& operands) {
  if (operands.empty()) return Tree("TruePred");
  if (operands.size() == 1) return operands[0];
  Value::List states;
  for (const Tree& operand : operands) states.push_back(operand.state());
  return Tree(type, {}, std::move(states));
}

}  // namespace

Tree::Tree(std::string type, Value index, Value value)
    : type_(std::move(type)), index_(std::move(index)), value_(std::move(value)) {}

Tree Tree::fromState(const Value& state) {
  checkShape(state);
  Tree tree = shallowTree(state);
  for (const auto& [key, value] : state.asMap()) {
    const bool taken = key == "type" || ((key == "index" || key == "value") && !value.isNull());
    if (!taken) tree.extras_.emplace_back(key, value);
  }
  return tree;
}

Value Tree::state() const {
  Value::Map map{{"type", type_}};
  if (!index_.isNull()) map.emplace_back("index", index_);
  if (!value_.isNull()) map.emplace_back("value", value_);
  map.insert(map.end(), extras_.begin(), extras_.end());
  return map;
}

Tree Tree::allOf(const std::vector<Tree>& operands) { return combine("And", operands); }
Tree Tree::anyOf(const std::vector<Tree>& operands) { return combine("Or", operands); }
Tree Tree::negation(const Tree& operand) { return Tree("Not", {}, operand.state()); }

std::string Tree::text() const {
  if (index_.isNull() && value_.isNull()) return type_;
  if (index_.isNull()) return cat(type_, '(', operandText(value_), ')');
  if (value_.isNull()) return cat(type_, '(', index_.text(), ')');
  return cat(type_, "(index=", index_.text(), ", value=", operandText(value_), ')');
}

std::strong_ordering Tree::operator<=>(const Tree& other) const {
  if (const auto order = (type_ == "TruePred") <=> (other.type_ == "TruePred"); order != 0) return order;
  if (const auto order = type_ <=> other.type_; order != 0) return order;
  if (const auto order = index_ <=> other.index_; order != 0) return order;
  return compareOperands(value_, other.value_);
}

}  // namespace predjit
