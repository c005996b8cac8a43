// Drops the tests that the path to a node has already proved: the rows that lead to it, and its own guard.
// An earlier row that did not answer proves nothing, as it may have matched and then found no solution.
#include "ir/passes/facts.hpp"
#include "ir/passes/rules.hpp"

namespace predjit::ir {
namespace {

class Prover {
 public:
  explicit Prover(Module& module) : module_(module), pool_(*module.pool), parents_(module.nodes.size()) {
    for (const Node& node : module.nodes) {
      for (const Row& row : node.rows) {
        if (row.target.kind == Target::Kind::Node) ++parents_[row.target.id];
      }
    }
  }

  // A node that is reached by several paths, or by none, starts with no facts.
  void run() {
    for (uint32_t id = 0; id < module_.nodes.size(); ++id) {
      if (parents_[id] != 1) visit(id, Facts(pool_));
    }
  }

 private:
  void visit(uint32_t id, Facts facts) {
    Node& node = module_.nodes[id];
    node.guard = Rewriter(pool_, std::cref(facts))(node.guard);
    facts.assume(node.guard);
    Rewriter under(pool_, std::cref(facts));
    for (Row& row : node.rows) {
      row.when = under(row.when);
      if (row.target.kind != Target::Kind::Node || parents_[row.target.id] != 1) continue;
      Facts below(pool_, &facts);
      below.assume(row.when);
      visit(row.target.id, std::move(below));
    }
  }

  Module& module_;
  Pool& pool_;
  std::vector<uint32_t> parents_;
};

}  // namespace

void dropProvedTests(Module& module, const Bindings& /*bindings*/) { Prover(module).run(); }

}  // namespace predjit::ir
