// Writes a file so that a reader, a crash or a full disk finds either the old contents or the new.
#pragma once

#include <string>
#include <string_view>

namespace predjit::frontend {

/// Throws the Error that `replaceFile` is sure to, so that it comes before the work of making the contents.
void requireReplaceable(const std::string& path);

/// A symbolic link is followed, and an old file's permissions are kept. Every failure is an Error that names the file.
void replaceFile(const std::string& path, std::string_view contents);

}  // namespace predjit::frontend
