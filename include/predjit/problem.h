/* The GEMM problem and the BLAS helpers, for C. predjit/problem.hpp and predjit/blas.hpp say what each field means. */
#pragma once

#include "predjit/common.h"

PREDJIT_BEGIN_C

/* Each of these enums is stored in a uint8_t. Values are only ever appended. */
enum predjit_data_type {
  PREDJIT_TYPE_NONE,
  PREDJIT_TYPE_FLOAT,
  PREDJIT_TYPE_DOUBLE,
  PREDJIT_TYPE_COMPLEX_FLOAT,
  PREDJIT_TYPE_COMPLEX_DOUBLE,
  PREDJIT_TYPE_HALF,
  PREDJIT_TYPE_INT8X4,
  PREDJIT_TYPE_INT32,
  PREDJIT_TYPE_BFLOAT16,
  PREDJIT_TYPE_INT8,
  PREDJIT_TYPE_XFLOAT32,
  PREDJIT_TYPE_FLOAT8,
  PREDJIT_TYPE_BFLOAT8,
  PREDJIT_TYPE_FLOAT8_BFLOAT8,
  PREDJIT_TYPE_BFLOAT8_FLOAT8,
  PREDJIT_TYPE_INT64,
  PREDJIT_TYPE_FLOAT8_FNUZ,
  PREDJIT_TYPE_BFLOAT8_FNUZ,
  PREDJIT_TYPE_FLOAT8_BFLOAT8_FNUZ,
  PREDJIT_TYPE_BFLOAT8_FLOAT8_FNUZ,
  PREDJIT_TYPE_FLOAT6,
  PREDJIT_TYPE_BFLOAT6,
  PREDJIT_TYPE_FLOAT4,
  PREDJIT_TYPE_E8,
  PREDJIT_TYPE_E5M3,
  PREDJIT_TYPE_INT4
};
enum predjit_transpose { PREDJIT_TRANSPOSE_N, PREDJIT_TRANSPOSE_T, PREDJIT_TRANSPOSE_C };
enum predjit_activation {
  PREDJIT_ACTIVATION_NONE,
  PREDJIT_ACTIVATION_ABS,
  PREDJIT_ACTIVATION_CLIPPEDRELU,
  PREDJIT_ACTIVATION_EXP,
  PREDJIT_ACTIVATION_GELU,
  PREDJIT_ACTIVATION_GELUSCALING,
  PREDJIT_ACTIVATION_LEAKYRELU,
  PREDJIT_ACTIVATION_RELU,
  PREDJIT_ACTIVATION_SIGMOID,
  PREDJIT_ACTIVATION_TANH,
  PREDJIT_ACTIVATION_DGELU,
  PREDJIT_ACTIVATION_SILU,
  PREDJIT_ACTIVATION_SWISH,
  PREDJIT_ACTIVATION_CLAMP,
  PREDJIT_ACTIVATION_DRELU,
  PREDJIT_ACTIVATION_ALL,
  PREDJIT_ACTIVATION_HIPBLASLT_ALL
};
enum predjit_metric {
  PREDJIT_METRIC_DEVICE_EFFICIENCY,
  PREDJIT_METRIC_AUTO,
  PREDJIT_METRIC_CU_EFFICIENCY,
  PREDJIT_METRIC_EXPERIMENTAL_GRID,
  PREDJIT_METRIC_EXPERIMENTAL_DTREE,
  PREDJIT_METRIC_EXPERIMENTAL_STREAMK,
  PREDJIT_METRIC_EXPERIMENTAL_MLP
};
enum predjit_kernel_language { PREDJIT_LANGUAGE_ANY, PREDJIT_LANGUAGE_ASSEMBLY, PREDJIT_LANGUAGE_SOURCE };
enum predjit_arithmetic_unit { PREDJIT_UNIT_ANY, PREDJIT_UNIT_MFMA, PREDJIT_UNIT_VALU };
enum predjit_scale_mode { PREDJIT_SCALE_NONE, PREDJIT_SCALE_SCALAR, PREDJIT_SCALE_VECTOR, PREDJIT_SCALE_BLOCK };
enum predjit_bias_source { PREDJIT_BIAS_A, PREDJIT_BIAS_B, PREDJIT_BIAS_C, PREDJIT_BIAS_D };
enum predjit_int4_encoding { PREDJIT_INT4_SIGNED, PREDJIT_INT4_UNSIGNED_BIAS8 };
enum predjit_fused_a2a { PREDJIT_A2A_DISABLED, PREDJIT_A2A_GEMM_A2A, PREDJIT_A2A_A2A_GEMM };

/* It has the layout of predjit::Problem, so a query reads it in place. Zeros are not its defaults: start from one of
   the helpers below.

   It grows at its end. Every function that takes one is a macro that also passes the size that the caller was compiled
   with, and the fields that an older caller lacks get their defaults. */
