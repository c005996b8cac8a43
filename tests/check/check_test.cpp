// Each kind of fault in a library that has it, beside the nearest library that does not.
#include "analysis/check/check.hpp"

#include <gmock/gmock.h>

#include "frontend/format/document.hpp"
#include "tests/check/libraries.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {
namespace {

using analysis::CheckOptions;
using analysis::CheckReport;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kMaster = "TensileLibrary_lazy_gfx942.yaml";

std::vector<Value> jsonLines(const std::string& text) {
  std::vector<Value> lines;
  frontend::forEachJsonLine("output", text, [&](const Value& line) { lines.push_back(line); });
  return lines;
}

class Check : public testing::Test {
 protected:
  void write(const std::vector<Kernel>& kernels, const std::string& root, const char* name = kMaster) const {
    scratch.write(name, fileOf(kernels, root));
  }
  [[nodiscard]] std::string folder() const { return scratch.path(); }

  /// A line for each case: `error dead-solution 3`, where 3 is the solution.
  Texts findings() {
    report = analysis::check(folder(), options);
    Texts lines;
    for (const analysis::Finding& finding : report.findings) {
      for (const analysis::Case& each : finding.cases) {
        lines.push_back(
            cat(nameOf(finding.severity), ' ', finding.code, each.solution ? cat(' ', *each.solution) : ""));
      }
    }
    return lines;
  }
  Texts findingsOf(const std::vector<Kernel>& kernels, const std::string& root) {
    write(kernels, root);
    return findings();
  }
  [[nodiscard]] const analysis::Case& caseOf(std::string_view code) const {
    const auto found = std::ranges::find(report.findings, code, &analysis::Finding::code);
    return report.findings.at(found - report.findings.begin()).cases.at(0);
  }

