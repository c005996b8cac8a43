// predjit explain and predjit map, as a user runs them. The page is run in headless Chromium.
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "frontend/format/document.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {
namespace {

using Words = std::vector<std::string>;

// In the checkout, so that the examples have the paths that the docs give.
Outcome inCheckout(const std::string& arguments, const Words& more = {}, const std::string& input = "") {
  Words command{"env", "-C", sourceDir(), predjitPath()};
  std::istringstream words(arguments);
  command.insert(command.end(), std::istream_iterator<std::string>(words), {});
  command.insert(command.end(), more.begin(), more.end());
  return run(command, input);
}

std::vector<Value> jsonLines(const std::string& text) {
  std::vector<Value> lines;
  frontend::forEachJsonLine("output", text, [&](const Value& line) { lines.push_back(line); });
  return lines;
}

std::string between(const std::string& text, const std::string& start, const std::string& end) {
  const size_t first = text.find(start);
  if (first == std::string::npos) return "";
  return text.substr(first + start.size(), text.find(end, first + start.size()) - first - start.size());
}

#define EXPECT_HAS(text, part) EXPECT_NE((text).find(part), std::string::npos) << (text)

const std::string kExplainLog = "explain examples/library - --device mi300x ";

TEST(Explain, GivesScriptsALineForEachProblemAndPeopleEachProblemOnce) {
  const std::string log = readFile(sourceDir() / "examples/problems.log");
  const auto lines = jsonLines(inCheckout(kExplainLog + "--format jsonl", {}, log + log).out);
  const auto picks =
      jsonLines(inCheckout("select examples/library - --device mi300x --format jsonl", {}, log + log).out);
  ASSERT_EQ(lines.size(), picks.size());
  for (size_t i = 0; i < lines.size(); ++i) {
    EXPECT_EQ(lines[i].at("line"), Value(i + 1));
    EXPECT_EQ(lines[i].at("solutions"), picks[i].at("solutions"));
  }

  const Outcome twice = inCheckout(kExplainLog, {}, log + log);
  EXPECT_EQ(twice.status, 0);
  EXPECT_EQ(twice.out, inCheckout(kExplainLog, {}, log).out);
  EXPECT_HAS(twice.err, "repeats of a problem that is explained above");
}

TEST(Explain, ShowsEveryRowOnlyWhenVerbose) {
  const std::string command = "explain examples/library examples/problems.log --device mi300x --line 4 ";
  const std::string other = "BoundSizeMultiple(index=-1, value=32): k = 100 is not a multiple of 32";
  EXPECT_EQ(inCheckout(command).out.find(other), std::string::npos);
  EXPECT_HAS(inCheckout(command + "--verbose").out, other);
  EXPECT_EQ(jsonLines(inCheckout(command + "--verbose --format jsonl").out).at(0).at("rejections").asList().size(), 3);
}

TEST(Explain, RefusesWhatNamesNothing) {
  for (const auto& [flags, message] :
       {std::pair{"--solution 99", "no solution with the index 99"}, {"--line 99", "line 99 holds no problem"}}) {
    const Outcome outcome =
        inCheckout("explain examples/library examples/problems.log --device mi300x " + std::string(flags));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_HAS(outcome.err, message);
  }
}

TEST(Explain, NamesAnUnsupportedDevice) {
  const Outcome outcome =
      inCheckout("explain examples/library examples/problems.log --arch gfx90c --cu-count 8 --line 1");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_HAS(outcome.out, "Processor(gfx942): device.arch is gfx90c, not gfx942");
}

TEST(Explain, TellsWhatAnOverrideDid) {
  const Scratch scratch;
  const std::string problem = " examples/library --device mi300x -m 4096 -n 8 -k 8192 --trans TN --type f16 ";
  const std::string file = scratch.write("tuned.txt", inCheckout("select" + problem + "--format override").out);
  const std::string applied = inCheckout("explain" + problem + "--overrides", {file}).out;
  EXPECT_HAS(applied, "Answer: solution 2 (override)");
  EXPECT_HAS(applied, "overrides the library, which gives solution 2 (nearest)");
  const std::string refused = inCheckout("explain" + problem + "--workspace 0 --overrides", {file}).out;
  EXPECT_HAS(refused, "Answer: solution 3 (nearest)");
  EXPECT_HAS(refused, "asks for solution 2 in vain: WorkspaceCheck: needs 1048576 bytes, workspace_size = 0");
}

// One kernel is tuned at 256 by 256 and needs m to be at least 64, one is a fallback for n up to 1024, and the rest
// is a hole. Their names would run a script, end the data, or steer a terminal if they were not kept as text.
class Hostile : public testing::Test {
 protected:
  static constexpr std::string_view kName = "</script><img src=x onerror=document.title='ran'><!--&amp;";

