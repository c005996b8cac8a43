// Where tests find their inputs, and somewhere to write.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace predjit::test {

std::filesystem::path sourceDir();
std::filesystem::path binaryDir();

/// The folder `shared` beside the checkout, which holds the corpus and the workloads. It may be missing.
std::filesystem::path sharedDir();
bool haveShared();
/// The corpus, unpacked on first use: <dialect>/<library>/, <dialect>/cases/*.jsonl and <dialect>/predicates/.
std::filesystem::path corpusDir();

std::string readFile(const std::filesystem::path& path);

/// A new folder that is removed with its contents.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

}  // namespace predjit::test

/// Skips the test if the shared data is missing. scripts/test.sh says so loudly, and fails for it in CI.
#define PREDJIT_NEEDS_SHARED() \
  if (!predjit::test::haveShared()) GTEST_SKIP() << "there is no " << predjit::test::sharedDir()
