// Turns a call as written into the problem that the BLAS library would select for.
#include "frontend/gemm/defaults.hpp"
#include "frontend/gemm/device.hpp"
#include "frontend/workload/describe.hpp"
#include "frontend/workload/devices.hpp"
#include "frontend/workload/formats.hpp"
#include "frontend/workload/text.hpp"
#include "ir/limits.hpp"
#include "predjit/blas.hpp"

namespace predjit::workload {
namespace {

using frontend::kHipblasltWorkspace;
using frontend::Profile;

constexpr size_t kMostMembers = 1U << 16;

template <class T>
T named(const Call& call, Key key, const NameTable<T>& table, T otherwise, std::string_view wanted) {
  if (!call.has(key)) return otherwise;
  const std::optional<T> value = table.find(call.text(key));
  if (!value) call.reject(key, wanted);
  return *value;
}

// A row-major product is the column-major product of the same matrices in the other order.
void fromRowMajor(Call& call) {
  if (const std::string_view both = call.text(Key::Transposes); both.size() == 2) {
    call.supply(Key::TransA, both.substr(0, 1));
    call.supply(Key::TransB, both.substr(1));
    call.erase(Key::Transposes);
  }
  // A linear layer multiplies by the transpose of its weights. A faulty value stays, to be refused.
  if (!call.has(Key::Transposes)) {
    call.supply(Key::TransA, "N");
    call.supply(Key::TransB, "T");
  }
  call.swap(Key::M, Key::N);
  call.swap(Key::TransA, Key::TransB);
  call.swap(Key::Lda, Key::Ldb);
  call.swap(Key::StrideA, Key::StrideB);
  call.swap(Key::AType, Key::BType);
  call.swap(Key::ScaleA, Key::ScaleB);
}

void applyFlags(Call& call, const ReadOptions& options) {
  using enum Key;
  // A general flag wins over the file's particular values too.
  for (const auto& [key, value] : options.arguments) {
    const auto erase = [&](std::initializer_list<Key> keys) {
      for (const Key each : keys) call.erase(each);
    };
    if (key == Type || key == InType) erase({InType, AType, BType, ComputeType, ComputeInputType});
    if (key == Type || key == OutType) erase({OutType, CType, DType});
    if (key == Transposes) erase({TransA, TransB});
    if (key == Scale) erase({ScaleA, ScaleB});
    // A function without a batch has no strides, whatever the tool's defaults are.
    if (key == Batch && !rocblasName(call.text(Function)).value_or(RocblasName{.batched = true}).batched)
      erase({StrideA, StrideB, StrideC, StrideD});
  }
  for (const auto& [key, value] : options.arguments) call.set(key, value);
}

void readNamedDevice(const Call& call, Device& device) {
  // Transformer Engine writes 100 major + minor, which leaves gfx900 to gfx90c open.
  const uint64_t capability = call.size(Key::Capability, 0);
  if (capability == 904 || capability == 905) device.arch = capability == 904 ? "gfx942" : "gfx950";
  if (const std::string_view arch = call.text(Key::Arch); startsWith(arch, "gfx")) {
    device.arch = arch;
    std::ranges::transform(device.arch, device.arch.begin(), lower);
  } else if (!arch.empty()) {
    const std::optional<Device> model = findDevice(arch);
    if (!model) call.reject(Key::Arch, "an architecture such as gfx942, or a device such as mi300x");
    device = *model;
  }
  device.cu_count = call.size(Key::CuCount, device.cu_count, UINT32_MAX);
}

class Filler {
 public:
  Filler(const Reading& reading, const Call& call)
      : reading_(reading), entry_(reading.entry), call_(call), function_(rocblasName(call.text(Key::Function))) {
    if (function_ && !function_->batched && byFlag(Key::Batch) && call.size(Key::Batch, 1) != 1)
      function_->batched = function_->strided = true;
    readTypes();
    gemm_.trans_a = transpose(Key::TransA, 0);
    gemm_.trans_b = transpose(Key::TransB, 1);
    readSizes();
    gemm_.alpha = call.number(Key::Alpha, 1);
    gemm_.beta = call.number(Key::Beta, 0);
  }

