// A rocBLAS or hipBLASLt kernel library, as data. Selectors for any number of devices share one.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "predjit/error.hpp"
#include "predjit/solution.hpp"
#include "predjit/value.hpp"

namespace predjit {
namespace runtime {
class Store;
}

struct LibraryOptions {
  /// Picks the master in a folder that has several.
  std::string arch{};
  /// Whose rules to follow. If empty, the library's own contents decide.
  std::string profile{};
  /// The distance that replaces every table's own. If empty, TENSILE_METRIC gives it.
  std::string distance{};
};

struct SolutionInfo {
  int32_t index = -1;
  std::string name{};        ///< The record's `name`.
  std::string kernelName{};  ///< Its `kernelName` or, if it has none, its `name`.
  std::string file{};        ///< The child's name, which with `.co` is that of its code object; or the master's.
};

/// A shared handle: copies refer to the same library, and any thread may use it.
class PREDJIT_API Library {
 public:
  /// `path` is a master file, its folder, or a bundle. Children are read when a query first needs them.
  static Library open(const std::string& path, const LibraryOptions& options = {});

  /// The file that was opened.
  [[nodiscard]] const std::string& path() const;
  /// The rules that it follows, such as "tensile" or "tensilelite".
  [[nodiscard]] std::string_view profile() const;
  /// Whether it is hipBLASLt's dialect, and not rocBLAS's.
  [[nodiscard]] bool isTensileLite() const;
  /// The processors that the master names, sorted.
  [[nodiscard]] const std::vector<std::string>& architectures() const;

  /// Reads every child now. Throws for the first that is missing or broken, and if they lead in a circle.
  void loadAll() const;

  /// The solution with that index, or none. It may have to read every child.
  [[nodiscard]] Solution find(int32_t index) const;
  /// Read from the file on first use. After that it takes no lock, and the result lives as long as the library.
  [[nodiscard]] const SolutionInfo& info(Solution solution) const;
  /// The whole record, such as its `sizeMapping` and `problemType`. It is read anew on each call.
  [[nodiscard]] Value record(Solution solution) const;

  explicit Library(std::shared_ptr<runtime::Store> store) : store_(std::move(store)) {}
  /// For predjit's own tools.
  [[nodiscard]] const std::shared_ptr<runtime::Store>& store() const { return store_; }

 private:
  std::shared_ptr<runtime::Store> store_;
};

}  // namespace predjit
