// Loads the JIT module, the first time that something is compiled.
#include "ir/strings.hpp"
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
  if (api != nullptr) return *api;
  const jit::Api* found = reinterpret_cast<const jit::Api* (*)()>(entryOf(kJit))();
  if (std::string_view(found->release) != PREDJIT_VERSION)
    throw Error(kJit.code, cat("the JIT module is of release ", found->release, ", not " PREDJIT_VERSION));
  return *(api = found);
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
