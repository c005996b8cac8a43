// Which kernels one library has that another lacks, and whose predicates differ.
#pragma once

#include <string>
#include <vector>

#include "analysis/progress.hpp"
#include "predjit/library.hpp"

namespace predjit::analysis {

struct SolutionDifference {
  enum class Kind : uint8_t { Added, Removed, Changed };
  Kind kind;
  std::string name;
  std::vector<int32_t> before{}, after{};  ///< The indices that have the name.
  /// For a change: the tests that only one side makes. A test that reads the same but means something else, under
  /// another profile or for other kernel constants, is in both.
  std::vector<std::string> dropped{}, gained{};
};
std::string_view nameOf(SolutionDifference::Kind kind);

struct SolutionDiff {
  std::vector<SolutionDifference> differences;  ///< By kind, then name.
  uint64_t unchanged = 0;
};

/// Neither numbering nor the order of an And's operands is a difference.
SolutionDiff diffSolutions(const Library& before, const Library& after, const Progress& progress = {});

}  // namespace predjit::analysis
