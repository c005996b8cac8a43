#include "tests/support/paths.hpp"

#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "frontend/format/file.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {

namespace fs = std::filesystem;

fs::path sourceDir() { return PREDJIT_SOURCE_DIR; }
fs::path binaryDir() { return PREDJIT_BINARY_DIR; }
fs::path sharedDir() { return sourceDir().parent_path() / "shared"; }
bool haveShared() { return fs::is_directory(sharedDir() / "corpus"); }

fs::path corpusDir() {
  static const fs::path kUnpacked = [] {
    fs::path target = binaryDir() / "corpus";
    const Outcome unpack = run({"bash", sourceDir() / "scripts/unpack-corpus.sh", sharedDir() / "corpus", target});
    if (unpack.status != 0) throw std::runtime_error("cannot unpack the corpus: " + unpack.err);
    return target;
  }();
  return kUnpacked;
}

std::string readFile(const fs::path& path) { return frontend::File(path).readAll(); }

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "predjit-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view contents) const {
  const fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << contents;
  return file;
}

}  // namespace predjit::test
