// What holds for every subcommand: bad usage, and output that cannot be written.
#include <gmock/gmock.h>

#include <filesystem>

#include "ir/strings.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {
namespace {

using testing::HasSubstr;

class EverySubcommand : public testing::Test {
 protected:
  EverySubcommand() {
    std::filesystem::copy(sourceDir() / "examples/library", scratch_.path() / "lib");
    scratch_.write("log", readFile(sourceDir() / "examples/problems.log") + "a line that gets a note\n");
    scratch_.write("tree", R"({"type": "TruePred"})");
    EXPECT_EQ(shell("predjit select lib log --device mi300x --format override --git-version 1 > tuning && "
                    "predjit select lib log --device mi300x --format jsonl --details > cases && "
                    "predjit compile lib -o bundle")
                  .status,
              0);
  }

  [[nodiscard]] Outcome shell(const std::string& script) const {
    return run(
        {"bash", "-o", "pipefail", "-c", R"(cd "$1"; PATH=$0:$PATH; )" + script, binaryDir() / "bin", scratch_.path()});
  }

  static constexpr const char* kPrinting[] = {"--help",
                                              "--version",
                                              "select --help",
                                              "select lib log --device mi300x",
                                              "select lib log --device mi300x --format jsonl",
                                              "select lib cases --format override --git-version 1",
                                              "explain lib log --device mi300x",
                                              "map lib log --device mi300x --steps 1",
                                              "info lib",
                                              "eval tree cases",
                                              "dump lib --stats",
                                              "compile lib -o bundle --check",
                                              "check lib",
                                              "diff lib lib cases",
                                              "remap lib lib tuning",
                                              "bench lib cases --engine interpreter",
                                              "completion bash",
                                              "manual"};
  Scratch scratch_;
};

TEST_F(EverySubcommand, ReportsAFullDiskOnStdout) {
  for (const char* arguments : kPrinting) {
    const Outcome outcome = shell(cat("predjit ", arguments, " > /dev/full"));
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr("error[write-failed]: cannot write the output: No space left")) << arguments;
  }
}

TEST_F(EverySubcommand, EndsQuietlyOnAClosedPipe) {
  // The pipe has lost its only reader before the command starts.
  const std::string closed = "rm -f pipe; mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; env ";
  for (const char* signal : {"--default-signal=PIPE", "--ignore-signal=PIPE"}) {
    for (const char* arguments : kPrinting) {
      const Outcome outcome = shell(cat(closed, signal, " predjit ", arguments, " >&4"));
      EXPECT_EQ(outcome.status, 141) << signal << ' ' << arguments;
      EXPECT_THAT(outcome.err, testing::Not(HasSubstr("error"))) << signal << ' ' << arguments;
    }
  }
}

TEST_F(EverySubcommand, KeepsTheOldFileIfTheNewOneDoesNotFit) {
  const std::string old = scratch_.write("out/file", "old");
  for (const char* arguments :
       {"compile lib -o", "map lib cases --steps 1 -o", "remap lib lib tuning -o", "check lib --write-baseline"}) {
    // The limit is for files, so the message goes through a pipe.
    const Outcome outcome = shell(cat("(ulimit -f 0; predjit ", arguments, " out/file) 2>&1 | cat"));
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.out, HasSubstr("out/file: error[write-failed]: cannot write it")) << arguments;
    EXPECT_EQ(readFile(old), "old");
    EXPECT_EQ(shell("ls -A out").out, "file\n");
  }
}

TEST_F(EverySubcommand, RefusesToOverwriteItsInput) {
  const std::string before = shell("cat log tuning bundle lib/*").out;
  for (const char* arguments : {"map lib log --device mi300x -o ./log", "map bundle cases -o bundle",
                                "map lib cases -o lib/*_NN_*", "check lib --write-baseline lib/*lazy*",
                                "check lib --overrides tuning --write-baseline tuning", "compile lib -o lib/*_NN_*",
                                "compile lib --overrides tuning -o tuning", "remap lib lib tuning -o lib/*_NN_*"}) {
    const Outcome outcome = shell(cat("predjit ", arguments));
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr("overwrit")) << arguments;
  }
  const std::string tuned = "HIPBLASLT_TUNING_OVERRIDE_FILE=tuning predjit ";
  EXPECT_EQ(shell(tuned + "map lib cases -o tuning").status, 2);
  EXPECT_TRUE(shell("cat log tuning bundle lib/*").out == before);
  EXPECT_EQ(shell("cp tuning older; " + tuned + "remap lib lib older -o tuning").status, 0);
  EXPECT_EQ(shell("predjit compile bundle -o bundle").status, 0);
}

TEST_F(EverySubcommand, RefusesAnEmptyFile) {
  scratch_.write("empty", "");
  for (const char* arguments : {"select empty cases", "select lib empty", "explain lib empty", "diff lib lib empty",
                                "eval empty cases", "eval tree empty", "dump empty", "check empty", "info empty"}) {
    const Outcome outcome = shell(cat("predjit ", arguments));
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr("error[empty-file]")) << arguments;
  }
}

TEST_F(EverySubcommand, ReadsAWorkloadFromANamedPipe) {
  for (const char* command : {"select lib ", "diff lib lib "}) {
    const Outcome outcome = shell(cat("predjit ", command, "<(cat cases)"));
    EXPECT_THAT(outcome.out, HasSubstr("4 problems")) << outcome.err;
  }
}

TEST_F(EverySubcommand, MapHasEachPowerOfTwoOnItsAxes) {
  EXPECT_THAT(shell("predjit map lib cases --steps 3 --min-size 1 --max-size 32").out,
              HasSubstr(R"("sizes":[1,2,3,4,5,6,8,10,13,16,21,26,32])"));
}

TEST_F(EverySubcommand, ExplainRefusesALineThatHoldsNoProblem) {
  for (const char* more : {"", " --match none"})
    EXPECT_THAT(shell(cat("predjit explain lib cases --line 99", more)).err, HasSubstr("line 99 holds no problem"));
}

TEST(Usage, SaysWhatWasMeant) {
  EXPECT_THAT(predjit({"selct"}).err, HasSubstr("help: did you mean 'select'?"));
  EXPECT_THAT(predjit({"select", "x", "--formt=csv"}).err, HasSubstr("help: did you mean '--format'?"));
  EXPECT_EQ(predjit({"select", "x", "--engine", "fast"}).err,
            "error[bad-usage]: --engine cannot be 'fast'\n  help: use one of tiered, jit, interpreter\n");
  EXPECT_EQ(predjit({"dump"}).err, "error[bad-usage]: input is required\n  help: see `predjit dump --help`\n");
  EXPECT_EQ(predjit({"dump", "x", "\x1b[2J"}).err.find('\x1b'), std::string::npos);
}

}  // namespace
}  // namespace predjit::test
