#include <csignal>

#include "predjit/error.hpp"
#include "tools/output.hpp"
#include "tools/subcommands.hpp"

int main(int argc, char** argv) {
  using namespace predjit::tools;
  // A write past the limit on a file's size then fails as on a full disk: with a message, and no file left behind.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    Syntax syntax;
    for (const auto add : {addSelect, addExplain, addMap, addInfo, addEval, addDump, addCompile, addCheck, addDiff,
                           addRemap, addBench, addCompletion, addManual})
      add(Command(syntax));
    const int status = runCommandLine(syntax, argc, argv);
    flushOutput();
    return status;
  } catch (const predjit::Error& error) {
    note(error.what());
  } catch (const std::exception& error) {
    note(predjit::Error("failure", error.what()).what());
  }
  return kBadInput;
}
