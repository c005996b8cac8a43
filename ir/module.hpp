// A module is the IR of one file: named expressions, solutions, and the selector nodes that choose among them.
//
// Every node means the same to a listing query: if its guard holds, the union of what its rows yield. To a ranking
// query it offers its rows in the order of its `search`. A row yields nothing unless its `when` holds; then it yields
// its solution, or what the node or child that it leads to yields. All that depends on the dialect, the device or the
// kind of query is spelled out in those conditions, which read it from the context.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ir/pool.hpp"

namespace predjit::ir {

struct Target {
  enum class Kind : uint32_t { Solution, Node, Child };
  Kind kind;
  uint32_t id;  ///< A position in the module's list of that kind.
  bool operator==(const Target&) const = default;
};

struct Row {
  ExprId when;
  Target target;
  bool operator==(const Row&) const = default;
};

/// How a node ranks its rows. search/ defines each, and what it wants in `keys` and `TableData`.
enum class Search : uint8_t {
  InOrder,  ///< Asks each row for as many solutions as are still missing. A table asks a row for its best.
  List,     ///< The rows that yield, in order.
  Equality,
  Euclidean,
  Manhattan,
  Ratio,
  Jsd,
  Random,
  CostGrid,     ///< Tensile's GridBased.
  StepGrid,     ///< TensileLite's GridBased.
  FirstTree,    ///< Tensile's DecisionTree.
  RankedTrees,  ///< TensileLite's DecisionTree.
  Granularity,
  Range,
  KdGrid,      ///< A StepGrid that asks for its kd-tree.
  Prediction,  ///< By the analytical model of mid-2025, unless the host has a ranker.
  HostRanked,  ///< A later release's Prediction.
  Network,     ///< MLPClassification.
  Screened,    ///< Leads to a node whose rows yield only what the host's filter accepts, also in a listing.
};

std::string_view nameOf(Search search);
std::optional<Search> searchNamed(std::string_view name);

/// The numbers that a search reads. Entries are in file order, as the order of ties depends on it.
struct TableData {
  std::vector<uint32_t> rows{};  ///< For each entry, the node's row that it stands for. Many may name one row.
  std::vector<int64_t> keys{};   ///< For each entry, the same number of values.
  std::vector<double> speeds{};  ///< For each entry; or empty, if all are 0.
  std::vector<double> model{};   ///< The parameters of a search that computes its ranking.
  /// How many keys each entry has; 0 if there is none.
  [[nodiscard]] size_t width() const { return rows.empty() ? 0 : keys.size() / rows.size(); }
  bool operator==(const TableData&) const = default;
};

struct Node {
  Search search = Search::InOrder;
  std::string label{};  ///< The node's type in the file, for people.
  ExprId guard = kTrue;
  std::vector<Row> rows{};
  std::vector<ExprId> keys{};                ///< What the search knows of the query. An integer is read as an i64.
  std::shared_ptr<const TableData> table{};  ///< Null for InOrder, List and Screened.
};

struct SolutionDef {
  int32_t index = 0;
  ExprId accepts = kTrue;
  std::optional<ExprId> workspace{};  ///< The bytes that it needs for one member of a group, if it takes groups.
};

/// A predicate or property that stands alone.
struct Definition {
  std::string name;
  ExprId body;
};

struct Module {
  std::shared_ptr<Pool> pool{};  ///< The modules of one library share it.
  std::vector<Definition> definitions{};
  std::vector<SolutionDef> solutions{};  ///< By rising index.
  std::vector<std::string> children{};   ///< The names of other modules, each once.
  std::vector<Node> nodes{};             ///< Rows lead only to earlier nodes. The last is the root.

  [[nodiscard]] uint32_t root() const { return nodes.size() - 1; }
  /// The solution with that index, or null.
  [[nodiscard]] const SolutionDef* find(int32_t index) const;
};

/// Calls `visit` on every expression that the module refers to.
void forEachRoot(Module& module, const std::function<void(ExprId&)>& visit);
std::vector<ExprId> rootsOf(const Module& module);

/// The distinct expression nodes that the module uses, operands before their users.
std::vector<ExprId> reachable(const Module& module);

/// A copy in a pool of its own, which passes may then change while others read the original.
Module detached(const Module& module);

/// Throws an Error unless the module keeps the rules above and the limits, and its expressions are well typed.
void verify(const Module& module);

}  // namespace predjit::ir
