// Every spelling of an argument or a type that the formats use.
#include "frontend/workload/call.hpp"
#include "frontend/workload/text.hpp"
#include "ir/strings.hpp"

namespace predjit::workload {
namespace {

const NameTable<Key>& keys() {
  using enum Key;
  static const NameTable<Key> kKeys = {
      {M, "m sizem"},
      {N, "n sizen"},
      {K, "k sizek"},
      {Lda, "lda col_stride_a"},
      {Ldb, "ldb col_stride_b"},
      {Ldc, "ldc col_stride_c"},
      {Ldd, "ldd col_stride_d"},
      {StrideA, "stride_a batch_stride_a"},
      {StrideB, "stride_b batch_stride_b"},
      {StrideC, "stride_c batch_stride_c"},
      {StrideD, "stride_d batch_stride_d"},
      {Function, "function f rocblas_function"},
      {Transposes, "trans transpose transposes"},
      {TransA, "transA transposeA op_a"},
      {TransB, "transB transposeB op_b"},
      {Batch, "batch_count batch batches batch_size b"},
      {Alpha, "alpha"},
      {Beta, "beta"},
      {AlphaImaginary, "alphai"},
      {BetaImaginary, "betai"},
      {Workspace, "workspace user_allocated_workspace ws_max"},
      {InPlace, "c_equal_d c_equals_d"},
      {Type, "precision r type dtype data_type"},
      {InType, "input_type in_type in_dtype q_dtype_w"},
      {OutType, "output_type out_type out_dtype"},
      {AType, "a_type type_a"},
      {BType, "b_type type_b"},
      {CType, "c_type type_c"},
      {DType, "type_d"},
      {ComputeType, "compute_type comp"},
      {Flags, "flags"},
      {AtomicsMode, "atomics_mode"},
      {AtomicsAllowed, "atomics_allowed"},
      {AtomicsNotAllowed, "atomics_not_allowed"},
      {MathMode, "math_mode"},
      {OutOfPlace, "outofplace c_noalias_d"},
      {StridedBatch, "strided_batch strided_batched"},
      {Api, "api_method"},
      {Grouped, "grouped_gemm"},
      {Requested, "requested_solution requested_solution_num"},
      {ComputeInputType, "compute_input_typeA"},
      {Bias, "bias_vector bias use_bias"},
      {BiasType, "bias_type"},
      {BiasSource, "bias_source"},
      {Activation, "activation_type activation"},
      {Gradient, "gradient"},
      {UseE, "use_e"},
      {AuxType, "aux_type"},
      {Scale, "scaleAB"},
      {ScaleA, "scaleA"},
      {ScaleB, "scaleB"},
      {ScaleC, "scaleC"},
      {ScaleD, "scaleD"},
      {ScaleAlphaVector, "scaleAlpha_vector"},
      {AmaxD, "amaxD"},
      {SwizzleA, "swizzleA bpreshuffle"},
      {SwizzleB, "swizzleB"},
      {SplitK, "splitk gsu_vector"},
      {Epilogue, "epi epilogue"},
      {ScaleMode, "scale_mode"},
      {Capability, "dev_cap"},
      {Backend, "libtype"},
      {Calls, "call_count calls count counts"},
      {Arch, "gcnArchName arch gfx gpu"},
      {CuCount, "CUs cu_count cu_num"},
      {Index, "solution_index algo_id solidx"},
      {Kernel, "kernel_name solution_name"},
      {Ignored,
       "lde stride_e any_stride scale_type compute_input_typeB composite_compute_type algo algo_method api wgm "
       "wgm_vector activation_arg1 activation_arg2 amaxScaleA amaxScaleB scaleE use_user_args use_ext "
       "use_ext_setproblem row_stride_a row_stride_b row_stride_c row_stride_d initialization HMM verify v iters i "
       "cold_iters j device devices threads streams log_function_name log_datatype function_filter print_kernel_info "
       "print_solution_found rotating rotating_buffer flush flush_batch_count flush_memory_size use_gpu_timer "
       "skip_slow_solution_ratio norm_check unit_check allclose_check timing name category gpu_arch workspace_size "
       "us Gflops GB/s hipblaslt-Gflops hipblaslt-GB/s rocblas-Gflops tflops bw err_ratio ws_min aidx"},
  };
  return kKeys;
}

constexpr CallFlag kFlags[] = {
    {Key::M, "-m", "SIZE", "The rows of C and D"},
    {Key::N, "-n", "SIZE", "The columns of C and D"},
    {Key::K, "-k", "SIZE", "The length of the sum"},
    {Key::Batch, "--batch", "COUNT", "The batch count"},
    {Key::Transposes, "--trans", "NN|NT|TN|TT", "The transposes of A and B", "NN NT TN TT"},
    {Key::TransA, "--trans-a", "N|T|C", "The transpose of A", "N T C"},
    {Key::TransB, "--trans-b", "N|T|C", "The transpose of B", "N T C"},
    {Key::Type, "--type", "TYPE", "The type of all four matrices, such as f16, bf16, f32, f64, f8 or i8"},
    {Key::InType, "--in-type", "TYPE", "The type of A and B"},
    {Key::OutType, "--out-type", "TYPE", "The type of C and D"},
    {Key::AType, "--a-type", "TYPE", "The type of A"},
    {Key::BType, "--b-type", "TYPE", "The type of B"},
    {Key::CType, "--c-type", "TYPE", "The type of C"},
    {Key::DType, "--d-type", "TYPE", "The type of D"},
    {Key::ComputeType, "--compute-type", "TYPE", "Also xf32, f32_f16 or f32_bf16. By default at least 32 bits",
     "f32_f16 f32_bf16"},
    {Key::Lda, "--lda", "SIZE", "The leading dimension of A. By default each matrix is packed"},
    {Key::Ldb, "--ldb", "SIZE", "The leading dimension of B"},
    {Key::Ldc, "--ldc", "SIZE", "The leading dimension of C"},
    {Key::Ldd, "--ldd", "SIZE", "The leading dimension of D"},
    {Key::Alpha, "--alpha", "NUMBER", "By default 1"},
    {Key::Beta, "--beta", "NUMBER", "By default 0"},
    {Key::Workspace, "--workspace", "BYTES", "Such as 0 or 32MiB. Logs do not record it"},
    {Key::Bias, "--bias", "", "Add a bias vector"},
    {Key::BiasType, "--bias-type", "TYPE", "By default the type of D"},
    {Key::Activation, "--activation", "NAME", "none, relu, gelu, swish, clamp or sigmoid",
     "none relu gelu swish clamp sigmoid"},
    {Key::Scale, "--scale", "MODE", "How A and B are scaled: none, scalar, vector or block",
     "none scalar vector block"},
};

// The first name of each is the bench tools'.
const NameTable<DataType>& types() {
  using enum DataType;
  static const NameTable<DataType> kTypes = {
      {Half, "f16_r f16 h half fp16 float16"},
      {BFloat16, "bf16_r bf16 bfloat16"},
      {Float, "f32_r f32 s float fp32 float32 single"},
      {Double, "f64_r f64 d double fp64 float64"},
      {ComplexFloat, "f32_c c complex64 ComplexFloat c10::complex<float>"},
      {ComplexDouble, "f64_c z complex128 ComplexDouble c10::complex<double>"},
      {Int8, "i8_r i8 int8"},
      {Int8x4, "i8x4_r i8x4 int8x4"},
      {Int32, "i32_r i32 int32"},
      {XFloat32, "xf32_r xf32 tf32 XFloat32"},
      {Float8, "f8_r f8 fp8 float8 e4m3 float8_e4m3 float8_e4m3fn"},
      {BFloat8, "bf8_r bf8 bfloat8 e5m2 float8_e5m2"},
      {Float8_fnuz, "f8_fnuz_r f8_fnuz float8_fnuz float8_e4m3fnuz"},
      {BFloat8_fnuz, "bf8_fnuz_r bf8_fnuz bfloat8_fnuz float8_e5m2fnuz"},
      {Float6, "f6_r f6 fp6 float6"},
      {BFloat6, "bf6_r bf6 bfloat6"},
      {Float4, "f4_r f4 fp4 float4 float4_e2m1fn_x2"},
      {None, "none - default invalid non-supported"},
  };
  return kTypes;
}

}  // namespace

std::optional<Key> keyNamed(std::string_view name) {
  const std::optional<Key> key = keys().find(name);
  // The one place where punctuation matters: `d_type` is D's and `dtype` is everyone's.
  return key == Key::Type && name.size() >= 6 && endsWith(name, "type") && !endsWith(name, "dtype") &&
                 lower(name[name.size() - 6]) == 'd'
             ? Key::DType
             : key;
}

std::string nearestKey(std::string_view name) { return didYouMean(name, keys().names()); }

bool isSwitch(Key key) {
  using enum Key;
  constexpr Key kSwitches[] = {InPlace,    AtomicsAllowed, AtomicsNotAllowed,
                               OutOfPlace, Grouped,        Bias,
                               Gradient,   UseE,           ScaleA,
                               ScaleB,     ScaleC,         ScaleD,
                               AmaxD,      SwizzleA,       ScaleAlphaVector,
                               SwizzleB};
  return std::ranges::count(kSwitches, key) != 0;
}

std::span<const CallFlag> callFlags() { return kFlags; }

std::vector<std::string> usualValues(const CallFlag& flag) {
  std::vector<std::string> values;
  for (std::string_view name : types().names()) {
    const DataType type = *types().find(name);
    if (flag.valueName != "TYPE" || type == DataType::None || name != benchName(type)) continue;
    dropSuffix(name, "_r");
    if (type != DataType::XFloat32 || flag.key == Key::ComputeType) values.emplace_back(name);
  }
  for (std::string_view rest = flag.words; !rest.empty();) values.emplace_back(cut(rest, ' '));
  return values;
}

std::optional<DataType> typeNamed(std::string_view name) {
  dropPrefix(name, "torch.");
  return types().find(name);
}

std::string_view benchName(DataType type) {
  const auto found = std::ranges::find(types().names(), type, [](std::string_view name) { return types().find(name); });
  return found != types().names().end() ? *found : "none";
}

}  // namespace predjit::workload
