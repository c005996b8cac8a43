// How a selector runs, and what it reports about that.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace predjit {

enum class Engine : uint8_t {
  Tiered,       ///< The interpreter answers at once, and a background thread compiles what gets hot.
  Jit,          ///< Each file is compiled before its first answer.
  Interpreter,  ///< Nothing is ever compiled.
};

/// The instructions that native code may use. A level that the processor lacks is lowered to one that it has.
enum class Isa : uint8_t { Host, Baseline, Avx2, Avx512 };

struct Options {
  Engine engine = Engine::Tiered;
  Isa isa = Isa::Host;
  /// Names compiled functions to perf and gdb. They then stay in memory until the process ends.
  /// PREDJIT_SYMBOLS=1 turns it on too.
  bool symbols = false;
  /// Upstream's experimental selection; 2 turns on hipBLASLt's Stream-K rows. If unset, it comes from
  /// TENSILE_SOLUTION_SELECTION_METHOD for hipBLASLt and TENSILE_EXPERIMENTAL_SELECTION for rocBLAS.
  std::optional<int32_t> selectionMethod{};
  /// The path of a tuning override file, or an empty string for none. If unset, it comes from
  /// HIPBLASLT_TUNING_OVERRIDE_FILE for hipBLASLt and ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH for rocBLAS.
  std::optional<std::string> overrides{};
};

/// A part is one file for one kind of query. Only the parts that have been used or warmed up count.
struct Status {
  uint32_t nativeParts = 0;
  uint32_t interpretedParts = 0;
  /// Why some are interpreted. Empty if none is.
  std::string reason{};
  /// Spent planning and compiling for this selector.
  uint64_t compileNanoseconds = 0;

  [[nodiscard]] bool native() const { return nativeParts > 0 && interpretedParts == 0; }
};

}  // namespace predjit
