#include "predjit/error.hpp"
#include "tools/output.hpp"
#include "tools/subcommands.hpp"

int main(int argc, char** argv) {
  using namespace predjit::tools;
  try {
    const int status = runCommandLine(argc, argv, [](const Command& root) {
      addSelect(root);
      addExplain(root);
      addMap(root);
      addInfo(root);
      addEval(root);
      addDump(root);
      addCompile(root);
      addCheck(root);
      addDiff(root);
      addRemap(root);
      addBench(root);
    });
    flushOutput();
    return status;
  } catch (const predjit::Error& error) {
    note(error.what());
  } catch (const std::exception& error) {
    note(predjit::Error("failure", error.what()).what());
  }
  return kBadInput;
}
