// eval, dump and bench, and what all subcommands share, through the real command.
#include <gtest/gtest.h>

#include <sstream>

#include "frontend/format/document.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {
namespace {

std::string exampleLibrary() { return sourceDir() / "examples/library"; }
constexpr const char* kChild = "TensileLibrary_HH_Bias_TN_gfx942";

bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

std::string output(const std::vector<std::string>& arguments, const std::string& input = "") {
  const Outcome outcome = predjit(arguments, input);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

std::string inputLine(const char* arch, int m) {
  return std::string(R"({"hardware":{"arch":")") + arch +
         R"(","cu_count":64},"problem":{"trans_a":"N","trans_b":"N","m":)" + std::to_string(m) +
         R"(,"n":8,"k":8,"a_type":"Float","b_type":"Float","c_type":"Float","d_type":"Float","compute_type":"Float"}})"
         "\r\n";
}

constexpr const char* kTrees =
    R"({"type":"And","value":[{"type":"Free0SizeMultiple","index":0,"value":4},{"type":"TruePred"},{"type":"SizeMultiple","index":0,"value":6}]})"
    "\n"
    R"({"type":"AMDGPU","value":{"type":"Processor","value":"gfx1032"}})"
    "\n"
    R"({"type":"AMDGPU","value":{"type":"TargetProcessor","value":"gfx900"}})"
    "\n"
    R"({"type":"Or","value":[]})"
    "\n";

TEST(Eval, PrintsAMatrixInEveryEngine) {
  const Scratch scratch;
  const std::string trees = scratch.write("trees.jsonl", kTrees);
  const std::string inputs = scratch.write("inputs.jsonl", "\xef\xbb\xbf" + inputLine("gfx906", 12) + "\r\n" +
                                                               inputLine("gfx1032", 24) + inputLine("gfx803", 8));
  for (const char* engine : {"tiered", "jit", "interpreter"}) {
    EXPECT_EQ(output({"eval", trees, inputs, "--dialect", "tensile", "--engine", engine}), "110\n000\n100\n000\n");
  }
  EXPECT_EQ(output({"eval", "-", inputs}, "pred @big(m: u64) = m > 10"), "110\n");
  EXPECT_TRUE(has(predjit({"eval", "-", inputs}, "pred @big(rows: u64) = rows > 10").err, "no field 'rows'"));
}

TEST(Eval, NamesTheLineOfABadTreeOrInput) {
  const Scratch scratch;
  const std::string inputs = scratch.write("inputs.jsonl", inputLine("gfx906", 12) + R"({"problem":{"tran_a":"N"}})");
  const Outcome tree =
      predjit({"eval", scratch.write("trees.jsonl", "{\"type\":\"BetaOne\"}\n{\"type\":\"BetaTwo\"}\n"), inputs});
  EXPECT_EQ(tree.status, 2);
  EXPECT_TRUE(has(tree.err, "trees.jsonl:2: error[unknown-predicate]")) << tree.err;
  const Outcome input = predjit({"eval", scratch.write("trees.jsonl", kTrees), inputs});
  EXPECT_EQ(input.status, 2);
  EXPECT_TRUE(has(input.err, "inputs.jsonl:2: error[unknown-field]") && has(input.err, "'trans_a'")) << input.err;
}

TEST(Dump, ReadsBackWhatItPrints) {
  for (const char* stage : {"parsed", "simplified"}) {
    for (const std::string& text :
         {output({"dump", "-", "--stage", stage}, kTrees), output({"dump", exampleLibrary(), "--stage", stage}),
          output({"dump", exampleLibrary(), "--child", kChild, "--stage", stage})}) {
      EXPECT_EQ(output({"dump", "-", "--stage", stage}, text), text);
    }
  }
  EXPECT_EQ(output({"dump", "-", "--format", "tree"}, kTrees), kTrees);
}

TEST(Dump, TextIrAnswersAsItsSourceDoes) {
  const Scratch scratch;
  const std::string source = exampleLibrary() + "/" + kChild + ".yaml",
                    text = scratch.write("child.pir", output({"dump", source, "--stage", "parsed"}));
  const auto picks = [](const std::string& library) {
    return output({"select", library, sourceDir() / "examples/problems.log", "--arch", "gfx942", "--cu-count", "304",
                   "--query", "all", "--format", "jsonl"});
  };
  EXPECT_TRUE(has(picks(text), "[0,1,3]"));
  EXPECT_EQ(picks(text), picks(source));
}

TEST(Dump, RunsOnePassOrAll) {
  EXPECT_TRUE(has(output({"dump", "-"}, kTrees), "pred @p1(m: u64) = m % 12 == 0\n"));
  const std::string one = output({"dump", "-", "--pass", "identities"}, kTrees);
  EXPECT_TRUE(has(one, "m % 6 == 0") && !has(one, "TruePred")) << one;
  const Outcome noisy = predjit({"dump", "-", "--stats", "--print-after-all"}, kTrees);
  EXPECT_EQ(noisy.out, output({"dump", "-"}, kTrees));
  EXPECT_TRUE(has(noisy.err, "// after flatten\n") && has(noisy.err, "\nmerge-multiples  ") &&
              has(noisy.err, "time (ms)"))
      << noisy.err;
  EXPECT_TRUE(has(predjit({"dump", "-", "--pass", "flaten"}, kTrees).err, "did you mean 'flatten'?"));
}

TEST(Dump, FoldsTheDeviceOnlyWhenGivenOne) {
  EXPECT_TRUE(has(output({"dump", exampleLibrary()}), "device.arch"));
  EXPECT_FALSE(has(output({"dump", exampleLibrary(), "--arch", "gfx942"}), "device.arch"));
  EXPECT_FALSE(has(output({"dump", exampleLibrary(), "--arch", "gfx90a"}), "-> child"));
}

TEST(Dump, ShowsNativeCodeAndOtherFormats) {
  EXPECT_TRUE(has(output({"dump", exampleLibrary(), "--child", kChild, "--stage", "llvm"}), "define i64 @route("));
  EXPECT_TRUE(has(output({"dump", exampleLibrary(), "--solution", "2", "--stage", "asm"}), "p0_solution_2:"));
  EXPECT_TRUE(
      has(output({"dump", exampleLibrary(), "--child", kChild, "--query", "accepts", "--stage", "asm"}), "test1:"));
  EXPECT_TRUE(output({"dump", exampleLibrary(), "--format", "dot"}).starts_with("digraph"));
  const Value module =
      frontend::Document("", frontend::Syntax::Json, output({"dump", exampleLibrary(), "--format", "json"})).value();
  EXPECT_EQ(module.at("children").asList().size(), 2);
}

TEST(Bench, PrintsTheKeysOfUpstreamsClients) {
  const std::string json = output({"bench", exampleLibrary(), sourceDir() / "examples/problems.log", "--arch", "gfx942",
                                   "--cu-count", "304", "--format", "json"});
  const Value figures = frontend::Document("", frontend::Syntax::Json, json).value();
  for (const char* key :
       {"load_ms", "first_select_ms", "load_all_ms", "peak_rss_mb", "warm_rss_mb", "problem_build_ns", "clock_ns"}) {
    EXPECT_NO_THROW(static_cast<void>(figures.at(key).asDouble())) << key;
  }
  for (const char* key : {"best", "top1", "top8", "all"}) EXPECT_EQ(figures.at(key).asMap().size(), 3) << key;
  EXPECT_NE(figures.at("predicate_ns").find("passing"), nullptr);
}

TEST(Command, BadUsageIsStatusTwoWithNothingOnStdout) {
  using Words = std::vector<std::string>;
  for (const Words& words :
       {Words{}, Words{"nonsense"}, Words{"dump"}, Words{"dump", "no-such-file"},
        Words{"dump", exampleLibrary(), "--stage", "other"}, Words{"dump", exampleLibrary(), "--cu-count", "-1"},
        Words{"dump", exampleLibrary(), "--solution", "99"}}) {
    const Outcome outcome = predjit(words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err, "");
  }
  EXPECT_TRUE(has(output({"dump", "--help"}), "merge-ranges"));
}

}  // namespace
}  // namespace predjit::test
