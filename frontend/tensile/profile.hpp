// Whose rules a library follows. Some predicates mean different things under the same name.
#pragma once

#include <cstdint>
#include <string_view>

namespace predjit::frontend {

/// TensileLite's releases are in order of age. A profile that stands for several comes right after the oldest of them,
/// so `profile >= x` says that all of them are x or later, and `newestOf(profile) >= x` that one is.
enum class Profile : uint8_t {
  Tensile,
  Lite61,  ///< ROCm 5.7 to 6.1.
  Lite62,
  Lite63,
  Lite64,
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
inline constexpr Profiles kEvery = ~0U, kTensile = just(Profile::Tensile), kLite = ~kTensile;
/// TensileLite up to and including `profile`.
constexpr Profiles until(Profile profile) { return kLite & (~since(profile) | just(profile)); }
/// The releases that are known from upstream's source only.
inline constexpr Profiles kLater = since(Profile::Lite71);

std::string_view nameOf(Profile profile);
/// The releases that it stands for, for people.
std::string_view releasesOf(Profile profile);
/// Throws an Error that lists the names.
Profile profileNamed(std::string_view name);

/// Whether upstream has a name for this architecture under `profile`.
bool knowsArch(Profile profile, uint32_t arch);

}  // namespace predjit::frontend
