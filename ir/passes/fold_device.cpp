// Replaces what is known of the context (the device, the options, the kind of query) by constants, and folds them.
#include "ir/passes/rules.hpp"

namespace predjit::ir {

void foldDevice(Module& module, const Bindings& bindings) {
  Pool& pool = *module.pool;
  Rewriter fold(pool, [&](ExprId id) {
    const ExprNode& node = pool[id];
    if (node.op == Op::Named && pool[node[0]].op == Op::Const) return node[0];
    if (node.op != Op::Load) return applyIdentities(pool, foldConstants(pool, id));
    const Location at = node.location();
    const bool known = at.space == Space::Context && at.field < bindings.size() && bindings[at.field];
    return known ? pool.constant(node.type, *bindings[at.field]) : id;
  });
  forEachRoot(module, [&](ExprId& id) { id = fold(id); });
}

}  // namespace predjit::ir
