// The problem predicates that TensileLite added or changed.
#include "frontend/gemm/device.hpp"
#include "frontend/tensile/launch.hpp"
#include "frontend/tensile/predicate_table.hpp"
#include "frontend/tensile/workspace.hpp"

namespace predjit::frontend {
namespace {

constexpr Profiles kLite70 = since(Profile::Lite70);

Expr splitHasEnoughK(P p, I in) {
  // Until ROCm 6.0 the writer had multiplied by the split already.
  if (p.profile == Profile::Lite61 && !in.value().isList()) return p.k >= in.size();
  const std::vector<int64_t> v = in.integers(2);
  const Expr split = p.split(v[1]);
  const Expr enough = split == 1 || p.k >= u64(split * v[0]);
  return p.profile >= Profile::Lite70 ? enough || split == -1 : enough;
}

Expr workgroupsFit(P p, I in) {
  const std::vector<int64_t> v = in.integers(3);
  const bool automatic = p.profile >= Profile::Lite70;
  const Expr split = p.split(automatic ? static_cast<int16_t>(v[2]) : v[2]);
  const Expr fit = p.tilesF32(v[0], v[1]) * f32(maxOf(split, 1)) * f32(p.batch) <= 1 << 24;
  return automatic ? split == -1 || fit : fit;
}

Expr groupFitsSynchronizer(P p) { return !p.grouped || p["grouped_gemm_count"] <= 16; }

// The last value counts threads here, and waves in the next generation. The synchronizer grew twice.
Expr synchronizerFits64(P p, I in) {
  const std::vector<int64_t> v = in.integers(5);
  const Expr tiles = p.tilesF32(v[0], v[1]);
  const Expr used =
      p.profile == Profile::Lite61 ? tiles * (Expr(v[2]) / v[3]) * (v[4] / 64) : tiles * v[2] * (v[4] / 64) * v[3];
  const int size = p.profile >= Profile::Lite64 ? kSynchronizerSize : p.profile == Profile::Lite63 ? 40960 : 1024;
  return used <= size && groupFitsSynchronizer(p);
}

// A sixth value is the solution's split-K factor.
Expr synchronizerFits70(P p, I in) {
  const std::vector<int64_t> v = in.integers(p.profile < Profile::Lite71 || in.has(5) ? 5 : 6);
  const Expr used = p.tilesF32(v[0], v[1]) * v[2] * v[4] * v[3] * f32(p.batch);
  Expr fits = used <= kSynchronizerSize;
  if (v.size() == 5) return fits && p.c.ld == p.m && p.d.ld == p.m && groupFitsSynchronizer(p);
  if (p.profile >= Profile::Lite102)
    fits = u64(used) <= u64(choose(p.grouped, kSynchronizerSize, 16 * kSynchronizerSize));
  return isOneOf(p.split(static_cast<int16_t>(v[5])), {-1, 1}) || (fits && groupFitsSynchronizer(p));
}

// It stands among the problem predicates, but reads the device.
Expr xccDivides(P p, I in) {
  const std::vector<int64_t> v = in.integers(2);
  if (v[0] == 0) throw Error("bad-operand", "it needs a first value other than 0");
  if (v[0] == -1 && p.profile >= Profile::Lite71) return true;
  const Expr divides = (v[0] & (v[0] - 1)) == 0 && (v[1] == -1 ? p.cuCount : u64(v[1])) % u64(v[0]) == 0;
  if (p.profile < Profile::Lite70) return divides;
  const Expr isMi300a = p.profile >= Profile::Lite102 && p.arch == archNumber("gfx942") && p.cuCount == 228;
  return p["cu_fallback"] || isMi300a || divides;
}

Expr activationSupported(P p, I in) {
  const auto offered = in.named<Activation>();
  if (offered == Activation::All) return true;
  std::vector<Expr> supported{Activation::None, offered};
  if (offered == Activation::Hipblaslt_all) {
    supported.insert(supported.end(), {Activation::Relu, Activation::Gelu, Activation::Dgelu});
    if (p.profile >= Profile::Lite70) supported.emplace_back(Activation::Silu);
    if (p.profile >= Profile::Lite71) supported.emplace_back(Activation::Clamp);
    if (p.profile >= Profile::Lite102) supported.emplace_back(Activation::Drelu);
  }
  return isOneOf(p.activation, supported);
}

Expr biasSourceSupported(P p, I in) {
  const Expr length = p["bias_length"], alphaVector = p["use_scale_alpha_vec"], dimension = p["factor_dim"];
  Expr fits = false;
  for (const Value& source : in.value().asList()) {
    Expr enough = true;
    if (source.asInt() == static_cast<int>(BiasSource::A)) enough = length >= p.m;
    if (source.asInt() == static_cast<int>(BiasSource::B)) enough = length == p.n;
    if (source.asInt() == static_cast<int>(BiasSource::D)) {
      const Expr along = choose(dimension == 0, p.m, choose(dimension == 1, p.n, p.batch));
      enough =
          length >= choose(p.useBias == 1, p.m, choose(p.useBias == 2, p.n, choose(p.useBias == 3, along, UINT64_MAX)));
    }
    if (p.profile == Profile::Lite61 && source.asInt() != static_cast<int>(BiasSource::B)) enough = length == p.m;
    fits = fits || (p.biasSource == u64(source.asInt()) && enough);
  }
  return p.useBias == 0 || ((p.profile < Profile::Lite63 || alphaVector == 0 || alphaVector == p.useBias) && fits);
}

Expr scaleSupported(P p, I in) {
  const ScaleMode mode = in.value().asString().empty() ? ScaleMode::None : in.named<ScaleMode>();
  return isOneOf(p["use_scale_ab"], {ScaleMode::None, mode});
}

constexpr PredicateDef kLiteRows[] = {
    // It only labels a row.
    {"FreeSizeMatching", kLite, [](P, I) -> Expr { return true; }},
    {"ExperimentalStreamK", kLite, [](P p, I) { return p.metric == Metric::ExperimentalStreamK; }},

    {"LeadingFree1SizesGreaterOrEqual", kLite, [](P p, I in) { return p.n >= in.size() || (p.grouped && p.n == 0); }},
    {"GlobalSplitUCheckMinK", kLite, splitHasEnoughK},
    {"WorkgroupNumberCheck", kLite, workgroupsFit},
    {"SynchronizerSizeCheck", kLite, synchronizerFits64},
    {"WorkspaceCheck", until(Profile::Lite64),
     [](P p, I in) { return problemWorkspaceFits(p, in.integers(p.profile == Profile::Lite61 && in.has(2) ? 2 : 3)); }},
    {"WorkgroupMappingXCCCheck", kLite, xccDivides},

    {"GroupedGemm", kLite, [](P p, I in) { return p.grouped == in.flag(); }},
    {"SupportDeviceUserArguments", kLite,
     [](P p, I in) { return in.flag() || !(p.grouped && p["use_device_user_arguments"]); }},
    {"Sparse", kLite, [](P p, I in) { return p["sparse"] == u64(in.integer()); }},
    {"SwizzleTensorA", since(Profile::Lite64), [](P p, I in) { return p["swizzle_a"] == in.flag(); }},
    {"SwizzleTensorB", since(Profile::Lite64), [](P p, I in) { return p["swizzle_b"] == in.flag(); }},

    {"UseGradient", kLite, [](P p, I in) { return p["use_gradient"] == in.flag(); }},
    {"UseE", kLite, [](P p, I in) { return p["use_e"] == in.flag(); }},
    {"AmaxDCheck", kLite, [](P p, I in) { return p["output_amax_d"] == in.flag() && (!in.flag() || u64(p.gsu) <= 1); }},
    {"UseScaleAB", kLite, scaleSupported},
    {"UseScaleCD", kLite, [](P p, I in) { return in.flag() || !p["use_scale_cd"]; }},
    {"UseScaleAlphaVec", kLite,
     [](P p, I in) { return p["use_scale_alpha_vec"] == 0 || (p["use_scale_alpha_vec"] & u64(in.integer())) != 0; }},
    {"UseBias", kLite, [](P p, I in) { return in.integer() != 0 || p.useBias == 0; }},
    {"BiasDataTypeWhiteList", kLite,
     [](P p, I in) { return p.useBias == 0 || isOneOf(p["bias_type"], in.allNamed<DataType>()); }},
    {"BiasSrcWhiteList", kLite, biasSourceSupported},
    {"Activation", kLite, activationSupported},
    {"ActivationNoGuard", kLite, [](P p, I in) { return p["activation_no_guard"] == in.flag(); }},
    {"ActivationComputeType", kLite,
     [](P p, I in) {
       return p.activation == Activation::None || p["activation_compute_type"] == in.named<DataType>();
     }},
    {"ActivationEnumWhiteList", kLite,
     [](P p, I in) {
       return !isOneOf(p.activation, {Activation::All, Activation::Hipblaslt_all}) ||
              isOneOf(p["activation_enum"], in.allNamed<Activation>());
     }},

    // From the generation that has task predicates.
    {"ExperimentalMLP", kLite70, [](P p, I) { return p.metric == Metric::ExperimentalMLP; }},
    {"DataTypeE", kLite70, [](P p, I in) { return !p["use_e"] || p["e_type"] == in.named<DataType>(); }},
    {"SynchronizerSizeCheck", kLite70, synchronizerFits70},
};

}  // namespace

std::span<const PredicateDef> litePredicates() { return kLiteRows; }

}  // namespace predjit::frontend
