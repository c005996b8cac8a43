// Finds the faults of a library without running it on a GPU.
#pragma once

#include <functional>

#include "analysis/check/finding.hpp"
#include "predjit/device.hpp"
#include "predjit/library.hpp"
#include "predjit/options.hpp"

namespace predjit::analysis {

struct CheckProgress {
  const char* things;  ///< What is being counted, such as "files".
  uint64_t done = 0;
  uint64_t total = 0;  ///< 0 if it is unknown.
};

struct CheckOptions {
  LibraryOptions library{};
  Options options{};
  /// Each field that is set narrows the devices to check. With none, they are all that the library names.
  Device device{};
  bool coverage = true;
  /// What Z3 may take for one question. With 0 it is not asked.
  uint32_t solverMilliseconds = 2000;
  /// A limit in Z3's own steps, which gives the same findings on any machine. 0 is none.
  uint32_t solverSteps = 0;
  /// Called often, and before each question to Z3. To cancel, throw.
  std::function<void(const CheckProgress&)> progress{};
};

/// `path` is a master, a bundle, a folder of any number of masters, or a ROCm root. Throws an Error if it holds no
/// library, or only one whose master cannot be read. Every other fault is a finding.
CheckReport check(const std::string& path, const CheckOptions& options = {});

}  // namespace predjit::analysis
