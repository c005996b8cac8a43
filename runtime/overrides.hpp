// Applies a tuning override file in front of one selector's library. docs/overrides.md has the rules.
#pragma once

#include <unordered_map>

#include "predjit/selector.hpp"
#include "runtime/once.hpp"
#include "runtime/override_file.hpp"

namespace predjit::runtime {

class Store;

/// A row is looked up in the library when a problem first has its key. After that it takes no lock and no allocation.
/// Every `selector` below is the one that it was opened for.
class Overrides {
 public:
  /// From the options, else the environment, else a bundle that has one. Null if there is none. A file that only a
  /// variable names and that cannot be read gives no rows and one skipped fault, as upstream goes on without it.
  static std::shared_ptr<const Overrides> open(const Store& store, const Options& options);
  Overrides(OverrideFile file, frontend::Profile profile);

  [[nodiscard]] const OverrideFile& file() const { return file_; }

  struct Target {
    enum class State : uint8_t {
      Usable,
      Missing,  ///< No solution has the index.
      Renamed,  ///< The row names another kernel than the one at its index.
      Withheld  ///< hipBLASLt 6.4 hands out a Stream-K solution only when that method is chosen.
    };
    State state;
    Solution solution;
  };
  const Target& targetOf(const Selector& selector, uint32_t row) const;
  /// Null until the row has been looked up.
  [[nodiscard]] const Target* knownTarget(uint32_t row) const { return targets_[row].get(); }

  /// The rows with the problem's key, in the order in which they are tried.
  [[nodiscard]] std::span<const uint32_t> rowsFor(const Problem& problem) const;

  struct Hit {
    const OverrideRow* row = nullptr;  ///< Null if no override answers.
    Solution solution{};
  };
  /// Only the best and top queries are ever overridden.
  [[nodiscard]] Hit find(const Selector& selector, Query query, const Problem& problem) const;
  /// The whole answer to such a query. `out` is not empty.
  [[nodiscard]] size_t rank(const Selector& selector, Query query, const Problem& problem,
                            std::span<Solution> out) const;

  /// Looks up the rows, and compiles their solutions' predicates.
  void warmUp(const Selector& selector) const;
  void warmUp(const Selector& selector, const Problem& problem) const;

 private:
  struct Hash {
    size_t operator()(const OverrideKey& key) const noexcept;
  };
  [[nodiscard]] Target lookUp(const Selector& selector, const OverrideRow& row) const;

  OverrideFile file_;
  frontend::Profile profile_;
  std::unordered_map<OverrideKey, std::vector<uint32_t>, Hash> byKey_;
  std::vector<Once<Target>> targets_;
};

}  // namespace predjit::runtime
