// The GEMM problem: everything about a call that a Tensile or TensileLite library can ask.
#pragma once

#include <cstdint>
#include <limits>

#include "predjit/schema.hpp"

namespace predjit {

// Enumerators have the names that library files use. Their numbers are stored in bundles: only append.
enum class DataType : uint8_t {
  None,
  Float,
  Double,
  ComplexFloat,
  ComplexDouble,
  Half,
  Int8x4,
  Int32,
  BFloat16,
  Int8,
  XFloat32,
  Float8,
  BFloat8,
  Float8BFloat8,
  BFloat8Float8,
  Int64,
  Float8_fnuz,
  BFloat8_fnuz,
  Float8BFloat8_fnuz,
  BFloat8Float8_fnuz,
  Float6,
  BFloat6,
  Float4,
  E8,
  E5M3,
  Int4
};
enum class Transpose : uint8_t { N, T, C };
enum class Activation : uint8_t {
  None,
  Abs,
  Clippedrelu,
  Exp,
  Gelu,
  Geluscaling,
  Leakyrelu,
  Relu,
  Sigmoid,
  Tanh,
  Dgelu,
  Silu,
  Swish,
  Clamp,
  Drelu,
  All,
  Hipblaslt_all
};
enum class Metric : uint8_t {
  DeviceEfficiency,
  Auto,
  CUEfficiency,
  ExperimentalGrid,
  ExperimentalDTree,
  ExperimentalStreamK,
  ExperimentalMLP
};
enum class KernelLanguage : uint8_t { Any, Assembly, Source };
enum class ArithmeticUnit : uint8_t { Any, MFMA, VALU };
enum class ScaleMode : uint8_t { None, Scalar, Vector, Block };  ///< Files write None as an empty string.
enum class BiasSource : uint8_t { A, B, C, D };
enum class Int4Encoding : uint8_t { Signed, UnsignedBias8 };
enum class FusedA2A : uint8_t { Disabled, GemmA2A, A2AGemm };

PREDJIT_API const EnumType& enumType(DataType);
PREDJIT_API const EnumType& enumType(Transpose);
PREDJIT_API const EnumType& enumType(Activation);
PREDJIT_API const EnumType& enumType(Metric);
PREDJIT_API const EnumType& enumType(KernelLanguage);
PREDJIT_API const EnumType& enumType(ArithmeticUnit);
PREDJIT_API const EnumType& enumType(ScaleMode);
PREDJIT_API const EnumType& enumType(BiasSource);
PREDJIT_API const EnumType& enumType(Int4Encoding);
PREDJIT_API const EnumType& enumType(FusedA2A);

/// Sizes and strides count elements, in column-major order: A is m by k and B is k by n after transposing.
/// Selection reads each field as it stands, so start from `packedProblem`, which fills those that follow from others.
struct Problem {
  // The one-byte fields come first and together, so that native code tests eight of them with one comparison.
  Transpose trans_a = Transpose::N, trans_b = Transpose::N;
  DataType a_type{}, b_type{}, c_type{}, d_type{};
  DataType compute_input_type{};
  bool high_precision_accumulate = false;
  DataType f32_xdl_math_op = DataType::Float;
  bool strided_batched = true;
  bool stochastic_rounding = false;
  bool fp16_alt_impl = false, fp16_alt_impl_round = false;
  bool deterministic_mode = false;
  KernelLanguage kernel_language = KernelLanguage::Any;
  ArithmeticUnit arithmetic_unit = ArithmeticUnit::Any;
  bool grouped_gemm = false;
  bool use_gradient = false;
  bool use_e = false;
  bool activation_no_guard = false;
  uint8_t sparse = 0;
  bool swizzle_a = false, swizzle_b = false;
  bool output_amax_d = false;
  uint8_t use_bias = 0;  ///< 1: along m; 2: along n; 3: along `factor_dim`.
  Activation activation_type = Activation::None;
  ScaleMode use_scale_ab = ScaleMode::None;
  bool use_scale_cd = false;
  uint8_t use_scale_alpha_vec = 0;
  bool use_device_user_arguments = false;
  DataType bias_type{};
  BiasSource bias_src = BiasSource::D;
  Activation activation_enum = Activation::None;
  DataType activation_compute_type{};
  DataType compute_type{};
  DataType e_type{};
  Metric performance_metric = Metric::DeviceEfficiency;
  bool c_equals_d = false;
  bool persistent_kernel_eligible = true;
  bool cu_fallback = false;
  uint8_t factor_dim = 0;
  DataType compute_input_type_b{};  ///< None: follows from `compute_input_type`.
  DataType mx_scale_a_type = DataType::E8, mx_scale_b_type = DataType::E8;
  uint8_t mx_block_a = 0, mx_block_b = 0;
  bool use_gate_residual = false;
  DataType gate_type{};
  bool scale_zero_point_a = false;
  Int4Encoding int4_encoding_a = Int4Encoding::Signed;
  FusedA2A fused_a2a = FusedA2A::Disabled;
  bool gsu_coalesced = false;
  bool uniform_summation_order = false;
  uint8_t tile_scheduling_mode = 0;
  uint16_t scale_block_size_a = 0;
  int32_t gsu = 0;  ///< The caller's split-K factor; 0 leaves it to the solution.
  int32_t grouped_gemm_count = std::numeric_limits<int32_t>::max();

  uint64_t m = 0, n = 0, k = 0, batch = 1;
  uint64_t lda = 0, ldb = 0, ldc = 0, ldd = 0;
  uint64_t workspace_size = 0;
  double beta = 0;
  uint64_t bias_length = 0;
  uint64_t workspace_size_grouped_gemm = std::numeric_limits<uint64_t>::max();
  uint64_t inc_a = 1, inc_b = 1, inc_c = 1, inc_d = 1;
  uint64_t stride_a = 0, stride_b = 0, stride_c = 0, stride_d = 0;
  double alpha = 1;
  uint64_t a2a_world_size = 0, a2a_extent = 0;
};

PREDJIT_API const Schema& problemSchema();

/// A problem with packed matrices and no epilogue. `in` is the type of A and B, and `out` that of C and D.
/// It accumulates in high precision if `compute` is wider than `in`.
PREDJIT_API Problem packedProblem(Transpose transA, Transpose transB, uint64_t m, uint64_t n, uint64_t k, DataType in,
                                  DataType out, DataType compute);

}  // namespace predjit