  Scratch scratch_;
  const std::string library_ = scratch_.write("library.yaml", R"(
solutions:
- {index: 7, name: ")" + std::string(kName) + R"(", hardwarePredicate: {type: TruePred},
   problemPredicate: {type: SizeGreaterThan, index: 0, value: 63}}
- {index: 8, name: "\e[2Jred\a", hardwarePredicate: {type: TruePred},
   problemPredicate: {type: SizeLessThan, index: 1, value: 1025}}
library:
  type: Problem
  rows:
  - predicate: {type: TruePred}
    library:
      type: Matching
      distance: Euclidean
      properties: [{type: FreeSizeA, index: 0}, {type: FreeSizeB, index: 0}, {type: BoundSize, index: 0}]
      table: [{key: [256, 256, 512], index: 7}, {key: [512, 512, 64], index: 7}]
  - {predicate: {type: TruePred}, library: {type: Single, index: 8}}
)");
  const std::string shapes_ =
      scratch_.write("shapes.csv", "M,N,K\n4096,128,512\n4096,128,512\n16,64,512\n9000,9000,64\n");
  const std::string flags_ = " --device mi210 --trans NN --type f32 ";
};

TEST_F(Hostile, NamesStayTextInTheTerminal) {
  const std::string out = inCheckout("explain" + flags_, {library_, shapes_}).out;
  EXPECT_HAS(out, "\\u001b[2Jred\\u0007");
  EXPECT_EQ(out.find_first_of("\x1b\a"), std::string::npos);
}

TEST_F(Hostile, MapRefusesBadUsageAndWritesNothing) {
  const std::string page = scratch_.path() / "map.html";
  for (const char* flags : {"--at-k 64,x", "--min-size 64 --max-size 64", "--line 1", "--steps 0"}) {
    EXPECT_EQ(inCheckout("map" + flags_ + flags, {library_, shapes_, "-o", page}).status, 2) << flags;
    EXPECT_FALSE(std::filesystem::exists(page));
  }
}

TEST_F(Hostile, MapCellsAreWhatSelectPicks) {
  const Outcome outcome = inCheckout("map" + flags_ + "--at-k 512 --steps 1 --max-size 4096", {library_});
  const Value data = jsonLines(between(outcome.out, "type=\"application/json\">", "</script>")).at(0);
  std::string table = "M,N,K\n";
  for (const Value& n : data.at("sizes").asList()) {
    for (const Value& m : data.at("sizes").asList()) table += m.text() + ',' + n.text() + ",512\n";
  }
  const auto picks = jsonLines(inCheckout("select --format jsonl --details" + flags_, {library_, "-"}, table).out);
  const Value::List& cells = data.at("slices").asList().at(0).at("cells").asList();
  ASSERT_EQ(cells.size(), 81);
  ASSERT_EQ(picks.size(), 81);
  for (size_t i = 0; i < cells.size(); ++i) {
    const int64_t kernel = cells[i].asList()[0].asInt();
    EXPECT_EQ(kernel < 0 ? Value::List() : Value::List{data.at("kernels").asList()[kernel].at("index")},
              picks[i].at("solutions").asList());
    EXPECT_EQ(cells[i].asList()[1], picks[i].at("match"));
  }
}

TEST_F(Hostile, MapWorksInABrowser) {
  if (run({"env", "chromium", "--version"}).status != 0) GTEST_SKIP() << "there is no chromium on the PATH";
  const std::string page = scratch_.path() / "map.html";
  ASSERT_EQ(inCheckout("map" + flags_, {library_, shapes_, "-o", page}).status, 0);
  const std::string probed = scratch_.write("probed.html", readFile(page) + R"(<script>
    const count = selector => document.querySelectorAll(selector).length;
    const tipAt = (m, n) => {
      const {x, y} = new DOMPoint(xOf(m), yOf(n)).matrixTransform(byId("map").getScreenCTM());
      byId("map").dispatchEvent(new PointerEvent("pointermove", {clientX: x, clientY: y}));
      return byId("tip").hidden ? "" : [...byId("tip").children].map(line => line.textContent).join("|");
    };
    const seen = {marks: [".region", ".hole", ".fallback", ".tuned", "#plot .shape", "#kernels li", "img"].map(count),
                  tips: [tipAt(256, 256), tipAt(1024, 2048), tipAt(4096, 128), tipAt(32, 32), tipAt(32, 8192)]};
    byId("slices").firstChild.click();
    seen.other = tipAt(512, 512);
    seen.title = document.title;
    add(document.body, "pre", {}, JSON.stringify(seen).replace(/[<>&]/g, c => "\\u00" + c.charCodeAt(0).toString(16)));
    </script>)");
  Words command{"env",
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-sync",
                "--disable-background-networking",
                "--disable-component-update",
                "--window-size=1280,900",
                "--dump-dom",
                "--user-data-dir=" + (scratch_.path() / "profile").string(),
                "file://" + probed};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  const Outcome browser = run(command);
  const auto reports = jsonLines(between(browser.out, "<pre>", "</pre>"));
  ASSERT_EQ(reports.size(), 1) << browser.err;

  const Value& seen = reports[0];
  EXPECT_EQ(seen.at("title").asString(), "Which kernel wins: NN f32");
  EXPECT_EQ(seen.at("marks").text(), "[2, 1, 1, 1, 2, 2, 0]");
  const Value::List& tips = seen.at("tips").asList();
  EXPECT_HAS(tips[0].asString(), "m = 256, n = 256, k = 512|Solution 7, exact|" + std::string(kName));
  EXPECT_HAS(tips[1].asString(), "m = 1024, n = 2048, k = 512|Solution 7, nearest, key 512x512x64|");
  EXPECT_HAS(tips[2].asString(), "NN 4096x128x512 f32, 2 calls|Solution 7");
  EXPECT_HAS(tips[3].asString(), "Solution 8, fallback");
  EXPECT_HAS(tips[4].asString(), "No solution");
  EXPECT_HAS(seen.at("other").asString(), "m = 512, n = 512, k = 64|Solution 7, exact");
}

}  // namespace
}  // namespace predjit::test
