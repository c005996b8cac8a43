// Finds a library's master file from what the user names.
#pragma once

#include <string>
#include <vector>

#include "frontend/tensile/evidence.hpp"

namespace predjit::frontend {

/// The words that stand for an installed library, unless a file has that name. Each is found by its variable
/// (ROCBLAS_TENSILE_LIBPATH, HIPBLASLT_TENSILE_LIBPATH), or else under ROCM_PATH or /opt/rocm.
inline constexpr const char* kInstalled[] = {"hipblaslt", "rocblas"};

/// The folders that hold libraries, for a ROCm root or a word of kInstalled. Any other folder stands for itself.
std::vector<std::string> libraryFolders(const std::string& path);

/// The master files of those folders and of their per-architecture subfolders, each folder's sorted by name. Of one
/// master in several formats or places, only the one that upstream would take is listed. A file stands for itself.
std::vector<std::string> mastersIn(const std::string& path);

/// Whether a master's name, or else its folder's, says that it is for `arch`.
bool isNamedFor(const std::string& master, const std::string& arch);

/// `path` itself if it is a file. Otherwise its only master, or the one for `arch`; in a ROCm root, `profile` chooses
/// between rocBLAS and hipBLASLt. Throws if that leaves none, or several.
std::string findMaster(const std::string& path, const std::string& arch, const std::string& profile = {});

/// The version of the ROCm install that a master is part of.
Version installVersion(const std::string& master);

}  // namespace predjit::frontend
