// Every answer of every case file and every cell of every truth table, against upstream's, in each engine.
#include <gtest/gtest.h>

#include <algorithm>

#include "frontend/format/document.hpp"
#include "frontend/gemm/device.hpp"
#include "frontend/gemm/problem_builder.hpp"
#include "frontend/tensile/lowering.hpp"
#include "predjit/selector.hpp"
#include "runtime/truth_table.hpp"
#include "tests/corpus/cases.hpp"
#include "tests/support/paths.hpp"

namespace predjit::test {
namespace {

using Parameters = std::tuple<std::string, Engine>;

std::string nameOf(const testing::TestParamInfo<Parameters>& info) {
  std::string name = std::get<0>(info.param) + (std::get<1>(info.param) == Engine::Jit ? "_jit" : "_interpreter");
  std::ranges::replace_if(name, [](char c) { return c == '/' || c == '.'; }, '_');
  return name;
}

const auto kEngines = testing::Values(Engine::Interpreter, Engine::Jit);

class Cases : public testing::TestWithParam<Parameters> {};

TEST_P(Cases, MatchUpstream) {
  PREDJIT_NEEDS_SHARED();
  const auto& [cases, engine] = GetParam();
  expectUpstreamAnswers(Library::open(libraryOf(cases)), cases, {.engine = engine});
}

INSTANTIATE_TEST_SUITE_P(Corpus, Cases, testing::Combine(testing::ValuesIn(caseFiles()), kEngines), nameOf);

TEST(CaseFiles, AreAllListed) {
  PREDJIT_NEEDS_SHARED();
  for (const char* dialect : {"tensile", "tensilelite", "tensilelite7"}) {
    for (const auto& entry : std::filesystem::directory_iterator(corpusDir() / dialect / "cases")) {
      EXPECT_EQ(std::ranges::count(caseFiles(), (dialect / entry.path().stem()).string()), 1) << entry.path();
    }
  }
}

TEST(CaseFiles, YamlGivesTheSameAnswers) {
  PREDJIT_NEEDS_SHARED();
  for (const auto& [cases, file] : {std::pair{"tensile/KernelsLite", "KernelsLite.yaml"},
                                    {"tensile/SampleTensileKernels", "SampleTensileKernels.yaml"},
                                    {"tensilelite/small", "TensileLibrary.yaml"}}) {
    expectUpstreamAnswers(Library::open(libraryOf(cases) + "/" + file), cases, {.engine = Engine::Interpreter});
  }
}

TEST(CaseFiles, BaselineCodeGivesTheSameAnswers) {
  PREDJIT_NEEDS_SHARED();
  for (const char* cases : {"tensile/KernelsLiteMixed", "tensile/derived_forest", "tensilelite/small"}) {
    expectUpstreamAnswers(Library::open(libraryOf(cases)), cases, {.engine = Engine::Jit, .isa = Isa::Baseline});
  }
}

class TruthTable : public testing::TestWithParam<Parameters> {};

TEST_P(TruthTable, MatchesUpstream) {
  PREDJIT_NEEDS_SHARED();
  const auto& [dialect, engine] = GetParam();
  const std::filesystem::path folder = corpusDir() / dialect / "predicates";
  const frontend::Profile profile = frontend::profileNamed(dialect);
  const frontend::Lowering lowering(profile);
  ir::Module predicates{lowering.pool()};
  frontend::forEachJsonLine("predicates", readFile(folder / "predicates.jsonl"), [&](const Value& tree) {
    EXPECT_EQ(Tree::fromState(tree).state(), tree);
    predicates.definitions.push_back({"", frontend::lowerLooseTree(lowering.terms(), tree)});
  });
  std::vector<runtime::TruthInput> inputs;
  frontend::forEachJsonLine("inputs", readFile(folder / "inputs.jsonl"), [&](const Value& input) {
    inputs.push_back({frontend::deviceFrom(input.at("hardware")), frontend::problemFrom(input.at("problem"))});
  });

  Status status;
  const std::vector<std::string> table = runtime::truthTable(predicates, inputs, profile, {.engine = engine}, status);
  EXPECT_EQ(status.native(), engine == Engine::Jit) << status.reason;
  const std::string expected = readFile(folder / "results.txt");
  ASSERT_EQ(expected.size(), table.size() * (inputs.size() + 1));
  for (size_t i = 0; i < table.size(); ++i) {
    const size_t input =
        std::ranges::mismatch(table[i], expected.substr(i * (inputs.size() + 1), inputs.size())).in1 - table[i].begin();
    EXPECT_EQ(input, inputs.size()) << "predicate on line " << i + 1 << ", input on line " << input + 1;
  }
}

INSTANTIATE_TEST_SUITE_P(Corpus, TruthTable,
                         testing::Combine(testing::Values("tensile", "tensilelite", "tensilelite7"), kEngines), nameOf);

}  // namespace
}  // namespace predjit::test
