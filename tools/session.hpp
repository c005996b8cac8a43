// The flags that every subcommand shares, and the libraries and selectors that they lead to.
#pragma once

#include <set>

#include "analysis/session.hpp"
#include "runtime/override_file.hpp"
#include "tools/command.hpp"

namespace predjit::tools {

struct Settings : analysis::Settings {
  /// --arch, --cu-count and the device's other fields, and the options that change answers.
  void declare(const Command& command);
  /// --engine and what goes with it.
  void declareEngine(const Command& command);
  void declareIsa(const Command& command);
};

/// What --device, --arch and --profile take.
Takes takesDevice();
Takes takesArch();
Takes takesProfile();

using analysis::Session;

/// Tells the user of the rows that the file skips, and of those on the `unusable` lines.
void notePassedOver(const runtime::OverrideFile& file, std::set<uint64_t> unusable = {});
/// Tells the user if --engine jit could not be honoured, or a row of the override file.
void noteFallback(const Session& session);

}  // namespace predjit::tools
