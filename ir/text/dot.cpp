// Draws a module for Graphviz. A picture is for an overview, so whatever is bulky is counted and not shown.
#include <algorithm>
#include <set>

#include "ir/counted.hpp"
#include "ir/passes/rules.hpp"
#include "ir/strings.hpp"
#include "ir/text/syntax.hpp"
#include "ir/text/text.hpp"

namespace predjit::ir {
namespace {

constexpr size_t kLineWidth = 80;
constexpr size_t kTestsShown = 4;      // Of one condition.
constexpr size_t kRowsShown = 12;      // Of one node.
constexpr size_t kEdgesShown = 100;    // Of a library. Past that, the nodes furthest from the root stay closed.
constexpr uint32_t kTreeShown = 2000;  // The weight up to which a definition is drawn as a tree, with nothing shared.
constexpr size_t kOperandsShown = 8;   // Of an And or an Or. Past that, the simple ones share a box.
constexpr uint32_t kWeightShown = 200;

// One left-aligned line of a label. Graphviz reads escapes and entities there, and wants valid UTF-8.
std::string line(std::string_view text) {
  std::string out;
  for (const char c : printable(text.substr(0, kLineWidth))) {
    if (c == '"' || c == '\\') out += '\\';
    if (c == '&') {
      out += "&amp;";
    } else {
      out += (c & 0x80) != 0 ? '?' : c;
    }
  }
  return out + (text.size() > kLineWidth ? "...\\l" : "\\l");
}

class Painter {
 public:
  Painter(const Module& module, std::vector<std::string> cleared)
      : module_(module), pool_(*module.pool), cleared_(std::move(cleared)) {}

  std::string run() && {
    out_ =
        "digraph predjit {\n  rankdir=LR;\n  node [shape=box, fontname=monospace, fontsize=10];\n"
        "  edge [fontname=monospace, fontsize=9];\n";
    for (const Definition& each : module_.definitions) {
      const size_t title = box(line(cat('@', each.name)), "style=bold");
      drawn_ = {};
      edge(title, tree(each.body, pool_[each.body].weight > kTreeShown));
    }
    if (!module_.nodes.empty()) library();
    return std::move(out_ += "}\n");
  }

 private:
  size_t box(std::string_view label, std::string_view style = "") {
    out_ += cat("  n", boxes_, " [label=\"", label, '"', style.empty() ? "" : ", ", style, "];\n");
    return boxes_++;
  }

  void edge(size_t from, size_t to, std::string_view label = "") {
    out_ += cat("  n", from, " -> n", to, label.empty() ? "" : cat(" [label=\"", label, "\"]"), ";\n");
  }

  [[nodiscard]] std::string brief(ExprId id) const {
    const ExprNode& node = pool_[id];
    if (node.op == Op::Named) return node.label().text();
    return node.weight <= kWeightShown ? print(pool_, id) : cat("(", node.weight, " operations)");
  }

  // The operands, with those of an And within an And in its place; and likewise for Or.
  [[nodiscard]] std::vector<ExprId> flattened(ExprId id) const {
    const ExprNode& node = pool_[id];
    std::vector<ExprId> operands;
    for (const ExprId operand : node.operands()) {
      const bool nested = isJunction(node.op) && pool_[operand].op == node.op && node.weight <= kTreeShown;
      std::ranges::copy(nested ? flattened(operand) : std::vector{operand}, std::back_inserter(operands));
    }
    return operands;
  }

  // The conjuncts of a condition, with `flag || x` and `select(flag, ..., x)` taken as x if the flag is cleared.
  [[nodiscard]] std::vector<ExprId> testsOf(ExprId id) const {
    const ExprNode& node = pool_[id];
    const Field* flag = node.count != 0 ? pool_.fieldOf(node[0]) : nullptr;
    const bool isCleared = flag != nullptr && std::ranges::count(cleared_, flag->name) != 0;
    if (isCleared && (node.op == Op::Select || (node.op == Op::Or && node.count == 2)))
      return testsOf(node[node.count - 1]);
    if (node.op != Op::And || node.weight > kTreeShown) return pool_.conjuncts(id);
    std::vector<ExprId> tests;
    for (const ExprId operand : node.operands()) std::ranges::copy(testsOf(operand), std::back_inserter(tests));
    return tests;
  }

  size_t tree(ExprId id, bool share) {
    if (const size_t* found = share ? drawn_.find(id) : nullptr) return *found;
    const ExprNode& node = pool_[id];
    const std::string text = brief(id);
    const bool logical =
        isJunction(node.op) || node.op == Op::Named || (node.op == Op::Not && pool_[node[0]].count != 0);
    const bool fits = node.weight <= kWeightShown && text.size() <= kLineWidth;
    const bool leaf = !logical && (fits || node.count == 0 || node.op == Op::Lookup);
    const std::string_view head = node.op == Op::Cast ? nameOf(node.type) : nameOf(node.op);
    const size_t self =
        leaf || node.op == Op::Named ? box(line(text), leaf ? "" : "style=rounded") : box(line(head), "shape=ellipse");
    std::vector<ExprId> operands = leaf ? std::vector<ExprId>() : flattened(id);
    if (isJunction(node.op) && operands.size() > kOperandsShown) {
      std::string list;
      std::erase_if(operands, [&](ExprId operand) {
        const std::string test = brief(operand);
        const bool simple =
            pool_[operand].op == Op::Named || (pool_[operand].weight <= kWeightShown && test.size() <= kLineWidth);
        if (simple) list += line(test);
        return simple;
      });
      if (!list.empty()) edge(self, box(list));
    }
    for (const ExprId operand : operands) edge(self, tree(operand, share));
    if (share) drawn_.set(id, self);
    return self;
  }

