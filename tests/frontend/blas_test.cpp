#include "predjit/blas.hpp"

#include <gtest/gtest.h>

#include <type_traits>

namespace predjit {
namespace {

using enum DataType;

static_assert(std::is_trivially_copyable_v<RocblasArguments> && std::is_standard_layout_v<RocblasArguments>);
static_assert(std::is_trivially_copyable_v<HipblasltArguments> && std::is_standard_layout_v<HipblasltArguments>);

GemmArguments gemm(DataType in, DataType out) {
  GemmArguments g{.a_type = in, .b_type = in, .c_type = out, .d_type = out, .m = 10, .n = 20, .k = 30};
  g.batch_count = 4;
  g.lda = 11, g.ldb = 31, g.ldc = 12, g.ldd = 13;
  g.stride_a = 1000, g.stride_b = 2000, g.stride_c = 3000, g.stride_d = 4000;
  return g;
}

TEST(Rocblas, EachFunctionPassesItsOwnStrides) {
  using enum RocblasFunction;
  const auto filled = [](RocblasFunction function) {
    const Problem p = rocblasProblem({.gemm = gemm(Float, Float), .function = function, .compute_type = Float});
    return std::vector<uint64_t>{p.batch, p.stride_a, p.stride_d, p.ldd, p.strided_batched, p.c_equals_d};
  };
  using Row = std::vector<uint64_t>;
  EXPECT_EQ(filled(Gemm), (Row{1, 0, 0, 12, 1, 1}));
  EXPECT_EQ(filled(GemmBatched), (Row{4, 0, 0, 12, 0, 1}));
  EXPECT_EQ(filled(GemmStridedBatched), (Row{4, 1000, 3000, 12, 1, 1}));
  EXPECT_EQ(filled(GemmEx), (Row{1, 1, 1, 13, 1, 0}));
  EXPECT_EQ(filled(GemmBatchedEx), (Row{4, 330, 260, 13, 0, 0}));
  EXPECT_EQ(filled(GemmStridedBatchedEx), (Row{4, 1000, 4000, 13, 1, 0}));
}

TEST(Rocblas, CutsScalarsDown) {
  RocblasArguments arguments{.gemm = gemm(Half, Half), .compute_type = Float};
  arguments.gemm.alpha = 0.5, arguments.gemm.beta = -0.25, arguments.gemm.workspace_size = 1000;
  Problem p = rocblasProblem(arguments);
  EXPECT_EQ(p.alpha, 2);
  EXPECT_EQ(p.beta, 2);
  EXPECT_EQ(p.workspace_size, 768U);
  EXPECT_TRUE(p.high_precision_accumulate);

  arguments.gemm.alpha = 0, arguments.gemm.beta = 1, arguments.beta_imaginary = 1;
  p = rocblasProblem(arguments);
  EXPECT_EQ(p.k, 0U);
  EXPECT_EQ(p.beta, 2);
}

TEST(Rocblas, FlagsAndModesApplyOnlyToTheirTypes) {
  RocblasArguments arguments{.gemm = gemm(Float, Float), .compute_type = Float, .xf32_math_mode = true};
  arguments.flags = kRocblasUseCuEfficiency | kRocblasStochasticRounding;
  Problem p = rocblasProblem(arguments);
  EXPECT_EQ(p.performance_metric, Metric::CUEfficiency);
  EXPECT_FALSE(p.stochastic_rounding);
  EXPECT_TRUE(fallBackToFloat(p));
  EXPECT_FALSE(fallBackToFloat(p));

  arguments.gemm = gemm(Float8, Float8);
  p = rocblasProblem(arguments);
  EXPECT_TRUE(p.stochastic_rounding);
  EXPECT_EQ(p.f32_xdl_math_op, Float);
  EXPECT_EQ(rocblasDefaultWorkspace("gfx942:xnack-"), 128U << 20);
  EXPECT_EQ(rocblasDefaultWorkspace("gfx90a"), 32U << 20);
}

TEST(Hipblaslt, TheHeuristicSeesNoScalars) {
  HipblasltArguments arguments{.gemm = gemm(Half, Half), .compute_type = Half};
  arguments.gemm.trans_a = Transpose::C;
  const Problem p = hipblasltProblem(arguments);
  EXPECT_EQ(p.beta, 1);
  EXPECT_EQ(p.trans_a, Transpose::T);
  EXPECT_EQ(p.compute_type, Float);
  EXPECT_TRUE(p.high_precision_accumulate);
  arguments.c_api_heuristic = false;
  EXPECT_EQ(hipblasltProblem(arguments).beta, 0);
}

TEST(Hipblaslt, ChoosesTheComputeInputType) {
  const auto input = [](DataType a, DataType b, DataType fast) {
    HipblasltArguments arguments{.gemm = gemm(a, Half), .compute_type = Float, .fast_input_type = fast};
    arguments.gemm.b_type = b;
    return hipblasltProblem(arguments).compute_input_type;
  };
  EXPECT_EQ(input(Half, Float8, None), Float8);
  EXPECT_EQ(input(Half, BFloat16, None), Half);
  EXPECT_EQ(input(Float8, Half, Half), Half);
  EXPECT_EQ(input(BFloat8, Float8, None), BFloat8Float8);
  EXPECT_EQ(input(Float8_fnuz, BFloat8_fnuz, None), Float8BFloat8_fnuz);
}

TEST(Hipblaslt, FillsTheEpilogue) {
  HipblasltArguments arguments{.gemm = gemm(Half, Half), .compute_type = Float, .bias = true};
  arguments.bias_source = BiasSource::B;
  EXPECT_EQ(hipblasltProblem(arguments).bias_src, BiasSource::D);
  arguments.gradient = true;
  Problem p = hipblasltProblem(arguments);
  EXPECT_EQ(p.bias_length, 20U);
  EXPECT_EQ(p.bias_type, Half);
  EXPECT_FALSE(p.use_e);

  arguments.activation = Activation::Gelu;
  arguments.scale_b = ScaleMode::Vector;
  p = hipblasltProblem(arguments);
  EXPECT_EQ(p.activation_enum, Activation::Dgelu);
  EXPECT_EQ(p.activation_type, Activation::Hipblaslt_all);
  EXPECT_TRUE(p.use_e);
  EXPECT_EQ(p.use_scale_ab, ScaleMode::Scalar);
}

}  // namespace
}  // namespace predjit
