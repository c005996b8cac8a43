// Fills a Problem from the arguments of a BLAS call, as rocBLAS and hipBLASLt do before they select. Nothing allocates.
#pragma once

#include <cstdint>

#include "predjit/problem.hpp"

namespace predjit {

/// What every GEMM call has. Sizes and strides count elements, in column-major order. None has a default.
struct GemmArguments {
  Transpose trans_a = Transpose::N, trans_b = Transpose::N;
  DataType a_type{}, b_type{}, c_type{}, d_type{};
  bool c_equals_d = false;  ///< The C and D pointers are equal.
  uint64_t m = 0, n = 0, k = 0, batch_count = 1;
  uint64_t lda = 0, ldb = 0, ldc = 0, ldd = 0;
  uint64_t stride_a = 0, stride_b = 0, stride_c = 0, stride_d = 0;
  double alpha = 1, beta = 0;
  uint64_t workspace_size = 0;  ///< rocBLAS: the handle's free memory. hipBLASLt: the preference's maximum.
};

/// Those without `Ex` write their result to C, so they read nothing about D. Only the strided ones read strides.
enum class RocblasFunction : uint8_t {
  Gemm,
  GemmBatched,
  GemmStridedBatched,
  GemmEx,
  GemmBatchedEx,
  GemmStridedBatchedEx
};

/// The bits of rocblas_gemm_flags that selection reads.
inline constexpr uint32_t kRocblasUseCuEfficiency = 0x2, kRocblasFp16AltImpl = 0x4, kRocblasFp16AltImplRnz = 0x10,
                          kRocblasStochasticRounding = 0x20;

struct RocblasArguments {
  GemmArguments gemm{};
  RocblasFunction function = RocblasFunction::GemmStridedBatchedEx;
  DataType compute_type{};
  bool atomics_allowed = true;
  bool xf32_math_mode = false;
  bool force_valu_for_dgemm = false;                     ///< ROCBLAS_INTERNAL_FORCE_VALU_FOR_DGEMM is set.
  Metric performance_metric = Metric::DeviceEfficiency;  ///< The handle's.
  uint32_t flags = 0;
  double alpha_imaginary = 0, beta_imaginary = 0;
};

/// rocBLAS asks for the best solution of this problem.
PREDJIT_API Problem rocblasProblem(const RocblasArguments& arguments);
/// Whether rocBLAS returns before it selects, because the result is empty.
constexpr bool rocblasReturnsEarly(const Problem& p) { return p.m == 0 || p.n == 0 || p.batch == 0; }
/// The memory of a new handle on `arch`, such as "gfx942".
PREDJIT_API uint64_t rocblasDefaultWorkspace(const char* arch);

struct HipblasltArguments {
  GemmArguments gemm{};
  DataType compute_type{};     ///< XFloat32 for TF32 compute.
  DataType fast_input_type{};  ///< The type that a "fast" compute mode names, such as Half for 32F_FAST_16F.
  /// The query comes from hipblasLtMatmulAlgoGetHeuristic, which sees neither scalars nor matrices: alpha and beta
  /// count as 1, and C as D. The C++ extension API sees the real ones.
  bool c_api_heuristic = true;
  bool pointer_arrays = false;
  bool grouped = false;
  bool bias = false;
  DataType bias_type{};  ///< None: D's.
  BiasSource bias_source = BiasSource::D;
  Activation activation = Activation::None;  ///< With `gradient`, Gelu stands for Dgelu and Relu for Drelu.
  bool gradient = false;
  bool aux = false;     ///< The epilogue reads or writes E.
  DataType aux_type{};  ///< None: D's.
  ScaleMode scale_a = ScaleMode::None, scale_b = ScaleMode::None;
  uint8_t mx_block_a = 0, mx_block_b = 0;  ///< Elements per block scale, or 0.
  bool scale_c = false, scale_d = false, scale_alpha_vector = false, amax_d = false;
  bool swizzle_a = false, swizzle_b = false;
  int32_t split_k = 0;
};

/// hipBLASLt asks for the top solutions of this problem. Give fp8 types as the library's generation names them.
PREDJIT_API Problem hipblasltProblem(const HipblasltArguments& arguments);

/// Both libraries ask again with Float when XFloat32 finds nothing. Returns whether that changed `problem`.
constexpr bool fallBackToFloat(Problem& problem) {
  const bool changes = problem.f32_xdl_math_op != DataType::Float;
  problem.f32_xdl_math_op = DataType::Float;
  return changes;
}

}  // namespace predjit
