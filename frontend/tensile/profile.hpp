// Whose rules a library follows. Some predicates mean different things under the same name.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "predjit/value.hpp"

namespace predjit::frontend {

class Document;

/// TensileLite's releases are in order of age. A profile that stands for several comes right after the oldest of them,
/// so `profile >= x` says that all of them are x or later, and `newestOf(profile) >= x` that one is.
enum class Profile : uint8_t {
  Tensile,
  Lite64,   ///< Up to ROCm 6.4.
  Lite70,   ///< Mid-2025: task predicates and Prediction.
  Lite71,   ///< ROCm 7.1 and 7.2: Range, LaunchLimits, automatic split-K.
  Since71,  ///< Lite71, Lite7x or Lite102.
  Lite7x,   ///< After 7.2: a compute input type for each of A and B, but still the limits of 7.1.
  Since7x,  ///< Lite7x or Lite102.
  Lite102,  ///< ROCm 10.2 and later.
};

constexpr bool isLite(Profile profile) { return profile != Profile::Tensile; }
constexpr Profile oldestOf(Profile profile) {
  return profile == Profile::Since71 ? Profile::Lite71 : profile == Profile::Since7x ? Profile::Lite7x : profile;
}
constexpr Profile newestOf(Profile profile) { return oldestOf(profile) == profile ? profile : Profile::Lite102; }

/// A set of profiles, as bits.
using Profiles = uint32_t;
constexpr Profiles just(Profile profile) { return 1U << static_cast<int>(profile); }
constexpr Profiles since(Profile profile) { return ~0U << static_cast<int>(profile); }
inline constexpr Profiles kEvery = ~0U, kTensile = just(Profile::Tensile), kLite = since(Profile::Lite64);
/// The releases that are known from upstream's source only.
inline constexpr Profiles kLater = since(Profile::Lite71);

std::string_view nameOf(Profile profile);
/// Throws an Error that lists the names.
Profile profileNamed(std::string_view name);

/// Whether upstream has a name for this architecture under `profile`.
bool knowsArch(Profile profile, uint32_t arch);

/// What predicates and record keys have shown so far. File names and layout are never evidence.
class Evidence {
 public:
  /// Takes a predicate tree, a solution record, or anything that holds them.
  void add(const Value& value);
  /// Takes a library file's first solution record or, if it has none, its tree. Returns whether it had a record.
  bool addFile(const Document& document);

  /// Takes every predicate of a library file. Returns whether that changed the verdict.
  bool addWholeFile(const Document& document);

  /// Whether no solution record could change the verdict.
  [[nodiscard]] bool settled() const { return verdict() == Profile::Tensile && fourTypes_; }
  /// Tensile, unless something showed otherwise.
  [[nodiscard]] Profile verdict() const;

 private:
  bool lite_ = false, liteKeys_ = false, fourTypes_ = false, tasks_ = false, later_ = false;
};

}  // namespace predjit::frontend