  [[nodiscard]] Problem forRocblas() const {
    static const NameTable<bool> kAtomics = {{true, "atomics_allowed rocblas_atomics_allowed 1"},
                                             {false, "atomics_not_allowed rocblas_atomics_not_allowed 0"}};
    RocblasArguments arguments{.gemm = gemm_, .function = rocblasFunction()};
    GemmArguments& gemm = arguments.gemm;
    const uint64_t usual = rocblasDefaultWorkspace(entry_.device.arch.c_str());
    gemm.workspace_size = call_.bytes(Key::Workspace, usual);
    // To rocblas-bench, 0 is no fixed workspace.
    const bool forBench = entry_.format == Format::RocblasBench || entry_.format == Format::Suite;
    if (gemm.workspace_size == 0 && forBench && !byFlag(Key::Workspace)) gemm.workspace_size = usual;
    // Only a trace shows the pointers. rocblas-bench works in place, as most applications do, where it can.
    const bool alike = gemm.ldc == gemm.ldd && gemm.stride_c == gemm.stride_d && gemm.c_type == gemm.d_type;
    gemm.c_equals_d = call_.has(Key::InPlace) ? call_.yes(Key::InPlace) : alike && !call_.yes(Key::OutOfPlace);

    const DataType compute = computeMode().first;
    arguments.compute_type = compute == DataType::XFloat32 ? DataType::Float : compute;
    arguments.xf32_math_mode = compute == DataType::XFloat32 || call_.size(Key::MathMode, 0, 1) == 1;
    arguments.atomics_allowed = named(call_, Key::AtomicsMode, kAtomics, true, "an atomics mode") &&
                                !call_.yes(Key::AtomicsNotAllowed) &&
                                (!call_.has(Key::AtomicsAllowed) || call_.yes(Key::AtomicsAllowed));
    arguments.flags = rocblasFlags();
    arguments.alpha_imaginary = call_.number(Key::AlphaImaginary, 0);
    arguments.beta_imaginary = call_.number(Key::BetaImaginary, 0);
    Problem problem = rocblasProblem(arguments);
    // The error line gives the strides as the function passed them on.
    problem.strided_batched &= !pointerArrays();
    return problem;
  }

  [[nodiscard]] Problem forHipblaslt() const {
    static const NameTable<bool> kCApi = {{true, "c 0"}, {false, "mix cpp 1 2"}};
    HipblasltArguments arguments{.gemm = gemm_};
    arguments.gemm.workspace_size = call_.bytes(Key::Workspace, kHipblasltWorkspace);
    arguments.gemm.c_equals_d = call_.yes(Key::InPlace);
    std::tie(arguments.compute_type, arguments.fast_input_type) = computeMode();
    if (call_.size(Key::MathMode, 0, 1) == 1 && gemm_.a_type == DataType::Float) {
      arguments.compute_type = DataType::XFloat32;
    }
    if (call_.has(Key::ComputeInputType)) arguments.fast_input_type = type(Key::ComputeInputType);
    arguments.c_api_heuristic = named(call_, Key::Api, kCApi, true, "c, mix or cpp");
    arguments.pointer_arrays = pointerArrays();
    arguments.grouped = entry_.grouped;
    readEpilogue(arguments);
    readScale(Key::ScaleA, arguments.scale_a, arguments.mx_block_a);
    readScale(Key::ScaleB, arguments.scale_b, arguments.mx_block_b);
    arguments.scale_c = call_.yes(Key::ScaleC);
    arguments.scale_d = call_.yes(Key::ScaleD);
    arguments.scale_alpha_vector = call_.yes(Key::ScaleAlphaVector);
    arguments.amax_d = call_.yes(Key::AmaxD);
    arguments.swizzle_a = call_.yes(Key::SwizzleA);
    arguments.swizzle_b = call_.yes(Key::SwizzleB);
    arguments.split_k = static_cast<int32_t>(call_.size(Key::SplitK, 0, INT32_MAX));
    return hipblasltProblem(arguments);
  }

 private:
  [[nodiscard]] bool byFlag(Key key) const {
    return std::ranges::any_of(reading_.options.arguments, [&](const auto& flag) { return flag.first == key; });
  }

  // Before ROCm 7 a library has one name for both encodings of fp8. Since then a bare name means OCP, which gfx94x
  // lacks; so there, a name that does not say which is the device's own.
  [[nodiscard]] DataType type(Key key) const {
    using enum DataType;
    const DataType written = call_.type(key);
    const bool e4m3 = written == Float8 || written == Float8_fnuz;
    if (!e4m3 && written != BFloat8 && written != BFloat8_fnuz) return written;
    const bool fnuz = reading_.options.profile >= Profile::Lite70 &&
                      (written == Float8_fnuz || written == BFloat8_fnuz || entry_.device.arch.starts_with("gfx94"));
    return e4m3 ? (fnuz ? Float8_fnuz : Float8) : (fnuz ? BFloat8_fnuz : BFloat8);
  }

