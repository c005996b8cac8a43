// Lets a Selector stand behind upstream's SolutionLibrary interface, in Tensile and in TensileLite of ROCm 6.4 and of
// mid-2025. Everything is a template over upstream's types, so nothing of upstream is included here.
// docs/integration.md has the steps.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <filesystem>
#include <mutex>
#include <set>
#include <vector>

#include "predjit/selector.hpp"

namespace predjit::upstream {
namespace detail {

// Upstream renumbers its enums between releases, so they are paired by name, at compile time.
template <class Ours, class Theirs>
struct EnumTable {
  std::array<Ours, 64> values{};
  int paired = 0;

  constexpr void pair(Theirs theirs, Ours ours) {
    values.at(static_cast<size_t>(theirs)) = ours;
    paired += theirs != Theirs::Count ? 1 : 0;
  }
};

#define PREDJIT_PAIR_AS(theirs, ours) \
  if constexpr (requires { Theirs::theirs; }) table.pair(Theirs::theirs, Ours::ours)
#define PREDJIT_PAIR(name) PREDJIT_PAIR_AS(name, name)

template <class Ours, class Theirs>
constexpr EnumTable<Ours, Theirs> enumTable() {
  EnumTable<Ours, Theirs> table;
  PREDJIT_PAIR(None);
  PREDJIT_PAIR(Any);
  // Types.
  PREDJIT_PAIR(Float);
  PREDJIT_PAIR(Double);
  PREDJIT_PAIR(ComplexFloat);
  PREDJIT_PAIR(ComplexDouble);
  PREDJIT_PAIR(Half);
  PREDJIT_PAIR(BFloat16);
  PREDJIT_PAIR(XFloat32);
  PREDJIT_PAIR(Int8);
  PREDJIT_PAIR(Int8x4);
  PREDJIT_PAIR(Int32);
  PREDJIT_PAIR(Int64);
  PREDJIT_PAIR(Float8);
  PREDJIT_PAIR(BFloat8);
  PREDJIT_PAIR(Float8BFloat8);
  PREDJIT_PAIR(BFloat8Float8);
  PREDJIT_PAIR(Float8_fnuz);
  PREDJIT_PAIR(BFloat8_fnuz);
  PREDJIT_PAIR(Float8BFloat8_fnuz);
  PREDJIT_PAIR(BFloat8Float8_fnuz);
  // Activations.
  PREDJIT_PAIR(Abs);
  PREDJIT_PAIR(Clippedrelu);
  PREDJIT_PAIR(Exp);
  PREDJIT_PAIR(Gelu);
  PREDJIT_PAIR(Geluscaling);
  PREDJIT_PAIR(Leakyrelu);
  PREDJIT_PAIR(Relu);
  PREDJIT_PAIR(Sigmoid);
  PREDJIT_PAIR(Tanh);
  PREDJIT_PAIR_AS(DGelu, Dgelu);
  PREDJIT_PAIR(Silu);
  PREDJIT_PAIR(Swish);
  PREDJIT_PAIR(All);
  PREDJIT_PAIR(Hipblaslt_all);
  // Metrics, languages and units.
  PREDJIT_PAIR(Auto);
  PREDJIT_PAIR(CUEfficiency);
  PREDJIT_PAIR(DeviceEfficiency);
  PREDJIT_PAIR(ExperimentalGrid);
  PREDJIT_PAIR(ExperimentalDTree);
  PREDJIT_PAIR(ExperimentalStreamK);
  PREDJIT_PAIR(ExperimentalMLP);
  PREDJIT_PAIR(Assembly);
  PREDJIT_PAIR(Source);
  PREDJIT_PAIR(MFMA);
  PREDJIT_PAIR(VALU);
  return table;
}

#undef PREDJIT_PAIR
#undef PREDJIT_PAIR_AS

template <class Ours, class Theirs>
void convert(Ours& ours, Theirs theirs) {
  static constexpr EnumTable kTable = enumTable<Ours, Theirs>();
  static_assert(kTable.paired == static_cast<int>(Theirs::Count),
                "this release of upstream is newer than predjit's adapter: an enum has a value that it does not know");
  // Upstream leaves some fields uninitialized until a setter is called.
  ours = kTable.values[static_cast<size_t>(theirs) % kTable.values.size()];
}

template <class Theirs>
concept LiteProblem = requires(const Theirs& problem) { problem.useBias(); };

template <class Theirs>
void readClassic(const Theirs& in, Problem& p) {
  // A conjugate is the only operation there is.
  if (p.trans_a == Transpose::T && !in.aOps().empty()) p.trans_a = Transpose::C;
  if (p.trans_b == Transpose::T && !in.bOps().empty()) p.trans_b = Transpose::C;
  p.compute_input_type = p.a_type;
  p.stochastic_rounding = in.stochasticRounding();
  p.fp16_alt_impl = in.fp16AltImpl();
  p.fp16_alt_impl_round = in.fp16AltImplRound();
  convert(p.arithmetic_unit, in.arithmeticUnit());
}

template <class Theirs>
void readLite(const Theirs& in, Problem& p) {
  convert(p.compute_input_type, in.computeInputType());
  p.grouped_gemm = in.groupedGemm();
  p.grouped_gemm_count = in.groupedGemmCount();
  p.workspace_size_grouped_gemm = in.workspaceSizeGroupedGemm();
  p.use_device_user_arguments = in.getUseDeviceUserArguments();
  p.sparse = in.sparse();
  p.swizzle_a = in.swizzleTensorA();
  p.swizzle_b = in.swizzleTensorB();
  p.output_amax_d = in.outputAmaxD();
  p.use_gradient = in.useGradient();
  p.use_e = in.useE();
  if (p.use_e) convert(p.e_type, in.tensors()[Theirs::E].dataType());

  p.use_bias = in.useBias();
  p.bias_src = static_cast<BiasSource>(in.biasSrc());
  if (p.use_bias != 0 && !in.bias().sizes().empty()) {
    convert(p.bias_type, in.bias().dataType());
    p.bias_length = in.bias().sizes()[0];
  }
  const auto& scale = in.useScaleAB();
  p.use_scale_ab = scale.empty() ? ScaleMode::None : scale[0] == 'V' ? ScaleMode::Vector : ScaleMode::Scalar;
  p.use_scale_cd = in.useScaleCD();
  p.use_scale_alpha_vec = in.useScaleAlphaVec();
  convert(p.activation_type, in.activationType());
  convert(p.activation_compute_type, in.activationComputeType());
  p.activation_no_guard = in.activationNoGuard();

  const auto& parameters = in.getParams();
  convert(p.activation_enum, parameters.activationEnum());
  p.factor_dim = parameters.factorDim();
  p.gsu = parameters.gsu();
  if constexpr (requires { parameters.fallbackStatus(); }) p.cu_fallback = parameters.fallbackStatus();
}

// What tells devices apart: the processor, then the fields of Device that upstream has.
using DeviceKey = std::array<uint32_t, 7>;

template <class Gpu>
DeviceKey keyOf(const Gpu& gpu) {
  DeviceKey key{static_cast<uint32_t>(gpu.processor), static_cast<uint32_t>(gpu.computeUnitCount)};
  if constexpr (requires { gpu.isAPU; }) key[2] = gpu.isAPU;
  if constexpr (requires { gpu.analyticalHardware; }) {
    key[3] = gpu.properties.sharedMemPerBlock;
    key[4] = gpu.properties.l2CacheSize;
    key[5] = gpu.properties.clockRate;
    key[6] = gpu.properties.memoryClockRate;
  }
  return key;
}

// A list that is read without a lock and only grows, under its owner's.
template <class Node>
class Chain {
 public:
  template <class Key>
  [[nodiscard]] Node* find(const Key& key) const {
    Node* node = head_.load(std::memory_order_acquire);
    while (node != nullptr && node->key != key) node = node->next;
    return node;
  }
  Node& add(Node& node) {
    node.next = head_.load(std::memory_order_relaxed);
    head_.store(&node, std::memory_order_release);
    return node;
  }

