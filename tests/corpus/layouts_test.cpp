// Compressed and indexed copies of the corpus's libraries give upstream's answers to the originals.
#include <gtest/gtest.h>

#include "tests/corpus/cases.hpp"
#include "tests/support/layouts.hpp"
#include "tests/support/paths.hpp"

namespace predjit::test {
namespace {

void expectCopyAgrees(const std::string& cases, bool index, bool compress, Engine engine = Engine::Interpreter) {
  const Scratch copy;
  for (const auto& entry : std::filesystem::directory_iterator(libraryOf(cases))) {
    const std::string name = entry.path().filename();
    if (!name.ends_with(".dat")) continue;
    std::string bytes = readFile(entry.path());
    if (index && !name.ends_with("Mapping.dat")) bytes = indexed(bytes);
    copy.write(name + (compress ? ".zlib" : ""), compress ? compressed(bytes) : bytes);
  }
  expectUpstreamAnswers(Library::open(copy.path()), cases, {.engine = engine});
}

TEST(Layouts, Compressed) {
  PREDJIT_NEEDS_SHARED();
  expectCopyAgrees("tensile/KernelsLiteMixed", false, true);
  expectCopyAgrees("tensilelite7/gfx942.streamk", false, true);
}

TEST(Layouts, Indexed) {
  PREDJIT_NEEDS_SHARED();
  expectCopyAgrees("tensile/derived_granularity", true, false);
  expectCopyAgrees("tensilelite/small.grouped", true, false, Engine::Jit);
  expectCopyAgrees("tensilelite7/gfx942", true, false);
}

TEST(Layouts, IndexedAndCompressed) {
  PREDJIT_NEEDS_SHARED();
  expectCopyAgrees("tensilelite/gfx1201", true, true);
}

}  // namespace
}  // namespace predjit::test
