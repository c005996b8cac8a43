// One query that a workload stands for.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "frontend/workload/call.hpp"
#include "predjit/device.hpp"
#include "predjit/problem.hpp"
#include "predjit/solution.hpp"

namespace predjit::workload {

enum class Blas : uint8_t { Rocblas, Hipblaslt };
constexpr std::string_view nameOf(Blas blas) { return blas == Blas::Rocblas ? "rocBLAS" : "hipBLASLt"; }

enum class Format : uint8_t {
  Case,
  Flags,
  RocblasBench,
  RocblasTrace,
  RocblasProfile,
  RocblasError,
  RocblasOverride,
  HipblasltBench,
  HipblasltProfile,
  HipblasltOverride,
  Suite,
  TunableOp,
  TransformerEngine,
  Aiter,
  Table
};

/// The BLAS library whose calls the format records. Nothing if it could be either.
constexpr std::optional<Blas> blasOf(Format format) {
  if (format >= Format::RocblasBench && format <= Format::RocblasOverride) return Blas::Rocblas;
  if (format >= Format::HipblasltBench && format <= Format::HipblasltOverride) return Blas::Hipblaslt;
  return format == Format::TransformerEngine ? std::optional(Blas::Hipblaslt) : std::nullopt;
}

/// How a file writes the library's index t.
enum class IndexEncoding : uint8_t {
  Plain,    ///< t, in hipBLASLt.
  PlusOne,  ///< t + 1, in rocBLAS of 2024.
  Negated,  ///< -t - 11, in later rocBLAS.
  Foreign   ///< No Tensile solution: "the default", a reserved number, or another back end's.
};

constexpr int64_t encodeIndex(int32_t index, IndexEncoding encoding) {
  const int64_t t = index;
  return encoding == IndexEncoding::Negated ? -t - 11 : encoding == IndexEncoding::PlusOne ? t + 1 : t;
}

/// The solution that the file's author used. Its number holds only for the author's build of the library.
struct RecordedIndex {
  int32_t written = 0;
  IndexEncoding encoding = IndexEncoding::Foreign;
  uint64_t begin = 0, end = 0;  ///< The bytes of the number in the file. Both are 0 if it has no one place.

  /// The library's own index.
  [[nodiscard]] constexpr std::optional<int32_t> index() const {
    if (encoding == IndexEncoding::Foreign) return std::nullopt;
    return encoding == IndexEncoding::Negated ? -(written + 11) : written - (encoding == IndexEncoding::PlusOne);
  }
  /// Whose library it numbers.
  [[nodiscard]] constexpr Blas blas() const {
    return encoding == IndexEncoding::Plain ? Blas::Hipblaslt : Blas::Rocblas;
  }
};

/// Its views are valid until the next entry is read.
struct Entry {
  Format format = Format::Case;
  uint64_t line = 0;      ///< From 1; 0 if it comes from the command line.
  std::string_view text;  ///< That line.
  uint64_t calls = 1;

  std::vector<Problem> problems;  ///< One, or the members of a group.
  bool grouped = false;
  [[nodiscard]] const Problem& problem() const { return problems.front(); }

  /// The BLAS library that the problems are filled for, which is the one that reads the opened library.
  Blas blas = Blas::Rocblas;
  Query query = Query::Best;
  uint32_t count = 1;           ///< How many solutions a ranked query asks for.
  bool retriesAsFloat = false;  ///< After an empty answer, ask again as fallBackToFloat says.
  bool returnsEarly = false;    ///< The BLAS library would not select at all.

  Device named;              ///< As far as the file says.
  bool ownHardware = false;  ///< `named` is a case's `hardware`, which wins over flags.
  Device device;             ///< After flags. Its `arch` or `cu_count` may still be unknown.

  /// The arguments as written, before the BLAS library changes any. A case has none.
  Call call;
  uint32_t columns = 0;  ///< How many cells a table's row has.
  bool headed = false;   ///< A header names those cells.
  std::optional<RecordedIndex> recorded;
  [[nodiscard]] std::string_view kernelName() const { return call.text(Key::Kernel); }
};

}  // namespace predjit::workload
