#include "frontend/workload/describe.hpp"

#include "frontend/gemm/device.hpp"
#include "frontend/gemm/problem_builder.hpp"
#include "frontend/workload/call.hpp"
#include "frontend/workload/text.hpp"
#include "ir/strings.hpp"

namespace predjit::workload {
namespace {

template <class Enum>
std::string lowerName(Enum value) {
  const Enumerator* known = enumType(value).numbered(static_cast<int64_t>(value));
  std::string name = known != nullptr ? known->name : cat(static_cast<int>(value));
  std::ranges::transform(name, name.begin(), lower);
  return name;
}

std::string_view shortened(std::string_view name) { return dropSuffix(name, "_r"), name; }

}  // namespace

std::string_view shortName(DataType type) { return shortened(benchName(type)); }

DataType usualComputeType(DataType input) {
  if (input == DataType::Int8 || input == DataType::Int8x4) return DataType::Int32;
  return frontend::elementSize(input) < 4 ? DataType::Float : input;
}

std::string_view computeModeOf(const Problem& p) {
  if (p.f32_xdl_math_op == DataType::XFloat32) return "xf32_r";
  const bool converts = p.compute_input_type != p.a_type || p.compute_input_type != p.b_type;
  if (converts && p.compute_input_type == DataType::Half) return "f32_f16_r";
  if (converts && p.compute_input_type == DataType::BFloat16) return "f32_bf16_r";
  return benchName(p.compute_type);
}

std::string transposesOf(const Problem& p) {
  const auto letter = [](Transpose trans) { return "NTC?"[std::min(static_cast<int>(trans), 3)]; };
  return {letter(p.trans_a), letter(p.trans_b)};
}

std::string typesOf(const Problem& p) {
  std::string text(shortName(p.a_type));
  if (p.b_type != p.a_type) text += cat(',', shortName(p.b_type));
  if (p.c_type != p.a_type || p.b_type != p.a_type || p.d_type != p.a_type) text += cat('>', shortName(p.c_type));
  if (p.d_type != p.c_type) text += cat(',', shortName(p.d_type));
  if (const std::string_view mode = computeModeOf(p); mode != benchName(usualComputeType(p.a_type))) {
    text += cat('/', shortened(mode));
  }
  return text;
}

std::string extrasOf(const Problem& p) {
  std::string text;
  const auto add = [&](bool holds, const auto&... parts) {
    if (holds) text += cat(text.empty() ? "" : " ", parts...);
  };
  const Problem packed = packedProblem(p.trans_a, p.trans_b, p.m, p.n, p.k, p.a_type, p.d_type, p.compute_type);
  add(p.lda != packed.lda, "lda=", p.lda);
  add(p.ldb != packed.ldb, "ldb=", p.ldb);
  add(p.ldc != packed.ldc, "ldc=", p.ldc);
  add(p.ldd != p.ldc, "ldd=", p.ldd);
  add(!p.strided_batched, "pointer-array");
  add(p.deterministic_mode, "no-atomics");
  add(p.fp16_alt_impl, "fp16-alt");
  add(p.use_bias != 0, "bias");
  add(p.use_gradient, "gradient");
  if (p.activation_enum != Activation::None) add(true, lowerName(p.activation_enum));
  add(p.use_e, "aux");
  if (p.use_scale_ab != ScaleMode::None) add(true, "scale=", lowerName(p.use_scale_ab));
  add(p.mx_block_a != 0 || p.mx_block_b != 0, "scale=block");
  add(p.use_scale_cd, "scale-cd");
  add(p.use_scale_alpha_vec != 0, "alpha-vector");
  add(p.output_amax_d, "amax");
  add(p.swizzle_a || p.swizzle_b, "swizzle");
  add(p.gsu != 0, "splitk=", p.gsu);
  return text;
}

std::string describe(const Problem& p) {
  const std::string extras = extrasOf(p);
  return cat(transposesOf(p), ' ', p.m, 'x', p.n, 'x', p.k, p.batch != 1 ? cat(" batch=", p.batch) : "", ' ',
             typesOf(p), extras.empty() ? "" : " ", extras);
}

std::string describe(const Device& device) {
  return cat(printable(frontend::baseArch(device.arch)), ", ", device.cu_count, " CUs", device.is_apu ? ", APU" : "");
}

}  // namespace predjit::workload