  // From the first of `keys` that the call names.
  [[nodiscard]] DataType firstType(std::initializer_list<Key> keys) const {
    for (const Key key : keys) {
      if (call_.named(key)) return type(key);
    }
    return function_ && !function_->precision.empty() ? *typeNamed(function_->precision) : DataType::None;
  }

  void readTypes() {
    using enum Key;
    gemm_.a_type = firstType({AType, InType, Type});
    gemm_.b_type = firstType({BType, InType, Type});
    gemm_.c_type = firstType({CType, OutType, Type, DType});
    gemm_.d_type = firstType({DType, OutType, Type, CType});
    const bool a = gemm_.a_type != DataType::None, b = gemm_.b_type != DataType::None;
    const bool c = gemm_.c_type != DataType::None, d = gemm_.d_type != DataType::None;
    const std::string& hint = reading_.typeHint;
    if (!a && !b && !c && !d) {
      Call::lack(cat("a type", hint), Type, ", such as --type f16; or --a-type, --b-type and --out-type");
    }
    if (!a && !b) Call::lack(cat("the input type", hint), InType);
    if (!a || !b) Call::lack(cat("the type of ", a ? 'B' : 'A', hint), a ? BType : AType);
    if (!c || !d) Call::lack(cat("the output type", hint), OutType, ", such as --out-type bf16");
  }

  // The compute type, and the input type that a "fast" mode names.
  [[nodiscard]] std::pair<DataType, DataType> computeMode() const {
    using enum DataType;
    static const NameTable<DataType> kFast = {{Half, "f32_f16_r f32_f16 f32_fast_f16_r"},
                                              {BFloat16, "f32_bf16_r f32_bf16 f32_fast_bf16_r"}};
    // The functions without `_ex` compute in their own type, even Half.
    if (function_ && !function_->ex && !byFlag(Key::ComputeType)) return {gemm_.a_type, None};
    std::string_view name = call_.text(Key::ComputeType);
    if (name.empty()) {
      if (call_.named(Key::ComputeType)) Call::lack("the compute type", Key::ComputeType);
      return {usualComputeType(gemm_.a_type), None};
    }
    dropPrefix(name, "c_");
    if (const std::optional<DataType> plain = typeNamed(name); plain && plain != None) return {*plain, None};
    const std::optional<DataType> fast = kFast.find(name);
    if (!fast) call_.reject(Key::ComputeType, "a compute type", "such as f32, f64, i32, xf32, f32_f16 or f32_bf16");
    return {Float, *fast};
  }

  [[nodiscard]] Transpose transpose(Key key, size_t position) const {
    static const NameTable<Transpose> kNames = {
        {Transpose::N, "n 0 false no"}, {Transpose::T, "t 1 true yes"}, {Transpose::C, "c"}};
    if (call_.has(key)) return named(call_, key, kNames, Transpose::N, "N, T or C");
    const std::string_view both = call_.text(Key::Transposes);
    if (both.empty()) {
      Call::lack("its transposes", Key::Transposes,
                 entry_.format == Format::Table ? ", or --row-major if M counts the tokens of a linear layer" : "");
    }
    const std::optional<Transpose> one = both.size() == 2 ? kNames.find(both.substr(position, 1)) : std::nullopt;
    if (!one) call_.reject(Key::Transposes, "two of N, T and C, such as TN");
    return *one;
  }

  [[nodiscard]] uint64_t required(Key key, std::string_view name) const {
    if (!call_.has(key)) Call::lack(name, key);
    return call_.size(key, 0);
  }

  // No call has a leading dimension below the stored rows: the bench tools raise it, and so do we.
  void readSizes() {
    GemmArguments& g = gemm_;
    g.m = required(Key::M, "m");
    g.n = required(Key::N, "n");
    g.k = required(Key::K, "k");
    g.batch_count = function_ && !function_->batched ? 1 : call_.size(Key::Batch, 1);
    const bool plainA = g.trans_a == Transpose::N, plainB = g.trans_b == Transpose::N;
    g.lda = std::max(call_.size(Key::Lda, 0), plainA ? g.m : g.k);
    g.ldb = std::max(call_.size(Key::Ldb, 0), plainB ? g.k : g.n);
    // hipblaslt-bench packs C and D each on its own. Elsewhere a call that gives one of them has one matrix.
    const bool apart = entry_.format == Format::HipblasltBench;
    g.ldc = std::max(call_.size(call_.has(Key::Ldc) || apart ? Key::Ldc : Key::Ldd, 0), g.m);
    g.ldd = std::max(call_.size(Key::Ldd, apart ? 0 : g.ldc), g.m);
    g.stride_a = call_.size(Key::StrideA, g.lda * (plainA ? g.k : g.m));
    g.stride_b = call_.size(Key::StrideB, g.ldb * (plainB ? g.n : g.k));
    g.stride_c = call_.size(Key::StrideC, g.ldc * g.n);
    g.stride_d = call_.size(Key::StrideD, apart || g.ldd != g.ldc ? g.ldd * g.n : g.stride_c);
  }

