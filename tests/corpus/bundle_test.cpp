// Bundles of the corpus's libraries, against upstream's answers.
#include "predjit/bundle.hpp"

#include <gtest/gtest.h>

#include "tests/corpus/cases.hpp"
#include "tests/support/paths.hpp"

namespace predjit::test {
namespace {

// Each case file mixes devices, and so reaches both the bundle's code and, for other architectures, its IR.
void expectBundleAgrees(const std::vector<std::string>& caseFiles) {
  const Scratch scratch;
  const std::string path = scratch.path() / "bundle";
  EXPECT_EQ(compileBundle(libraryOf(caseFiles[0]), path, {.options = {.isa = Isa::Host}}).fallback, "");
  for (const std::string& cases : caseFiles) {
    SCOPED_TRACE(cases);
    for (const Engine engine : {Engine::Jit, Engine::Interpreter})
      expectUpstreamAnswers(Library::open(path), cases, {.engine = engine});
  }
}

TEST(BundledCases, MatchUpstreamForRocblas) {
  PREDJIT_NEEDS_SHARED();
  for (const char* cases : {"tensile/KernelsLiteMixed", "tensile/derived_forest", "tensile/derived_granularity",
                            "tensile/derived_nodes", "tensile/rocblas_gfx1100"}) {
    expectBundleAgrees({cases});
  }
}

TEST(BundledCases, MatchUpstreamForHipblaslt) {
  PREDJIT_NEEDS_SHARED();
  expectBundleAgrees({"tensilelite/small", "tensilelite/small.grouped"});
  expectBundleAgrees({"tensilelite/derived"});
  expectBundleAgrees({"tensilelite7/gfx942", "tensilelite7/gfx942.streamk"});
  expectBundleAgrees({"tensilelite7/gfx950", "tensilelite7/gfx950.prediction"});
  expectBundleAgrees({"tensilelite7/derived", "tensilelite7/derived.mlp"});
}

}  // namespace
}  // namespace predjit::test
