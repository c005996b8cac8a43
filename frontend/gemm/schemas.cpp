// Derives the schemas of the problem and the context. Only this file of the library includes Hana.
#include "frontend/gemm/context.hpp"
#include "predjit/adapt.hpp"

namespace predjit::frontend {
// Hana adapts at most 39 members at a time, so each of these views shows it a part of the problem.
struct ProblemKind : Problem {};
struct ProblemExtras : Problem {};
struct ProblemSizes : Problem {};
}  // namespace predjit::frontend

BOOST_HANA_ADAPT_STRUCT(predjit::frontend::ProblemKind, trans_a, trans_b, a_type, b_type, c_type, d_type,
                        compute_input_type, high_precision_accumulate, f32_xdl_math_op, strided_batched,
                        stochastic_rounding, fp16_alt_impl, fp16_alt_impl_round, deterministic_mode, kernel_language,
                        arithmetic_unit, grouped_gemm, use_gradient, use_e, activation_no_guard, sparse, swizzle_a,
                        swizzle_b, output_amax_d, use_bias, activation_type, use_scale_ab, use_scale_cd,
                        use_scale_alpha_vec, use_device_user_arguments);
BOOST_HANA_ADAPT_STRUCT(predjit::frontend::ProblemExtras, bias_type, bias_src, activation_enum, activation_compute_type,
                        compute_type, e_type, performance_metric, c_equals_d, persistent_kernel_eligible, cu_fallback,
                        factor_dim, compute_input_type_b, mx_scale_a_type, mx_scale_b_type, mx_block_a, mx_block_b,
                        use_gate_residual, gate_type, scale_zero_point_a, int4_encoding_a, fused_a2a, gsu_coalesced,
                        uniform_summation_order, tile_scheduling_mode, scale_block_size_a);
BOOST_HANA_ADAPT_STRUCT(predjit::frontend::ProblemSizes, gsu, grouped_gemm_count, m, n, k, batch, lda, ldb, ldc, ldd,
                        workspace_size, beta, bias_length, workspace_size_grouped_gemm, inc_a, inc_b, inc_c, inc_d,
                        stride_a, stride_b, stride_c, stride_d, alpha, a2a_world_size, a2a_extent);
BOOST_HANA_ADAPT_STRUCT(predjit::frontend::QueryContext, lists, type_only, top, grouped);
BOOST_HANA_ADAPT_STRUCT(predjit::frontend::DeviceContext, arch, arch_known, cu_count, is_apu, chip_id, xcc_count,
                        lds_bytes, l2_bytes, clock_khz, memory_clock_khz);
BOOST_HANA_ADAPT_STRUCT(predjit::frontend::OptionContext, selection_method, solution_index, naive_search,
                        debug_selection, grid_kd_tree, grid_batch_exp, use_mesh, prediction_lib, streamk5_force_mode,
                        streamk_fixed_grid, streamk_dynamic_grid, streamk_max_cus, streamk_grid_multiplier,
                        streamk_data_parallel);
BOOST_HANA_ADAPT_STRUCT(predjit::frontend::Context, query, device, option);

namespace predjit {

// Neither is ever destroyed, as a background compile may outlive main.
const std::shared_ptr<const Schema>& frontend::sharedProblemSchema() {
  static const auto* const kSchema = [] {
    auto schema = std::make_shared<Schema>(sizeof(Problem));
    addFields<ProblemKind>(*schema);
    addFields<ProblemExtras>(*schema);
    addFields<ProblemSizes>(*schema);
    return new std::shared_ptr<const Schema>(std::move(schema));
  }();
  return *kSchema;
}

const std::shared_ptr<const Schema>& frontend::contextSchema() {
  static const auto* const kSchema = new std::shared_ptr<const Schema>(std::make_shared<Schema>(schemaOf<Context>()));
  return *kSchema;
}

const Schema& problemSchema() { return *frontend::sharedProblemSchema(); }

}  // namespace predjit
