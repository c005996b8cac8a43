// Finds a library's master file from what the user names.
#pragma once

#include <string>
#include <vector>

namespace predjit::frontend {

/// The master files in a folder, sorted. Of one master in several formats, only the preferred one is listed.
std::vector<std::string> mastersIn(const std::string& folder);

/// `path` itself unless it is a folder. Otherwise its only master, or the one for `arch`. Throws if there is no such.
std::string findMaster(const std::string& path, const std::string& arch);

}  // namespace predjit::frontend