  Scratch scratch;
  CheckOptions options{.coverage = false, .solverMilliseconds = UINT32_MAX, .solverSteps = 20'000'000};
  CheckReport report;
};

TEST_F(Check, ASoundLibraryHasNoFindings) {
  write({{0, {onSize("SizeMultiple", 3, 64)}}, {1, {xcc(4)}}},
        byProblem({{leaf("EqualityMatching"), table("Equality", {{0}})}, {kAlways, table("GridBased", {{0}, {1}})}}),
        "tuned.yaml");
  EXPECT_THAT(findingsOf({}, byDevice({{gpu("gfx942"), byProblem({{kHalf, child("tuned")}})}})), IsEmpty());
  EXPECT_EQ(report.libraries.at(0).solutions, 2U);
  EXPECT_EQ(report.libraries[0].solverQuestions, 0U);
}

TEST_F(Check, TheDevicesAreThoseNamedAndTheProductsOrElseTheUsers) {
  write({{0, {xcc(2)}}, {1, {xcc(2)}}},
        byDevice({{gpu("gfx942", 38), nearest(0)}, {gpu("gfx942"), nearest(1)}, {gpu("gfx1013"), nearest(1)}}));
  const auto devices = [&](const Device& given) {
    options.device = given;
    EXPECT_THAT(findings(), IsEmpty());
    return report.libraries.at(0).devices;
  };
  EXPECT_THAT(devices({}),
              ElementsAre("gfx1013", "gfx942, 38 CUs", "gfx942, 80 CUs", "gfx942, 228 CUs, APU", "gfx942, 304 CUs"));
  EXPECT_THAT(devices({"gfx1013"}), ElementsAre("gfx1013"));
  EXPECT_THAT(devices({"gfx942:xnack-", 152}), ElementsAre("gfx942, 152 CUs"));
}

TEST_F(Check, ATableWithNoLiveRowOnADeviceThatReachesIt) {
  const std::string root = byDevice({{gpu("gfx942"), table("GridBased", {{0}, {1, 256}})}});
  EXPECT_THAT(findingsOf({{0, {xcc(8)}}, {1, {xcc(8)}}}, root),
              ElementsAre("error dead-table", "warning dead-on-device 0", "warning dead-on-device 1"));
  EXPECT_THAT(caseOf("dead-table").devices, ElementsAre("gfx942, 228 CUs, APU"));
  EXPECT_EQ(caseOf("dead-table").nodeType, "GridBased");
  EXPECT_THAT(findingsOf({{0, {xcc(8)}}, {1, {xcc(4)}}}, root), ElementsAre("warning dead-on-device 0"));

  options.device = {"gfx942", 38};
  EXPECT_THAT(findings(), testing::Contains("error dead-table"));
  EXPECT_THAT(caseOf("dead-table").devices, ElementsAre("gfx942, 38 CUs"));
  options.device = {"gfx942", 304};
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Check, ASolutionThatCannotPassOnItsOwnDevice) {
  const std::string both = table("GridBased", {{0}, {1, 256}});
  EXPECT_THAT(findingsOf({{0}, {1, {xcc(86)}}}, byDevice({{gpu("gfx942", 304), both}})),
              ElementsAre("error unsatisfiable-solution 1"));
  EXPECT_EQ(caseOf("unsatisfiable-solution").detail, "nothing passes WorkgroupMappingXCCCheck([86, -1])");
  EXPECT_THAT(findingsOf({{0}, {1, {xcc(32)}}}, byDevice({{gpu("gfx942", 304), both}})),
              ElementsAre("error dead-solution 1"));
  EXPECT_THAT(findingsOf({{0}, {1, {xcc(32)}}}, byDevice({{gpu("gfx942"), both}})),
              ElementsAre("error dead-solution 1"));
  EXPECT_THAT(findingsOf({{0}, {.index = 1, .hardware = gpu("gfx90a")}}, byDevice({{gpu("gfx942"), both}})),
              ElementsAre("error dead-solution 1"));
  EXPECT_THAT(findingsOf({{0}, {1, {xcc(32)}}}, byDevice({{gpu("gfx942", 64), both}})), IsEmpty());
}

TEST_F(Check, ADeviceIsListedOnceHoweverManyPathsLeadThere) {
  options.device = {"gfx942", 304};
  findingsOf({{.index = 0, .hardware = gpu("gfx90a")}},
             byDevice({{gpu("gfx942"), byProblem({{leaf("EqualityMatching"), nearest(0)}, {kAlways, nearest(0)}})}}));
  EXPECT_THAT(caseOf("dead-solution").devices, ElementsAre("gfx942, 304 CUs"));
}

TEST_F(Check, RangesAndDivisorsNeedNoSolver) {
  const auto between = [](uint64_t low, uint64_t high) {
    return Texts{onSize("SizeGreaterThan", 0, low), onSize("SizeMultiple", 0, 6), onSize("SizeMultiple", 1, 4),
                 onSize("SizeMultiple", 0, 4), onSize("SizeLessThan", 0, high)};
  };
  options.solverMilliseconds = 0;
  EXPECT_THAT(
      findingsOf({{0, between(12, 25)}, {1, between(12, 24)}, {2, between(9, 3)}}, table("Euclidean", {{0}, {1}, {2}})),
      ElementsAre("error unsatisfiable-solution 1", "error unsatisfiable-solution 2"));
  EXPECT_THAT(caseOf("unsatisfiable-solution").detail, Not(HasSubstr("index=1")));
}

TEST_F(Check, Z3DecidesTheRestWithExactArithmetic) {
  if (!PREDJIT_HAS_Z3) GTEST_SKIP();
  const std::string root = R"(node 0 list "List" {
    when m * 2 == 1 -> solution 0
    when m * 3 == 1 -> solution 1
    when m > 16777216 && f32(m) == 16777216 -> solution 2
    when m > 16777217 && f32(m) == 16777216 -> solution 3
    when m < n && n < k && k < m -> solution 4
  })";
  const std::string path = scratch.write(
      "l.pir",
      "field m: u64\nfield n: u64\nfield k: u64\nsolution 0\nsolution 1\nsolution 2\nsolution 3\nsolution 4\n" + root);
  report = analysis::check(path, options);
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].code, "unsatisfiable-solution");
  std::vector<int> dead;
  for (const analysis::Case& each : report.findings[0].cases) dead.push_back(*each.solution);
  EXPECT_THAT(dead, ElementsAre(0, 3, 4));
}

