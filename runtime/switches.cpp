#include "runtime/switches.hpp"

#include <cstdlib>

#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::runtime {
namespace {

using frontend::kEvery;
using frontend::kLater;
using frontend::kTensile;
using frontend::Profile;
using Field = frontend::OptionContext;

// The releases in which a solution's verdict can depend on the Stream-K grid.
constexpr frontend::Profiles kLiteGrid = just(Profile::Lite70), kGrid = kTensile | kLiteGrid;

const char* gridByCostModel(const Field& options, Profile profile) {
  const bool modelled = options.streamk_dynamic_grid == 3 || (isLite(profile) && options.streamk_dynamic_grid == 5);
  const bool overridden = options.streamk_fixed_grid > 0 || options.streamk_data_parallel != 0;
  return modelled && !overridden ? "it sizes the Stream-K grid by a cost model that predjit does not have" : nullptr;
}

const char* tileAwareMetric(const Field& options, Profile /*profile*/) {
  return options.debug_selection != 0 ? "it ranks tables by a tile-aware metric that predjit does not have" : nullptr;
}

constexpr Switch kSwitches[] = {
    {"TENSILE_SOLUTION_SELECTION_METHOD", "--selection-method", &Options::selectionMethod, &Field::selection_method,
     kEvery, "2 turns on Stream-K", nullptr, "TENSILE_EXPERIMENTAL_SELECTION"},
    {"TENSILE_SOLUTION_INDEX", "--force-solution", &Options::solutionIndex, &Field::solution_index, kEvery,
     "A best query tries this solution alone"},
    {"TENSILE_NAIVE_SEARCH", "--naive-search", &Options::naiveSearch, &Field::naive_search, kEvery,
     "1 scans the whole of a distance table"},
    {"TENSILE_TAM_SELECTION_ENABLE", "--debug-selection", &Options::debugSelection, &Field::debug_selection, kEvery,
     "Only 0: the tile-aware metric is refused", tileAwareMetric},
    {"TENSILE_GRIDBASED_KDTREE", "--grid-kd-tree", &Options::gridKdTree, &Field::grid_kd_tree, since(Profile::Lite63),
     "1 searches every grid by its kd-tree"},
    {"TENSILE_GRIDBASED_BATCH_EXP", "--grid-batch-exp", &Options::gridBatchExp, &Field::grid_batch_exp,
     since(Profile::Lite63), "1 keeps a grid from folding the batch into m or n"},
    {"TENSILE_USE_MESHBASED", "--use-mesh", &Options::useMesh, &Field::use_mesh, kLater, "1 turns on MeshBased tables"},
    {"TENSILE_PREDICTION_LIB", "--prediction-lib", &Options::predictionLib, &Field::prediction_lib, kLater,
     "1 makes a top query skip the tuned tables"},
    {"TENSILE_STREAMK5_FORCE_MODE", "--streamk5-force-mode", &Options::streamK5ForceMode, &Field::streamk5_force_mode,
     kLater, "Hybrid Stream-K is static (0) or dynamic (1)"},
    {"TENSILE_STREAMK_FIXED_GRID", "--streamk-fixed-grid", &Options::streamKFixedGrid, &Field::streamk_fixed_grid,
     kGrid, "The workgroups that Stream-K launches", nullptr, nullptr, 10},
    {"TENSILE_STREAMK_DYNAMIC_GRID", "--streamk-dynamic-grid", &Options::streamKDynamicGrid,
     &Field::streamk_dynamic_grid, kGrid, "How Stream-K sizes its grid", gridByCostModel, nullptr, 10},
    {"TENSILE_STREAMK_MAX_CUS", "--streamk-max-cus", &Options::streamKMaxCus, &Field::streamk_max_cus, kGrid,
     "The most CUs that Stream-K uses", nullptr, nullptr, 10},
    {"TENSILE_STREAMK_GRID_MULTIPLIER", "--streamk-grid-multiplier", &Options::streamKGridMultiplier,
     &Field::streamk_grid_multiplier, kGrid, "Stream-K's workgroups for each CU", nullptr, nullptr, 10},
    {"TENSILE_STREAMK_DATA_PARALLEL", "--streamk-data-parallel", &Options::streamKDataParallel,
     &Field::streamk_data_parallel, kLiteGrid, "1 makes Stream-K launch a workgroup for each tile"},
};

bool isRead(const Switch& each, Profile profile) {
  return (each.profiles & (just(oldestOf(profile)) | just(newestOf(profile)))) != 0;
}

const char* variableOf(const Switch& each, Profile profile) {
  return profile >= Profile::Lite64 || each.tensileVariable == nullptr ? each.variable : each.tensileVariable;
}

}  // namespace

std::span<const Switch> switches() { return kSwitches; }

std::string variablesOf(const Switch& each) {
  return each.tensileVariable == nullptr ? each.variable : cat(each.variable, "; for rocBLAS, ", each.tensileVariable);
}

frontend::OptionContext optionContextFor(Profile profile, const Options& options) {
  Field context{.streamk_dynamic_grid = profile >= Profile::Lite70 ? 6 : 0};
  for (const Switch& each : kSwitches) {
    if (!isRead(each, profile)) continue;
    // As upstream reads it: 0 for what is not a number.
    const char* text = std::getenv(variableOf(each, profile));
    if (text != nullptr) context.*each.field = static_cast<int32_t>(std::strtol(text, nullptr, each.base));
    context.*each.field = (options.*each.option).value_or(context.*each.field);
  }
  for (const Switch& each : kSwitches) {
    const char* why = each.refusal != nullptr && isRead(each, profile) ? each.refusal(context, profile) : nullptr;
    if (why == nullptr) continue;
    throw Error("unsupported-switch",
                cat(variableOf(each, profile), "=", context.*each.field, " cannot be honoured: ", why),
                cat("unset it, or override it with ", each.flag));
  }
  return context;
}

}  // namespace predjit::runtime
