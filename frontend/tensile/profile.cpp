#include "frontend/tensile/profile.hpp"

#include <algorithm>

#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::frontend {
namespace {

struct Named {
  std::string_view name, releases;
};

constexpr Named kProfiles[] = {
    {"tensile", "any ROCm"},
    {"tensilelite6.1", "ROCm 5.7 to 6.1"},
    {"tensilelite6.2", "ROCm 6.2"},
    {"tensilelite6.3", "ROCm 6.3"},
    {"tensilelite", "ROCm 6.4"},
    {"tensilelite7", "mid-2025, near ROCm 7.0"},
    {"tensilelite7.1", "ROCm 7.1 and 7.2"},
    {"tensilelite7.1+", "ROCm 7.1 or later"},
    {"tensilelite7.x", "after ROCm 7.2, with its limits"},
    {"tensilelite7.x+", "any ROCm after 7.2"},
    {"tensilelite10.2", "ROCm 10.2 and later"},
};

constexpr uint32_t kCommonArchs[] = {80003,  90000,  90006,  90008,  90010,  90402, 100100,
                                     100101, 100102, 100300, 110000, 110001, 110002};
constexpr uint32_t kLiteArchs[] = {90400, 90401, 110003, 110500, 110501, 120000, 120001};
constexpr uint32_t kLaterArchs[] = {110502, 110503, 110700, 110701, 120500};
constexpr uint32_t kGfx950 = 90500;

}  // namespace

std::string_view nameOf(Profile profile) { return kProfiles[static_cast<int>(profile)].name; }
std::string_view releasesOf(Profile profile) { return kProfiles[static_cast<int>(profile)].releases; }

Profile profileNamed(std::string_view name) {
  const auto* found = std::ranges::find(kProfiles, name, &Named::name);
  if (found != std::end(kProfiles)) return static_cast<Profile>(found - kProfiles);
  std::string names;
  for (const Named& each : kProfiles) names += cat(names.empty() ? "use one of " : ", ", each.name);
  throw Error("unknown-profile", cat("no dialect or profile is named '", name, "'"), names);
}

bool knowsArch(Profile profile, uint32_t arch) {
  if (std::ranges::count(kCommonArchs, arch) != 0) return true;
  if (arch == kGfx950) return profile >= Profile::Lite70;
  if (std::ranges::count(kLaterArchs, arch) != 0) return profile >= Profile::Lite71;
  return isLite(profile) && std::ranges::count(kLiteArchs, arch) != 0;
}

}  // namespace predjit::frontend
