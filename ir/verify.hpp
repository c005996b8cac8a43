// The part of `verify` that looks at one node, for a reader that wants to say where a fault lies.
#pragma once

#include "ir/module.hpp"

namespace predjit::ir {

/// Throws an Error unless the node has the keys and the table that its search needs. `id` is for the message.
void verifyTable(const Node& node, size_t id);

}  // namespace predjit::ir