  [[nodiscard]] std::string condition(std::vector<ExprId> tests) const {
    std::erase_if(tests, [&](ExprId test) { return unnamed(pool_, test) == kTrue; });
    std::string label;
    const size_t shown = tests.size() > kTestsShown + 1 ? kTestsShown : tests.size();
    for (size_t i = 0; i < shown; ++i) label += line(cat(i == 0 ? "if " : "&& ", brief(tests[i])));
    return shown < tests.size() ? label + line(cat("&& ", tests.size() - shown, " more tests")) : label;
  }

  // What the rows from `first` on lead to.
  [[nodiscard]] static std::string targets(const Node& node, size_t first) {
    std::array<std::set<uint32_t>, 3> ids;
    for (const Row& row : std::span(node.rows).subspan(first))
      ids[static_cast<int>(row.target.kind)].insert(row.target.id);
    constexpr std::string_view kPlurals[] = {"solutions", "nodes", "children"};
    std::string out;
    for (size_t kind = 0; kind < ids.size(); ++kind) {
      if (ids[kind].empty()) continue;
      out += cat(out.empty() ? "" : ", ",
                 counted(ids[kind].size(), text::nameOf(static_cast<Target::Kind>(kind)), kPlurals[kind]));
    }
    return out.empty() ? "nothing" : out;
  }

  // A node's box, which is queued for its rows the first time.
  size_t reach(uint32_t id) {
    if (nodeBoxes_[id]) return *nodeBoxes_[id];
    const Node& node = module_.nodes[id];
    std::string label =
        line(cat("node ", id, ' ', nameOf(node.search), node.label.empty() ? "" : cat(" (", node.label, ')')));
    label += condition(testsOf(node.guard));
    if (node.table) {
      std::string keys;
      for (const ExprId key : node.keys) keys += cat(keys.empty() ? "keys " : ", ", brief(key));
      label += line(keys) + line(counted(node.table->rows.size(), "entry", "entries"));
    }
    const auto toSolution = [](const Row& row) { return row.target.kind == Target::Kind::Solution; };
    const bool bulk = (node.table || node.rows.size() > kRowsShown) && std::ranges::all_of(node.rows, toSolution);
    if (bulk || edges_ >= kEdgesShown) {
      label += line(cat(counted(node.rows.size(), "row", "rows"), " to ", targets(node, 0)));
    } else {
      queue_.push_back(id);
      edges_ += std::min(node.rows.size(), kRowsShown + 1);
    }
    return *(nodeBoxes_[id] = box(label, node.table ? "style=filled, fillcolor=lightyellow" : ""));
  }

  size_t target(Target target) {
    if (target.kind == Target::Kind::Node) return reach(target.id);
    if (target.kind == Target::Kind::Solution) {
      return box(line(cat("solution ", module_.solutions[target.id].index)), "style=rounded");
    }
    // The children of a library differ at the ends of their names.
    const std::string_view name = module_.children[target.id];
    std::string label;
    for (size_t i = 0; i < std::min(name.size(), 4 * kLineWidth); i += kLineWidth)
      label += line(name.substr(i, kLineWidth));
    return box(label, "shape=folder");
  }

  // A node with one row is only one more condition on the way: its tests join `tests`.
  Target pastChain(Target target, std::vector<ExprId>& tests) const {
    while (target.kind == Target::Kind::Node) {
      const Node& node = module_.nodes[target.id];
      if (node.search != Search::InOrder || node.rows.size() != 1) break;
      for (const ExprId each : {node.guard, node.rows[0].when})
        std::ranges::copy(testsOf(each), std::back_inserter(tests));
      target = node.rows[0].target;
    }
    return target;
  }

  void rows(uint32_t id) {
    const Node& node = module_.nodes[id];
    const size_t self = *nodeBoxes_[id];
    const size_t shown = node.rows.size() > kRowsShown + 1 ? kRowsShown : node.rows.size();
    std::vector<ExprId> shared = shown > 1 ? testsOf(node.rows[0].when) : std::vector<ExprId>{};
    const auto among = [](std::vector<ExprId> tests) {
      std::ranges::sort(tests);
      return [tests = std::move(tests)](ExprId test) { return std::ranges::binary_search(tests, test); };
    };
    for (size_t i = 1; i < shown; ++i) std::erase_if(shared, std::not_fn(among(testsOf(node.rows[i].when))));
    const size_t fork = shared.empty() ? self : box("", "shape=point");
    if (fork != self) edge(self, fork, condition(shared));
    for (size_t i = 0; i < shown; ++i) {
      std::vector<ExprId> own = testsOf(node.rows[i].when);
      std::erase_if(own, among(shared));
      const Target end = pastChain(node.rows[i].target, own);
      edge(fork, target(end), (shown > 1 ? line(cat("row ", i)) : "") + condition(own));
    }
    if (shown < node.rows.size()) {
      edge(self, box(line(cat(node.rows.size() - shown, " more rows to ", targets(node, shown))), "style=dashed"));
    }
  }

  void library() {
    nodeBoxes_.resize(module_.nodes.size());
    reach(module_.root());
    for (size_t next = 0; next < queue_.size();) rows(queue_[next++]);
  }

  const Module& module_;
  const Pool& pool_;
  std::vector<std::string> cleared_;
  std::string out_;
  size_t boxes_ = 0, edges_ = 0;
  IdMap<size_t> drawn_;
  std::vector<std::optional<size_t>> nodeBoxes_;
  std::vector<uint32_t> queue_;
};

}  // namespace

std::string toDot(const Module& module, std::vector<std::string> cleared) {
  return Painter(module, std::move(cleared)).run();
}

}  // namespace predjit::ir
