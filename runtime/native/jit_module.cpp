// Loads the JIT module, the first time that something is compiled.
#include "predjit/error.hpp"
#include "runtime/modules.hpp"
#include "runtime/native/code.hpp"
#include "runtime/process.hpp"

namespace predjit::runtime {
namespace {

constexpr OptionalModule kJit{"libpredjit_jit.so", "PREDJIT_JIT_MODULE", jit::kApiSymbol, "the JIT module",
                              "jit-unavailable"};

const jit::Api& jitApi() {
  static const jit::Api* api = nullptr;  // Guarded by the compiling lock.
  if (api == nullptr) api = &apiOf<jit::Api>(kJit);
  return *api;
}

}  // namespace

jit::Result runJit(const jit::Program& program, jit::Cpu cpu, jit::Output output) {
  const auto lock = lockCompiling();
  jit::Result result;
  const jit::Api& api = jitApi();
  if (!program.functions.empty()) api.compile(program, cpu, output, result);
  if (!result.error.empty()) throw Error("jit-failed", "LLVM could not compile it: " + result.error);
  return result;
}

}  // namespace predjit::runtime
