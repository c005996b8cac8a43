// The fuzz targets. libFuzzer drives them in a sanitizer build, and every build replays their seeds and findings.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "predjit/error.hpp"
#include "tests/support/random.hpp"

namespace predjit::fuzz {

using test::Random;

/// Changes some bytes, and keeps to a size that libFuzzer has set.
using MutateBytes = void (*)(std::string& bytes);

struct Target {
  std::string_view name;
  /// Whether the input was read, as against refused. Any exception from it is a finding.
  bool (*run)(std::string_view input);
  /// Inputs that it reads.
  std::vector<std::string> (*seeds)();
  void (*mutate)(std::string& input, Random& random, MutateBytes mutateBytes);
};

extern const Target kLibraryTarget, kIrTarget, kWorkloadTarget, kBundleTarget, kEnginesTarget;
inline constexpr const Target* kTargets[] = {&kLibraryTarget, &kIrTarget, &kWorkloadTarget, &kBundleTarget,
                                             &kEnginesTarget};

/// Not an Error, so that nothing takes it for a refusal.
[[noreturn]] inline void report(const std::string& finding) { throw std::logic_error(finding); }

/// Whether `work` ran to its end. Bad input may stop it only by an Error.
template <class Work>
bool attempt(Work work) try {
  work();
  return true;
} catch (const Error& error) {
  if (error.code().empty() || error.message().empty()) report(std::string("no code or no cause: ") + error.what());
  return false;
}

/// The same for work that only reads, whose Error must also name the file.
template <class Read>
bool attemptToRead(Read read) {
  return attempt([&] {
    try {
      read();
    } catch (const Error& error) {
      if (error.place().file.empty()) report(std::string("no file is named: ") + error.what());
      throw;
    }
  });
}

/// The contents of the files in a folder of the source tree, in the order of their names.
std::vector<std::string> contentsOf(std::string_view folder);

}  // namespace predjit::fuzz
