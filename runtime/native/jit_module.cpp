// Finds and loads the JIT module, the first time that something is compiled.
#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>

#include "ir/strings.hpp"
#include "predjit/error.hpp"
#include "runtime/native/code.hpp"
#include "runtime/process.hpp"

namespace predjit::runtime {
namespace {

namespace fs = std::filesystem;

constexpr const char* kModuleName = "libpredjit_jit.so";

// The folder of the library or program that holds this code.
fs::path ownFolder() {
  Dl_info info{};
  link_map* object = nullptr;
  const bool found = dladdr1(&kModuleName, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) != 0;
  std::error_code ignored;
  return fs::canonical(found && *object->l_name != '\0' ? object->l_name : "/proc/self/exe", ignored).parent_path();
}

// Beside us, or where an install puts it relative to its programs. Otherwise the dynamic linker looks for it.
std::string modulePath() {
  if (const char* chosen = secure_getenv("PREDJIT_JIT_MODULE")) return chosen;
  const fs::path folder = ownFolder();
  for (const fs::path& candidate :
       {folder / kModuleName, folder / ".." / PREDJIT_LIBDIR / kModuleName, folder / "../lib" / kModuleName}) {
    if (std::error_code ignored; !folder.empty() && fs::exists(candidate, ignored)) return candidate;
  }
  return kModuleName;
}

const jit::Api& jitApi() {
  static const jit::Api* api = nullptr;
  if (api != nullptr) return *api;
  const std::string path = modulePath();
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = module != nullptr ? dlsym(module, jit::kApiSymbol) : nullptr;
  if (entry == nullptr)
    throw Error("jit-unavailable", cat("the JIT module cannot be loaded: ", dlerror()),
                "set PREDJIT_JIT_MODULE to its path");
  const jit::Api* found = reinterpret_cast<const jit::Api* (*)()>(entry)();
  if (std::string_view(found->release) != PREDJIT_VERSION) {
    throw Error("jit-unavailable",
                cat("the JIT module ", path, " is of release ", found->release, ", not " PREDJIT_VERSION));
  }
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