TEST_F(Check, WhatIsNotDecidedIsSaidToBeUndecided) {
  const Texts impossible{leaf("MaxProblemSizeGreaterThan", "100"), onSize("SizeLessThan", 0, 50),
                         onSize("SizeLessThan", 1, 50), onSize("SizeLessThan", 3, 50)};
  write({{0, impossible}, {1}}, table("Euclidean", {{0}, {1}}));
  if (PREDJIT_HAS_Z3) {
    EXPECT_THAT(findings(), ElementsAre("error unsatisfiable-solution 0"));
  }
  options.solverSteps = 1;
  EXPECT_THAT(findings(), ElementsAre("warning undecided 0"));

  const Outcome without = run({"env", "PREDJIT_SMT_MODULE=" + folder() + "/none.so", predjitPath(), "check", folder()});
  EXPECT_EQ(without.status, 0);
  EXPECT_THAT(without.out,
              testing::AllOf(HasSubstr("warning[undecided]"), HasSubstr("the Z3 module cannot be loaded")));
}

TEST_F(Check, AnEqualityKeyThatDoesNotSelectItsOwnRow) {
  EXPECT_THAT(findingsOf({{0}, {1}}, table("Equality", {{0, 128, 5}, {1, 128, 9}})),
              ElementsAre("error duplicate-key 0"));
  EXPECT_EQ(caseOf("duplicate-key").detail, "the key [128, 128, 1, 128] selects row 1, solution 1");
  EXPECT_THAT(findingsOf({{0}, {1, {}, "kernel0"}}, table("Equality", {{0, 128, 9}, {1}})),
              ElementsAre("note duplicate-key 1"));
  EXPECT_THAT(findingsOf({{0}}, table("Equality", {{0}, {0}})), IsEmpty());
  EXPECT_THAT(findingsOf({{0}, {1}}, table("Euclidean", {{0}, {1}})), IsEmpty());

  EXPECT_THAT(findingsOf({{0, {onSize("SizeMultiple", 0, 64)}}}, table("Equality", {{0}, {0, 100}})),
              ElementsAre("warning rejected-key 0"));
  EXPECT_EQ(caseOf("rejected-key").row, 1U);

  const std::string exact = leaf("EqualityMatching");
  EXPECT_THAT(findingsOf({{0}, {1}},
                         byProblem({{exact, table("Equality", {{0}})}, {exact, table("Equality", {{1}, {1, 256}})}})),
              ElementsAre("error shadowed-key 1"));
  EXPECT_THAT(caseOf("shadowed-key").detail, HasSubstr("[128, 128, 1, 128] gets solution 0"));
}

TEST_F(Check, EveryPlaceholderMustResolve) {
  write({{0, {onSize("SizeMultiple", 0, 8)}}}, nearest(0), "tuned_gfx942.yaml");
  write({}, byDevice({{gpu("gfx942"), child("tuned_gfx942")}, {kAlways, child("any_fallback")}}));
  EXPECT_THAT(findings(), ElementsAre("error missing-child"));
  EXPECT_EQ(caseOf("missing-child").file, "any_fallback");
  scratch.write("any_fallback.yaml", "solutions: []\nlibrary: {type: Singel}\n");
  EXPECT_THAT(findings(), ElementsAre("error unreadable-child"));
  EXPECT_THAT(caseOf("unreadable-child").detail, HasSubstr("Singel"));

  write({}, child("other"), "any_fallback.yaml");
  write({}, child("any_fallback"), "other.yaml");
  EXPECT_THAT(findings(), ElementsAre("error placeholder-loop"));
}

