#include "runtime/modules.hpp"

#include <dlfcn.h>
#include <link.h>

#include <climits>
#include <cstdlib>
#include <filesystem>

#include "ir/strings.hpp"
#include "predjit/error.hpp"
#include "runtime/process.hpp"

namespace predjit::runtime {
namespace {

namespace fs = std::filesystem;

// The folder of the library or program that holds this code.
fs::path ownFolder() {
  Dl_info info{};
  link_map* object = nullptr;
  fs::path own = "/proc/self/exe";
  if (dladdr1(reinterpret_cast<void*>(&ownFolder), &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) != 0 &&
      *object->l_name != '\0') {
    // The name may be relative to a directory that the process has since left, but the origin is not.
    char origin[PATH_MAX] = {};
    dlinfo(object, RTLD_DI_ORIGIN, origin);
    own = origin / fs::path(object->l_name).filename();
  }
  std::error_code ignored;
  return fs::canonical(own, ignored).parent_path();
}

// Beside us, or where an install puts it relative to its programs. Otherwise the dynamic linker looks for it.
std::string pathOf(const OptionalModule& module) {
  if (const char* chosen = secure_getenv(module.variable); chosen != nullptr && *chosen != '\0') return chosen;
  const fs::path folder = ownFolder();
  for (const char* place : {".", "../" PREDJIT_LIBDIR, "../lib"}) {
    const fs::path candidate = (folder / place / module.file).lexically_normal();
    if (std::error_code ignored; !folder.empty() && fs::exists(candidate, ignored)) return candidate;
  }
  return module.file;
}

}  // namespace

void* entryOf(const OptionalModule& module) {
  const auto lock = lockLinking();
  void* handle = dlopen(pathOf(module).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = handle != nullptr ? dlsym(handle, module.symbol) : nullptr;
  if (entry != nullptr) return entry;
  throw Error(module.code, cat(module.title, " cannot be loaded: ", dlerror()),
              cat("set ", module.variable, " to its path"));
}

void requireOwnRelease(const OptionalModule& module, std::string_view release) {
  if (release != PREDJIT_VERSION)
    throw Error(module.code, cat(module.title, " is of release ", release, ", not " PREDJIT_VERSION));
}

}  // namespace predjit::runtime