  [[nodiscard]] bool pointerArrays() const {
    if (function_) return function_->batched && !function_->strided;
    return call_.has(Key::StridedBatch) && !call_.yes(Key::StridedBatch);
  }

  [[nodiscard]] RocblasFunction rocblasFunction() const {
    using enum RocblasFunction;
    if (!function_) return gemm_.batch_count == 1 && !call_.has(Key::StrideA) ? GemmEx : GemmStridedBatchedEx;
    // Only the functions with `_ex` take these.
    const bool ex = function_->ex || byFlag(Key::ComputeType) || byFlag(Key::DType) || byFlag(Key::Ldd);
    if (function_->strided) return ex ? GemmStridedBatchedEx : GemmStridedBatched;
    if (function_->batched) return ex ? GemmBatchedEx : GemmBatched;
    return ex ? GemmEx : Gemm;
  }

  // Bench lines give a number, and the other logs a name.
  [[nodiscard]] uint32_t rocblasFlags() const {
    static const NameTable<uint32_t> kNames = {{0, "none pack_int8 pack_int8x4 check_solution_index"},
                                               {kRocblasUseCuEfficiency, "use_cu_efficiency"},
                                               {kRocblasFp16AltImpl, "fp16_alt_impl"},
                                               {kRocblasFp16AltImplRnz, "fp16_alt_impl_rnz fp16_alt_impl_round"},
                                               {kRocblasStochasticRounding, "stochastic_rounding"}};
    if (call_.has(Key::Flags) && isDigit(call_.text(Key::Flags)[0])) return call_.size(Key::Flags, 0, UINT32_MAX);
    return named(call_, Key::Flags, kNames, 0U, "rocBLAS's flags as a number or a name");
  }

  void readEpilogue(HipblasltArguments& arguments) const {
    static const NameTable<Activation> kActivations = {
        {Activation::None, "none - 0"},  {Activation::Relu, "relu"},   {Activation::Gelu, "gelu"},
        {Activation::Dgelu, "dgelu"},    {Activation::Clamp, "clamp"}, {Activation::Silu, "swish silu"},
        {Activation::Sigmoid, "sigmoid"}};
    static const NameTable<BiasSource> kSources = {{BiasSource::A, "a"}, {BiasSource::B, "b"}, {BiasSource::D, "d"}};
    arguments.activation =
        named(call_, Key::Activation, kActivations, Activation::None, "none, relu, gelu, swish, clamp or sigmoid");
    arguments.bias = call_.yes(Key::Bias);
    arguments.bias_type = type(Key::BiasType);
    arguments.bias_source = named(call_, Key::BiasSource, kSources, BiasSource::D, "a, b or d");
    arguments.gradient = call_.yes(Key::Gradient);
    arguments.aux = call_.yes(Key::UseE);
    arguments.aux_type = type(Key::AuxType);
    if (call_.has(Key::Epilogue)) readEpilogueName(arguments);
  }

  // Such as `gelu_aux_bias` or `dgelubgrad`.
  void readEpilogueName(HipblasltArguments& arguments) const {
    std::string_view rest = call_.text(Key::Epilogue);
    const auto take = [&](std::string_view word) {
      const bool found = dropPrefix(rest, word);
      if (found) dropPrefix(rest, "_");
      return found;
    };
    if (take("-") || take("none") || take("default")) return;
    if (take("dgelu")) arguments.activation = Activation::Dgelu;
    if (take("gelu")) arguments.activation = Activation::Gelu;
    if (take("relu")) arguments.activation = Activation::Relu;
    if (take("aux")) arguments.aux = true;
    if (take("bias")) arguments.bias = true;
    if (take("bgrad")) {
      arguments.bias = arguments.gradient = true;
      arguments.bias_source = take("a") ? BiasSource::A : take("b") ? BiasSource::B : BiasSource::D;
    }
    if (!rest.empty()) call_.reject(Key::Epilogue, "an epilogue such as bias, gelu_aux_bias or bgradb");
  }

  void readScale(Key key, ScaleMode& mode, uint8_t& block) const {
    using Scaling = std::pair<ScaleMode, uint8_t>;
    static const NameTable<Scaling> kNames = {{{ScaleMode::None, 0}, "0 none false no"},
                                              {{ScaleMode::Scalar, 0}, "1 scalar true yes"},
                                              {{ScaleMode::Vector, 0}, "2 vector"},
                                              {{ScaleMode::None, 32}, "3 block"}};
    std::tie(mode, block) = named(call_, call_.has(key) ? key : Key::Scale, kNames, Scaling(),
                                  "none (0), scalar (1), vector (2) or block (3)");
  }

