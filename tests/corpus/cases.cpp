#include "tests/corpus/cases.hpp"

#include <gtest/gtest.h>

#include <map>

#include "frontend/format/document.hpp"
#include "frontend/gemm/device.hpp"
#include "frontend/gemm/problem_builder.hpp"
#include "predjit/selector.hpp"
#include "tests/support/paths.hpp"

namespace predjit::test {
namespace {

constexpr size_t kTopCount = 8;

class Checker {
 public:
  Checker(const Selector& selector, const Value& line, size_t number, std::vector<Solution>& buffer)
      : selector_(selector), line_(line), number_(number), buffer_(buffer) {
    const Value* group = line.find("problems");
    for (const Value& fields : group != nullptr ? group->asList() : Value::List{line.at("problem")})
      problems_.push_back(frontend::problemFrom(fields));
    grouped_ = group != nullptr;
  }

  /// Returns how many answers it compared.
  size_t run() {
    const Query top = grouped_ ? Query::GroupTop : Query::Top;
    compare("best", Query::Best, 1);
    compare("top1", top, 1);
    const std::span<const Solution> found = compare("top", top, kTopCount);
    if (const Value* expected = line_.find("top_workspace")) {
      Value::List bytes;
      for (const Solution solution : found) bytes.emplace_back(selector_.groupWorkspace(solution, problems_));
      EXPECT_EQ(Value(bytes).json(), expected->json()) << "top_workspace on line " << number_;
    }
    for (const Solution solution : compare("all", Query::All, buffer_.size())) {
      if (number_ % 400 == 1) {
        EXPECT_TRUE(selector_.accepts(solution, problems_[0])) << solution.index << " on line " << number_;
      }
    }
    compare("all_gemm_type", grouped_ ? Query::GroupAllOfType : Query::AllOfType, buffer_.size());
    return compared_;
  }

 private:
  std::span<const Solution> compare(const char* key, Query query, size_t count) {
    const Value* expected = line_.find(key);
    if (expected == nullptr) return {};
    const auto found = std::span(buffer_).first(selector_.query(query, problems_, std::span(buffer_).first(count)));
    Value::List indices;
    for (const Solution solution : found) indices.emplace_back(solution.index);
    const Value actual = expected->isList() ? Value(indices) : indices.empty() ? Value() : indices[0];
    if (actual != *expected)
      ADD_FAILURE() << key << " on line " << number_ << ": " << actual.json().substr(0, 200) << ", not "
                    << expected->json().substr(0, 200);
    ++compared_;
    return found;
  }

  const Selector& selector_;
  const Value& line_;
  size_t number_, compared_ = 0;
  std::vector<Solution>& buffer_;
  std::vector<Problem> problems_;
  bool grouped_;
};

}  // namespace

const std::vector<std::string>& caseFiles() {
  static const std::vector<std::string> kFiles = {
      "tensile/KernelsLite",          "tensile/KernelsLiteMixed",
      "tensile/KernelsLiteNavi",      "tensile/KernelsTileLite",
      "tensile/SampleTensileKernels", "tensile/derived_forest",
      "tensile/derived_granularity",  "tensile/derived_gridbased",
      "tensile/derived_jsd",          "tensile/derived_manhattan",
      "tensile/derived_nodes",        "tensile/derived_random",
      "tensile/derived_ratio",        "tensile/rocBLAS_Full",
      "tensile/rocblas_gfx1100",      "tensile/rocblas_gfx90a",
      "tensile/rocblas_gfx942",       "tensile/shipped_gfx906",
      "tensilelite/derived",          "tensilelite/gfx1100",
      "tensilelite/gfx1201",          "tensilelite/gfx90a.grouped",
      "tensilelite/gfx90a",           "tensilelite/gfx942.grouped",
      "tensilelite/gfx942",           "tensilelite/gfx942.llm",
      "tensilelite/gfx942.streamk",   "tensilelite/gfx942_pure",
      "tensilelite/small.grouped",    "tensilelite/small",
      "tensilelite7/gfx942",          "tensilelite7/gfx942.streamk",
      "tensilelite7/gfx950",          "tensilelite7/gfx950.prediction",
      "tensilelite7/derived",         "tensilelite7/derived.mlp",
  };
  return kFiles;
}

std::string libraryOf(const std::string& cases) { return corpusDir() / cases.substr(0, cases.find('.')); }

void expectUpstreamAnswers(const Library& library, const std::string& cases, Options options) {
  const std::filesystem::path name = cases;
  EXPECT_EQ(library.profile(), name.parent_path().string());
  options.selectionMethod = cases.ends_with(".streamk") ? 2 : 0;
  std::map<Device, Selector> selectors;
  std::vector<Solution> buffer(1 << 16);
  size_t number = 0, compared = 0;
  const std::string path = (corpusDir() / name.parent_path() / "cases" / name.filename()).string() + ".jsonl";
  frontend::forEachJsonLine(path, readFile(path), [&](const Value& line) {
    if (testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count() > 5) return;
    const Device device = frontend::deviceFrom(line.at("hardware"));
    compared +=
        Checker(selectors.try_emplace(device, library, device, options).first->second, line, ++number, buffer).run();
  });
  EXPECT_GT(compared, number / 2);
  for (const auto& [device, selector] : selectors) {
    EXPECT_EQ(selector.status().native(), options.engine == Engine::Jit) << selector.status().reason;
  }
}

}  // namespace predjit::test
