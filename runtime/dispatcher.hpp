// Sends a query to each file's best tier: its plan if it has one, and otherwise the interpreter.
#pragma once

#include <array>

#include "predjit/options.hpp"
#include "runtime/host.hpp"
#include "runtime/interpreter.hpp"
#include "runtime/native/walker.hpp"
#include "runtime/store.hpp"

namespace predjit::runtime {

/// What evaluating one file's expressions takes.
struct Interpreted {
  const ir::Pool* pool;
  const void* context;
};

class Dispatcher : public std::enable_shared_from_this<Dispatcher> {
 public:
  /// The query part of `context` is ignored. Must be owned by a shared_ptr.
  Dispatcher(std::shared_ptr<Store> store, const frontend::Context& context, const Options& options);

  [[nodiscard]] Store& store() const { return *store_; }
  [[nodiscard]] const frontend::Context& context(Query query) const { return contexts_[static_cast<int>(query)]; }

  /// `out` is not empty. Start at file 0.
  uint32_t rank(uint32_t file, const Request& request, std::span<Solution> out) {
    const Plan* plan = request.trace == nullptr ? planFor(file, request.query) : nullptr;
    if (plan == nullptr) return rankWithoutPlan(file, request, out);
    if (out.size() > 1 || !request.group.empty()) return walkRank(*this, *plan, file, request, out);
    return (out[0] = walkPick(*this, *plan, file, request)) ? 1 : 0;
  }
  void list(uint32_t file, const Request& request, Listing& listing) {
    const Plan* plan = request.trace == nullptr ? planFor(file, request.query) : nullptr;
    plan != nullptr ? walkList(*this, *plan, file, request, listing) : interpretList(*this, file, request, listing);
  }

  uint32_t rankChild(uint32_t file, const Request& request, std::span<Solution> out) {
    return rank(file, deeper(file, request), out);
  }
  void listChild(uint32_t file, const Request& request, Listing& listing) {
    list(file, deeper(file, request), listing);
  }

  /// Null while the file is interpreted for that query.
  [[nodiscard]] const Plan* publishedPlan(uint32_t file, Query query) const {
    return plans_[slotOf(file, query)].load(std::memory_order_acquire);
  }
  /// The same, but it counts as a use, which may bring the plan about.
  const Plan* planFor(uint32_t file, Query query) {
    const Plan* plan = publishedPlan(file, query);
    return plan != nullptr ? plan : tierUp(file, query);
  }
  /// Waits for the plan. Null if the engine is the interpreter, or compiling fails.
  const Plan* compileNow(uint32_t file, Query query);
  /// Reads and compiles every file that the device can reach.
  void warmUp(Query query);

  const Interpreted& interpreted(uint32_t file) {
    return parts_[file].interpreted.getOr(
        [&] { return Interpreted{store_->load(file).module.pool.get(), &context(Query::Accepts)}; });
  }

  /// The interpreter's index for a node of a file that is loaded.
  [[nodiscard]] const search::Index& indexOf(uint32_t file, const Loaded& loaded, uint32_t node) const {
    return variants_ == search::Variants{} ? loaded.indexOf(node) : variantOf(file, loaded, node);
  }
  [[nodiscard]] const Host& host() const { return host_; }

  [[nodiscard]] Status status() const;

 private:
  struct Part {
    std::array<std::atomic<uint32_t>, kQueryCount> interpretedCalls{};
    std::array<std::atomic<bool>, kQueryCount> failed{};
    Once<Interpreted> interpreted;
    Once<std::vector<Once<search::Blob>>> variants;
  };

  // Where a query can go from a file.
  struct Onward {
    std::vector<uint32_t> children;
    bool tablesLeadOn = false;  // Whether some row of a table is no solution.
  };

  // Eight files share a cache line for each query.
  static size_t slotOf(uint32_t file, Query query) {
    return (size_t{file} / 8 * kQueryCount + static_cast<size_t>(query)) * 8 + file % 8;
  }
  [[nodiscard]] Request deeper(uint32_t file, Request request) const {
    if (++request.depth > 1) [[unlikely]] {
      admitNested(file, request);
    }
    return request;
  }
  void admitNested(uint32_t file, const Request& request) const;
  /// Whether a forced solution takes the tree's place. Such a part never gets a plan, so no other query pays for it.
  [[nodiscard]] bool isForced(uint32_t file, Query query) const {
    return file == 0 && query == Query::Best && context(query).option.solution_index >= 0;
  }
  Solution forcedSolution();
  uint32_t rankWithoutPlan(uint32_t file, const Request& request, std::span<Solution> out);
  [[nodiscard]] const search::Index& variantOf(uint32_t file, const Loaded& loaded, uint32_t node) const;
  Onward warmUpPart(uint32_t file, Query query);
  const Plan* tierUp(uint32_t file, Query query);
  const Plan* publish(uint32_t file, Query query, const Plan* plan);
  void giveUp(uint32_t file, Query query, const std::string& reason);

  std::shared_ptr<Store> store_;
  Growing<std::atomic<const Plan*>> plans_;
  Growing<Part> parts_;
  std::array<frontend::Context, kQueryCount> contexts_;
  Engine engine_;
  CodeOptions code_;
  search::Variants variants_;
  Host host_;
  Once<std::string> firstFailure_;
  Once<Solution> forced_;
  std::atomic<uint64_t> compileNanoseconds_ = 0;
};

}  // namespace predjit::runtime
