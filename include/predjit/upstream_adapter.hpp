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
#include "predjit/upstream_convert.hpp"

namespace predjit::upstream {
namespace detail {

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
