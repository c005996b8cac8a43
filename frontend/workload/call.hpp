// One GEMM call as a workload writes it: each argument's text, under a key that is the same for every format.
#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <vector>
#include "predjit/problem.hpp"

namespace predjit::workload {

// clang-format off
enum class Key : uint8_t {
  // What each member of a group has of its own.
  M, N, K, Lda, Ldb, Ldc, Ldd, StrideA, StrideB, StrideC, StrideD,
  Function, Transposes, TransA, TransB, Batch, Alpha, Beta, AlphaImaginary, BetaImaginary, Workspace, InPlace,
  // From the general to the particular, which wins.
  Type, InType, OutType, AType, BType, CType, DType, ComputeType,
  // rocBLAS's.
  Flags, AtomicsMode, AtomicsAllowed, AtomicsNotAllowed, MathMode, OutOfPlace, StridedBatch,
  // hipBLASLt's.
  Api, Grouped, Requested, ComputeInputType, Bias, BiasType, BiasSource, Activation, Gradient, UseE, AuxType, Scale,
  ScaleA, ScaleB, ScaleC, ScaleD, ScaleAlphaVector, AmaxD, SwizzleA, SwizzleB, SplitK,
  // Transformer Engine's and aiter's.
  Epilogue, ScaleMode, Capability, Backend,
  // About the call.
  Calls, Arch, CuCount, Index, Kernel,
  /// Known, but of no account to selection.
  Ignored
};
// clang-format on
inline constexpr size_t kKeyCount = static_cast<size_t>(Key::Ignored) + 1;

/// The key that a bench flag, a YAML key or a column's heading stands for.
std::optional<Key> keyNamed(std::string_view name);
/// "did you mean 'x'?", or nothing.
std::string nearestKey(std::string_view name);
/// Whether a bench flag means "yes" when it has no value.
bool isSwitch(Key key);

/// A flag of the predjit command that gives an argument.
struct CallFlag {
  Key key;
  std::string_view name, valueName, help;  ///< A switch has no `valueName`.
  std::string_view words{};                ///< What it usually takes, besides a type, between spaces.
};
std::span<const CallFlag> callFlags();
/// The values worth offering to someone who is typing the flag. None for a number.
std::vector<std::string> usualValues(const CallFlag& flag);

/// An fp8 name gives the type without `_fnuz`, unless it says so.
std::optional<DataType> typeNamed(std::string_view name);
/// As the bench tools write it: `bf16_r`.
std::string_view benchName(DataType type);

/// It holds views, so the text must outlive it. A getter throws an Error that points at the value.
class Call {
 public:
  /// Forgets every argument. Values within `line` get a column in messages.
  void reset(std::string_view line);

  /// An empty value records that the argument was named but left blank.
  void set(Key key, std::string_view value) {
    values_[at(key)] = value;
    named_[at(key)] = true;
  }
  /// Sets it unless it was named.
  void supply(Key key, std::string_view value) {
    if (!named(key)) set(key, value);
  }
  void erase(Key key) { named_[at(key)] = false; }
  void swap(Key one, Key other);

  [[nodiscard]] bool named(Key key) const { return named_[at(key)]; }
  [[nodiscard]] bool has(Key key) const { return !text(key).empty(); }
  [[nodiscard]] std::string_view text(Key key) const { return named(key) ? values_[at(key)] : std::string_view(); }
  /// Where the value starts in the line, if it is from there.
  [[nodiscard]] std::optional<size_t> offset(Key key) const;

  [[nodiscard]] uint64_t size(Key key, uint64_t otherwise, uint64_t most = UINT64_MAX) const;
  /// Also takes a unit: `32MiB`.
  [[nodiscard]] uint64_t bytes(Key key, uint64_t otherwise) const;
  [[nodiscard]] double number(Key key, double otherwise) const;
  [[nodiscard]] bool yes(Key key) const { return has(key) && truth(key); }
  /// None if it is absent, or says that there is none.
  [[nodiscard]] DataType type(Key key) const;

  /// Throws: the value is not `wanted`, such as "a whole number".
  [[noreturn]] void reject(Key key, std::string_view wanted, std::string help = {}) const;
  /// Throws: the call lacks `what`, which the flag of `key` supplies.
  [[noreturn]] static void lack(std::string_view what, Key key, std::string_view more = {});

 private:
  static constexpr size_t at(Key key) { return static_cast<size_t>(key); }
  [[nodiscard]] bool truth(Key key) const;

  std::string_view line_;
  std::bitset<kKeyCount> named_;
  std::array<std::string_view, kKeyCount> values_;
};

}  // namespace predjit::workload