TEST_F(Check, AGeneralRowThatComesFirst) {
  const Rows rows{{kAlways, table("GridBased", {{0}})}, {leaf("EqualityMatching"), table("Equality", {{1}})}};
  EXPECT_THAT(findingsOf({{0}, {1}}, byProblem(rows)), ElementsAre("error shadowed-key 1", "error truepred-not-last"));
  EXPECT_EQ(caseOf("truepred-not-last").detail, "row 1, EqualityMatching, comes after it");
  EXPECT_THAT(findingsOf({{0}, {1}}, byProblem({{kHalf, byProblem(rows)}})),
              testing::Contains("error unreachable-row"));
  EXPECT_THAT(findingsOf({{0}, {1}}, byProblem({{kHalf, byProblem({rows[1], rows[0]})}})), IsEmpty());
}

TEST_F(Check, ARowShadowsLaterOnesOnlyIfItsChildCannotFail) {
  const auto above = [](uint64_t m) { return allOf({kHalf, onSize("SizeGreaterThan", 0, m)}); };
  const Texts even{onSize("SizeMultiple", 3, 2)}, odd{leaf("Not", even[0])};
  const std::string root = byProblem({{above(64), table("Euclidean", {{0}, {2}})}, {above(512), nearest(1)}});
  EXPECT_THAT(findingsOf({{0, even}, {1}, {2, even}}, root), IsEmpty());
  EXPECT_THAT(findingsOf({{0, even}, {1}, {2, odd}}, root), ElementsAre("error unreachable-row"));
  EXPECT_EQ(caseOf("unreachable-row").row, 1U);
  // An Equality table fails for every other size.
  EXPECT_THAT(findingsOf({{0}, {1}}, byProblem({{above(64), table("Equality", {{0}})}, {above(64), nearest(1)}})),
              IsEmpty());
  EXPECT_THAT(findingsOf({{0}, {1}}, byProblem({{above(512), nearest(0)}, {above(64), nearest(1)}})), IsEmpty());
  // So does a row for one CU count, and a row may contradict those above it.
  EXPECT_THAT(
      findingsOf({{0}, {1}},
                 byProblem({{kHalf, byDevice({{gpu("gfx942", 80), nearest(0)}, {gpu("gfx942"), nearest(1)}})}})),
      IsEmpty());
  EXPECT_THAT(findingsOf({{0}}, byProblem({{above(64), byProblem({{onSize("SizeLessThan", 0, 8), nearest(0)}})}})),
              ElementsAre("error unreachable-row"));
}

TEST_F(Check, IndicesThatRepeatDangleOrGoUnused) {
  EXPECT_THAT(findingsOf({{0}, {0, {}, "other"}, {5}}, table("Euclidean", {{0}, {7}})),
              ElementsAre("error dangling-index", "error duplicate-index", "warning unreferenced-solution 5"));
  EXPECT_THAT(caseOf("dangling-index").detail, HasSubstr("index 7"));

  write({{0, {}, "plain"}}, nearest(0), "nn.yaml");
  write({{0, {}, "transposed"}}, nearest(0), "tn.yaml");
  EXPECT_THAT(findingsOf({}, byOperation({{kNN, child("nn")}, {kTN, child("tn")}})),
              ElementsAre("error duplicate-index 0"));
  EXPECT_EQ(caseOf("duplicate-index").detail, "it is also the index of plain in nn");
}

TEST_F(Check, ASolutionOfAnotherTypeThanThePathToIt) {
  const std::string root = byOperation({{kNN, table("Euclidean", {{0}, {1}})}, {kTN, nearest(1)}});
  EXPECT_THAT(findingsOf({{0}, {1, {leaf("OperationIdentifierEqual", kTN)}}}, root),
              ElementsAre("error type-mismatch 1"));
  EXPECT_EQ(caseOf("type-mismatch").node, 0U);
  for (const std::string& types : {kHalf, kRocblasFloat}) {
    const Kernel plain{.index = 0, .types = types, .problemType = cat("{operationIdentifier: ", kNN, '}')};
    const Kernel transposed{.index = 1, .types = types, .problemType = cat("{operationIdentifier: ", kTN, '}')};
    EXPECT_THAT(findingsOf({plain, transposed}, root), ElementsAre("error type-mismatch 1"));
  }
  // Two rows may share a file that has solutions for each.
  write({{0, {leaf("OperationIdentifierEqual", kNN)}}, {1, {leaf("OperationIdentifierEqual", kTN)}}},
        table("Euclidean", {{0}, {1}}), "both.yaml");
  EXPECT_THAT(findingsOf({}, byOperation({{kNN, child("both")}, {kTN, child("both")}})), IsEmpty());
}

