#include "frontend/tensile/locate.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <utility>

#include "frontend/format/file.hpp"
#include "frontend/gemm/device.hpp"
#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::frontend {
namespace {

namespace fs = std::filesystem;

// In order of preference.
constexpr std::string_view kSuffixes[] = {".dat.zlib", ".dat", ".yaml", ".yml", ".json"};
constexpr std::string_view kLazyMaster = "TensileLibrary_lazy_";

bool isFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool isInstalledWord(const std::string& path) { return std::ranges::count(kInstalled, path) != 0 && !stampOf(path); }

// `root` may also be the folder of the shared libraries, as in a Python package.
void addFolderUnder(const fs::path& root, std::string_view blas, std::vector<std::string>& folders) {
  for (const char* lib : {"lib", "lib64", ""}) {
    const fs::path folder = root / lib / blas / "library";
    if (isFolder(folder)) return folders.push_back(folder);
  }
}

// A lazy master is preferred to a whole library under upstream's name, and that to any other file.
int likelihood(std::string_view stem) {
  if (stem.ends_with("_Mapping")) return 0;
  if (stem.starts_with(kLazyMaster)) return 3;
  return stem == "TensileLibrary" || stem.starts_with("TensileLibrary_gfx") ? 2 : 1;
}

// The likeliest files of one folder.
class Candidates {
 public:
  explicit Candidates(const fs::path& folder) { addFolder(folder, true); }

  [[nodiscard]] std::vector<std::string> masters() const {
    std::vector<std::string> masters;
    masters.reserve(byStem_.size());
    for (const auto& [stem, found] : byStem_) masters.push_back(found.path);
    return masters;
  }

 private:
  struct Found {
    bool flat;
    ptrdiff_t suffix;
    std::string path;
    auto operator<=>(const Found&) const = default;
  };

  void addFolder(const fs::path& folder, bool flat) {
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::directory_iterator();
         entry.increment(failure)) {
      const std::string name = entry->path().filename();
      const auto* suffix = std::ranges::find_if(kSuffixes, [&](std::string_view each) { return name.ends_with(each); });
      if (suffix != std::end(kSuffixes) && !name.starts_with('.')) {
        add(name.substr(0, name.size() - suffix->size()), {flat, suffix - kSuffixes, entry->path()}, folder);
      } else if (flat && name.starts_with("gfx") && isFolder(entry->path())) {
        addFolder(entry->path(), false);
      }
    }
    if (failure) throw Error("unreadable-file", "cannot list it: " + failure.message(), "", {.file = folder});
  }

  void add(std::string stem, const Found& found, const fs::path& folder) {
    if (likelihood(stem) < best_) return;
    if (std::exchange(best_, likelihood(stem)) < likelihood(stem)) byStem_.clear();
    // A subfolder's master hides the flat one of its architecture, but not that of a sibling such as gfx1250v0.
    if (!found.flat && !stem.ends_with(folder.filename().string())) stem += '/' + folder.filename().string();
    Found& kept = byStem_.try_emplace(stem, found).first->second;
    kept = std::min(kept, found);
  }

  std::map<std::string, Found> byStem_;
  int best_ = 1;
};

// Trying the usual names first spares listing a folder of thousands.
std::string usualMaster(const fs::path& folder, const std::string& arch) {
  if (arch.empty()) return {};
  for (const fs::path& place : {folder / baseArch(arch), folder}) {
    for (const std::string_view suffix : std::span(kSuffixes).first(2)) {
      const fs::path usual = place / cat(kLazyMaster, baseArch(arch), suffix);
      if (stampOf(usual)) return usual;
    }
  }
  return {};
}

// Upstream is given the plain name, and looks for the compressed file by itself.
std::string storedName(const std::string& path) {
  return path.ends_with(".dat") && !stampOf(path) && stampOf(path + ".zlib") ? path + ".zlib" : path;
}

[[noreturn]] void refuseChoice(const std::string& path, const std::string& message, const std::string& help,
                               const std::vector<std::string>& choices) {
  std::string names;
  for (const std::string& choice : choices) {
    if (names.size() < 400)
      names += cat(names.empty() ? "" : ", ", fs::path(choice).lexically_proximate(path).string());
  }
  throw Error("which-library", message, cat(help, ": ", names), {.file = path});
}

