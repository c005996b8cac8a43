// The nodes that rank solutions: Matching, FreeSize, DecisionTree and GranularitySelection.
#include <algorithm>
#include <cmath>

#include "frontend/tensile/node_reader.hpp"
#include "ir/limits.hpp"

namespace predjit::frontend {

using ir::Row;
using ir::Search;

namespace {

constexpr uint32_t kMostWrittenKeys = limits::kTableKeys - 1;  // A decision tree gets one more, for the kind of query.

std::vector<std::pair<std::string_view, Search>> distancesOf(Profile profile) {
  const bool lite = isLite(profile);
  std::vector<std::pair<std::string_view, Search>> searches = {
      {"Euclidean", Search::Euclidean},
      {"Equality", Search::Equality},
      {"GridBased", lite ? Search::StepGrid : Search::CostGrid},
      {"Manhattan", Search::Manhattan},
      {"Ratio", Search::Ratio},
      {"JSD", Search::Jsd},
      {"Random", Search::Random}};
  if (profile >= Profile::Lite71)
    searches.insert(searches.end(), {{"Range", Search::Range}, {"MeshBased", Search::StepGrid}});
  return searches;
}

Search searchFor(const std::string& distance, Profile profile) {
  for (const auto& [name, search] : distancesOf(profile)) {
    if (name == distance) return search;
  }
  throw Error("unknown-distance", cat("no distance is named '", distance, "'"),
              didYouMean(distance, distanceNames(profile)));
}

std::string readBinary(Reader& reader) {
  const uint64_t start = reader.offset(), size = reader.beginBinary();
  reader.seek(start);
  const std::string_view whole = reader.raw();
  return std::string(whole.substr(whole.size() - size));
}

// Appends what search/granularity.cpp wants of one solution.
void addGranularityModel(const SizeMapping& sizes, const Value* ideals, std::vector<double>& model) {
  std::map<int64_t, double> speeds;
  for (const auto& [text, speed] : ideals != nullptr ? ideals->asMap() : Value::Map()) {
    const std::optional k = numberIn<int32_t>(text);
    if (!k) throw Error("bad-value", cat("a key of 'ideals' must be an integer, found '", text, "'"));
    speeds[*k] = speed.asDouble();
  }
  for (const int64_t number : {sizes.macroTile[0], sizes.macroTile[1], sizes.workGroup[0], sizes.workGroup[1],
                               sizes.workGroup[2], sizes.globalSplitU, sizes.packBatchDims, std::ssize(speeds)}) {
    model.push_back(static_cast<double>(number));
  }
  for (const auto& [k, speed] : speeds) model.insert(model.end(), {static_cast<double>(k), speed});
}

}  // namespace

std::vector<std::string_view> distanceNames(Profile profile) {
  std::vector<std::string_view> names;
  for (const auto& [name, search] : distancesOf(profile)) names.push_back(name);
  return names;
}

// For a group, TensileLite gets a best solution out of a Single and out of nothing else.
Row NodeReader::readCandidate() {
  ++candidateDepth_;
  Row row = readNode();
  --candidateDepth_;
  if (lite_ && row.target.kind != ir::Target::Kind::Solution) row.when = (lists_ || !grouped_).in(pool_);
  return row;
}

std::vector<ir::ExprId> NodeReader::readKeys(Subjects subjects) {
  std::vector<ir::ExprId> keys;
  reader_.elements([&] {
    limits::check(keys.size() + 1, kMostWrittenKeys, "keys in a table");
    const Expr key = expr(lowerTree(p_, reader_.value(), subjects));
    keys.push_back((subjects == kTreeFeature ? f32(key) : key).in(pool_));
  });
  return keys;
}

Row NodeReader::readMatching() {
  ir::Node node;
  auto table = std::make_shared<ir::TableData>();
  std::unordered_map<uint32_t, uint32_t> rowOfSolution;
  std::optional<size_t> width;

  const auto rowFor = [&](const Row& row) -> uint32_t {
    if (row.target.kind == ir::Target::Kind::Solution) {
      const auto [found, isNew] = rowOfSolution.try_emplace(row.target.id, node.rows.size());
      if (!isNew) return found->second;
    }
    node.rows.push_back(row);
    return node.rows.size() - 1;
  };
  const auto readKey = [&] {
    const size_t size = reader_.beginList();
    limits::check(size, kMostWrittenKeys, "keys in a table");
    if (size != width.value_or(size))
      throw Error("bad-value", cat("expected a key of ", *width, " numbers, found one of ", size));
    width = size;
    for (size_t i = 0; i < size; ++i) table->keys.push_back(reader_.integer());
  };
  const auto readEntry = [&] {
    std::optional<Row> indexed, held;
    double speed = 0;
    reader_.entries([&](std::string_view key) {
      if (key == "key") {
        readKey();
      } else if (key == "index") {
        if (const int64_t index = reader_.integer(); index != -1) indexed = solutionRow(findSolution(index));
      } else if (key == "speed") {
        speed = reader_.number();
        if (std::isnan(speed)) throw Error("bad-value", "a speed of NaN leaves the table without an order");
      } else if (key == "value") {
        held = readCandidate();
      } else {
        return false;
      }
      return true;
    });
    if (!width || table->keys.size() != (table->rows.size() + 1) * *width || (!indexed && !held)) {
      throw Error("missing-key", "a table entry needs one 'key', and an 'index' or a 'value'");
    }
    table->rows.push_back(rowFor(indexed ? *indexed : *held));
    if (speed != 0 || !table->speeds.empty()) {
      table->speeds.resize(table->rows.size());
      table->speeds.back() = speed;
    }
  };
  const auto readTable = [&] {
    const uint32_t size = reader_.beginList();
    // The size is the file's claim, which its length bounds.
    const size_t expected = std::min<uint64_t>(size, reader_.document().size() / 16);
    table->rows.reserve(expected);
    table->keys.reserve(expected * std::min<size_t>(node.keys.size(), 4));
    for (uint32_t i = 0; i < size; ++i) {
      if (i % 1024 == 0) checkRoomFor(*table);
      readEntry();
    }
    table->speeds.shrink_to_fit();
  };
  // An entry is four keys and a solution's index, each an i32.
  const auto unpack = [&](std::string_view bytes, std::optional<int64_t> count) {
    std::array<int32_t, 5> entry{};
    require(count.has_value(), "packed Matching", "table_count");
    limits::check(bytes.size() / sizeof entry, limits::kTableRows, "entries in a table");
    if (bytes.size() % sizeof entry != 0 || static_cast<int64_t>(bytes.size() / sizeof entry) != *count) {
      throw Error("bad-value",
                  cat("'table_bin' has ", bytes.size(), " bytes, which is not ", *count, " entries of ", sizeof entry));
    }
    *table = {};
    node.rows.clear();
    rowOfSolution.clear();
    width = entry.size() - 1;
    for (; !bytes.empty(); bytes.remove_prefix(sizeof entry)) {
      std::memcpy(entry.data(), bytes.data(), sizeof entry);
      table->keys.insert(table->keys.end(), entry.begin(), entry.end() - 1);
      table->rows.push_back(rowFor(solutionRow(findSolution(entry.back()))));
    }
  };

  bool hasTable = false, wantsKdTree = false, isMesh = false;
  std::optional<std::string> packed;
  std::optional<int64_t> packedCount;
  reader_.entries([&](std::string_view key) {
    if (key == "table") return readTable(), hasTable = true;
    if (key == "table_bin") return packed = readBinary(reader_), hasTable = true;
    if (key == "table_count") return packedCount = reader_.integer(), true;
    if (key == "useKdTree") return wantsKdTree = reader_.value().asBool(), true;
    if (key == "properties") return node.keys = readKeys(kTableKey), true;
    if (key != "distance") return false;
    node.label = reader_.string();
    isMesh = node.label == "MeshBased";
    if (!options_.distance.empty()) node.label = options_.distance;
    node.search = searchFor(node.label, p_.profile);
    return true;
  });
  require(hasTable, "Matching", "table");
  if (packed) unpack(*packed, packedCount);
  require(!node.keys.empty(), "Matching", "properties");
  require(!node.label.empty(), "Matching", "distance");
  if (width.value_or(node.keys.size()) != node.keys.size()) {
    throw Error("bad-value", cat("the table has ", node.keys.size(), " properties, but keys of ", *width, " numbers"));
  }
  if (isMesh) node.guard = (p_["option.use_mesh"] != 0).in(pool_);
  if (node.search == Search::StepGrid && p_.profile >= Profile::Lite71) {
    if (wantsKdTree) node.search = Search::KdGrid;
    if (newestOf(p_.profile) == Profile::Lite102) table->model = {1};  // TENSILE_GRIDBASED_KDTREE has the later rules.
  }
  node.table = std::move(table);
  return screened(add(std::move(node)));
}

Row NodeReader::readFreeSize() {
  ir::Node node{.search = Search::List, .label = "FreeSize", .guard = typeOnly_.in(pool_)};
  bool hasTable = false;
  reader_.entries([&](std::string_view key) {
    return key == "table" && (reader_.elements([&] { node.rows.push_back(readSingle()); }), hasTable = true);
  });
  require(hasTable, "FreeSize", "table");
  return add(std::move(node));
}

// A row for each tree, and a last one for the null value, which no listing includes.
Row NodeReader::readDecisionTree() {
  ir::Node node{.search = lite_ ? Search::RankedTrees : Search::FirstTree, .label = "DecisionTree"};
  if (lite_) node.guard = (!lists_ || (!typeOnly_ && p_.method != 0)).in(pool_);
  auto table = std::make_shared<ir::TableData>();
  const auto readBranches = [&] {
    const Value branches = reader_.value();
    checkRoomFor(*table);
    table->model.push_back(static_cast<double>(branches.asList().size()));
    for (const Value& branch : branches.asList()) {
      for (const char* key : {"featureIdx", "threshold", "nextIdxLTE", "nextIdxGT"})
        table->model.push_back(branch.at(key).asDouble());
    }
  };
  const auto readTree = [&] {
    int branches = 0, values = 0;
    reader_.entries([&](std::string_view key) {
      if (key == "tree") return readBranches(), ++branches, true;
      return key == "value" && (node.rows.push_back(readCandidate()), ++values, true);
    });
    if (branches != 1 || values != 1) throw Error("missing-key", "a decision tree needs one 'tree' and one 'value'");
  };

  std::optional<Row> fallback;
  reader_.entries([&](std::string_view key) {
    if (key == "features") return node.keys = readKeys(kTreeFeature), true;
    if (key == "trees") return reader_.elements(readTree), true;
    return key == "nullValue" && (fallback = readCandidate(), true);
  });
  require(!node.keys.empty(), "DecisionTree", "features");
  // Older files have no null value.
  if (!fallback) fallback = solutionRow(std::nullopt);
  node.rows.push_back({(!lists_ && expr(fallback->when)).in(pool_), fallback->target});
  node.keys.push_back(u64(askedForTop()).in(pool_));
  node.table = std::move(table);
  return add(std::move(node));
}

Row NodeReader::readGranularity() {
  ir::Node node{.search = Search::Granularity, .label = "GranularitySelection", .guard = (!askedForTop()).in(pool_)};
  for (const Expr key : {p_.m, p_.n, p_.batch, p_.k, p_.cuCount}) node.keys.push_back(key.in(pool_));
  const Value fields = reader_.value();
  std::set<uint32_t> members;
  for (const Value& index : fields.at("indices").asList()) {
    if (const std::optional<uint32_t> solution = findSolution(index.asInt())) members.insert(*solution);
  }

  auto table = std::make_shared<ir::TableData>();
  std::unordered_map<int64_t, uint32_t> rowOfIndex;
  Reader records(reader_.document());
  for (const uint32_t member : members) {
    const SolutionRecord& solution = solutions_[member];
    rowOfIndex[solution.index] = node.rows.size();
    node.rows.push_back(solutionRow(member));
    checkRoomFor(*table);
    records.located([&] {
      const Kernel kernel = readKernel(records, solution);
      records.seek(solution.offset);
      const Value ideals = records.findKey("ideals") ? records.value() : Value();
      addGranularityModel(kernel.sizes, ideals.isNull() ? nullptr : &ideals, table->model);
    });
  }
  for (const Value& exact : fields.at("exact").asList()) {
    const auto row = rowOfIndex.find(exact.at("value").asInt());
    if (row == rowOfIndex.end())
      throw Error("dangling-index",
                  cat("the exact entry's solution ", exact.at("value").text(), " is not among the node's indices"));
    // A key of another length equals no problem's.
    if (exact.at("key").asList().size() != 4) continue;
    table->rows.push_back(row->second);
    for (const Value& size : exact.at("key").asList()) table->keys.push_back(static_cast<int64_t>(size.asUnsigned()));
  }
  node.table = std::move(table);
  return screened(add(std::move(node)));
}

}  // namespace predjit::frontend