 private:
  std::atomic<Node*> head_ = nullptr;
};

// Upstream's types, from the signature of SolutionLibrary::findAllSolutions.
template <class Method>
struct TypesIn;
template <class S, class L, class P, class H, class... SearchType>
struct TypesIn<std::set<std::shared_ptr<S>> (L::*)(const P&, const H&, SearchType...) const> {
  using Interface = L;
  using Problem = P;
  using Hardware = H;
  using Kernel = std::shared_ptr<S>;
  using Search = std::common_type<SearchType...>;
};
template <class Master>
using TypesOf = TypesIn<decltype(&decltype(Master::library)::element_type::findAllSolutions)>;

}  // namespace detail

/// Whether upstream's problem is a batched GEMM, as all of rocBLAS's and hipBLASLt's are, and no other contraction.
template <class Theirs>
bool isGemm(const Theirs& problem) {
  using namespace std::string_view_literals;
  const std::string_view a = problem.aNames(), b = problem.bNames();
  return (a == "ilk"sv || a == "lik"sv) && (b == "ljk"sv || b == "jlk"sv) && problem.problemSizes().size() == 4 &&
         problem.problemStrides().size() == 12;
}

/// From a ContractionProblem or ContractionProblemGemm for which `isGemm` holds. It allocates nothing.
template <class Theirs>
Problem problemFrom(const Theirs& in) {
  using detail::convert;
  Problem p;
  p.trans_a = in.aNames()[0] == 'l' ? Transpose::T : Transpose::N;
  p.trans_b = in.bNames()[0] == 'j' ? Transpose::T : Transpose::N;
  convert(p.a_type, in.a().dataType());
  convert(p.b_type, in.b().dataType());
  convert(p.c_type, in.c().dataType());
  convert(p.d_type, in.d().dataType());
  convert(p.compute_type, in.betaType());
  convert(p.f32_xdl_math_op, in.f32XdlMathOp());
  convert(p.kernel_language, in.kernelLanguage());
  convert(p.performance_metric, in.performanceMetric());
  p.high_precision_accumulate = in.highPrecisionAccumulate();
  p.strided_batched = in.stridedBatched();
  p.deterministic_mode = in.deterministicMode();
  p.c_equals_d = in.cEqualsD();
  p.persistent_kernel_eligible = in.getPersistentKernelEligibility();

  // Two blocks of memory, where the tensors' own sizes and strides would be eight.
  const auto *size = in.problemSizes().data(), *stride = in.problemStrides().data();
  p.m = size[0], p.n = size[1], p.batch = size[2], p.k = size[3];
  p.inc_a = stride[0], p.lda = stride[1], p.stride_a = stride[2];
  p.inc_b = stride[3], p.ldb = stride[4], p.stride_b = stride[5];
  p.inc_c = stride[6], p.ldc = stride[7], p.stride_c = stride[8];
  p.inc_d = stride[9], p.ldd = stride[10], p.stride_d = stride[11];
  p.workspace_size = in.workspaceSize();
  p.beta = in.beta();
  using Scalar = std::remove_cvref_t<decltype(in.alphaRestriction())>;
  p.alpha = in.alphaRestriction() == Scalar::One ? 1 : in.alphaRestriction() == Scalar::NegativeOne ? -1 : 2;

  if constexpr (detail::LiteProblem<Theirs>) {
    detail::readLite(in, p);
  } else {
    detail::readClassic(in, p);
  }
  return p;
}

/// From an AMDGPU or a hip::HipAMDGPU. A processor that upstream has no name for equals none that a library names.
template <class Gpu>
Device deviceFrom(const Gpu& gpu) {
  const detail::DeviceKey key = detail::keyOf(gpu);
  return {.arch = key[0] != 0 ? Gpu::toString(gpu.processor) : "gfxunknown",
          .cu_count = key[1],
          .is_apu = key[2],
          .lds_bytes = key[3],
          .l2_bytes = key[4],
          .clock_khz = key[5],
          .memory_clock_khz = key[6]};
}

/// What the two dialects' interfaces share. `install` makes one.
template <class Master, class Placeholder, class Gpu>
class Adapter : public detail::TypesOf<Master>::Interface {
 protected:
  using Types = detail::TypesOf<Master>;
  using Theirs = typename Types::Problem;
  using Hardware = typename Types::Hardware;
  using Kernel = typename Types::Kernel;

