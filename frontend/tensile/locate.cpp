#include "frontend/tensile/locate.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "frontend/gemm/device.hpp"
#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::frontend {
namespace {

namespace fs = std::filesystem;

// In order of preference.
constexpr std::string_view kSuffixes[] = {".dat.zlib", ".dat", ".yaml", ".yml", ".json"};
constexpr std::string_view kLazyMaster = "TensileLibrary_lazy_";

// A lazy master is preferred to a whole library under upstream's name, and that to any other file.
int likelihood(std::string_view stem) {
  if (stem.ends_with("_Mapping")) return 0;
  if (stem.starts_with(kLazyMaster)) return 3;
  return stem == "TensileLibrary" || stem.starts_with("TensileLibrary_gfx") ? 2 : 1;
}

std::string_view archOf(std::string_view master) {
  master.remove_prefix(master.find_last_of("_/") + 1);
  return baseArch(master.substr(0, master.find('.')));
}

}  // namespace

std::vector<std::string> mastersIn(const std::string& folder) {
  std::map<std::string, const std::string_view*> suffixOfStem;
  int best = 1;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::directory_iterator();
       entry.increment(failure)) {
    const std::string name = entry->path().filename();
    const auto* suffix = std::ranges::find_if(kSuffixes, [&](std::string_view each) { return name.ends_with(each); });
    if (suffix == std::end(kSuffixes) || name.starts_with('.')) continue;
    const std::string stem = name.substr(0, name.size() - suffix->size());
    if (likelihood(stem) < best) continue;
    if (std::exchange(best, likelihood(stem)) < likelihood(stem)) suffixOfStem.clear();
    const std::string_view*& kept = suffixOfStem.try_emplace(stem, suffix).first->second;
    kept = std::min(kept, suffix);
  }
  if (failure) throw Error("unreadable-file", "cannot list it: " + failure.message(), "", {.file = folder});
  std::vector<std::string> masters;
  masters.reserve(suffixOfStem.size());
  for (const auto& [stem, suffix] : suffixOfStem) masters.push_back(fs::path(folder) / cat(stem, *suffix));
  return masters;
}

std::string findMaster(const std::string& path, const std::string& arch) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return path;
  // Trying the usual names first spares listing a folder of thousands.
  for (const std::string_view suffix : std::span(kSuffixes).first(arch.empty() ? 0 : 2)) {
    const fs::path usual = fs::path(path) / cat(kLazyMaster, baseArch(arch), suffix);
    if (fs::exists(usual, ignored)) return usual;
  }

  const std::vector<std::string> masters = mastersIn(path);
  if (masters.empty()) throw Error("no-library", "this folder has no .dat, .yaml or .json file", "", {.file = path});
  if (masters.size() == 1) return masters[0];
  std::string names;
  for (const std::string& master : masters) {
    if (!arch.empty() && archOf(master) == baseArch(arch)) return master;
    if (names.size() < 400) names += cat(names.empty() ? "" : ", ", fs::path(master).filename().string());
  }
  throw Error("which-library",
              arch.empty() ? "this folder has several libraries" : cat("none of this folder's libraries is for ", arch),
              cat("name one with --arch or by its path: ", names), {.file = path});
}

}  // namespace predjit::frontend
