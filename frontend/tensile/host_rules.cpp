// The two tests that later releases make of a solution besides its predicates. What follows from its constants is
// spelled out here, and the rest is left to the host's filter.
#include <algorithm>

#include "frontend/gemm/device.hpp"
#include "frontend/tensile/node_reader.hpp"

namespace predjit::frontend {
namespace {

// The values of Problem::tile_scheduling_mode.
constexpr unsigned kDynamicMode = 1, kAutomaticMode = 2;
// And of SizeMapping::streamK.
constexpr int kDynamicKernel = 4, kHybridKernel = 5;

// A kernel with work queues has one for each die of its architecture's largest device.
Expr hasDieForEachQueue(const Terms& p) {
  const Expr dies = p["device.xcc_count"];
  return choose(isOneOf(p.arch, {archNumber("gfx942"), archNumber("gfx950")}), dies == 8, (dies & (dies - 1)) == 0);
}

// TENSILE_STREAMK5_FORCE_MODE overrides the problem's mode.
Expr schedulingMode(const Terms& p) {
  const Expr forced = p["option.streamk5_force_mode"];
  return choose(forced == 0 || forced == 1, u64(forced), p["tile_scheduling_mode"]);
}

}  // namespace

Expr NodeReader::schedulesDynamically() const { return schedulingMode(p_) != 0; }

Expr NodeReader::hasItsQueues(const SolutionRecord& solution) const {
  if (!hasHostRules() || (solution.streamK != kDynamicKernel && solution.streamK != kHybridKernel)) return true;
  const Expr queues = solution.streamK == kDynamicKernel ? Expr(true) : schedulingMode(p_) == kDynamicMode;
  return expr(
      pool_.named(Tree("DynamicQueue"), (!queues || hasDieForEachQueue(p_) || (grouped_ && !uniform_)).in(pool_)));
}

ir::Row NodeReader::screened(const ir::Row& table, bool testsQueues) {
  if (!hasHostRules()) return table;
  const auto isHybrid = [&](const ir::Row& row) {
    return row.target.kind == ir::Target::Kind::Solution && solutions_[row.target.id].streamK == kHybridKernel;
  };
  Expr needed = uniform_;
  if (testsQueues && std::ranges::any_of(module_.nodes[table.target.id].rows, isHybrid))
    needed = needed || (!grouped_ && schedulingMode(p_) == kAutomaticMode && !hasDieForEachQueue(p_));
  needed = expr(pool_.named(Tree("NeedsHostFilter"), (!typeOnly_ && needed).in(pool_)));
  const ir::Row filtered = add({.search = ir::Search::Screened, .label = "HostFilter", .rows = {table}});
  return add(
      {.label = "HostRules", .rows = {{(!needed).in(pool_), table.target}, {needed.in(pool_), filtered.target}}});
}

}  // namespace predjit::frontend
