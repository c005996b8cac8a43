#include "frontend/tensile/workspace.hpp"

#include <algorithm>

#include "frontend/gemm/problem_builder.hpp"
#include "frontend/tensile/launch.hpp"

namespace predjit::frontend {
namespace {

bool keepsPartialTiles(const SizeMapping& sizes) { return sizes.streamK > 0 && sizes.streamKAtomic == 0; }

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

// Later releases work the automatic factor out. Before them it counts as no split.
Expr splitOf(const Terms& p, const SizeMapping& sizes) {
  if (p.profile < Profile::Lite71) return p.split(sizes.globalSplitU);
  return choose(p.gsu > 0, p.gsu, cast(Type::I64, ownSplit(p, sizes)));
}

// `partialTile` is the bytes of one partial tile, and `perBias` those of one element of a partial bias gradient.
Expr splitWorkspace(const Terms& p, const Kernel& kernel, Expr partialTile, int64_t perBias) {
  const SizeMapping& sizes = kernel.sizes;
  const Expr tiles = tileCount(p, sizes), split = splitOf(p, sizes), copies = copiesFor(split);
  const bool wholeTiles = p.profile >= Profile::Lite70;
  Expr need = wholeTiles ? tiles * partialTile * (sizes.streamK == 0 ? copies : choose(copies == 0, 0U, p.batch))
                         : p.elementsOfD * u64(sizes.workspaceSizePerElemC) * copies;
  if (kernel.typeNumber("useGradient") != 0 && kernel.typeNumber("useBias") != 0) {
    const Expr elements = p.elementsOfD * u64(split), perElement = u64(perBias);
    const Expr whole = wholeTiles ? Terms::bytes(elements, p["compute_type"]) : elements * perElement;
    need = need + choose(p.useBias != 0, biasGradient(p, perElement * copies, choose(copies == 0, whole, 0U)), 0U);
  }
  if (kernel.typeNumber("outputAmaxD") != 0) {
    need = need + Terms::bytes(tiles, choose(p["output_amax_d"], p["compute_type"], DataType::Float));
  }
  return need;
}

// A handwritten kernel that says nothing of its workspace, but accumulates there, is taken to split K.
Expr handwrittenWorkspace(const Terms& p, const Kernel& kernel) {
  const CustomKernel& custom = kernel.custom;
  const Expr tile = u64(custom.macroTile[0]) * u64(custom.macroTile[1]);
  if (custom.workspace == CustomKernel::Workspace::SplitK)
    return splitWorkspace(p, kernel, tile * u64(custom.workspaceSizePerElemC), custom.workspaceSizePerElemBias);
  const bool splits = custom.workspace == CustomKernel::Workspace::None && custom.workspaceSizePerElemC == 0 &&
                      kernel.sizes.globalAccumulation != 0 && kernel.sizes.streamK == 0;
  return splits ? choose(p.grouped, 0U, splitWorkspace(p, kernel, Terms::bytes(tile, p["compute_type"]), 0)) : 0U;
}

Expr liteWorkspace(const Terms& p, const Kernel& kernel) {
  const SizeMapping& sizes = kernel.sizes;
  const bool later = p.profile >= Profile::Lite71;
  if (later && kernel.custom.handwritten && sizes.streamKForceDPOnly == 0) return handwrittenWorkspace(p, kernel);
  if (p.profile < Profile::Lite70 || !keepsPartialTiles(sizes))
    return splitWorkspace(p, kernel, tileBytes(sizes), sizes.workspaceSizePerElemBias);
  // Later releases do without partial tiles that do not fit.
  if (later) return 0U;
  const Expr tiles = tileCount(p, sizes), grid = streamKGrid(p, sizes, tiles);
  return choose(tiles % grid == 0, 0U, tileBytes(sizes) * grid);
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
  // A partial tile for each workgroup and, unless the tiles divide evenly among them, a flag.
  const Expr tiles = tileCount(p, sizes) * u64(sizes.globalSplitU), grid = streamKGrid(p, sizes, tiles);
  return tileBytes(sizes) * grid + choose(tiles % grid == 0, 0U, grid * 4);
}

Expr problemWorkspaceFits(const Terms& p, const std::vector<int64_t>& operands) {
  const bool hasSplit = operands.size() > 2;
  const Expr copies = hasSplit ? copiesFor(p.split(operands[2])) : 1U, perElement = copies * u64(operands[0]);
  const Expr split = p.elementsOfD * perElement;
  const Expr whole = choose(perElement == 0, Terms::bytes(p.elementsOfD, p["compute_type"]), 0U);
  const Expr reduction =
      choose(p["use_gradient"] && p.useBias != 0, biasGradient(p, copies * u64(operands[1]), whole), 0U);
  return (!hasSplit || split <= kSplitLimit) && offered(p, split + reduction);
}

Expr taskWorkspaceFits(const Terms& p, const Kernel& kernel) {
  const auto fits = [&](Expr split) {
    const Expr copied = p.elementsOfD * u64(kernel.sizes.workspaceSizePerElemC) * copiesFor(split);
    return copied <= kSplitLimit && offered(p, liteWorkspace(p, kernel));
  };
  // Upstream takes the caller's factor through 32 unsigned bits here, so -1 is a vast split.
  if (p.profile >= Profile::Lite71) return fits(choose(p.gsu != 0, u64(p.gsu) & UINT32_MAX, ownSplit(p, kernel.sizes)));
  const Expr split = p.split(static_cast<int16_t>(kernel.sizes.globalSplitU));
  return split == -1 || fits(split);
}

Expr groupMemberWorkspace(const Terms& p, const Kernel& kernel) {
  return liteWorkspace(p, kernel) + argumentBytes(p, kernel);
}

}  // namespace predjit::frontend
