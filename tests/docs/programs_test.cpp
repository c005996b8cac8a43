// Runs the manual's C and C++ programs, which pages.py gathers into one program for each language.
#include <gtest/gtest.h>

#include <sstream>

#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {
namespace {

TEST(Manual, ProgramsSucceed) {
  for (const char* name : {"docs_examples_c", "docs_examples_cpp"}) {
    const std::string program = binaryDir() / "bin" / name;
    std::istringstream examples(run({program}).out);
    EXPECT_NE(examples.str(), "") << name;
    for (std::string example; std::getline(examples, example);) {
      const Outcome outcome = run({"env", "--chdir", sourceDir(), program, example});
      EXPECT_EQ(outcome.status, 0) << example << '\n' << outcome.out << outcome.err;
    }
  }
}

}  // namespace
}  // namespace predjit::test
