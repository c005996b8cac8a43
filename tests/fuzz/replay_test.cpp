// Runs each fuzz target on its seeds, and on the inputs that have ever shown a fault.
#include <gtest/gtest.h>

#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/paths.hpp"

namespace predjit::fuzz {
namespace {

class Replay : public testing::TestWithParam<const Target*> {};

// A seed that is refused would leave the fuzzer at the reader's door.
TEST_P(Replay, ReadsItsSeeds) {
  const std::vector<std::string> seeds = GetParam()->seeds();
  ASSERT_FALSE(seeds.empty());
  for (size_t i = 0; i < seeds.size(); ++i)
    EXPECT_TRUE(GetParam()->run(seeds[i])) << "seed " << i << ": " << seeds[i].substr(0, 80);
}

// The name of a finding says whether it must be refused.
TEST_P(Replay, ReadsOrRefusesItsFindings) {
  EXPECT_FALSE(GetParam()->run(std::string_view("\xff\0", 2)));
  std::error_code none;
  for (const auto& file :
       std::filesystem::directory_iterator(test::sourceDir() / "tests/fuzz/findings" / GetParam()->name, none)) {
    SCOPED_TRACE(file.path());
    EXPECT_NO_THROW(EXPECT_EQ(GetParam()->run(test::readFile(file)), file.path().extension() != ".refused"));
  }
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Replay, testing::ValuesIn(kTargets),
                         [](const auto& info) { return std::string(info.param->name); });

}  // namespace
}  // namespace predjit::fuzz
