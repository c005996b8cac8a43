// Drops the labels that tie an expression to its serialized form, so that the other passes see through them.
#include "ir/passes/rules.hpp"

namespace predjit::ir {

ExprId stripNames(Pool& pool, ExprId id) { return unnamed(pool, id); }

}  // namespace predjit::ir
