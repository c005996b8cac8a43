// Rewrites a library file in the layouts of later releases.
#pragma once

#include <string>

namespace predjit::test {

/// As in a .zlib file.
std::string compressed(const std::string& bytes);

/// A msgpack library of the eager layout, as format_version 2. The records are stored last first.
std::string indexed(const std::string& library);

}  // namespace predjit::test