TEST_F(Check, AWholeInstallIsCheckedMasterByMaster) {
  write({{0}}, byDevice({{gpu("gfx942"), nearest(0)}}));
  write({{0}, {1}}, byDevice({{gpu("gfx90a"), nearest(0)}}), "TensileLibrary_lazy_gfx90a.yaml");
  scratch.write("TensileLibrary_lazy_gfx908.yaml", "[");
  EXPECT_THAT(findings(), ElementsAre("error unreadable-master", "warning unreferenced-solution 1"));
  EXPECT_EQ(report.libraries.size(), 3U);
  options.device.arch = "gfx942";
  EXPECT_THAT(findings(), IsEmpty());
  options.device.arch = "gfx908";
  EXPECT_THROW(findings(), Error);
}

TEST_F(Check, ARocmRootHasBothLibraries) {
  for (const auto& [blas, types] : {std::pair{"hipblaslt", kHalf}, {"rocblas", kRocblasFloat}}) {
    const std::string folder = cat("lib/", blas, "/library/");
    std::filesystem::create_directories(scratch.path() / folder);
    write({{.index = 0, .types = types}, {.index = 1, .types = types}}, byDevice({{gpu("gfx942"), nearest(0)}}),
          (folder + kMaster).c_str());
  }
  options.device.arch = "gfx942";
  EXPECT_THAT(findings(), ElementsAre("warning unreferenced-solution 1", "warning unreferenced-solution 1"));
  EXPECT_EQ(report.findings.at(0).libraryId, "hipBLASLt/TensileLibrary_lazy_gfx942");
  EXPECT_EQ(report.findings.at(1).libraryId, "rocBLAS/TensileLibrary_lazy_gfx942");
}

// For these the frontend adds rows and nodes of its own.
TEST_F(Check, TheRulesOfTheLatestReleaseAddNoFindings) {
  options.library.profile = "tensilelite10.2";
  const std::string types = leaf("TypesEqual", "[Half, Half, Half, Half, Half, Half]");
  const std::string chip = leaf("AMDGPU", allOf({leaf("Processor", "gfx950"), leaf("PciChipId", "30115")}));
  const Rows rows{{leaf("EqualityMatching"), table("Equality", {{0}})},
                  {leaf("GridBasedMatching"), table("GridBased", {{1}})}};
  const std::vector<Kernel> kernels{{.index = 0, .types = types}, {.index = 1, .types = types}};
  EXPECT_THAT(findingsOf(kernels, byDevice({{chip, byProblem(rows)}, {kAlways, nearest(1)}})), IsEmpty());
  EXPECT_THAT(findingsOf(kernels, byDevice({{chip, byProblem({rows[1], rows[0]})}})),
              ElementsAre("error shadowed-key 0"));
}

TEST_F(Check, TheCallerCanCancel) {
  write({{0}}, nearest(0));
  int calls = 0;
  options.coverage = true;
  options.progress = [&](const analysis::CheckProgress&) { ++calls; };
  findings();
  ASSERT_GT(calls, 4);
  for (int last = 0; last < calls; ++last) {
    int left = last;
    options.progress = [&](const analysis::CheckProgress&) {
      if (left-- == 0) throw std::range_error("enough");
    };
    EXPECT_THROW(findings(), std::range_error) << last;
  }
}

// The rest runs the command.

void expectSelectConfirmsEachHole(const std::string& library, const std::vector<Value>& findings) {
  std::map<Value, std::string> witnesses;
  for (const Value& finding : findings) {
    for (const Value& each : finding.at("cases").asList()) {
      if (const Value* witness = each.find("witness")) witnesses[each.at("hardware")] += witness->asString() + '\n';
    }
  }
  ASSERT_FALSE(witnesses.empty());
  for (const auto& [device, lines] : witnesses) {
    const Outcome picks = predjit({"select", library, "-", "--format", "jsonl", "--arch", device.at("arch").asString(),
                                   "--cu-count", device.at("cu_count").text(), "--engine", "interpreter"},
                                  lines);
    const std::vector<Value> answers = jsonLines(picks.out);
    ASSERT_EQ(std::ssize(answers), std::ranges::count(lines, '\n')) << picks.err;
    for (const Value& answer : answers) EXPECT_THAT(answer.at("solutions").asList(), IsEmpty());
  }
}

