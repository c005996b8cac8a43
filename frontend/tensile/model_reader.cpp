// The nodes that compute their ranking from a model: Prediction and MLPClassification.
#include <set>

#include "frontend/tensile/node_reader.hpp"
#include "ir/limits.hpp"

namespace predjit::frontend {

using ir::Row;
using ir::Search;

namespace {

void addNumbers(const Value& numbers, std::vector<double>& model) {
  for (const Value& number : numbers.asList()) model.push_back(static_cast<float>(number.asDouble()));
}

void addLayer(const Value& layer, std::vector<double>& model) {
  const size_t weights = layer.at("weight").asList().size(), outputs = layer.at("bias").asList().size();
  if (outputs == 0 || weights % outputs != 0)
    throw Error("bad-value", cat("a layer with ", outputs, " biases cannot have ", weights, " weights"));
  const size_t inputs = weights / outputs;
  model.insert(model.end(), {static_cast<double>(inputs), static_cast<double>(outputs)});
  addNumbers(layer.at("weight"), model);
  addNumbers(layer.at("bias"), model);
}

// As search/network.cpp wants it.
std::vector<double> modelOf(const Value& network) {
  constexpr size_t kFeatures = 12;
  std::vector<double> model;
  for (const char* key : {"mean", "scale"}) {
    const Value& numbers = network.at("scaler").at(key);
    if (numbers.asList().size() != kFeatures)
      throw Error("bad-value",
                  cat("a scaler's '", key, "' needs ", kFeatures, " numbers, found ", numbers.asList().size()));
    addNumbers(numbers, model);
  }
  for (const Value& block : network.at("res_blocks").asList()) {
    for (const char* key : {"linear1", "linear2", "res"}) addLayer(block.at(key), model);
  }
  addLayer(network.at("dense"), model);
  return model;
}

}  // namespace

std::vector<uint32_t> NodeReader::readMembers() {
  std::vector<uint32_t> members;
  const uint32_t count = reader_.beginList();
  if (count == 0) throw Error("bad-value", "the table must name at least one solution");
  limits::check(count, limits::kFileItems, "solutions in a model's table");
  for (uint32_t i = 0; i < count; ++i) {
    if (const std::optional<uint32_t> member = findSolution(reader_.integer())) members.push_back(*member);
  }
  return members;
}

// A listing by type gets the whole table, unchecked, and any other gets nothing. Nor does a group.
Row NodeReader::readPrediction() {
  std::optional<std::vector<uint32_t>> members;
  reader_.entries([&](std::string_view key) { return key == "table" && (members = readMembers(), true); });
  require(members.has_value(), "Prediction", "table");

  const bool modelled = p_.profile == Profile::Lite70;
  ir::Node node{.search = modelled ? Search::Prediction : Search::HostRanked,
                .label = "Prediction",
                .guard = (typeOnly_ || !(lists_ || grouped_)).in(pool_)};
  std::vector<Expr> keys{p_.m, p_.n, p_.batch, p_.k};
  if (modelled) {
    const Expr one(pool_, u64(1).in(pool_));
    keys.insert(keys.end(),
                {p_.bytes(one, p_.a.type), p_.bytes(one, p_.c.type), p_["trans_a"], p_["trans_b"], p_.arch, p_.cuCount,
                 p_["device.lds_bytes"], p_["device.l2_bytes"], p_["device.clock_khz"], p_["device.memory_clock_khz"]});
  }
  for (const Expr key : keys) node.keys.push_back(key.in(pool_));

  auto table = std::make_shared<ir::TableData>();
  table->model = {static_cast<double>(predictions_++)};
  Reader records(reader_.document());
  for (const uint32_t member : *members) {
    const SolutionRecord& solution = solutions_[member];
    Expr accepts = expr(solution.hardware) && expr(solution.problem);
    if (hasHostRules()) accepts = accepts && (!uniform_ || (expr(solution.task) && hasItsQueues(solution)));
    table->rows.push_back(node.rows.size());
    node.rows.push_back({choose(typeOnly_, true, accepts).in(pool_), {ir::Target::Kind::Solution, member}});
    table->keys.push_back(solution.index);
    if (!modelled) continue;
    const SizeMapping sizes = records.located([&] { return readKernel(records, solution).sizes; });
    const auto& instruction = sizes.matrixInstruction;
    table->keys.insert(table->keys.end(), {sizes.macroTile[0], sizes.macroTile[1], sizes.depthU, instruction[0],
                                           instruction[1], instruction[2], sizes.cuOccupancy});
  }
  node.table = std::move(table);
  return screened(add(std::move(node)), false);
}

// It asks only the problem predicate. Under any experimental method, a listing gets the whole table, unchecked.
Row NodeReader::readNetwork() {
  ir::Node node{.search = Search::Network,
                .label = "MLPClassification",
                .guard = choose(lists_, p_.method != 0, !grouped_).in(pool_)};
  auto table = std::make_shared<ir::TableData>();
  std::optional<std::vector<uint32_t>> members;
  reader_.entries([&](std::string_view key) {
    if (key == "table") return members = readMembers(), true;
    if (key == "mlp") return table->model = modelOf(reader_.value()), true;
    return key == "problemFeatures" && (node.keys = readKeys(kTreeFeature), true);
  });
  require(members.has_value(), "MLPClassification", "table");
  require(!table->model.empty(), "MLPClassification", "mlp");
  if (node.keys.empty()) {
    for (const Expr size : {p_.m, p_.n, p_.batch, p_.k}) node.keys.push_back(f32(size).in(pool_));
  }
  node.keys.resize(std::min<size_t>(node.keys.size(), 4));

  Reader records(reader_.document());
  for (const uint32_t member : std::set(members->begin(), members->end())) {
    const SolutionRecord& solution = solutions_[member];
    table->rows.push_back(node.rows.size());
    node.rows.push_back({choose(lists_, true, expr(solution.problem)).in(pool_), {ir::Target::Kind::Solution, member}});
    records.seek(solution.offset);
    table->keys.push_back(
        records.located([&] { return records.findKey("libraryLogicIndex") ? records.integer() : -1; }));
  }
  node.table = std::move(table);
  return add(std::move(node));
}

}  // namespace predjit::frontend
