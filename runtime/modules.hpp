// Finds and loads the parts of predjit that are shared objects of their own, such as the JIT module.
#pragma once

#include <string_view>

namespace predjit::runtime {

struct OptionalModule {
  const char* file;      ///< Such as libpredjit_jit.so.
  const char* variable;  ///< The environment variable that gives another path.
  const char* symbol;    ///< Its one export.
  const char* title;     ///< For messages, such as "the JIT module".
  const char* code;      ///< Of the Error that is thrown if it cannot be loaded.
};

/// The address of the module's symbol. The module stays loaded for good.
void* entryOf(const OptionalModule& module);
/// Throws unless `release`, the module's, is this library's own: the two share C++ types.
void requireOwnRelease(const OptionalModule& module, std::string_view release);

/// For a module whose symbol is a function that returns its Api, which names its `release`.
template <class Api>
const Api& apiOf(const OptionalModule& module) {
  const Api& api = *reinterpret_cast<const Api* (*)()>(entryOf(module))();
  requireOwnRelease(module, api.release);
  return api;
}

}  // namespace predjit::runtime
