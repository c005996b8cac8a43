#include "tests/fuzz/targets/random_files.hpp"

#include <cmath>

#include "frontend/tensile/lowering.hpp"
#include "ir/evaluate.hpp"
#include "runtime/context.hpp"
#include "tests/fuzz/targets/questions.hpp"
#include "tests/support/layouts.hpp"

namespace predjit::fuzz {
namespace {

using frontend::Profile;
using List = Value::List;
using Map = Value::Map;

Value typed(std::string_view type, Value value) { return Map{{"type", type}, {"value", std::move(value)}}; }

// Draws are made in braces or in separate statements, as the order of a call's arguments is up to the compiler.
class RandomFiles : private Random {
 public:
  RandomFiles(uint64_t seed, uint32_t scale) : Random(seed), scale_(scale) {
    input_ = {below(1000), std::string(nameOf(profile_))};
    for (const auto table : {frontend::problemPredicates(), frontend::litePredicates(), frontend::olderPredicates(),
                             frontend::laterPredicates(), frontend::hardwarePredicates()}) {
      for (const frontend::PredicateDef& row : table) {
        if ((row.profiles & just(profile_)) != 0)
          (row.subjects == frontend::kOnHardware ? hardwareRows_ : problemRows_).push_back(row.name);
      }
    }
    for (uint64_t count = 3 + below(6 + scale / 4); count > 0; --count) {
      const std::string_view name = pick(problemRows_);
      // Leaves that differ only in their constants share code, so there are some of each.
      for (uint64_t variants = 1 + below(3); variants > 0; --variants)
        leaves_.push_back(leaf(name, frontend::kOnProblem));
    }
    addFile("TensileLibrary_lazy_gfx942", 0);
    if (!mapping_.empty()) input_.parts.push_back({"TensileLiteLibrary_lazy_Mapping" + suffix_, encoded(mapping_)});
  }

  Input input() && { return std::move(input_); }

 private:
  struct File {
    int32_t first, count;  // Of its solutions' indices.
    int depth;
  };

  template <class Make>
  List some(uint64_t count, Make make) {
    List list;
    while (list.size() < count) list.push_back(make());
    return list;
  }

  int64_t size() {
    if (wild_ && oneIn(12)) return static_cast<int64_t>(extreme());
    return oneIn(2) ? int64_t{1} << below(13) : static_cast<int64_t>(below(oneIn(2) ? 8 : 600));
  }
  int64_t tile() { return int64_t{16} << below(5); }
  double real() {
    const double strange = wild_ && oneIn(20) ? pick(test::kReals) : 0;
    return strange != 0 && std::isfinite(strange) ? strange : static_cast<double>(below(9)) / 4 - 0.75;
  }
  Value typeName() { return oneIn(6) ? pick({"Float", "BFloat16", "Float8", "Int8", "Float8BFloat8"}) : "Half"; }
  Value operation() { return oneIn(3) ? "Contraction_l_Ailk_Bljk_Cijk_Dijk" : "Contraction_l_Alik_Bljk_Cijk_Dijk"; }

