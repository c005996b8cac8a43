#include "ir/lower.hpp"

#include "ir/limits.hpp"
#include "predjit/operands.hpp"

namespace predjit::ir {
namespace {

struct Logic {
  Pool& pool;
  const std::function<ExprId(const Value&)>& lowerNode;
  const Value*& blamed;

  ExprId lower(const Value& tree, uint32_t depth) {
    blamed = &tree;
    limits::check(depth, limits::kExprDepth, "levels in a predicate");
    const std::string& type = tree.at("type").asString();
    if (type != "And" && type != "Or" && type != "Not") return lowerNode(tree);
    const Value& value = tree.at("value");
    std::vector<ExprId> operands;
    for (const Value& operand : type == "Not" ? std::span(&value, 1) : std::span(value.asList())) {
      operands.push_back(lower(operand, depth + 1));
    }
    blamed = &tree;
    return pool.make(type == "And" ? Op::And : type == "Or" ? Op::Or : Op::Not, operands);
  }
};

}  // namespace

ExprId lowerLogic(Pool& pool, const Value& tree, const std::function<ExprId(const Value&)>& lowerNode,
                  const Value** blamed) {
  const Value* unused = nullptr;
  return Logic{pool, lowerNode, blamed != nullptr ? *blamed : unused}.lower(tree, 0);
}

ExprId lowerLeaf(Pool& pool, const Value& node, const std::function<Expr(const Operands&)>& row) {
  const Value *index = node.find("index"), *value = node.find("value");
  const Tree leaf(node.at("type").asString(), index != nullptr ? *index : Value(), value != nullptr ? *value : Value());
  try {
    return pool.named(leaf, row(Operands(leaf)).in(pool));
  } catch (const Error& error) {
    if (error.code() == "limit") throw Error("limit", error.message(), error.help());
    throw Error("bad-operand", cat(leaf.type(), ": ", error.message()), error.help());
  }
}

void refuseType(std::string_view what, std::string_view name, std::vector<std::string_view> names,
                const std::string& help) {
  names.insert(names.begin(), {"And", "Or", "Not"});
  throw Error(cat("unknown-", what), cat("no ", what, " is named '", name, help.empty() ? "'" : "' here"),
              help.empty() ? didYouMean(name, names) : help);
}

}  // namespace predjit::ir
