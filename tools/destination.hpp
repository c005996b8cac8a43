// Where a subcommand writes its result, which must never be one of its inputs.
#pragma once

#include <optional>
#include <string>

#include "analysis/session.hpp"

namespace predjit::tools {

class Destination {
 public:
  /// "-" is standard output. A file that cannot be written is refused here, before the work.
  explicit Destination(std::string path);

  /// Throws if `input` is this same file, also through a link or a shell's redirection.
  void spare(const std::string& input) const;
  /// The same for each file of the libraries at `path`, and for the override file.
  void spareLibrary(const std::string& path, const analysis::Settings& settings) const;

  /// A file is replaced atomically.
  void write(std::string_view contents) const;

 private:
  std::string path_;
  // The device and inode of a plain file that is there already.
  std::optional<std::pair<uint64_t, uint64_t>> identity_;
};

}  // namespace predjit::tools
