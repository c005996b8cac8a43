#include "predjit/blas.hpp"

#include <string_view>

#include "frontend/gemm/problem_builder.hpp"

namespace predjit {
namespace {

using frontend::elementSize;

Problem problemOf(const GemmArguments& gemm, DataType compute) {
  return {.trans_a = gemm.trans_a,
          .trans_b = gemm.trans_b,
          .a_type = gemm.a_type,
          .b_type = gemm.b_type,
          .c_type = gemm.c_type,
          .d_type = gemm.d_type,
          .compute_input_type = gemm.a_type,
          .high_precision_accumulate = elementSize(compute) > elementSize(gemm.a_type),
          .bias_type = gemm.d_type,
          .activation_compute_type = compute,
          .compute_type = compute,
          .e_type = gemm.d_type,
          .c_equals_d = gemm.c_equals_d,
          .m = gemm.m,
          .n = gemm.n,
          .k = gemm.k,
          .batch = gemm.batch_count,
          .lda = gemm.lda,
          .ldb = gemm.ldb,
          .ldc = gemm.ldc,
          .ldd = gemm.ldd,
          .workspace_size = gemm.workspace_size,
          .beta = gemm.beta,
          .bias_length = gemm.m,
          .stride_a = gemm.stride_a,
          .stride_b = gemm.stride_b,
          .stride_c = gemm.stride_c,
          .stride_d = gemm.stride_d,
          .alpha = gemm.alpha};
}

// The arguments as the function hands them on to the code that all six share.
GemmArguments passedOn(GemmArguments gemm, RocblasFunction function) {
  using enum RocblasFunction;
  if (function == Gemm || function == GemmEx) gemm.batch_count = 1;
  if (function == Gemm || function == GemmBatched || function == GemmEx) {
    gemm.stride_a = gemm.stride_b = gemm.stride_c = gemm.stride_d = function == GemmEx ? 1 : 0;
  } else if (function == GemmBatchedEx) {
    gemm.stride_a = gemm.lda * (gemm.trans_a == Transpose::N ? gemm.k : gemm.m);
    gemm.stride_b = gemm.ldb * (gemm.trans_b == Transpose::N ? gemm.n : gemm.k);
    gemm.stride_c = gemm.ldc * gemm.n;
    gemm.stride_d = gemm.ldd * gemm.n;
  }
  if (function < GemmEx) {
    gemm.d_type = gemm.c_type;
    gemm.ldd = gemm.ldc;
    gemm.stride_d = gemm.stride_c;
    gemm.c_equals_d = true;
  }
  return gemm;
}

// 0, 1, -1, or 2 for any other number.
double category(double real, double imaginary) {
  return imaginary == 0 && (real == 0 || real == 1 || real == -1) ? real + 0.0 : 2;
}

DataType computeInputType(DataType a, DataType b) {
  using enum DataType;
  if (a == Float8 && b == BFloat8) return Float8BFloat8;
  if (a == BFloat8 && b == Float8) return BFloat8Float8;
  if (a == Float8_fnuz && b == BFloat8_fnuz) return Float8BFloat8_fnuz;
  if (a == BFloat8_fnuz && b == Float8_fnuz) return BFloat8Float8_fnuz;
  // The matrix instructions for 4 and 6 bits take each operand in its own type.
  if (b == Float4 || b == Float6 || b == BFloat6) return a;
  return elementSize(a) <= elementSize(b) ? a : b;
}

DataType accumulatorOf(DataType compute) {
  using enum DataType;
  const bool kept = compute == Double || compute == Int32 || compute == ComplexFloat || compute == ComplexDouble;
  return kept ? compute : Float;
}

void setEpilogue(Problem& p, const HipblasltArguments& arguments) {
  p.use_bias = arguments.bias ? 1 : 0;
  if (arguments.bias_type != DataType::None) p.bias_type = arguments.bias_type;
  // Only the gradient epilogues reduce A or B.
  if (arguments.bias && arguments.gradient) p.bias_src = arguments.bias_source;
  if (p.bias_src == BiasSource::B) p.bias_length = p.n;

  p.activation_enum = arguments.activation;
  if (arguments.gradient && arguments.activation == Activation::Gelu) p.activation_enum = Activation::Dgelu;
  if (arguments.gradient && arguments.activation == Activation::Relu) p.activation_enum = Activation::Drelu;
  if (p.activation_enum != Activation::None) p.activation_type = Activation::Hipblaslt_all;

  const bool derivative = p.activation_enum == Activation::Dgelu || p.activation_enum == Activation::Drelu;
  p.use_gradient = arguments.gradient || derivative;
  p.use_e = arguments.aux || derivative;
  if (p.use_e && arguments.aux_type != DataType::None) p.e_type = arguments.aux_type;
}

}  // namespace

Problem rocblasProblem(const RocblasArguments& arguments) {
  constexpr uint64_t kWorkspaceGranularity = 256;
  const auto flagged = [&](uint32_t flag) { return (arguments.flags & flag) != 0; };

  Problem p = problemOf(passedOn(arguments.gemm, arguments.function), arguments.compute_type);
  p.high_precision_accumulate |= elementSize(p.compute_type) > elementSize(p.b_type);
  p.beta = category(p.beta, arguments.beta_imaginary);
  p.alpha = p.k == 0 ? 0 : category(p.alpha, arguments.alpha_imaginary);
  if (p.alpha == 0) p.k = 0;
  p.strided_batched =
      arguments.function != RocblasFunction::GemmBatched && arguments.function != RocblasFunction::GemmBatchedEx;
  p.deterministic_mode = !arguments.atomics_allowed;
  // The largest number marks a size query.
  if (p.workspace_size != UINT64_MAX) p.workspace_size -= p.workspace_size % kWorkspaceGranularity;
  if (arguments.xf32_math_mode && p.a_type == DataType::Float) p.f32_xdl_math_op = DataType::XFloat32;
  if (arguments.force_valu_for_dgemm && p.a_type == DataType::Double) p.arithmetic_unit = ArithmeticUnit::VALU;
  p.performance_metric = flagged(kRocblasUseCuEfficiency) ? Metric::CUEfficiency : arguments.performance_metric;
  p.fp16_alt_impl = flagged(kRocblasFp16AltImpl);
  p.fp16_alt_impl_round = flagged(kRocblasFp16AltImplRnz);
  p.stochastic_rounding =
      flagged(kRocblasStochasticRounding) && (p.d_type == DataType::Float8 || p.d_type == DataType::BFloat8);
  return p;
}

uint64_t rocblasDefaultWorkspace(const char* arch) {
  return (std::string_view(arch).starts_with("gfx94") ? 128U : 32U) << 20;
}

Problem hipblasltProblem(const HipblasltArguments& arguments) {
  Problem p = problemOf(arguments.gemm, accumulatorOf(arguments.compute_type));
  if (p.trans_a != Transpose::N) p.trans_a = Transpose::T;
  if (p.trans_b != Transpose::N) p.trans_b = Transpose::T;
  p.compute_input_type =
      arguments.fast_input_type != DataType::None ? arguments.fast_input_type : computeInputType(p.a_type, p.b_type);
  if (arguments.compute_type == DataType::XFloat32) p.f32_xdl_math_op = DataType::XFloat32;
  if (arguments.c_api_heuristic && !arguments.grouped) {
    p.alpha = p.beta = 1;
    p.c_equals_d = true;
  }
  if (p.k == 0) p.alpha = 0;
  p.strided_batched = !arguments.pointer_arrays;
  p.grouped_gemm = p.use_device_user_arguments = arguments.grouped;

  setEpilogue(p, arguments);
  if (arguments.scale_a != ScaleMode::None || arguments.scale_b != ScaleMode::None) {
    p.use_scale_ab = arguments.scale_a == ScaleMode::Vector ? ScaleMode::Vector : ScaleMode::Scalar;
  }
  p.mx_block_a = arguments.mx_block_a;
  p.mx_block_b = arguments.mx_block_b;
  p.use_scale_cd = arguments.scale_c || arguments.scale_d;
  p.use_scale_alpha_vec = arguments.scale_alpha_vector ? 1 : 0;
  p.output_amax_d = arguments.amax_d;
  p.swizzle_a = arguments.swizzle_a;
  p.swizzle_b = arguments.swizzle_b;
  p.gsu = arguments.split_k;
  return p;
}

}  // namespace predjit
