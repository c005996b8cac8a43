#include "analysis/diff/diff.hpp"

#include <gtest/gtest.h>

#include "analysis/diff/tuned_sizes.hpp"
#include "ir/strings.hpp"
#include "tests/diff/libraries.hpp"

namespace predjit::test {
namespace {

const std::vector<TunedKernel> kOld = {{0, "small", 64, kNeedsK32}, {1, "large", 1024, kNeedsK32}};
const std::string kShapes = "transA,transB,m,n,k,type,calls\n";

class Diff : public testing::Test {
 protected:
  Outcome diff(const std::vector<TunedKernel>& old, const std::vector<TunedKernel>& now, std::vector<std::string> more,
               const std::string& input = "") {
    more.insert(more.begin(), {"diff", writeLibrary(before, dialect, old), writeLibrary(after, dialect, now)});
    return predjit(more, input);
  }

  // Such as `changed m=64 x3 small>other`, for each line.
  static std::vector<std::string> changesIn(const Outcome& outcome) {
    std::vector<std::string> changes;
    for (const Value& line : jsonLines(outcome.out)) {
      const auto name = [&](const char* side) {
        return line.at(side).isNull() ? "" : line.at(side).at("name").asString();
      };
      changes.push_back(cat(line.at("change").asString(), " m=", line.at("problem").at("m").text(), " x",
                            line.at("calls").text(), ' ', name("old"), '>', name("new")));
    }
    EXPECT_EQ(outcome.status, changes.empty() ? 0 : 1) << outcome.err;
    return changes;
  }

