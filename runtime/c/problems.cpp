// Fills problems from C.
#include "runtime/c/problems.hpp"

#include <boost/preprocessor/seq/for_each.hpp>
#include <cstddef>

#include "ir/strings.hpp"
#include "predjit/blas.hpp"
#include "runtime/flag.hpp"

using namespace predjit;
using namespace predjit::c;
using runtime::isSet;

#define PREDJIT_SAME_FIELD(r, data, field)                                      \
  static_assert(offsetof(predjit_problem, field) == offsetof(Problem, field) && \
                sizeof(predjit_problem::field) == sizeof(Problem::field));
// clang-format off
BOOST_PP_SEQ_FOR_EACH(PREDJIT_SAME_FIELD, ,
    (trans_a) (trans_b) (a_type) (b_type) (c_type) (d_type) (compute_input_type) (high_precision_accumulate)
    (f32_xdl_math_op) (strided_batched) (stochastic_rounding) (fp16_alt_impl) (fp16_alt_impl_round)
    (deterministic_mode) (kernel_language) (arithmetic_unit) (grouped_gemm) (use_gradient) (use_e)
    (activation_no_guard) (sparse) (swizzle_a) (swizzle_b) (output_amax_d) (use_bias) (activation_type) (use_scale_ab)
    (use_scale_cd) (use_scale_alpha_vec) (use_device_user_arguments) (bias_type) (bias_src) (activation_enum)
    (activation_compute_type) (compute_type) (e_type) (performance_metric) (c_equals_d) (persistent_kernel_eligible)
    (cu_fallback) (factor_dim) (compute_input_type_b) (mx_scale_a_type) (mx_scale_b_type) (mx_block_a) (mx_block_b)
    (use_gate_residual) (gate_type) (scale_zero_point_a) (int4_encoding_a) (fused_a2a) (gsu_coalesced)
    (uniform_summation_order) (tile_scheduling_mode) (scale_block_size_a) (gsu) (grouped_gemm_count) (m) (n) (k)
    (batch) (lda) (ldb) (ldc) (ldd) (workspace_size) (beta) (bias_length) (workspace_size_grouped_gemm) (inc_a)
    (inc_b) (inc_c) (inc_d) (stride_a) (stride_b) (stride_c) (stride_d) (alpha) (a2a_world_size) (a2a_extent))
// clang-format on
static_assert(sizeof(predjit_problem) == sizeof(Problem), "add a new field at the end of both, and to the list above");
static_assert(std::is_trivially_copyable_v<Problem>);
static_assert(PREDJIT_ROCBLAS_GEMM_STRIDED_BATCHED_EX == static_cast<int>(RocblasFunction::GemmStridedBatchedEx));

void c::checkProblemSize(size_t size) {
  if (size > sizeof(Problem)) {
    throw Error("bad-argument", "the caller's predjit_problem has fields that predjit " PREDJIT_VERSION " lacks",
                "link the release whose headers you compiled with, or a later one");
  }
  if (size < offsetof(Problem, workspace_size) || size % alignof(Problem) != 0) {
    throw Error("bad-argument", cat(size, " is not the size of a predjit_problem"));
  }
}

Problem c::widened(size_t size, const void* problem) {
  checkProblemSize(size);
  Problem whole;
  std::memcpy(static_cast<void*>(&whole), problem, size);
  return whole;
}

namespace {

template <class Enum>
Enum named(uint8_t number, const char* name) {
  return enumOf(number, static_cast<Enum>(enumType(Enum{}).values.back().value), name);
}

template <class Make>
predjit_status fill(size_t size, predjit_problem* problem, Make make) {
  return guarded([&] {
    checkProblemSize(size);
    const Problem made = make();
    std::memcpy(&need(problem, "problem"), &made, size);
  });
}

GemmArguments gemmOf(const predjit_gemm_arguments* gemm) {
  const predjit_gemm_arguments in = readStruct(gemm, "gemm");
  return {.trans_a = named<Transpose>(in.trans_a, "trans_a"),
          .trans_b = named<Transpose>(in.trans_b, "trans_b"),
          .a_type = named<DataType>(in.a_type, "a_type"),
          .b_type = named<DataType>(in.b_type, "b_type"),
          .c_type = named<DataType>(in.c_type, "c_type"),
          .d_type = named<DataType>(in.d_type, "d_type"),
          .c_equals_d = isSet(in.c_equals_d),
          .m = in.m,
          .n = in.n,
          .k = in.k,
          .batch_count = in.batch_count,
          .lda = in.lda,
          .ldb = in.ldb,
          .ldc = in.ldc,
          .ldd = in.ldd,
          .stride_a = in.stride_a,
          .stride_b = in.stride_b,
          .stride_c = in.stride_c,
          .stride_d = in.stride_d,
          .alpha = in.alpha,
          .beta = in.beta,
          .workspace_size = in.workspace_size};
}

}  // namespace

