// The rows of a rocBLAS or hipBLASLt tuning override file, and what those libraries compare of them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "frontend/tensile/profile.hpp"
#include "predjit/error.hpp"
#include "predjit/problem.hpp"

namespace predjit::runtime {

/// A row applies to the problems that have its key. What a release does not compare is left at 0.
struct OverrideKey {
  std::array<uint64_t, 4> sizes{};
  std::array<DataType, 4> types{};
  std::array<bool, 3> flags{};
  std::array<uint64_t, 6> strides{};
  double beta = 0;

  static OverrideKey of(const Problem& problem, frontend::Profile profile);
  bool operator==(const OverrideKey&) const = default;
};

struct OverrideRow {
  uint64_t line = 0;
  /// The fields of the key as they are written, even where no call can have them. The rest are a packed problem's.
  Problem problem{};
  int32_t index = 0;         ///< The library's own.
  std::string kernelName{};  ///< Empty unless the file has that column.
};

struct OverrideFile {
  std::string path{}, text{};
  std::vector<OverrideRow> rows{};
  /// Each row that is passed over, as upstream passes over it: "override-unreadable" or "override-never-applies".
  std::vector<Error> skipped{};
};

/// Throws if there are too many rows, or a line is too long. It parses no row.
void checkOverrideLimits(const std::string& path, std::string_view contents);

/// Throws if the file cannot be read, or is no override file of the BLAS library that `profile` stands for.
OverrideFile readOverrideFile(const std::string& path, frontend::Profile profile);
/// The same for its contents. `path` is for messages.
OverrideFile parseOverrideFile(const std::string& path, std::string_view contents, frontend::Profile profile);

}  // namespace predjit::runtime