  const Reading& reading_;
  const Entry& entry_;
  const Call& call_;
  std::optional<RocblasName> function_;
  GemmArguments gemm_;
};

// A member that lacks a value of its own keeps that of the one before it.
void fillGroup(Reading& reading) {
  std::array<std::vector<std::string_view>, static_cast<size_t>(Key::StrideD) + 1> columns;
  size_t members = 1;
  for (const auto& [key, value] : reading.memberValues) {
    if (!reading.entry.call.offset(key)) continue;  // A flag has replaced it.
    columns[static_cast<size_t>(key)].push_back(value);
    members = std::max(members, columns[static_cast<size_t>(key)].size());
  }
  limits::check(members, kMostMembers, "members in a group");
  Call member = reading.entry.call;
  for (size_t i = 0; i < members; ++i) {
    for (size_t key = 0; key < columns.size(); ++key) {
      if (i < columns[key].size()) member.set(static_cast<Key>(key), columns[key][i]);
    }
    reading.entry.problems.push_back(Filler(reading, member).forHipblaslt());
    reading.entry.problems.back().grouped_gemm_count = static_cast<int32_t>(members);
  }
}

}  // namespace

void settleDevice(Reading& reading) {
  Entry& entry = reading.entry;
  const Device& flags = reading.options.device;
  entry.device = entry.named;
  if (!entry.ownHardware) {
    // A whole device takes the place of another, and so does not become an APU because that was one.
    if (!flags.arch.empty() && flags.cu_count != 0 &&
        (flags.cu_count != entry.named.cu_count || frontend::baseArch(flags.arch) != entry.named.arch))
      entry.device = {};
    overlay(entry.device, flags);
    if (!entry.named.arch.empty() && !flags.arch.empty() && flags.cu_count == 0 && entry.named.cu_count != 0 &&
        frontend::baseArch(flags.arch) != frontend::baseArch(entry.named.arch)) {
      reading.note(cat("the CU count, ", entry.named.cu_count, ", is that of the file's ",
                       frontend::baseArch(entry.named.arch), "; --cu-count gives another"));
    }
  }
  if (entry.device.arch.empty()) entry.device.arch = flags.arch.empty() ? reading.options.defaultArch : flags.arch;
  if (entry.device.cu_count == 0 && entry.device.arch == flags.arch) entry.device.cu_count = flags.cu_count;
  if (entry.device.cu_count == 0) {
    const Device given = std::exchange(entry.device, reading.options.defaultDevice);
    overlay(entry.device, given);
  }

  ReadOptions& options = reading.options;
  if (options.profileFor && reading.profiledArch != entry.device.arch) {
    options.profile = options.profileFor(entry.device.arch);
    reading.profiledArch = entry.device.arch;
  }
  entry.blas = isLite(options.profile) ? Blas::Hipblaslt : Blas::Rocblas;
}

void fillEntry(Reading& reading) {
  Entry& entry = reading.entry;
  Call& call = entry.call;
  if (entry.format == Format::Aiter || (entry.format == Format::Table && reading.options.rowMajor)) fromRowMajor(call);
  applyFlags(call, reading.options);
  readNamedDevice(call, entry.named);
  settleDevice(reading);
  entry.calls = call.size(Key::Calls, 1);
  entry.grouped = call.yes(Key::Grouped);

  if (entry.blas == Blas::Rocblas) {
    if (entry.grouped) {
      throw Error("wrong-library", "rocBLAS has no grouped GEMM", "give the library of hipBLASLt, which made the call");
    }
    for (const auto& [key, value] : reading.options.arguments) {
      if (key != Key::Bias && key != Key::BiasType && key != Key::Activation && key != Key::Scale) continue;
      throw Error("wrong-library", cat(std::ranges::find(callFlags(), key, &CallFlag::key)->name,
                                       " is for hipBLASLt, and the library is rocBLAS's"));
    }
    entry.problems.push_back(Filler(reading, call).forRocblas());
  } else {
    entry.grouped ? fillGroup(reading) : entry.problems.push_back(Filler(reading, call).forHipblaslt());
    // -1 asks for every solution, to time them all.
    if (call.text(Key::Requested) != "-1") entry.count = std::max<uint64_t>(call.size(Key::Requested, 1, INT32_MAX), 1);
  }
}

}  // namespace predjit::workload