typedef struct predjit_problem {
  uint8_t trans_a, trans_b;
  uint8_t a_type, b_type, c_type, d_type, compute_input_type;
  bool high_precision_accumulate;
  uint8_t f32_xdl_math_op;
  bool strided_batched, stochastic_rounding, fp16_alt_impl, fp16_alt_impl_round, deterministic_mode;
  uint8_t kernel_language, arithmetic_unit;
  bool grouped_gemm, use_gradient, use_e, activation_no_guard;
  uint8_t sparse;
  bool swizzle_a, swizzle_b, output_amax_d;
  uint8_t use_bias, activation_type, use_scale_ab;
  bool use_scale_cd;
  uint8_t use_scale_alpha_vec;
  bool use_device_user_arguments;
  uint8_t bias_type, bias_src, activation_enum, activation_compute_type, compute_type, e_type, performance_metric;
  bool c_equals_d, persistent_kernel_eligible, cu_fallback;
  uint8_t factor_dim, compute_input_type_b, mx_scale_a_type, mx_scale_b_type, mx_block_a, mx_block_b;
  bool use_gate_residual;
  uint8_t gate_type;
  bool scale_zero_point_a;
  uint8_t int4_encoding_a, fused_a2a;
  bool gsu_coalesced, uniform_summation_order;
  uint8_t tile_scheduling_mode;
  uint16_t scale_block_size_a;
  int32_t gsu, grouped_gemm_count;

  uint64_t m, n, k, batch;
  uint64_t lda, ldb, ldc, ldd;
  uint64_t workspace_size;
  double beta;
  uint64_t bias_length, workspace_size_grouped_gemm;
  uint64_t inc_a, inc_b, inc_c, inc_d;
  uint64_t stride_a, stride_b, stride_c, stride_d;
  double alpha;
  uint64_t a2a_world_size, a2a_extent;
} predjit_problem;

/* Calls the exported form of a function that takes problems. Other languages call that form themselves. */
#define PREDJIT_SIZED(function, ...) function##_sized(sizeof(predjit_problem), __VA_ARGS__)

/* Packed matrices and no epilogue. `in` is the type of A and B, and `out` that of C and D. */
PREDJIT_API predjit_status predjit_packed_problem_sized(size_t problem_size, uint8_t trans_a, uint8_t trans_b,
                                                        uint64_t m, uint64_t n, uint64_t k, uint8_t in, uint8_t out,
                                                        uint8_t compute, predjit_problem* problem);
#define predjit_packed_problem(...) PREDJIT_SIZED(predjit_packed_problem, __VA_ARGS__)

/* What every GEMM call has. Sizes and strides count elements, in column-major order. */
typedef struct predjit_gemm_arguments {
  size_t struct_size;
  uint8_t trans_a, trans_b, a_type, b_type, c_type, d_type;
  bool c_equals_d;
  uint64_t m, n, k, batch_count;
  uint64_t lda, ldb, ldc, ldd;
  uint64_t stride_a, stride_b, stride_c, stride_d;
  double alpha, beta;
  uint64_t workspace_size;
} predjit_gemm_arguments;
#define PREDJIT_GEMM_ARGUMENTS_INIT {.struct_size = sizeof(predjit_gemm_arguments), .batch_count = 1, .alpha = 1}

enum predjit_rocblas_function {
  PREDJIT_ROCBLAS_GEMM,
  PREDJIT_ROCBLAS_GEMM_BATCHED,
  PREDJIT_ROCBLAS_GEMM_STRIDED_BATCHED,
  PREDJIT_ROCBLAS_GEMM_EX,
  PREDJIT_ROCBLAS_GEMM_BATCHED_EX,
  PREDJIT_ROCBLAS_GEMM_STRIDED_BATCHED_EX
};

typedef struct predjit_rocblas_arguments {
  size_t struct_size;
  uint8_t function, compute_type;
  bool atomics_allowed, xf32_math_mode, force_valu_for_dgemm;
  uint8_t performance_metric;
  uint32_t flags; /* rocblas_gemm_flags */
  double alpha_imaginary, beta_imaginary;
} predjit_rocblas_arguments;
#define PREDJIT_ROCBLAS_ARGUMENTS_INIT                  \
  {.struct_size = sizeof(predjit_rocblas_arguments),    \
   .function = PREDJIT_ROCBLAS_GEMM_STRIDED_BATCHED_EX, \
   .atomics_allowed = true}

/* rocBLAS asks for the best solution of this problem, unless m, n or batch is 0. */
PREDJIT_API predjit_status predjit_rocblas_problem_sized(size_t problem_size, const predjit_gemm_arguments* gemm,
                                                         const predjit_rocblas_arguments* arguments,
                                                         predjit_problem* problem);
#define predjit_rocblas_problem(...) PREDJIT_SIZED(predjit_rocblas_problem, __VA_ARGS__)
/* The memory of a new rocBLAS handle on `arch`. */
PREDJIT_API predjit_status predjit_rocblas_default_workspace(const char* arch, uint64_t* bytes);

typedef struct predjit_hipblaslt_arguments {
  size_t struct_size;
  uint8_t compute_type, fast_input_type;
  bool c_api_heuristic, pointer_arrays, grouped, bias;
  uint8_t bias_type, bias_source, activation;
  bool gradient, aux;
  uint8_t aux_type, scale_a, scale_b, mx_block_a, mx_block_b;
  bool scale_c, scale_d, scale_alpha_vector, amax_d, swizzle_a, swizzle_b;
  int32_t split_k;
} predjit_hipblaslt_arguments;
#define PREDJIT_HIPBLASLT_ARGUMENTS_INIT \
  {.struct_size = sizeof(predjit_hipblaslt_arguments), .c_api_heuristic = true, .bias_source = PREDJIT_BIAS_D}

/* hipBLASLt asks for the top solutions of this problem. Both libraries ask again, with f32_xdl_math_op set to
   PREDJIT_TYPE_FLOAT, when XFloat32 finds nothing. */
PREDJIT_API predjit_status predjit_hipblaslt_problem_sized(size_t problem_size, const predjit_gemm_arguments* gemm,
                                                           const predjit_hipblaslt_arguments* arguments,
                                                           predjit_problem* problem);
#define predjit_hipblaslt_problem(...) PREDJIT_SIZED(predjit_hipblaslt_problem, __VA_ARGS__)

PREDJIT_END_C
