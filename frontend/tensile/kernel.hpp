// The numbers of a solution's record that selection reads.
#pragma once

#include <array>
#include <cstdint>

#include "frontend/format/reader.hpp"

namespace predjit::frontend {

/// A key that an older file lacks keeps the value that it then had implicitly.
struct SizeMapping {
  std::array<int64_t, 3> macroTile{1, 1, 1}, workGroup{1, 1, 1}, matrixInstruction{};
  int64_t depthU = 1, globalSplitU = 1, globalAccumulation = 0;
  int64_t streamK = 0, streamKAtomic = 0, packBatchDims = 0;
  int64_t workspaceSizePerElemC = 0, workspaceSizePerElemBias = 0, synchronizerSizePerWG = 0;
  int64_t cuOccupancy = 0, activationFused = 1;

  static SizeMapping read(Reader& reader);
  auto operator<=>(const SizeMapping&) const = default;
};

struct Kernel {
  SizeMapping sizes{};
  const Value* problemType = nullptr;  ///< A map, or null.

  /// A number or bool of the problem type. A string counts as 1 unless it is empty or "None".
  [[nodiscard]] int64_t typeNumber(std::string_view key, int64_t absent = 0) const;
  auto operator<=>(const Kernel&) const = default;
};

}  // namespace predjit::frontend
