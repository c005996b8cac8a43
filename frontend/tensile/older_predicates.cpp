// The problem predicates that TensileLite had before ROCm 6.4, and has since dropped or loosened.
#include "frontend/tensile/predicate_table.hpp"

namespace predjit::frontend {
namespace {

constexpr Profiles kUntil61 = until(Profile::Lite61), kUntil62 = until(Profile::Lite62);

// What is now Hipblaslt_all was All.
Expr activationIs(P p, I in) {
  const auto offered = in.named<Activation>();
  return offered == Activation::All ? isOneOf(p.activation, {offered, Activation::Hipblaslt_all})
                                    : p.activation == offered;
}

Expr hasAlphaVector(P p, I in) { return (p["use_scale_alpha_vec"] != 0) == in.flag(); }

constexpr PredicateDef kOlderRows[] = {
    {"Experimental", until(Profile::Lite63), [](P p, I) { return p.metric == Metric::ExperimentalDTree; }},
    {"Activation", just(Profile::Lite63),
     [](P p, I in) { return in.named<Activation>() == Activation::All || activationIs(p, in); }},

    // A kernel with an epilogue did not yet serve a problem without one.
    {"Activation", kUntil62, activationIs},
    {"UseBias", kUntil62, [](P p, I in) { return p.useBias == u64(in.integer()); }},
    {"UseScaleAB", kUntil62, [](P p, I in) { return (p["use_scale_ab"] != ScaleMode::None) == in.flag(); }},
    {"UseScaleCD", kUntil62, [](P p, I in) { return p["use_scale_cd"] == in.flag(); }},
    {"UseScaleAlphaVec", kUntil62, hasAlphaVector},

    {"SupportDeviceUserArguments", kUntil61, [](P p, I in) { return in.flag() || !p["use_device_user_arguments"]; }},
    {"SparseA", kUntil61, [](P p, I in) { return (p["sparse"] != 0) == in.flag(); }},
    {"UseScaleDVec", kUntil61, hasAlphaVector},
    // hipBLASLt set it for an activation in a type wider than the inputs'.
    {"ActivationHPA", kUntil61,
     [](P p, I in) { return (p.activation != Activation::None && p["high_precision_accumulate"]) == in.flag(); }},
};

}  // namespace

std::span<const PredicateDef> olderPredicates() { return kOlderRows; }

}  // namespace predjit::frontend
