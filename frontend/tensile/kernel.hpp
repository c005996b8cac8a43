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
  /// In the older of the two spellings: 3 is a static grid, 4 a dynamic queue and 5 a hybrid of both.
  int64_t streamK = 0;
  int64_t streamKAtomic = 0, streamKForceDPOnly = 0, packBatchDims = 0;
  int64_t workspaceSizePerElemC = 0, workspaceSizePerElemBias = 0, synchronizerSizePerWG = 0;
  int64_t cuOccupancy = 0, activationFused = 1;

  static SizeMapping read(Reader& reader);
  auto operator<=>(const SizeMapping&) const = default;
};

/// What a handwritten kernel says of its workspace. A generated one leaves all this as it is here.
struct CustomKernel {
  enum class Workspace : uint8_t { None, SplitK, StreamK };
  bool handwritten = false;
  Workspace workspace = Workspace::None;
  std::array<int64_t, 3> macroTile{};
  int64_t workspaceSizePerElemC = 0, workspaceSizePerElemBias = 0;

  static CustomKernel read(Reader& reader);
  auto operator<=>(const CustomKernel&) const = default;
};

struct Kernel {
  SizeMapping sizes{};
  const Value* problemType = nullptr;  ///< A map, or null.
  CustomKernel custom{};

  /// A number or bool of the problem type. A string counts as 1 unless it is empty or "None".
  [[nodiscard]] int64_t typeNumber(std::string_view key, int64_t absent = 0) const;
  auto operator<=>(const Kernel&) const = default;
};

}  // namespace predjit::frontend
