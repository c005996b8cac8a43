// What lowering a serialized tree takes, whichever table defines its leaves.
#pragma once

#include <functional>

#include "ir/pool.hpp"

namespace predjit {
class Operands;
}

namespace predjit::ir {

/// Lowers And, Or and Not, and hands every other node to `lowerNode`. After an Error, `*blamed` is the faulty node.
ExprId lowerLogic(Pool& pool, const Value& tree, const std::function<ExprId(const Value&)>& lowerNode,
                  const Value** blamed = nullptr);

/// What `row` makes of the node's operands, labelled with the node. An Error from it is given the type's name.
ExprId lowerLeaf(Pool& pool, const Value& node, const std::function<Expr(const predjit::Operands&)>& row);

/// `what` is "predicate" or "property". Without `help`, it suggests the nearest of `names`.
[[noreturn]] void refuseType(std::string_view what, std::string_view name, std::vector<std::string_view> names,
                             const std::string& help = {});

}  // namespace predjit::ir
