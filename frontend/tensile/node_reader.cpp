// The nodes that route a query: Hardware, Problem, ProblemMap, Placeholder and Single.
#include "frontend/tensile/node_reader.hpp"

#include <algorithm>

#include <climits>
#include "ir/limits.hpp"

namespace predjit::frontend {

using ir::Row;
using ir::Target;

namespace {

size_t numbersIn(const ir::TableData& table) { return table.keys.size() + table.rows.size() + table.model.size(); }

void addChips(const Value& predicate, std::vector<Expr>& chips) {
  const std::string& type = predicate.at("type").asString();
  if (type == "PciChipId") chips.emplace_back(predicate.at("value").asUnsigned());
  if (type == "AMDGPU") addChips(predicate.at("value"), chips);
  if (type != "And" && type != "Or") return;
  for (const Value& operand : predicate.at("value").asList()) addChips(operand, chips);
}

}  // namespace

NodeReader::NodeReader(Reader& reader, Lowering& lowering, const ReadOptions& options,
                       const std::vector<SolutionRecord>& solutions, ir::Module& module)
    : reader_(reader),
      lowering_(lowering),
      options_(options),
      solutions_(solutions),
      module_(module),
      pool_(*module.pool),
      p_(lowering.terms()),
      lite_(isLite(p_.profile)) {
  module.solutions.reserve(solutions.size());
  conditions_.reserve(solutions.size());
  for (const SolutionRecord& solution : solutions) {
    const std::array parts{solution.hardware, solution.problem, solution.task};
    const ir::ExprId accepts = pool_.make(ir::Op::And, std::span(parts).first(solution.task == ir::kTrue ? 2 : 3));
    module.solutions.push_back({solution.index, accepts, solution.groupWorkspace});
    const ir::ExprId ofType =
        pool_.make(ir::Op::And, {solution.hardware, solution.type != nullptr ? solution.type->matches : ir::kFalse});
    const Expr queues = hasItsQueues(solution);
    const ir::ExprId passes = queues.pool() == nullptr ? accepts : (expr(accepts) && queues).in(pool_);
    conditions_.push_back(pool_.make(ir::Op::Select, {typeOnly_.in(pool_), ofType, passes}));
  }
}

void NodeReader::readRoot() {
  const Row root = readNode();
  if (root.target.kind != Target::Kind::Node) add({.label = "Root", .rows = {{ir::kTrue, nested(root)}}});
}

Row NodeReader::readNode() {
  struct Kind {
    std::string_view name;
    Profiles profiles;
    Row (NodeReader::*read)();
  };
  static constexpr Kind kKinds[] = {
      {"Single", kEvery, &NodeReader::readSingle},
      {"Placeholder", kEvery, &NodeReader::readPlaceholder},
      {"Hardware", kEvery, &NodeReader::readHardware},
      {"Problem", kEvery, &NodeReader::readProblem},
      {"ProblemMap", kEvery, &NodeReader::readProblemMap},
      {"Matching", kEvery, &NodeReader::readMatching},
      {"FreeSize", kLite, &NodeReader::readFreeSize},
      {"DecisionTree", kEvery, &NodeReader::readDecisionTree},
      {"GranularitySelection", kEvery, &NodeReader::readGranularity},
      {"Prediction", since(Profile::Lite70), &NodeReader::readPrediction},
      {"MLPClassification", since(Profile::Lite70), &NodeReader::readNetwork},
  };

  const uint64_t start = reader_.offset();
  require(reader_.findKey("type"), "library", "type");
  const std::string_view type = reader_.string();
  const auto* kind = std::ranges::find_if(
      kKinds, [&](const Kind& each) { return each.name == type && (each.profiles & just(p_.profile)) != 0; });
  if (kind == std::end(kKinds)) {
    std::vector<std::string_view> names;
    for (const Kind& each : kKinds) {
      if ((each.profiles & just(p_.profile)) != 0) names.push_back(each.name);
    }
    throw Error("unknown-node", cat("no library node of '", nameOf(p_.profile), "' is named '", type, "'"),
                didYouMean(type, names));
  }
  limits::check(++depth_, limits::kNodeDepth, "levels of library nodes");
  reader_.seek(start);
  const Row row = (this->*kind->read)();
  --depth_;
  return row;
}

void NodeReader::require(bool present, std::string_view node, std::string_view key) {
  if (!present) throw Error("missing-key", cat("a ", node, " node needs the key '", key, "'"));
}

void NodeReader::checkRoomFor(const ir::TableData& table) const {
  limits::check(tableNumbers_ + numbersIn(table), limits::kTableNumbers, "numbers in a file's tables");
}

Row NodeReader::add(ir::Node node) {
  limits::check(module_.nodes.size() + 1, limits::kFileItems, "library nodes in a file");
  if (node.table != nullptr) {
    checkRoomFor(*node.table);
    tableNumbers_ += numbersIn(*node.table);
  }
  module_.nodes.push_back(std::move(node));
  return {ir::kTrue, {Target::Kind::Node, module_.root()}};
}

std::optional<uint32_t> NodeReader::findSolution(int64_t index) {
  // A file's indices are often consecutive.
  const uint64_t guess = solutions_.empty() ? 0 : static_cast<uint64_t>(index) - solutions_[0].index;
  if (guess < solutions_.size() && module_.solutions[guess].index == index) return guess;
  const ir::SolutionDef* found =
      index == static_cast<int32_t>(index) ? module_.find(static_cast<int32_t>(index)) : nullptr;
  if (found != nullptr) return found - module_.solutions.data();
  const std::string message = cat("no solution in this file has the index ", index);
  if (options_.faults == nullptr) throw Error("dangling-index", message);
  options_.faults->emplace_back("dangling-index", message, "",
                                Place{.file = reader_.document().name(), .byte = reader_.offset()});
  return std::nullopt;
}

Row NodeReader::solutionRow(std::optional<uint32_t> solution) {
  return solution ? Row{conditions_[*solution], {Target::Kind::Solution, *solution}} : add({.label = "Single"});
}

Target NodeReader::nested(const Row& child) {
  if (child.target.kind != Target::Kind::Solution) return child.target;
  return screened(
             add({.search = ir::Search::List, .label = "Single", .guard = (!askedForTop()).in(pool_), .rows = {child}}))
      .target;
}

Row NodeReader::readSingle() {
  std::optional<int64_t> index;
  reader_.entries([&](std::string_view key) { return key == "index" && (index = reader_.integer(), true); });
  require(index.has_value(), "Single", "index");
  return solutionRow(index == -1 ? std::nullopt : findSolution(*index));
}

Row NodeReader::readPlaceholder() {
  std::optional<std::string> name;
  reader_.entries([&](std::string_view key) { return key == "value" && (name = reader_.string(), true); });
  require(name.has_value(), "Placeholder", "value");
  if (name->empty() || name->size() > NAME_MAX || name->find('/') != std::string::npos ||
      name->find('\0') != std::string::npos) {
    throw Error("bad-placeholder", cat("a Placeholder must name a file in the master's own folder, not '", *name, "'"));
  }
  if (*name == options_.ownName) throw Error("bad-placeholder", "a Placeholder names the file that holds it");
  const auto [child, isNew] = childIds_.try_emplace(*name, module_.children.size());
  if (isNew) module_.children.push_back(*name);
  limits::check(module_.children.size(), limits::kFileChildren, "children of a file");
  return {ir::kTrue, {Target::Kind::Child, child->second}};
}

// TensileLite lists through every row but those of another device. It skips a Stream-K row unless that method is
// chosen, though not for a group.
Expr NodeReader::rowCondition(const Lowering::Predicate& predicate) const {
  if (!lite_ || predicate.rootType == "AMDGPU") return expr(predicate.expr);
  const Expr matches = lists_ || expr(predicate.expr);
  if (predicate.rootType == "ExperimentalStreamK") return (grouped_ || p_.method == 2) && matches;
  const Expr skipped = isSkippedByTop(predicate.rootType);
  return skipped.pool() == nullptr ? matches : !(askedForTop() && !grouped_ && skipped) && matches;
}

// Later releases can pass over the tuned tables, so that Prediction answers.
Expr NodeReader::isSkippedByTop(std::string_view rootType) const {
  if (p_.profile < Profile::Lite71) return false;
  const Expr predictsOnly = p_["option.prediction_lib"] != 0;
  if (rootType == "EqualityMatching" || rootType == "RangeMatching")
    return hasHostRules() ? predictsOnly || schedulesDynamically() : predictsOnly;
  const bool general = rootType == "GridBasedMatching" || rootType == "FreeSizeMatching";
  return general && newestOf(p_.profile) == Profile::Lite102 ? predictsOnly : Expr(false);
}

// To a best query, a row is provisional if it names chips, and none of them is the device's own.
std::optional<Expr> NodeReader::isProvisional(const Value& predicate) const {
  std::vector<Expr> chips;
  addChips(predicate, chips);
  if (chips.empty()) return std::nullopt;
  const Expr chip = p_["device.chip_id"];
  return !lists_ && !askedForTop() && chip != 0 && !isOneOf(chip, chips);
}

Row NodeReader::readRows(const char* label, Subjects subjects) {
  ir::Node node{.label = label};
  std::vector<Row> lastResorts;
  const auto readRow = [&] {
    std::optional<Lowering::Predicate> predicate;
    std::optional<Expr> provisional;
    const auto readPredicate = [&] {
      const uint64_t start = reader_.offset();
      predicate = lowering_.readPredicate(reader_, subjects);
      if (subjects != kOnHardware || p_.profile < Profile::Lite71) return;
      reader_.seek(start);
      provisional = isProvisional(reader_.value());
    };
    std::optional<Target> target;
    reader_.entries([&](std::string_view key) {
      if (key == "predicate") return readPredicate(), true;
      return key == "library" && (target = nested(readNode()), true);
    });
    if (!predicate || !target) throw Error("missing-key", "a row needs the keys 'predicate' and 'library'");
    const Expr when = rowCondition(*predicate);
    node.rows.push_back({(provisional ? when && !*provisional : when).in(pool_), *target});
    if (provisional) lastResorts.push_back({(when && *provisional).in(pool_), *target});
  };
  bool hasRows = false;
  reader_.entries([&](std::string_view key) { return key == "rows" && (reader_.elements(readRow), hasRows = true); });
  require(hasRows, label, "rows");
  node.rows.insert(node.rows.end(), lastResorts.begin(), lastResorts.end());
  return add(std::move(node));
}

// Its keys exclude one another, so rows that are tried in order do the same.
Row NodeReader::readProblemMap() {
  ir::Node node{.label = "ProblemMap"};
  const auto readEntry = [&](std::string_view key) {
    const Tree test("OperationIdentifierEqual", {}, key);
    const Expr matches = expr(lowerTree(p_, test.state(), kOnProblem));
    // Tensile's listing by type ignores the operation.
    node.rows.push_back({(lite_ ? matches : typeOnly_ || matches).in(pool_), nested(readNode())});
    return true;
  };
  bool hasProperty = false, hasMap = false;
  reader_.entries([&](std::string_view key) {
    if (key == "map") return reader_.entries(readEntry), hasMap = true;
    if (key != "property") return false;
    const std::string type = reader_.value().at("type").asString();
    if (type != "OperationIdentifier")
      throw Error("unknown-property", cat("a ProblemMap is keyed by OperationIdentifier, not by '", type, "'"));
    return hasProperty = true;
  });
  require(hasProperty, "ProblemMap", "property");
  require(hasMap, "ProblemMap", "map");
  return add(std::move(node));
}

}  // namespace predjit::frontend
