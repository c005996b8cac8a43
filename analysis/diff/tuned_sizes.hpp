// The problems that a library was tuned for: each key of each table, with the types and transposes of its solution.
#pragma once

#include <array>
#include <optional>
#include <unordered_map>
#include <vector>

#include "analysis/progress.hpp"
#include "frontend/gemm/problem_builder.hpp"
#include "predjit/selector.hpp"

namespace predjit::analysis {

/// Matrices are packed. Each problem comes once, and those of one kind come together, by rising size.
class TunedSizes {
 public:
  /// Without `workspace`, problems have what the BLAS library usually offers.
  explicit TunedSizes(std::optional<uint64_t> workspace = {}) : workspace_(workspace) {}

  /// Adds those of the tables that the selector's device reaches.
  void add(const Selector& selector, const Progress& progress = {});

  [[nodiscard]] size_t size() const { return sizes_.size(); }
  [[nodiscard]] Problem operator[](size_t i) const;

 private:
  class Walk;
  // A library has a million sizes but few kinds: all that a problem holds besides its sizes.
  struct Size {
    uint32_t kind;
    std::array<uint64_t, 4> sizes;
    auto operator<=>(const Size&) const = default;
  };
  uint32_t kindOf(const frontend::ProblemBuilder& problem);

  std::optional<uint64_t> workspace_;
  std::vector<frontend::ProblemBuilder> kinds_;
  std::unordered_map<std::string, uint32_t> kindsByKey_;
  std::vector<Size> sizes_;
};

/// Devices that between them reach every table: for each architecture, each CU count that the master names, and the
/// largest product that has another. Only those that agree with what `given` sets.
std::vector<Device> tunedDevices(const Library& library, const Device& given);

}  // namespace predjit::analysis
