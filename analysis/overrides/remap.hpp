// Rewrites the solution indices in a tuning file for another build of the library, by kernel name.
#pragma once

#include <string>
#include <vector>

#include "analysis/progress.hpp"
#include "predjit/device.hpp"
#include "predjit/library.hpp"
#include "predjit/options.hpp"

namespace predjit::analysis {

/// Throws unless it can stand in a `Git Version` line.
void requireRevision(std::string_view revision);

struct RemapOptions {
  /// Each field that is set wins over the file's. A whole device chooses among the solutions that share a name.
  Device device{};
  Options options{};
  /// Replaces the revision in the `Git Version` line.
  std::string gitVersion{};
  /// Removes the rows that cannot be mapped, whose numbers may mean other kernels in the new build.
  bool dropUnmapped = false;
};

struct RemappedRow {
  enum class Outcome : uint8_t {
    Mapped,
    Rejected,      ///< Mapped, but the kernel no longer accepts the row's problem.
    OtherLibrary,  ///< Its number is one of the other BLAS library's, and stays.
    Unmapped
  };
  Outcome outcome;
  uint64_t line;
  int64_t before = 0, after = 0;  ///< As the file writes them.
  std::string name{};
  std::string reason{};  ///< Empty if it is Mapped.
};

struct Remapped {
  std::string text;                ///< The file, with no other byte changed.
  std::vector<RemappedRow> rows;   ///< Those that name a solution or cannot be read, in order.
  std::vector<std::string> notes;  ///< What else the user must do before the new build reads the file.
};

/// `text` is an override file, a TunableOp file or another table with a column of indices. `name` is for messages.
Remapped remap(const Library& before, const Library& after, const std::string& name, std::string_view text,
               const RemapOptions& options = {}, const Progress& progress = {});

}  // namespace predjit::analysis
