// Picks kernels from a library for one device.
#pragma once

#include <memory>
#include <span>

#include "predjit/device.hpp"
#include "predjit/library.hpp"
#include "predjit/options.hpp"
#include "predjit/problem.hpp"

namespace predjit {
namespace runtime {
class Dispatcher;
class Overrides;
}  // namespace runtime

/// One solution's predicate, at the cost of one indirect call. Valid as long as the selector that made it.
class Acceptor {
 public:
  using Function = uint64_t (*)(const void* problem, const void* context, const void* data, void* unused);
  Acceptor(Function function, const void* context, const void* data)
      : function_(function), context_(context), data_(data) {}

  bool operator()(const Problem& problem) const { return function_(&problem, context_, data_, nullptr) != 0; }

 private:
  Function function_;
  const void *context_, *data_;
};

/// A shared handle that any number of threads may query at once. An answer depends only on the library, the device,
/// the options and the problem: nothing is cached. Once the files that a query needs have been read and compiled, it
/// takes no lock and allocates nothing. A query throws an Error only if such a file is missing or broken, or
/// if it needs a host ranker or filter that the options lack.
class PREDJIT_API Selector {
 public:
  Selector(const Library& library, const Device& device, const Options& options = {});
  /// Opens the library at `path` for this device.
  Selector(const std::string& path, const Device& device, const Options& options = {});

  /// The query that the BLAS library makes: `best` for rocBLAS, and the first of `top` for hipBLASLt.
  [[nodiscard]] Solution pick(const Problem& problem) const;
  /// `pick` for each problem. `out` must be as long as `problems`.
  void pickMany(std::span<const Problem> problems, std::span<Solution> out) const;
  [[nodiscard]] Query pickQuery() const { return pickQuery_; }

  /// Upstream's findBestSolution.
  [[nodiscard]] Solution best(const Problem& problem) const;
  /// Upstream's findTopSolutions, for as many as `out` holds. Returns how many there are. Asking for more can change
  /// the first, and a solution can come twice.
  size_t top(const Problem& problem, std::span<Solution> out) const;

  /// Upstream's findAllSolutions, by rising index. Returns how many there are. A result above `out.size()` means that
  /// they did not fit: call again with room for that many.
  size_t all(const Problem& problem, std::span<Solution> out) const;
  /// Likewise, every solution for the problem's GEMM type, whether or not it accepts the problem.
  size_t allOfType(const Problem& problem, std::span<Solution> out) const;

  /// For a grouped GEMM. The first problem picks the table, and a solution must accept every member.
  size_t topGrouped(std::span<const Problem> group, std::span<Solution> out) const;
  size_t allOfTypeGrouped(std::span<const Problem> group, std::span<Solution> out) const;
  /// The bytes of workspace that a grouped solution needs for `group`.
  [[nodiscard]] uint64_t groupWorkspace(Solution solution, std::span<const Problem> group) const;

  /// Any of the above but `accepts`, chosen at run time. Only the grouped queries read more than the first problem.
  size_t query(Query query, std::span<const Problem> problems, std::span<Solution> out) const;

  /// Whether the solution's own predicates pass.
  [[nodiscard]] bool accepts(Solution solution, const Problem& problem) const;
  /// The same, looked up once. Unless the engine is the interpreter, this waits for the solution's file to compile.
  [[nodiscard]] Acceptor acceptor(Solution solution) const;

  /// Reads and compiles, now, every file that this device can reach with `query`.
  void warmUp(Query query) const;
  /// The same for only the files that these problems reach.
  void warmUp(Query query, std::span<const Problem> problems) const;
  /// Which tier is serving, and why.
  [[nodiscard]] Status status() const;

  [[nodiscard]] const Library& library() const { return library_; }
  [[nodiscard]] const Device& device() const { return device_; }
  /// For predjit's own tools.
  [[nodiscard]] runtime::Dispatcher& dispatcher() const { return *dispatcher_; }
  /// Likewise. Null without an override file.
  [[nodiscard]] const runtime::Overrides* overrides() const { return overrides_.get(); }

 private:
  Library library_;
  Device device_;
  Query pickQuery_;
  std::shared_ptr<runtime::Dispatcher> dispatcher_;
  std::shared_ptr<const runtime::Overrides> overrides_;
};

}  // namespace predjit
