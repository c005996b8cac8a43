// Checks a module's structure. Expressions need less: a pool refuses to make one that is ill typed or too large.
#include "ir/verify.hpp"

#include <algorithm>

#include "ir/limits.hpp"

namespace predjit::ir {
namespace {

void require(bool holds, size_t node, std::string_view rule) {
  if (!holds) throw Error("invalid-ir", cat("node ", node, ": ", rule));
}

// A pass leaves an empty InOrder node in place of one that can yield nothing.
bool isScreenable(const Node& node) {
  return node.search == Search::List || node.table != nullptr || node.rows.empty();
}

void verifySolutions(const Module& module) {
  const Pool& pool = *module.pool;
  int64_t previous = -1;
  for (const SolutionDef& solution : module.solutions) {
    const auto fail = [&](std::string_view rule) {
      throw Error("invalid-ir", cat("solution ", solution.index, ": ", rule));
    };
    if (solution.index <= previous) fail("indices must rise from 0");
    if (pool[solution.accepts].type != Type::Bool) fail("its predicate is not a bool");
    if (solution.workspace && pool[*solution.workspace].type != Type::U64) fail("its workspace is not a u64");
    previous = solution.index;
  }
}

}  // namespace

void verifyTable(const Node& node, size_t id) {
  const bool wantsTable =
      node.search != Search::InOrder && node.search != Search::List && node.search != Search::Screened;
  require(wantsTable == (node.table != nullptr), id,
          wantsTable ? "its search needs a table" : "its search takes no table");
  require(wantsTable != node.keys.empty(), id, wantsTable ? "its search needs keys" : "its search takes no keys");
  if (!wantsTable) return;
  const TableData& table = *node.table;
  limits::check(node.keys.size(), limits::kTableKeys, "keys in a table");
  limits::check(table.rows.size(), limits::kTableRows, "entries in a table");
  require(table.speeds.empty() || table.speeds.size() == table.rows.size(), id, "some entries lack a speed");
  require(table.rows.empty() ? table.keys.empty() : table.keys.size() % table.rows.size() == 0, id,
          "its entries have keys of different lengths");
  require(std::ranges::all_of(table.rows, [&](uint32_t row) { return row < node.rows.size(); }), id,
          "an entry names a row that it does not have");
}

void verify(const Module& module) {
  const Pool& pool = *module.pool;
  verifySolutions(module);
  std::vector<std::string_view> children(module.children.begin(), module.children.end());
  std::ranges::sort(children);
  if (const auto twice = std::ranges::adjacent_find(children); twice != children.end()) {
    throw Error("invalid-ir", cat("two children are named '", *twice, "'"));
  }
  std::vector<uint32_t> depths(module.nodes.size(), 1);
  std::vector<uint64_t> paths(module.nodes.size(), 0);
  for (size_t id = 0; id < module.nodes.size(); ++id) {
    const Node& node = module.nodes[id];
    require(pool[node.guard].type == Type::Bool, id, "its guard is not a bool");
    verifyTable(node, id);
    for (const auto& [when, target] : node.rows) {
      require(pool[when].type == Type::Bool, id, "a row's condition is not a bool");
      require(node.search != Search::Screened ||
                  (target.kind == Target::Kind::Node && target.id < id && isScreenable(module.nodes[target.id])),
              id, "a screened node must lead to a list or a table");
      ++paths[id];
      if (target.kind == Target::Kind::Solution) {
        require(target.id < module.solutions.size(), id, "a row names a solution that does not exist");
      } else if (target.kind == Target::Kind::Child) {
        require(target.id < module.children.size(), id, "a row names a child that does not exist");
      } else {
        require(target.id < id, id, "a row must lead to an earlier node");
        depths[id] = std::max(depths[id], depths[target.id] + 1);
        paths[id] += paths[target.id];
      }
    }
    limits::check(depths[id], limits::kNodeDepth, "levels of library nodes");
    limits::check(paths[id], limits::kNodePaths, "paths through a library file");
  }
}

}  // namespace predjit::ir