 public:
  Adapter(Master& master, const std::string& masterPath, Library library, Options options)
      : original_(master.library),
        master_(master),
        masterPath_(std::filesystem::absolute(masterPath)),
        library_(std::move(library)),
        options_(std::move(options)) {
    if (library_.isTensileLite() != detail::LiteProblem<Theirs>) {
      throw Error("wrong-library", "it is of the other BLAS library's dialect", {}, {.file = library_.path()});
    }
    // hipBLASLt applies its override file above this interface, and rocBLAS below it.
    if (library_.isTensileLite() && !options_.overrides) options_.overrides = "";
  }

  /// The selector that answers for that device, to warm it up or ask for its status.
  const Selector& selector(const Hardware& hardware) const { return on(hardware).selector; }

  std::string type() const override { return "predjit"; }
  std::string description() const override { return "predjit (" + library_.path() + ")"; }

  using Types::Interface::findBestSolution;
  // Only upstream's tables know a fitness.
  Kernel findBestSolution(const Theirs& problem, const Hardware& hardware, double* fitness) const override {
    if (fitness != nullptr || !isGemm(problem)) return original_->findBestSolution(problem, hardware, fitness);
    OnDevice& device = on(hardware);
    const Solution best = device.selector.best(problemFrom(problem));
    return best ? kernelFor(best, device, hardware) : nullptr;
  }