Version versionFrom(std::string_view text) {
  Version version;
  const char* dot = std::from_chars(text.begin(), text.end(), version.major).ptr;
  if (dot == text.end() || *dot != '.') return {};
  std::from_chars(dot + 1, text.end(), version.minor);
  return version;
}

}  // namespace

std::vector<std::string> libraryFolders(const std::string& path) {
  std::vector<std::string> folders;
  if (isInstalledWord(path)) {
    const std::string given = variable(path == "rocblas" ? "ROCBLAS_TENSILE_LIBPATH" : "HIPBLASLT_TENSILE_LIBPATH");
    if (!given.empty()) return {given};
    addFolderUnder(variable("ROCM_PATH").empty() ? "/opt/rocm" : variable("ROCM_PATH"), path, folders);
    return folders;
  }
  for (const char* blas : kInstalled) addFolderUnder(path, blas, folders);
  if (!folders.empty()) return folders;
  const fs::path inner = fs::path(path) / "library";
  return {isFolder(inner) ? inner.string() : path};
}

std::vector<std::string> mastersIn(const std::string& path) {
  if (!isFolder(path) && !isInstalledWord(path)) return {storedName(path)};
  std::vector<std::string> masters;
  for (const std::string& folder : libraryFolders(path))
    std::ranges::move(Candidates(folder).masters(), std::back_inserter(masters));
  return masters;
}

bool isNamedFor(const std::string& master, const std::string& arch) {
  const fs::path path = master;
  const std::string name = path.filename();
  const size_t start = name.rfind("gfx");
  const std::string named = start != std::string::npos ? name.substr(start, name.find('.', start) - start)
                                                       : path.parent_path().filename().string();
  return baseArch(named) == baseArch(arch);
}

std::string findMaster(const std::string& path, const std::string& arch, const std::string& profile) {
  if (!isFolder(path) && !isInstalledWord(path)) return storedName(path);
  if (std::string usual = usualMaster(path, arch); !usual.empty()) return usual;
  std::vector<std::string> folders = libraryFolders(path);
  if (folders.empty()) {
    throw Error("no-library", cat("found no install of ", path),
                "set ROCM_PATH, ROCBLAS_TENSILE_LIBPATH or HIPBLASLT_TENSILE_LIBPATH, or name the library's folder");
  }
  if (folders.size() > 1 && !profile.empty()) folders = {folders[isLite(profileNamed(profile)) ? 0 : 1]};

  std::vector<std::string> all, fitting;
  for (const std::string& folder : folders) {
    const std::string usual = usualMaster(folder, arch);
    const std::vector<std::string> masters = usual.empty() ? Candidates(folder).masters() : std::vector{usual};
    const auto named = std::ranges::find_if(masters, [&](const std::string& each) { return isNamedFor(each, arch); });
    if (!arch.empty() && named != masters.end()) fitting.push_back(*named);
    all.insert(all.end(), masters.begin(), masters.end());
  }
  if (all.empty()) throw Error("no-library", "this folder has no .dat, .yaml or .json file", "", {.file = folders[0]});
  if (all.size() == 1) return all[0];
  if (fitting.size() == 1) return fitting[0];
  if (!fitting.empty()) {
    refuseChoice(path, cat("this install has both hipBLASLt and rocBLAS for ", arch), "name one by its path", fitting);
  }
  refuseChoice(
      folders.size() == 1 ? folders[0] : path,
      arch.empty() ? "this folder has several libraries" : cat("none of this folder's libraries is for ", arch),
      "name one with --arch or by its path", all);
}

// The master is <root>/lib/<blas>/library/[<arch>/]<name>. A library that lies elsewhere may be of any release.
Version installVersion(const std::string& master) {
  std::error_code failure;
  fs::path folder = fs::canonical(fs::absolute(master, failure).parent_path(), failure);
  if (folder.filename() != "library") folder = folder.parent_path();
  if (failure || folder.filename() != "library") return {};
  const fs::path root = folder.parent_path().parent_path().parent_path(), file = root / ".info" / "version";
  if (fs::is_regular_file(file, failure)) {
    try {
      return versionFrom(File(file).readAll());
    } catch (const Error&) {
      return {};
    }
  }
  const std::string name = root.filename();
  return name.starts_with("rocm-") ? versionFrom(std::string_view(name).substr(5)) : Version{};
}

}  // namespace predjit::frontend
