#include "frontend/tensile/workspace.hpp"

#include <algorithm>

#include "frontend/gemm/problem_builder.hpp"

namespace predjit::frontend {
namespace {

constexpr uint64_t kSplitLimit = 128U << 20;

bool keepsPartialTiles(const SizeMapping& sizes) { return sizes.streamK > 0 && sizes.streamKAtomic == 0; }

Expr tileBytes(const SizeMapping& sizes) {
  return u64(sizes.macroTile[0]) * u64(sizes.macroTile[1]) * u64(sizes.workspaceSizePerElemC);
}

// Over all batches. A solution may pack the batch into the rows or the columns.
Expr tileCount(const Terms& p, const SizeMapping& sizes) {
  const Expr rows = (sizes.packBatchDims & 1) != 0 ? p.m * p.batch : p.m;
  const Expr columns = (sizes.packBatchDims & 2) != 0 ? p.n * p.batch : p.n;
  const Expr tiles = ceilDiv(rows, u64(sizes.macroTile[0])) * ceilDiv(columns, u64(sizes.macroTile[1]));
  return sizes.packBatchDims == 0 ? tiles * p.batch : tiles;
}

// The copies of the output that split-K keeps: none if there is no split.
Expr copiesFor(Expr split) { return u64(choose(split > 1, split, 0)); }

// What reducing a bias gradient adds: `perElement` along A or B, or `whole` for D.
Expr biasGradient(const Terms& p, Expr perElement, Expr whole) {
  return choose(
      p.biasSource == BiasSource::A, p.m * perElement,
      choose(p.biasSource == BiasSource::B, p.n * perElement, choose(p.biasSource == BiasSource::D, whole, 0U)));
}

// A group is judged by its total, which the search has worked out.
Expr offered(const Terms& p, Expr need) {
  return choose(p.grouped, p["workspace_size_grouped_gemm"], need) <= p.workspace;
}

// The workgroups that Stream-K launches: the first candidate that qualifies, or else one for each tile.
Expr streamKGrid(const Terms& p, const SizeMapping& sizes, Expr tiles) {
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
  return choose(p.k == 0 || tiles == p.cuCount, tiles, choose(tiles < p.cuCount, few, many));
}

Expr liteWorkspace(const Terms& p, const Kernel& kernel) {
  const SizeMapping& sizes = kernel.sizes;
  const Expr tiles = tileCount(p, sizes);
  const bool wholeTiles = p.profile >= Profile::Lite70;
  if (wholeTiles && keepsPartialTiles(sizes)) {
    const Expr grid = streamKGrid(p, sizes, tiles);
    return choose(tiles % grid == 0, 0U, tileBytes(sizes) * grid);
  }

  const Expr split = p.split(sizes.globalSplitU), copies = copiesFor(split);
  Expr need = p.elementsOfD * u64(sizes.workspaceSizePerElemC) * copies;
  if (wholeTiles) need = tiles * tileBytes(sizes) * (sizes.streamK == 0 ? copies : choose(copies == 0, 0U, p.batch));
  if (kernel.typeNumber("useGradient") != 0 && kernel.typeNumber("useBias") != 0) {
    const Expr elements = p.elementsOfD * u64(split), perElement = u64(sizes.workspaceSizePerElemBias);
    const Expr whole = wholeTiles ? Terms::bytes(elements, p["compute_type"]) : elements * perElement;
    need = need + choose(p.useBias != 0, biasGradient(p, perElement * copies, choose(copies == 0, whole, 0U)), 0U);
  }
  if (kernel.typeNumber("outputAmaxD") != 0) {
    need = need + Terms::bytes(tiles, choose(p["output_amax_d"], p["compute_type"], DataType::Float));
  }
  return need;
}

// The size of the arguments that hipBLASLt writes for one member: those of the GEMM kernel and, if the solution
// accumulates in the workspace, those of the kernel that converts the result.
Expr argumentBytes(const Terms& p, const Kernel& kernel) {
  const auto has = [&](std::string_view key) { return kernel.typeNumber(key) != 0; };
  const auto when = [](bool present, uint64_t bytes) { return present ? bytes : 0; };
  const Value& type = *kernel.problemType;
  const bool gradient = has("useGradient"), bias = has("useBias"), alphaVector = has("useScaleAlphaVec");

  uint64_t epilogue =
      when(has("useScaleAB"), 16) + when(has("useScaleCD"), 16) + when(alphaVector, 8) + when(has("useE"), 16);
  if (has("activationType") && kernel.sizes.activationFused != 0) {
    const Value* named = type.find("activationComputeDataType");
    const DataType compute = named != nullptr ? Operands::namedBy<DataType>(*named) : DataType::Float;
    const auto activation = Operands::namedBy<Activation>(type.at("activationType"));
    epilogue += kernel.typeNumber("activationArgLength") * (compute == DataType::BFloat16 ? 4 : elementSize(compute)) +
                when(activation == Activation::All || activation == Activation::Hipblaslt_all, 4);
  }

  const Expr scalar = Terms::bytes(1U, p["compute_type"]);
  const Expr padded = choose(p["compute_type"] == DataType::Half, 4U, scalar);
  const Expr describesBias = bias && (!gradient || isOneOf(p.biasSource, {BiasSource::A, BiasSource::B}));
  const Expr gemm = padded * (1 + when(kernel.typeNumber("useBeta", 1) != 0, 1)) + choose(describesBias, 8U, 0U) +
                    (84 + epilogue + when(bias, 8) + when(has("sparse"), 16) + when(has("useInitialStridesAB"), 8) +
                     when(has("useInitialStridesCD"), 8) + when(has("outputAmaxD"), 24) +
                     when(kernel.sizes.globalAccumulation == 3, 20) +
                     when(kernel.typeNumber("useBias") == 3 || kernel.typeNumber("useScaleAlphaVec") == 3, 4));
  if (kernel.sizes.globalAccumulation == 0) return gemm;

  const Value* sources = type.find("biasSrcWhiteList");
  const auto isInput = [](const Value& source) { return source.asInt() <= static_cast<int>(BiasSource::B); };
  const bool convertsBias =
      bias && (!gradient || (sources != nullptr && std::ranges::any_of(sources->asList(), isInput)));
  return gemm + scalar * 2 +
         (68 + epilogue + when(convertsBias, 12) +
          when(alphaVector || (convertsBias && kernel.typeNumber("useBias") == 3), 4));
}

}  // namespace

Expr tensileWorkspace(const Terms& p, const Kernel& kernel) {
  const SizeMapping& sizes = kernel.sizes;
  if (!keepsPartialTiles(sizes)) return p.elementsOfD * u64(sizes.workspaceSizePerElemC);
  // A partial tile for each CU and, unless the tiles divide evenly among them, a flag.
  const Expr even = tileCount(p, sizes) * u64(sizes.globalSplitU) % p.cuCount == 0;
  return tileBytes(sizes) * p.cuCount + choose(even, 0U, p.cuCount * 4);
}

Expr problemWorkspaceFits(const Terms& p, const std::vector<int64_t>& operands) {
  const Expr copies = copiesFor(p.split(operands[2])), perElement = copies * u64(operands[0]);
  const Expr split = p.elementsOfD * perElement;
  const Expr whole = choose(perElement == 0, Terms::bytes(p.elementsOfD, p["compute_type"]), 0U);
  const Expr reduction =
      choose(p["use_gradient"] && p.useBias != 0, biasGradient(p, copies * u64(operands[1]), whole), 0U);
  return split <= kSplitLimit && offered(p, split + reduction);
}

Expr taskWorkspaceFits(const Terms& p, const Kernel& kernel) {
  const Expr split = p.split(static_cast<int16_t>(kernel.sizes.globalSplitU));
  const Expr copied = p.elementsOfD * u64(kernel.sizes.workspaceSizePerElemC) * copiesFor(split);
  return split == -1 || (copied <= kSplitLimit && offered(p, liteWorkspace(p, kernel)));
}

Expr groupMemberWorkspace(const Terms& p, const Kernel& kernel) {
  return liteWorkspace(p, kernel) + argumentBytes(p, kernel);
}

}  // namespace predjit::frontend