 protected:
  /// Up to `most` of the query's solutions, or all that it lists.
  template <class Kernels>
  Kernels ask(Query query, std::span<const Problem> problems, const Hardware& hardware, size_t most = 0) const {
    OnDevice& device = on(hardware);
    std::array<Solution, 8> few;
    std::vector<Solution> many;
    std::span<Solution> room;
    size_t count = lists(query) ? 4096 : most;
    do {
      if (count > few.size()) many.resize(count);
      room = {count > few.size() ? many.data() : few.data(), count};
      count = device.selector.query(query, problems, room);
    } while (count > room.size());

    Kernels kernels;
    if constexpr (requires { kernels.reserve(count); }) kernels.reserve(count);
    for (const Solution each : room.first(count)) kernels.insert(kernels.end(), kernelFor(each, device, hardware));
    return kernels;
  }

  /// Upstream's own tree, for the questions that a Selector does not answer.
  decltype(Master::library) original_;

 private:
  struct Known {
    int32_t key;
    Kernel kernel;
    Known* next = nullptr;
  };
  struct OnDevice {
    detail::DeviceKey key;
    Selector selector;
    OnDevice* next = nullptr;
    std::vector<detail::Chain<Known>> buckets = std::vector<detail::Chain<Known>>(kBuckets);
  };
  static constexpr uint32_t kBuckets = 1U << 14;

  OnDevice& on(const Hardware& hardware) const {
    const auto& gpu = static_cast<const Gpu&>(hardware);
    OnDevice* device = devices_.find(detail::keyOf(gpu));
    return device != nullptr ? *device : open(gpu);
  }

  [[gnu::noinline]] OnDevice& open(const Gpu& gpu) const {
    const std::lock_guard lock(growing_);
    if (OnDevice* device = devices_.find(detail::keyOf(gpu))) return *device;
    opened_.push_back({detail::keyOf(gpu), Selector(library_, deviceFrom(gpu), options_)});
    return devices_.add(opened_.back());
  }

  const Kernel& kernelFor(Solution solution, OnDevice& device, const Hardware& hardware) const {
    detail::Chain<Known>& bucket = device.buckets[solution.index % kBuckets];
    const Known* known = bucket.find(solution.index);
    return (known != nullptr ? *known : learn(solution, bucket, hardware)).kernel;
  }

  // Launching takes upstream's own object, so upstream still reads the children whose kernels are picked.
  [[gnu::noinline]] const Known& learn(Solution solution, detail::Chain<Known>& bucket,
                                       const Hardware& hardware) const {
    const SolutionInfo& info = library_.info(solution);
    const std::lock_guard lock(growing_);
    if (const Known* known = bucket.find(solution.index)) return *known;

    Placeholder child;
    child.masterSolutions = &master_.solutions;
    child.solutionsGuard = &master_.solutionsGuard;
    child.libraryDirectory = masterPath_.parent_path();
    child.filePrefix = info.file;
    child.suffix = masterPath_.extension();
    const bool inChild = solution.file != 0;
    // Upstream crashes on a child that is missing.
    if (inChild && !loaded(info.index) && exists(masterPath_.parent_path() / (info.file + child.suffix))) {
      child.loadPlaceholderLibrary();
    }
    const Kernel kernel = loaded(info.index);
    if (!kernel || kernel->kernelName != info.kernelName) {
      throw Error("library-changed", "upstream's library lacks " + info.name + " at " + std::to_string(info.index),
                  "open the same build on both sides, or compile the bundle again", {.file = library_.path()});
    }
    if constexpr (detail::LiteProblem<Theirs>) {
      if (inChild) kernel->codeObjectFilename = child.getCodeObjectFileName();
    } else {
      if (inChild) kernel->codeObjectFilename = child.getCodeObjectFileName(hardware, *kernel);
    }
    known_.push_back({info.index, kernel});
    return bucket.add(known_.back());
  }

  Kernel loaded(int32_t index) const {
    const std::lock_guard lock(master_.solutionsGuard);
    const auto found = master_.solutions.find(index);
    return found != master_.solutions.end() ? found->second : nullptr;
  }

  Master& master_;  // It owns this.
  std::filesystem::path masterPath_;
  Library library_;
  Options options_;
  mutable detail::Chain<OnDevice> devices_;
  mutable std::mutex growing_;
  mutable std::deque<OnDevice> opened_;
  mutable std::deque<Known> known_;
};

namespace detail {

template <class Master, class Placeholder, class Gpu>
class ClassicAdapter final : public Adapter<Master, Placeholder, Gpu> {
  using Base = Adapter<Master, Placeholder, Gpu>;
  using typename Base::Hardware;
  using typename Base::Theirs;
  using Set = std::set<typename Base::Kernel>;