predjit_status predjit_packed_problem_sized(size_t problem_size, uint8_t trans_a, uint8_t trans_b, uint64_t m,
                                            uint64_t n, uint64_t k, uint8_t in, uint8_t out, uint8_t compute,
                                            predjit_problem* problem) {
  return fill(problem_size, problem, [&] {
    return packedProblem(named<Transpose>(trans_a, "trans_a"), named<Transpose>(trans_b, "trans_b"), m, n, k,
                         named<DataType>(in, "in"), named<DataType>(out, "out"), named<DataType>(compute, "compute"));
  });
}

predjit_status predjit_rocblas_problem_sized(size_t problem_size, const predjit_gemm_arguments* gemm,
                                             const predjit_rocblas_arguments* arguments, predjit_problem* problem) {
  return fill(problem_size, problem, [&] {
    const predjit_rocblas_arguments in = readStruct(arguments, "arguments");
    return rocblasProblem({.gemm = gemmOf(gemm),
                           .function = enumOf(in.function, RocblasFunction::GemmStridedBatchedEx, "function"),
                           .compute_type = named<DataType>(in.compute_type, "compute_type"),
                           .atomics_allowed = isSet(in.atomics_allowed),
                           .xf32_math_mode = isSet(in.xf32_math_mode),
                           .force_valu_for_dgemm = isSet(in.force_valu_for_dgemm),
                           .performance_metric = named<Metric>(in.performance_metric, "performance_metric"),
                           .flags = in.flags,
                           .alpha_imaginary = in.alpha_imaginary,
                           .beta_imaginary = in.beta_imaginary});
  });
}

predjit_status predjit_hipblaslt_problem_sized(size_t problem_size, const predjit_gemm_arguments* gemm,
                                               const predjit_hipblaslt_arguments* arguments, predjit_problem* problem) {
  return fill(problem_size, problem, [&] {
    const predjit_hipblaslt_arguments in = readStruct(arguments, "arguments");
    return hipblasltProblem({.gemm = gemmOf(gemm),
                             .compute_type = named<DataType>(in.compute_type, "compute_type"),
                             .fast_input_type = named<DataType>(in.fast_input_type, "fast_input_type"),
                             .c_api_heuristic = isSet(in.c_api_heuristic),
                             .pointer_arrays = isSet(in.pointer_arrays),
                             .grouped = isSet(in.grouped),
                             .bias = isSet(in.bias),
                             .bias_type = named<DataType>(in.bias_type, "bias_type"),
                             .bias_source = named<BiasSource>(in.bias_source, "bias_source"),
                             .activation = named<Activation>(in.activation, "activation"),
                             .gradient = isSet(in.gradient),
                             .aux = isSet(in.aux),
                             .aux_type = named<DataType>(in.aux_type, "aux_type"),
                             .scale_a = named<ScaleMode>(in.scale_a, "scale_a"),
                             .scale_b = named<ScaleMode>(in.scale_b, "scale_b"),
                             .mx_block_a = in.mx_block_a,
                             .mx_block_b = in.mx_block_b,
                             .scale_c = isSet(in.scale_c),
                             .scale_d = isSet(in.scale_d),
                             .scale_alpha_vector = isSet(in.scale_alpha_vector),
                             .amax_d = isSet(in.amax_d),
                             .swizzle_a = isSet(in.swizzle_a),
                             .swizzle_b = isSet(in.swizzle_b),
                             .split_k = in.split_k});
  });
}

predjit_status predjit_rocblas_default_workspace(const char* arch, uint64_t* bytes) {
  return guarded([&] { need(bytes, "bytes") = rocblasDefaultWorkspace(needText(arch, "arch")); });
}
