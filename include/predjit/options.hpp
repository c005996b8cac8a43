// How a selector runs, and what it reports about that.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace predjit {

class Ranker;
class Filter;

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

  // Upstream's switches, with upstream's values. One that is unset comes from its variable when the selector is
  // opened. One that the library's release does not read has no effect, and one that cannot be honoured throws.

  /// 2 turns on hipBLASLt's Stream-K rows. TENSILE_SOLUTION_SELECTION_METHOD; for rocBLAS,
  /// TENSILE_EXPERIMENTAL_SELECTION.
  std::optional<int32_t> selectionMethod{};
  std::optional<int32_t> solutionIndex{};          ///< TENSILE_SOLUTION_INDEX: a best query tries this solution alone.
  std::optional<int32_t> naiveSearch{};            ///< TENSILE_NAIVE_SEARCH
  std::optional<int32_t> debugSelection{};         ///< TENSILE_TAM_SELECTION_ENABLE
  std::optional<int32_t> gridKdTree{};             ///< TENSILE_GRIDBASED_KDTREE
  std::optional<int32_t> gridBatchExp{};           ///< TENSILE_GRIDBASED_BATCH_EXP
  std::optional<int32_t> useMesh{};                ///< TENSILE_USE_MESHBASED
  std::optional<int32_t> predictionLib{};          ///< TENSILE_PREDICTION_LIB
  std::optional<int32_t> streamK5ForceMode{};      ///< TENSILE_STREAMK5_FORCE_MODE
  std::optional<int32_t> streamKFixedGrid{};       ///< TENSILE_STREAMK_FIXED_GRID
  std::optional<int32_t> streamKDynamicGrid{};     ///< TENSILE_STREAMK_DYNAMIC_GRID
  std::optional<int32_t> streamKMaxCus{};          ///< TENSILE_STREAMK_MAX_CUS
  std::optional<int32_t> streamKGridMultiplier{};  ///< TENSILE_STREAMK_GRID_MULTIPLIER
  std::optional<int32_t> streamKDataParallel{};    ///< TENSILE_STREAMK_DATA_PARALLEL
  /// The path of a tuning override file, or an empty string for none. If unset, it comes from
  /// HIPBLASLT_TUNING_OVERRIDE_FILE for hipBLASLt and ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH for rocBLAS.
  std::optional<std::string> overrides{};

  // See predjit/ranker.hpp. A query that needs one of these throws if it is null.
  std::shared_ptr<const Ranker> ranker{};  ///< Ranks every Prediction table, also in place of predjit's own model.
  std::shared_ptr<const Filter> filter{};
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
