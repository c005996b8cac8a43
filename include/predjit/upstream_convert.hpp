// Converts upstream's problem and hardware objects to a Problem and a Device. Everything is a template over upstream's
// types, so nothing of upstream is included here.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "predjit/selector.hpp"

namespace predjit::upstream {
namespace detail {

// Upstream renumbers its enums between releases, so they are paired by name, at compile time.
template <class Ours, class Theirs>
struct EnumTable {
  std::array<Ours, 64> values{};
  int paired = 0;

  constexpr void pair(Theirs theirs, Ours ours) {
    values.at(static_cast<size_t>(theirs)) = ours;
    paired += theirs != Theirs::Count ? 1 : 0;
  }
};

#define PREDJIT_PAIR_AS(theirs, ours) \
  if constexpr (requires { Theirs::theirs; }) table.pair(Theirs::theirs, Ours::ours)
#define PREDJIT_PAIR(name) PREDJIT_PAIR_AS(name, name)

template <class Ours, class Theirs>
constexpr EnumTable<Ours, Theirs> enumTable() {
  EnumTable<Ours, Theirs> table;
  PREDJIT_PAIR(None);
  PREDJIT_PAIR(Any);
  // Types.
  PREDJIT_PAIR(Float);
  PREDJIT_PAIR(Double);
  PREDJIT_PAIR(ComplexFloat);
  PREDJIT_PAIR(ComplexDouble);
  PREDJIT_PAIR(Half);
  PREDJIT_PAIR(BFloat16);
  PREDJIT_PAIR(XFloat32);
  PREDJIT_PAIR(Int8);
  PREDJIT_PAIR(Int8x4);
  PREDJIT_PAIR(Int32);
  PREDJIT_PAIR(Int64);
  PREDJIT_PAIR(Float8);
  PREDJIT_PAIR(BFloat8);
  PREDJIT_PAIR(Float8BFloat8);
  PREDJIT_PAIR(BFloat8Float8);
  PREDJIT_PAIR(Float8_fnuz);
  PREDJIT_PAIR(BFloat8_fnuz);
  PREDJIT_PAIR(Float8BFloat8_fnuz);
  PREDJIT_PAIR(BFloat8Float8_fnuz);
  // Activations.
  PREDJIT_PAIR(Abs);
  PREDJIT_PAIR(Clippedrelu);
  PREDJIT_PAIR(Exp);
  PREDJIT_PAIR(Gelu);
  PREDJIT_PAIR(Geluscaling);
  PREDJIT_PAIR(Leakyrelu);
  PREDJIT_PAIR(Relu);
  PREDJIT_PAIR(Sigmoid);
  PREDJIT_PAIR(Tanh);
  PREDJIT_PAIR_AS(DGelu, Dgelu);
  PREDJIT_PAIR(Silu);
  PREDJIT_PAIR(Swish);
  PREDJIT_PAIR(All);
  PREDJIT_PAIR(Hipblaslt_all);
  // Metrics, languages and units.
  PREDJIT_PAIR(Auto);
  PREDJIT_PAIR(CUEfficiency);
  PREDJIT_PAIR(DeviceEfficiency);
  PREDJIT_PAIR(ExperimentalGrid);
  PREDJIT_PAIR(ExperimentalDTree);
  PREDJIT_PAIR(ExperimentalStreamK);
  PREDJIT_PAIR(ExperimentalMLP);
  PREDJIT_PAIR(Assembly);
  PREDJIT_PAIR(Source);
  PREDJIT_PAIR(MFMA);
  PREDJIT_PAIR(VALU);
  return table;
}

#undef PREDJIT_PAIR
#undef PREDJIT_PAIR_AS

template <class Ours, class Theirs>
void convert(Ours& ours, Theirs theirs) {
  static constexpr EnumTable kTable = enumTable<Ours, Theirs>();
  static_assert(kTable.paired == static_cast<int>(Theirs::Count),
                "this release of upstream is newer than predjit's adapter: an enum has a value that it does not know");
  // Upstream leaves some fields uninitialized until a setter is called.
  ours = kTable.values[static_cast<size_t>(theirs) % kTable.values.size()];
}

template <class Theirs>
concept LiteProblem = requires(const Theirs& problem) { problem.useBias(); };

template <class Theirs>
void readClassic(const Theirs& in, Problem& p) {
  // A conjugate is the only operation there is.
  if (p.trans_a == Transpose::T && !in.aOps().empty()) p.trans_a = Transpose::C;
  if (p.trans_b == Transpose::T && !in.bOps().empty()) p.trans_b = Transpose::C;
  p.compute_input_type = p.a_type;
  p.stochastic_rounding = in.stochasticRounding();
  p.fp16_alt_impl = in.fp16AltImpl();
  p.fp16_alt_impl_round = in.fp16AltImplRound();
  convert(p.arithmetic_unit, in.arithmeticUnit());
}

template <class Theirs>
void readLite(const Theirs& in, Problem& p) {
  convert(p.compute_input_type, in.computeInputType());
  p.grouped_gemm = in.groupedGemm();
  p.grouped_gemm_count = in.groupedGemmCount();
  p.workspace_size_grouped_gemm = in.workspaceSizeGroupedGemm();
  p.use_device_user_arguments = in.getUseDeviceUserArguments();
  p.sparse = in.sparse();
  p.swizzle_a = in.swizzleTensorA();
  p.swizzle_b = in.swizzleTensorB();
  p.output_amax_d = in.outputAmaxD();
  p.use_gradient = in.useGradient();
  p.use_e = in.useE();
  if (p.use_e) convert(p.e_type, in.tensors()[Theirs::E].dataType());

  p.use_bias = in.useBias();
  p.bias_src = static_cast<BiasSource>(in.biasSrc());
  if (p.use_bias != 0 && !in.bias().sizes().empty()) {
    convert(p.bias_type, in.bias().dataType());
    p.bias_length = in.bias().sizes()[0];
  }
  const auto& scale = in.useScaleAB();
  p.use_scale_ab = scale.empty() ? ScaleMode::None : scale[0] == 'V' ? ScaleMode::Vector : ScaleMode::Scalar;
  p.use_scale_cd = in.useScaleCD();
  p.use_scale_alpha_vec = in.useScaleAlphaVec();
  convert(p.activation_type, in.activationType());
  convert(p.activation_compute_type, in.activationComputeType());
  p.activation_no_guard = in.activationNoGuard();

  const auto& parameters = in.getParams();
  convert(p.activation_enum, parameters.activationEnum());
  p.factor_dim = parameters.factorDim();
  p.gsu = parameters.gsu();
  if constexpr (requires { parameters.fallbackStatus(); }) p.cu_fallback = parameters.fallbackStatus();
}

// What tells devices apart: the processor, then the fields of Device that upstream has.
using DeviceKey = std::array<uint32_t, 7>;

template <class Gpu>
DeviceKey keyOf(const Gpu& gpu) {
  DeviceKey key{static_cast<uint32_t>(gpu.processor), static_cast<uint32_t>(gpu.computeUnitCount)};
  if constexpr (requires { gpu.isAPU; }) key[2] = gpu.isAPU;
  if constexpr (requires { gpu.analyticalHardware; }) {
    key[3] = gpu.properties.sharedMemPerBlock;
    key[4] = gpu.properties.l2CacheSize;
    key[5] = gpu.properties.clockRate;
    key[6] = gpu.properties.memoryClockRate;
  }
  return key;
}

}  // namespace detail

/// Whether upstream's problem is a batched GEMM, as all of rocBLAS's and hipBLASLt's are, and no other contraction.
template <class Theirs>
bool isGemm(const Theirs& problem) {
  using namespace std::string_view_literals;
  const std::string_view a = problem.aNames(), b = problem.bNames();
  return (a == "ilk"sv || a == "lik"sv) && (b == "ljk"sv || b == "jlk"sv) && problem.problemSizes().size() == 4 &&
         problem.problemStrides().size() == 12;
}

/// From a ContractionProblem or ContractionProblemGemm for which `isGemm` holds. It allocates nothing.
template <class Theirs>
Problem problemFrom(const Theirs& in) {
  using detail::convert;
  Problem p;
  p.trans_a = in.aNames()[0] == 'l' ? Transpose::T : Transpose::N;
  p.trans_b = in.bNames()[0] == 'j' ? Transpose::T : Transpose::N;
  convert(p.a_type, in.a().dataType());
  convert(p.b_type, in.b().dataType());
  convert(p.c_type, in.c().dataType());
  convert(p.d_type, in.d().dataType());
  convert(p.compute_type, in.betaType());
  convert(p.f32_xdl_math_op, in.f32XdlMathOp());
  convert(p.kernel_language, in.kernelLanguage());
  convert(p.performance_metric, in.performanceMetric());
  p.high_precision_accumulate = in.highPrecisionAccumulate();
  p.strided_batched = in.stridedBatched();
  p.deterministic_mode = in.deterministicMode();
  p.c_equals_d = in.cEqualsD();
  p.persistent_kernel_eligible = in.getPersistentKernelEligibility();

  // Two blocks of memory, where the tensors' own sizes and strides would be eight.
  const auto *size = in.problemSizes().data(), *stride = in.problemStrides().data();
  p.m = size[0], p.n = size[1], p.batch = size[2], p.k = size[3];
  p.inc_a = stride[0], p.lda = stride[1], p.stride_a = stride[2];
  p.inc_b = stride[3], p.ldb = stride[4], p.stride_b = stride[5];
  p.inc_c = stride[6], p.ldc = stride[7], p.stride_c = stride[8];
  p.inc_d = stride[9], p.ldd = stride[10], p.stride_d = stride[11];
  p.workspace_size = in.workspaceSize();
  p.beta = in.beta();
  using Scalar = std::remove_cvref_t<decltype(in.alphaRestriction())>;
  p.alpha = in.alphaRestriction() == Scalar::One ? 1 : in.alphaRestriction() == Scalar::NegativeOne ? -1 : 2;

  if constexpr (detail::LiteProblem<Theirs>) {
    detail::readLite(in, p);
  } else {
    detail::readClassic(in, p);
  }
  return p;
}

/// From an AMDGPU or a hip::HipAMDGPU. A processor that upstream has no name for equals none that a library names.
template <class Gpu>
Device deviceFrom(const Gpu& gpu) {
  const detail::DeviceKey key = detail::keyOf(gpu);
  return {.arch = key[0] != 0 ? Gpu::toString(gpu.processor) : "gfxunknown",
          .cu_count = key[1],
          .is_apu = key[2],
          .lds_bytes = key[3],
          .l2_bytes = key[4],
          .clock_khz = key[5],
          .memory_clock_khz = key[6]};
}

}  // namespace predjit::upstream