TEST_F(Check, CoverageShowsTheOneTransposeThatLacksABias) {
  const Texts rest{leaf("UseGradient", "false"), leaf("UseE", "false")};
  Texts noBias = rest;
  noBias.push_back(leaf("UseBias", "0"));
  write({{0, rest}, {1, noBias}},
        byDevice({{gpu("gfx1201"),
                   byOperation({{kNN, nearest(0)}, {kNT, nearest(0)}, {kTN, nearest(0)}, {kTT, nearest(1)}})}}));
  const Outcome text = predjit({"check", folder()});
  EXPECT_EQ(text.status, 0);
  EXPECT_THAT(text.out, HasSubstr("NN        NT        TN        TT        types\n"
                                  "pbrg...s  pbrg...s  pbrg...s  p.rg...s  f16\n"
                                  "........  ........  ........  ........  bf16  f32\n"));
  const std::vector<Value> found = jsonLines(predjit({"check", folder(), "--format", "jsonl"}).out);
  EXPECT_EQ(found.at(0).at("code").asString(), "coverage-gap");
  EXPECT_EQ(found[0].at("count").asInt(), 1);
  EXPECT_EQ(found[0].at("detail").asString(), "f16 TT bias");
  expectSelectConfirmsEachHole(folder(), found);
}

TEST_F(Check, CoverageOfRocblasShowsSizesThatLackASolution) {
  write({{.index = 0, .predicates = {onSize("SizeMultiple", 3, 8)}, .types = kRocblasFloat}},
        byOperation({{kTN, nearest(0)}}));
  EXPECT_THAT(predjit({"check", folder()}).out, HasSubstr(".   .   ~   .   f32\n"));
  expectSelectConfirmsEachHole(folder(), jsonLines(predjit({"check", folder(), "--format", "jsonl"}).out));
}