  using Lines = std::vector<std::string>;
  Dialect dialect = Dialect::Hipblaslt;
  Scratch before, after;
};

// Users report a change that silently altered picks, and ask for a test that notices.
TEST_F(Diff, NoticesAnAlteredPick) {
  const std::vector<TunedKernel> now = {
      {0, "small", 64, kNeedsK32}, {1, "large", 1024, kNeedsK32}, {2, "middle", 500, kNeedsK32}};
  const std::string log =
      kShapes + "N,N,64,64,64,f16,5\nN,N,400,64,64,f16,3\nN,N,700,64,64,f16,90\nN,N,400,64,64,f16,2\n";
  EXPECT_EQ(
      changesIn(diff(kOld, now, {"-", "--device", "mi300x", "--format", "jsonl"}, log)),
      (Lines{"changed m=400 x3 small>middle", "changed m=700 x90 large>middle", "changed m=400 x2 small>middle"}));
  const Outcome table = diff(kOld, now, {before.write("shapes.csv", log), "--device", "mi300x"});
  EXPECT_EQ(table.status, 1);
  EXPECT_EQ(table.out,
            "calls  change   problem           old  new  kernel\n"
            "   90  changed  NN 700x64x64 f16    1    2  large -> middle\n"
            "    5  changed  NN 400x64x64 f16    0    2  small -> middle\n"
            "\n4 problems, 100 calls\n"
            "change   problems  calls  share\n"
            "lost            0      0   0.0%\n"
            "changed         3     95  95.0%\n"
            "gained          0      0   0.0%\n"
            "same            1      5   5.0%\n");
}

TEST_F(Diff, RenumberingIsNoDifference) {
  const std::vector<TunedKernel> now = {{1, "small", 64, kNeedsK32}, {0, "large", 1024, kNeedsK32}};
  for (const Lines& more : {Lines{"--format", "jsonl"}, Lines{"--format", "jsonl", "--solutions"}}) {
    const Outcome outcome = diff(kOld, now, more);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "");
  }
}

TEST_F(Diff, TellsLossFromGain) {
  const std::vector<TunedKernel> now = {{0, "small", 64, "{type: BoundSizeMultiple, index: -1, value: 24}"}};
  const std::string log = kShapes + "N,N,64,64,32,f16,1\nN,N,65,64,24,f16,1\nN,N,66,64,7,f16,1\n";
  EXPECT_EQ(changesIn(diff(kOld, now, {"-", "--device", "mi300x", "--format", "jsonl"}, log)),
            (Lines{"lost m=64 x1 small>", "gained m=65 x1 >small"}));
}

TEST_F(Diff, UsesBothLibrariesTunedSizes) {
  for (const Dialect each : {Dialect::Hipblaslt, Dialect::Rocblas}) {
    dialect = each;
    const Outcome outcome = diff(kOld, {{0, "small", 64, kNeedsK32}, {5, "middle", 500}}, {"--format", "jsonl"});
    EXPECT_EQ(changesIn(outcome), (Lines{"changed m=500 x1 small>middle", "changed m=1024 x1 large>middle"}));
    // Each line is a case.
    EXPECT_EQ(picksIn(predjit({"select", after.path(), "-", "--format", "jsonl"}, outcome.out)), "[5][5]");
  }
}

TEST_F(Diff, TriesEachCuCountThatALibraryNames) {
  const Outcome outcome = diff(kOld, {kOld[0], kOld[1], {2, "narrow", 64, "", 80}}, {"--format", "jsonl"});
  EXPECT_EQ(changesIn(outcome), (Lines{"changed m=64 x1 small>narrow", "changed m=1024 x1 large>narrow"}));
  for (const Value& line : jsonLines(outcome.out)) EXPECT_EQ(line.at("hardware").at("cu_count"), 80);
}

TEST_F(Diff, ComparesDevicesProfilesAndOverridesOfOneLibrary) {
  const std::vector<TunedKernel> library = {
      {0, "any", 64}, {1, "narrow", 64, "", 80}, {2, "silu", 1024, "{type: Activation, value: Hipblaslt_all}"}};
  const auto changes = [&](Lines more, const std::string& log) {
    more.insert(more.end(), {"-", "--format", "jsonl", "--device", "mi300x"});
    return changesIn(diff(library, library, more, log));
  };
  const std::string shape = kShapes + "N,N,1024,64,64,f16,1\n";
  EXPECT_EQ(changes({}, shape), Lines{});
  EXPECT_EQ(changes({"--new-cu-count", "80"}, shape), Lines{"changed m=1024 x1 silu>narrow"});
  EXPECT_EQ(changes({"--new-profile", "tensilelite7", "--set", "activation_type=Silu"}, shape),
            Lines{"changed m=1024 x1 any>silu"});
  EXPECT_EQ(changes({"--old-overrides", before.write("tuned.txt", hipblasltRow(1024, 1))}, shape),
            Lines{"changed m=1024 x1 narrow>silu"});
  // A side's own device wins over a case's.
  const std::string asCase =
      predjit({"select", before.path(), "-", "--device", "mi300x", "--format", "jsonl", "--details"}, shape).out;
  EXPECT_EQ(changes({"--new-cu-count", "80"}, asCase), Lines{"changed m=1024 x1 silu>narrow"});
}

TEST_F(Diff, ASidesModelInheritsNothingFromAnother) {
  const std::vector<TunedKernel> now = {{0, "other", 64}};
  for (const char* flag : {"--device", "--old-device"}) {
    const Outcome outcome = diff(kOld, now, {flag, "mi300a", "--new-device", "mi300x", "--format", "jsonl"});
    ASSERT_EQ(outcome.status, 1) << outcome.err;
    for (const Value& line : jsonLines(outcome.out))
      EXPECT_EQ(line.at("new_hardware").json(), R"({"arch":"gfx942","cu_count":304})") << flag;
  }
}

TEST_F(Diff, NamesTheDevicesIfOnlyTheNewSideHasSeveral) {
  const Outcome outcome = diff(kOld, {{0, "other", 64}, {1, "narrow", 64, "", 80}}, {"--old-device", "mi300x"});
  EXPECT_NE(outcome.out.find("gfx942, 304 CUs -> gfx942, 80 CUs"), std::string::npos) << outcome.out;
}

TEST_F(Diff, TakesABundleAsEitherSide) {
  const std::string bundle = before.path() / "old.bundle";
  const std::string now = writeLibrary(after, dialect, {kOld[0], {1, "huge", 1024}});
  ASSERT_EQ(predjit({"compile", writeLibrary(before, dialect, kOld), "-o", bundle, "--device", "mi300x"}).status, 0);
  EXPECT_EQ(changesIn(predjit({"diff", bundle, now, "--format", "jsonl"})), Lines{"changed m=1024 x1 large>huge"});
  EXPECT_EQ(changesIn(predjit({"diff", now, bundle, "-", "--format", "jsonl"}, hipblasltRow(900, 1))),
            Lines{"changed m=900 x1 huge>large"});
  EXPECT_EQ(predjit({"diff", bundle, before.path(), "--solutions"}).out,
            "kernels: 0 added, 0 removed, 0 changed, 2 the same\n");
}

TEST_F(Diff, ListsSolutions) {
  const std::string plain = "{type: DeterministicMode, value: false}";
  const Outcome outcome =
      diff({kOld[0], kOld[1], {2, "same", 0, kNeedsK32 + ", " + plain}},
           {{7, "small", 64, kNeedsK128}, {8, "fresh", 9}, {9, "same", 0, plain + ", " + kNeedsK32}}, {"--solutions"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out,
            "added 8 fresh\nremoved 1 large\nchanged 0 -> 7 small\n"
            "  - BoundSizeMultiple(index=-1, value=32)\n  + BoundSizeMultiple(index=-1, value=128)\n"
            "\nkernels: 1 added, 1 removed, 1 changed, 1 the same\n");
}

TEST_F(Diff, PrintsNothingIfItFails) {
  const Outcome outcome = diff(kOld, {{0, "other", 64}}, {"-", "--device", "mi300x", "--format", "jsonl"},
                               kShapes + "N,N,64,64,64,f16,1\nN,N,64,64,many,f16,1\n");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
}

TEST_F(Diff, TunedSizesHaveTheirTablesTypes) {
  analysis::TunedSizes sizes;
  const Selector selector(sourceDir() / "examples/library", kDevice);
  sizes.add(selector);
  ASSERT_GT(sizes.size(), 3U);
  for (size_t i = 0; i < sizes.size(); ++i) EXPECT_TRUE(selector.pick(sizes[i])) << i;
}

TEST_F(Diff, TheCallerCanCancel) {
  const Selector selector(writeLibrary(before, dialect, kOld), kDevice);
  const analysis::SelectorPair pair{&selector, &selector};
  EXPECT_EQ(analysis::diffTunedSizes({&pair, 1}).comparedEntries, 2U);
  const auto cancel = [](uint64_t /*done*/, uint64_t total) {
    if (total != 0) throw std::range_error("enough");
  };
  EXPECT_THROW(analysis::diffTunedSizes({&pair, 1}, {}, cancel), std::range_error);
}

}  // namespace
}  // namespace predjit::test
