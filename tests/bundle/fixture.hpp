// The example library, a bundle of it, and a way to compare the two.
#pragma once

#include <gtest/gtest.h>

#include "predjit/bundle.hpp"
#include "predjit/selector.hpp"
#include "tests/ir/errors.hpp"
#include "tests/support/paths.hpp"

namespace predjit::test {

inline const Device kDevice{"gfx942", 304};

inline Problem halfGemm(Transpose transA, uint64_t m, uint64_t n, uint64_t k) {
  Problem problem = packedProblem(transA, Transpose::N, m, n, k, DataType::Half, DataType::Half, DataType::Float);
  problem.workspace_size = 1 << 28;
  return problem;
}

/// Every query's answers to some problems that reach each file, and each solution's record, as text.
inline std::string answersOf(const Selector& selector) {
  std::string text;
  for (const Transpose transA : {Transpose::T, Transpose::N}) {
    for (const uint64_t k : {uint64_t{0}, uint64_t{100}, uint64_t{4096}, uint64_t{14336}, UINT64_MAX}) {
      const Problem problem = halfGemm(transA, 4096, k == 14336 ? 16 : 4096, k);
      for (const Query query : {Query::Best, Query::Top, Query::All, Query::AllOfType}) {
        Solution found[16];
        for (const Solution solution : std::span(found, selector.query(query, {&problem, 1}, found))) {
          const SolutionInfo& info = selector.library().info(solution);
          text += info.file + ':' + info.name + (selector.accepts(solution, problem) ? '+' : '-');
        }
        text += '\n';
      }
    }
  }
  for (int32_t index = 0; const Solution solution = selector.library().find(index); ++index)
    text += selector.library().record(solution).json();
  return text;
}

class Bundle : public testing::Test {
 protected:
  Bundle() { std::filesystem::copy(sourceDir() / "examples/library", library_); }

  std::string answers(const Options& options = {}) { return answersOf(Selector(bundle_, kDevice, options)); }
  static std::string expected(const Device& device = kDevice) {
    return answersOf(Selector(sourceDir() / "examples/library", device, {.engine = Engine::Interpreter}));
  }

  Scratch scratch_;
  std::string library_ = scratch_.path() / "library", bundle_ = scratch_.path() / "bundle";
};

}  // namespace predjit::test