 public:
  using Base::Base;

  Set findAllSolutions(const Theirs& problem, const Hardware& hardware) const override {
    if (!isGemm(problem)) return this->original_->findAllSolutions(problem, hardware);
    return this->template ask<Set>(Query::All, std::array{problemFrom(problem)}, hardware);
  }
  Set findAllSolutionsMatchingType(const Theirs& problem, const Hardware& hardware) const override {
    if (!isGemm(problem)) return this->original_->findAllSolutionsMatchingType(problem, hardware);
    return this->template ask<Set>(Query::AllOfType, std::array{problemFrom(problem)}, hardware);
  }
};

template <class Master, class Placeholder, class Gpu>
class LiteAdapter final : public Adapter<Master, Placeholder, Gpu> {
  using Base = Adapter<Master, Placeholder, Gpu>;
  using typename Base::Hardware;
  using typename Base::Kernel;
  using typename Base::Theirs;
  using Search = typename TypesOf<Master>::Search::type;
  using Group = std::vector<Theirs>;
  using Ranked = std::vector<Kernel>;
  using Set = std::set<Kernel>;

 public:
  using Base::Base;
  using Base::findBestSolution;

  Ranked findTopSolutions(const Theirs& problem, const Hardware& hardware, int count) const override {
    if (!isGemm(problem)) return this->original_->findTopSolutions(problem, hardware, count);
    const Problem ours = problemFrom(problem);
    return this->template ask<Ranked>(Query::Top, {&ours, 1}, hardware, roomFor(count));
  }
  Ranked findTopSolutionsGroupedGemm(const Group& group, const Hardware& hardware, int count) const override {
    if (!allGemms(group)) return this->original_->findTopSolutionsGroupedGemm(group, hardware, count);
    return this->template ask<Ranked>(Query::GroupTop, problemsFrom(group), hardware, roomFor(count));
  }
  Set findAllSolutions(const Theirs& problem, const Hardware& hardware, Search search) const override {
    const bool byType = search == Search::GEMM_TYPE_ONLY;
    if ((!byType && search != Search::DEFAULT) || !isGemm(problem)) {
      return this->original_->findAllSolutions(problem, hardware, search);
    }
    return this->template ask<Set>(byType ? Query::AllOfType : Query::All, std::array{problemFrom(problem)}, hardware);
  }
  Set findAllSolutionsGroupedGemm(const Group& group, const Hardware& hardware, Search search) const override {
    if (search != Search::GEMM_TYPE_ONLY || !allGemms(group)) {
      return this->original_->findAllSolutionsGroupedGemm(group, hardware, search);
    }
    return this->template ask<Set>(Query::GroupAllOfType, problemsFrom(group), hardware);
  }

  Kernel findBestSolution(const Group& group, const Hardware& hardware, double* fitness) const override {
    return this->original_->findBestSolution(group, hardware, fitness);
  }
  Kernel getSolutionByIndex(const Theirs& problem, const Hardware& hardware, int index) const override {
    return this->original_->getSolutionByIndex(problem, hardware, index);
  }

 private:
  // Callers pass INT_MAX to mean all, and no library has a million solutions.
  static size_t roomFor(int count) { return std::clamp(count, 0, 1 << 20); }
  static bool allGemms(const Group& group) { return !group.empty() && std::ranges::all_of(group, isGemm<Theirs>); }
  static std::vector<Problem> problemsFrom(const Group& group) {
    std::vector<Problem> problems;
    problems.reserve(group.size());
    for (const Theirs& member : group) problems.push_back(problemFrom(member));
    return problems;
  }
};

}  // namespace detail

/// Makes predjit answer for `master`, which upstream has loaded from `masterPath`, before any thread uses it. `library`
/// is the same file, or a bundle of it. `Placeholder` is upstream's PlaceholderLibrary for the master's problem type.
/// Every Hardware that is passed must be a `Gpu`. The result lives as long as the master.
template <class Placeholder, class Gpu, class Master>
const Adapter<Master, Placeholder, Gpu>& install(Master& master, const std::string& masterPath, const Library& library,
                                                 const Options& options = {}) {
  using Made = std::conditional_t<detail::LiteProblem<typename detail::TypesOf<Master>::Problem>,
                                  detail::LiteAdapter<Master, Placeholder, Gpu>,
                                  detail::ClassicAdapter<Master, Placeholder, Gpu>>;
  const auto adapter = std::make_shared<Made>(master, masterPath, library, options);
  master.library = adapter;
  return *adapter;
}

}  // namespace predjit::upstream
