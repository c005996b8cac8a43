// Reads a file's tree of library nodes. What each kind of node does for each kind of query, in each dialect, is
// written here into the conditions of its rows, so that no engine needs to know it.
#pragma once

#include "frontend/tensile/library_reader.hpp"
#include "frontend/tensile/solution_reader.hpp"

namespace predjit::frontend {

class NodeReader {
 public:
  /// `solutions` are by rising index. They are added to `module`.
  NodeReader(Reader& reader, Lowering& lowering, const ReadOptions& options,
             const std::vector<SolutionRecord>& solutions, ir::Module& module);

  void readRoot();

 private:
  // Each returns the row that leads to what it has read.
  ir::Row readNode();
  // node_reader.cpp
  ir::Row readSingle();
  ir::Row readPlaceholder();
  ir::Row readHardware() { return readRows("Hardware", kOnHardware); }
  ir::Row readProblem() { return readRows("Problem", kOnProblem); }
  ir::Row readProblemMap();
  // table_reader.cpp
  ir::Row readMatching();
  ir::Row readFreeSize();
  ir::Row readDecisionTree();
  ir::Row readGranularity();
  // model_reader.cpp
  ir::Row readPrediction();
  ir::Row readNetwork();
  std::vector<uint32_t> readMembers();
  // host_rules.cpp
  [[nodiscard]] bool hasHostRules() const { return newestOf(p_.profile) > Profile::Lite71; }
  [[nodiscard]] Expr schedulesDynamically() const;
  [[nodiscard]] Expr hasItsQueues(const SolutionRecord& solution) const;
  /// `table` leads to a list or a table. The result puts its solutions to the host's filter when a query needs that.
  ir::Row screened(const ir::Row& table, bool testsQueues = true);

  ir::Row readRows(const char* label, Subjects subjects);
  [[nodiscard]] Expr rowCondition(const Lowering::Predicate& predicate) const;
  [[nodiscard]] Expr isSkippedByTop(std::string_view rootType) const;
  /// For a Hardware row with this predicate: whether its answer counts only if no other row has one.
  [[nodiscard]] std::optional<Expr> isProvisional(const Value& predicate) const;
  /// A sub-library that a table or a tree asks for its best solution, whatever the query.
  ir::Row readCandidate();
  std::vector<ir::ExprId> readKeys(Subjects subjects);

  /// The solution's position in the module. Nothing if it dangles and faults are being collected.
  std::optional<uint32_t> findSolution(int64_t index);
  ir::Row solutionRow(std::optional<uint32_t> solution);
  /// `child` as something to be reached on a condition of its parent's.
  ir::Target nested(const ir::Row& child);
  ir::Row add(ir::Node node);
  /// Throws if the table, which may still be growing, and the earlier ones are too large together.
  void checkRoomFor(const ir::TableData& table) const;
  static void require(bool present, std::string_view node, std::string_view key);

  [[nodiscard]] Expr expr(ir::ExprId id) const { return {pool_, id}; }
  /// Whether the node being read is asked for a ranked list, which some kinds answer with nothing.
  [[nodiscard]] Expr askedForTop() const { return lite_ && candidateDepth_ == 0 ? p_["query.top"] : Expr(false); }

  Reader& reader_;
  Lowering& lowering_;
  const ReadOptions& options_;
  const std::vector<SolutionRecord>& solutions_;
  ir::Module& module_;
  ir::Pool& pool_;
  const Terms& p_;
  const bool lite_;
  const Expr lists_ = p_["query.lists"], typeOnly_ = p_["query.type_only"], grouped_ = p_["query.grouped"];
  const Expr uniform_ = p_["uniform_summation_order"];
  std::vector<ir::ExprId> conditions_;  // For each solution, when a table may return it.
  std::unordered_map<std::string, uint32_t> childIds_;
  uint32_t depth_ = 0, candidateDepth_ = 0, predictions_ = 0;
  uint64_t tableNumbers_ = 0;
};

}  // namespace predjit::frontend
