#include "frontend/tensile/launch.hpp"

#include <algorithm>

namespace predjit::frontend {
namespace {

// The values of TENSILE_STREAMK_DYNAMIC_GRID. Tensile has only the first two.
constexpr int kAtMostTiles = 1, kFewerCus = 2, kDataParallel = 4, kFractions = 6;

Expr low32(Expr number) { return number & UINT32_MAX; }

// The first candidate that qualifies, or else a workgroup for each tile.
Expr gridByFractions(const Terms& p, const SizeMapping& sizes, Expr tiles) {
  const Expr iterations = ceilDiv(p.k, u64(sizes.depthU));
  Expr few = tiles;
  for (const unsigned factor : {1, 2, 3, 4, 6, 8}) {
    few = choose(tiles * factor <= p.cuCount && iterations >= 8 * factor, tiles * factor, few);
  }
  const Expr slots = p.cuCount * u64(std::max<int64_t>(sizes.cuOccupancy, 1));
  Expr many = tiles;
  for (const double fraction : {1.0 / 3, 1.0 / 4, 1.0 / 5, 1.0 / 8, 1.0 / 2, 0.0}) {
    const Expr grid = u64(f64(tiles) / (f64(tiles / slots) + fraction) + 0.5);
    many = choose(grid <= slots && (tileBytes(sizes) * grid <= kSplitLimit || tiles % grid == 0), grid, many);
  }
  return choose(tiles == p.cuCount, tiles, choose(tiles < p.cuCount, few, many));
}

// The first even share of the tiles, cut ever finer, that keeps over three quarters of the CUs busy.
Expr gridOfFewerCus(const Terms& p, Expr tiles) {
  Expr grid = p.cuCount;
  for (const unsigned parts : {32, 16, 8, 4, 2, 1}) {
    const Expr reduced = ceilDiv(tiles * parts, ceilDiv(tiles * parts, p.cuCount));
    grid = choose(f32(reduced) / f32(p.cuCount) > 0.75F, reduced, grid);
  }
  return choose(tiles > p.cuCount, grid, tiles);
}

}  // namespace

Expr threadsOf(const SizeMapping& sizes) {
  return u64(sizes.workGroup[0]) * u64(sizes.workGroup[1]) * u64(sizes.workGroup[2]);
}

Expr tileBytes(const SizeMapping& sizes) {
  return u64(sizes.macroTile[0]) * u64(sizes.macroTile[1]) * u64(sizes.workspaceSizePerElemC);
}

// A solution may pack the batch into the rows or the columns.
Expr tileCount(const Terms& p, const SizeMapping& sizes) {
  const Expr rows = (sizes.packBatchDims & 1) != 0 ? p.m * p.batch : p.m;
  const Expr columns = (sizes.packBatchDims & 2) != 0 ? p.n * p.batch : p.n;
  const Expr tiles = ceilDiv(rows, u64(sizes.macroTile[0])) * ceilDiv(columns, u64(sizes.macroTile[1]));
  return sizes.packBatchDims == 0 ? tiles * p.batch : tiles;
}

// It fills the CUs, with at least three iterations for each part, within what the other predicates allow. Upstream
// works in 32 bits. Its caps apply only to a factor above 1, which the closing maximum makes immaterial.
Expr ownSplit(const Terms& p, const SizeMapping& sizes) {
  if (sizes.globalSplitU != -1) return low32(u64(sizes.globalSplitU));
  const Expr tiles = low32(tileCount(p, sizes));
  const Expr iterations = f32(low32(p.k)) / f32(sizes.depthU);
  const auto tilesAlong = [&](Expr size, int side) { return ceilOf(f32(low32(size)) / f32(sizes.macroTile[side])); };
  Expr split = minOf(p.cuCount / tiles, u64(f64(iterations) / 3.0));
  split = minOf(split, u64(16777216.0F / tilesAlong(p.m, 0) / tilesAlong(p.n, 1) / f32(low32(p.batch))));
  if (sizes.globalAccumulation == 3)
    split = choose(low32(u64(sizes.synchronizerSizePerWG) * tiles) > kSynchronizerSize, 1U, split);
  return maxOf(minOf(split, UINT32_MAX / threadsOf(sizes) / tiles), 1U);
}

Expr streamKGrid(const Terms& p, const SizeMapping& sizes, Expr tiles) {
  const Expr fixed = p["option.streamk_fixed_grid"], mode = p["option.streamk_dynamic_grid"];
  const Expr most = p["option.streamk_max_cus"], multiplier = p["option.streamk_grid_multiplier"];
  Expr grid = choose(most > 0, minOf(p.cuCount, u64(most)), p.cuCount * u64(maxOf(multiplier, 1)));
  grid =
      choose(mode == kAtMostTiles, minOf(p.cuCount, tiles), choose(mode == kFewerCus, gridOfFewerCus(p, tiles), grid));
  if (isLite(p.profile))
    grid = choose(mode == kFractions, gridByFractions(p, sizes, tiles), choose(mode == kDataParallel, tiles, grid));
  grid = choose(fixed > 0, u64(fixed), grid);
  return isLite(p.profile) ? choose(p["option.streamk_data_parallel"] != 0 || p.k == 0, tiles, grid) : grid;
}

}  // namespace predjit::frontend