  static constexpr uint64_t kOperandShapes = 18;
  Value operand(uint64_t shape) {
    switch (shape) {
      case 0: return size();
      case 1: return oneIn(2);
      case 2:
      case 3:
      case 4:
      case 5:
      case 6: return some(shape, [&] { return oneIn(8) ? -1 : size(); });
      case 7: return some(4 + below(2), [&] { return typeName(); });
      case 8: return some(isLite(profile_) ? 5 + below(2) : 4, [&] { return typeName(); });
      case 9: return typeName();
      case 10: return operation();
      case 11: return pick({"Relu", "All", "Hipblaslt_all", "None"});
      case 12: return pick({"Any", "Assembly", "Scalar", "Signed", "GemmA2A", "1"});
      case 13: return List{"Relu", "Gelu"};
      case 14: return pick({"gfx942", "gfx942", "gfx950", "gfx900"});
      case 15: return pick({0x75a0, 304, 0});
      case 16: return uint64_t{0x0080'0040'0010'0802};  // The bit fields of a ring shift.
      default:
        return Map{{"min", size()},     {"max", size()},           {"DUorMT0", tile()},
                   {"DUorMT1", tile()}, {"ShiftPtrElemA", size()}, {"ShiftPtrElemB", 0}};
    }
  }

  // It tries operands until the row takes them, so that a new predicate is generated without a word here.
  Value leaf(std::string_view name, frontend::Subjects subjects) {
    const Problem typical = typicalProblem();
    const uint64_t first = oneIn(2) ? 0 : below(kOperandShapes);
    for (uint64_t tries = 0; tries < 2 * kOperandShapes; ++tries) {
      const Value tree = Map{{"type", name},
                             {"index", name.starts_with("Size") || name.starts_with("Stride") ? below(3) : 0},
                             {"value", operand((first + tries) % kOperandShapes)}};
      ir::ExprId id{};
      if (!attempt([&] { id = lowerTree(lowering_.terms(), tree, subjects); })) continue;
      return ir::Evaluator(*lowering_.pool(), &typical, &context_).holds(id) || oneIn(4) ? tree : typed("Not", tree);
    }
    return Map{{"type", "TruePred"}};
  }

  Value predicate(uint64_t most) {
    return typed("And", some(below(most + 1), [&] {
                   return oneIn(8) ? typed("Or", List{pick(leaves_), typed("Not", pick(leaves_))}) : pick(leaves_);
                 }));
  }

  Value hardware() {
    return typed("AMDGPU", oneIn(2) ? Map{{"type", "TruePred"}} : leaf(pick(hardwareRows_), frontend::kOnHardware));
  }

  Value sizeMapping() {
    const auto mostly = [&](int64_t usual) { return wild_ && oneIn(16) ? size() : usual; };
    return Map{{"macroTile", List{tile(), tile(), 1}},
               {"workGroup", List{mostly(16), 16, 1}},
               {"matrixInstruction", List{pick({0, 16, 32}), 16, pick({4, 16, 32}), 1}},
               {"depthU", tile()},
               {"globalSplitU", mostly(pick({1, 1, 4, -1}))},
               {"globalAccumulation", below(4)},
               {"streamK", oneIn(3) ? below(6) : 0},
               {"streamKAtomic", oneIn(4)},
               {"packBatchDims", below(3)},
               {"workspaceSizePerElemC", mostly(4)},
               {"workspaceSizePerElemBias", mostly(0)},
               {"synchronizerSizePerWG", mostly(1)},
               {"CUOccupancy", mostly(pick({1, 2, -1}))},
               {"activationFused", oneIn(2)}};
  }

  Value solution(int32_t index, const File& file, const Value& device) {
    const Map type{{"operationIdentifier", operation()},
                   {"aType", "Half"},
                   {"bType", "Half"},
                   {"cType", "Half"},
                   {"dType", typeName()},
                   {"highPrecisionAccumulate", true},
                   {"groupedGemm", isLite(profile_) && oneIn(3)},
                   {"useBias", below(4)},
                   {"useGradient", oneIn(4)},
                   {"outputAmaxD", oneIn(6)},
                   {"activationType", pick({"None", "All"})},
                   {"activationArgLength", below(3)}};
    Map record{{"index", index},
               {"name", cat("kernel", index)},
               {"libraryLogicIndex", index - file.first},
               {"hardwarePredicate", oneIn(6) ? hardware() : device},
               {"problemPredicate", predicate(4)},
               {"problemType", type},
               {"sizeMapping", sizeMapping()},
               {"ideals", Map{{"64", real()}, {"1024", 3.0}}}};
    if (const char* task = pick({"WorkspaceCheck", "LaunchLimits"});
        findPredicate(task, profile_, frontend::kOnTask) != nullptr)
      record.emplace_back("taskPredicate", Map{{"type", task}});
    if (profile_ >= Profile::Lite71 && oneIn(8)) {
      record.emplace_back("customKernel", Map{{"name", "own"},
                                              {"macrotile", List{tile(), tile(), 1}},
                                              {"workspaceType", pick({"None", "SplitK", "StreamK"})},
                                              {"workspaceSizePerElemC", 4}});
    }
    return record;
  }

  int32_t indexIn(const File& file) { return file.first + static_cast<int32_t>(below(file.count)); }
  Value single(const File& file) { return Map{{"type", "Single"}, {"index", oneIn(20) ? -1 : indexIn(file)}}; }
  Value candidate(const File& file, int depth) { return depth > 0 && oneIn(12) ? node(file, 0) : single(file); }
  List indices(const File& file) {
    return some(1 + below(file.count * 2), [&] { return indexIn(file); });
  }

  static List sizes(std::initializer_list<const char*> names) {
    List list;
    for (const char* name : names) list.push_back(Map{{"type", name}, {"index", 0}});
    return list;
  }

  Value matching(const File& file, int depth) {
    std::string distance = pick({"Equality", "Euclidean", "Euclidean", "GridBased", "GridBased", "GridBased",
                                 "Manhattan", "Ratio", "JSD", "Random"});
    if (profile_ >= Profile::Lite71 && oneIn(5)) distance = pick({"Range", "Range", "MeshBased"});
    List properties = distance == "Range" ? sizes({"FreeSizeA", "FreeSizeA", "FreeSizeB", "FreeSizeB", "BatchSize",
                                                   "BatchSize", "BoundSize", "BoundSize"})
                      : oneIn(3)          ? sizes({"FreeSizeA", "FreeSizeB", "BoundSize"})
                                          : sizes({"FreeSizeA", "FreeSizeB", "BatchSize", "BoundSize"});
    if (distance != "Range" && oneIn(12)) properties.push_back(Map{{"type", "AStride"}, {"index", below(3)}});
    if (distance == "Euclidean" && oneIn(6)) properties.resize(1 + below(2));
    // Few values, so that entries form a grid, repeat and tie.
    const List steps = some(1 + below(12), [&] { return size(); });
    const bool batched = oneIn(2);
    const auto key = [&] {
      List key = some(properties.size(), [&] { return distance == "Range" && oneIn(2) ? -1 : pick(steps); });
      if (key.size() == 4 && (!batched || oneIn(2))) key[2] = 1;
      return key;
    };
    Map table{{"type", "Matching"}, {"distance", distance}, {"properties", properties}, {"useKdTree", oneIn(4)}};
    const uint64_t count = below(1 + (oneIn(2) ? scale_ : scale_ * 4));
    if (properties.size() == 4 && suffix_ == ".dat" && oneIn(6)) {
      std::vector<int32_t> numbers;
      while (numbers.size() < count * 5) {
        for (const Value& number : key()) numbers.push_back(static_cast<int32_t>(number.asInt()));
        numbers.push_back(indexIn(file));
      }
      table.insert(table.end(),
                   {{"table_count", count},
                    {"table_bin", std::string_view(reinterpret_cast<const char*>(numbers.data()), count * 20)}});
      return table;
    }
    const bool nests = oneIn(4) && count < 40;
    table.emplace_back("table", some(count, [&] {
                         return Map{{"key", key()},
                                    {"speed", real()},
                                    {nests ? "value" : "index", nests ? candidate(file, depth) : indexIn(file)}};
                       }));
    return table;
  }

  Value forest(const File& file, int depth) {
    List features = sizes({"FreeSizeA", "FreeSizeB", "BoundSize"});
    features.push_back(typed(pick({"Tile0Granularity", "Tile1Granularity"}), real()));
    features.push_back(typed(pick({"CUGranularity", "WavesPerSIMD"}),
                             Map{{"mt0", real()}, {"mt1", 0.125}, {"cus", 0.25}, {"ws", real()}}));
    const auto tree = [&] {
      const uint64_t count = below(5);
      const auto next = [&] { return static_cast<int64_t>(oneIn(2) ? below(2) : below(count + 2)) - 2; };
      const auto branch = [&] {
        return Map{{"featureIdx", below(features.size())},
                   {"threshold", oneIn(2) ? Value(real()) : size()},
                   {"nextIdxLTE", next()},
                   {"nextIdxGT", next()}};
      };
      return Map{{"tree", some(count, branch)}, {"value", candidate(file, depth)}};
    };
    return Map{{"type", "DecisionTree"},
               {"features", features},
               {"trees", some(below(5), tree)},
               {"nullValue", candidate(file, depth)}};
  }

  Value granularity(const File& file) {
    const List members = indices(file);
    const auto exact = [&] {
      return Map{{"key", some(4, [&] { return static_cast<uint64_t>(size()); })}, {"value", pick(members)}};
    };
    return Map{{"type", "GranularitySelection"}, {"indices", members}, {"exact", some(below(4), exact)}};
  }

  Value network(const File& file) {
    constexpr uint64_t kFeatures = 12;
    const auto reals = [&](uint64_t count) { return some(count, [&] { return real(); }); };
    const auto layer = [&](uint64_t in, uint64_t out) {
      return Map{{"weight", reals(in * out)}, {"bias", reals(out)}};
    };
    const uint64_t width = 1 + below(3);
    const List blocks = some(below(2), [&] {
      return Map{{"linear1", layer(kFeatures, 2)}, {"linear2", layer(2, width)}, {"res", layer(kFeatures, width)}};
    });
    const Map model{{"scaler", Map{{"mean", reals(kFeatures)}, {"scale", List(kFeatures, 2.0)}}},
                    {"res_blocks", blocks},
                    {"dense", layer(blocks.empty() ? kFeatures : width, file.count)}};
    return Map{{"type", "MLPClassification"}, {"table", indices(file)}, {"mlp", model}};
  }

  Value router(const File& file, int depth) {
    const auto inner = [&] { return node(file, depth - 1); };
    if (oneIn(6)) {
      return Map{{"type", "ProblemMap"},
                 {"property", Map{{"type", "OperationIdentifier"}}},
                 {"map", Map{{"Contraction_l_Alik_Bljk_Cijk_Dijk", inner()},
                             {"Contraction_l_Ailk_Bljk_Cijk_Dijk", single(file)}}}};
    }
    const bool byDevice = oneIn(4);
    const auto row = [&] {
      return Map{{"predicate", byDevice ? hardware() : oneIn(2) ? pick(leaves_) : predicate(2)}, {"library", inner()}};
    };
    return Map{{"type", byDevice ? "Hardware" : "Problem"}, {"rows", some(1 + below(3), row)}};
  }

  Value node(const File& file, int depth) {
    if (depth > 1 || (depth > 0 && oneIn(4))) return router(file, depth);
    const bool predicts = profile_ >= Profile::Lite70;
    switch (below(12)) {
      case 0: return single(file);
      case 1: return forest(file, depth);
      case 2: return granularity(file);
      case 3:
        if (!isLite(profile_)) break;
        return Map{{"type", "FreeSize"}, {"table", some(below(file.count + 1), [&] { return single(file); })}};
      case 4:
      case 5:
        if (!predicts) break;
        return Map{{"type", "Prediction"}, {"table", indices(file)}};
      case 6:
        if (!predicts) break;
        return network(file);
      case 7:
        if (file.depth > 1 || input_.parts.size() > 2) break;
        return typed("Placeholder", addFile(cat("child", input_.parts.size()), file.depth + 1));
      default: break;
    }
    return matching(file, depth);
  }

  // JSON is YAML too.
  [[nodiscard]] std::string encoded(const Value& document) const {
    return suffix_ == ".dat" ? packedLibrary(document) : document.json();
  }

  std::string addFile(const std::string& name, int depth) {
    const size_t position = input_.parts.size();
    input_.parts.push_back({cat(name, suffix_, suffix_ == ".dat" && oneIn(4) ? ".zlib" : ""), ""});
    const File file{nextIndex_, 1 + static_cast<int32_t>(below(scale_)), depth};
    nextIndex_ += file.count;
    if (depth > 0) mapping_.emplace_back(cat(file.first), name);
    const Value device = hardware();
    List solutions;
    for (int32_t i = 0; i < file.count; ++i) solutions.push_back(solution(file.first + i, file, device));
    Map document{{"solutions", solutions}, {"library", node(file, depth == 0 ? 2 : 1)}};
    if (oneIn(4)) std::swap(document[0], document[1]);
    input_.parts[position].contents =
        suffix_ == ".dat" && oneIn(5) ? test::indexed(encoded(document)) : encoded(document);
    return name;
  }

  uint32_t scale_;
  Profile profile_ = oneIn(2) ? pick({Profile::Tensile, Profile::Lite64, Profile::Lite70, Profile::Lite70})
                              : static_cast<Profile>(below(static_cast<uint64_t>(Profile::Lite102) + 1));
  bool wild_ = oneIn(2);  // Whether it has extreme numbers.
  std::string suffix_ = pick({".dat", ".dat", ".dat", ".dat", ".json", ".yaml"});
  frontend::Lowering lowering_{profile_};
  frontend::Context context_ = runtime::contextFor({.profile = profile_}, typicalDevice(), {});
  std::vector<std::string_view> problemRows_, hardwareRows_;
  List leaves_;
  Map mapping_;
  int32_t nextIndex_ = 0;
  Input input_;
};

}  // namespace

Input randomFiles(uint64_t seed, uint32_t scale) { return RandomFiles(seed, scale).input(); }

}  // namespace predjit::fuzz