TEST_F(Check, TheCommandGivesALineForEachFindingAndFailsOnlyForErrors) {
  write({{0}, {1}, {2}}, nearest(0));
  const Outcome warned = predjit({"check", folder(), "--no-coverage", "--format", "jsonl"});
  EXPECT_EQ(warned.status, 0);
  const std::vector<Value> lines = jsonLines(warned.out);
  ASSERT_EQ(lines.size(), 1U);
  EXPECT_EQ(lines[0].at("severity").asString(), "warning");
  EXPECT_EQ(lines[0].at("cases").asList().at(1).at("name").asString(), "kernel2");

  write({{0}, {1, {xcc(86)}, "\"a\\u001b[2J\""}}, table("Euclidean", {{0}, {1}}));
  const Outcome failed = predjit({"check", folder(), "--all"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.out, HasSubstr("TensileLibrary_lazy_gfx942, node 0 (Euclidean), solution 1\n"));
  EXPECT_THAT(failed.out, Not(HasSubstr("\x1b")));
  EXPECT_EQ(predjit({"check", folder() + "/none"}).status, 2);
}

TEST_F(Check, ABundleHasTheFindingsOfItsFiles) {
  write({{0}, {1, {xcc(8)}}, {2}}, byDevice({{gpu("gfx942"), table("Euclidean", {{0}, {1}})}}));
  const std::string bundle = folder() + "/l.bundle";
  ASSERT_EQ(predjit({"compile", folder(), "-o", bundle}).status, 0);
  EXPECT_THAT(predjit({"check", bundle}).out,
              testing::AllOf(HasSubstr("warning[dead-on-device]"), HasSubstr("warning[unreferenced-solution]")));
}

TEST_F(Check, ABaselineAcceptsKnownFindingsAfterRenumberingButNoNewOnes) {
  const auto build = [&](int first, const Texts& third) {
    write({{first, {}, "good"}, {first + 1, {xcc(86)}, "bad"}, {first + 2, third, "third"}},
          byDevice({{gpu("gfx942"), table("Euclidean", {{first}, {first + 1}, {first + 2}})}}));
  };
  const Scratch elsewhere;
  const std::string written = elsewhere.path() / "baseline.jsonl";
  build(0, {xcc(8)});
  EXPECT_EQ(predjit({"check", folder(), "--write-baseline", written}).status, 0);
  EXPECT_THAT(readFile(written), testing::StartsWith("{\"predjit_baseline\":1}\n"));
  const std::string saved =
      elsewhere.write("saved.jsonl", "\xef\xbb\xbf" + predjit({"check", folder(), "--format", "jsonl"}).out + "\r\n");

  for (const std::string& baseline : {written, saved}) {
    const auto gate = [&] { return predjit({"check", folder(), "--baseline", baseline, "--format", "jsonl"}); };
    build(40, {xcc(8)});
    EXPECT_EQ(gate().status, 0);
    EXPECT_EQ(gate().out, "");
    build(40, {leaf("Or", listOf({leaf("FalsePred")}))});
    EXPECT_EQ(gate().status, 1);
    EXPECT_EQ(jsonLines(gate().out).at(0).at("name").asString(), "third");
    EXPECT_THAT(gate().err, HasSubstr("lists 1 that this check did not find"));
  }
  build(0, {xcc(8)});
  EXPECT_THAT(predjit({"check", folder(), "--baseline", written, "--cu-count", "38", "--no-coverage"}).out,
              HasSubstr("dead-on-device"));

  const Outcome later =
      predjit({"check", folder(), "--baseline", elsewhere.write("later", "{\"predjit_baseline\": 2}\n")});
  EXPECT_EQ(later.status, 2);
  EXPECT_THAT(later.err, HasSubstr("bad-baseline"));
}

TEST_F(Check, ABaselineAcceptsTwoCasesOfOneNameOfWhichOnlyOneListsDevices) {
  write({{.index = 0, .name = "twin", .hardware = gpu("gfx1100")},
         {.index = 1, .name = "twin", .hardware = gpu("gfx1100")}},
        byDevice({{gpu("gfx942"), nearest(0)}, {gpu("gfx90a"), nearest(1)}}));
  const Scratch elsewhere;
  const std::string baseline = elsewhere.path() / "baseline.jsonl";
  for (const char* flag : {"--write-baseline", "--baseline"})
    EXPECT_EQ(predjit({"check", folder(), "--device", "mi300x", "--no-coverage", flag, baseline}).status, 0) << flag;
}

TEST(CheckCorpus, HealthyLibrariesHaveNoErrorsAndFitOnAPage) {
  PREDJIT_NEEDS_SHARED();
  for (const char* name : {"tensile/shipped_gfx906", "tensile/rocblas_gfx90a", "tensilelite/gfx1201"}) {
    const Outcome outcome = predjit({"check", corpusDir() / name});
    EXPECT_EQ(outcome.status, 0) << outcome.out;
    EXPECT_LT(std::ranges::count(outcome.out, '\n'), 60) << name;
    EXPECT_THAT(outcome.out, Not(HasSubstr("undecided")));
  }
}

// One of its kernels has an XCC value of 304, which is no power of two.
TEST(CheckCorpus, FindsTheOneDeadKernelOfGfx942) {
  PREDJIT_NEEDS_SHARED();
  const std::string library = corpusDir() / "tensilelite/gfx942_pure";
  const std::vector<Value> found = jsonLines(predjit({"check", library, "--format", "jsonl"}).out);
  EXPECT_EQ(found.at(0).at("detail").asString(), "nothing passes WorkgroupMappingXCCCheck([304, 0])");
  EXPECT_EQ(found[0].at("count").asInt(), 1);
  EXPECT_EQ(found.at(1).at("severity").asString(), "warning");
  expectSelectConfirmsEachHole(library, found);
}

}  // namespace
}  // namespace predjit::test
