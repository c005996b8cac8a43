// Finds and loads the parts of predjit that are shared objects of their own, such as the JIT module.
#pragma once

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

}  // namespace predjit::runtime
