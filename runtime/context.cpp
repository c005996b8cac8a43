#include "runtime/context.hpp"

#include <algorithm>
#include <cstdlib>

#include "frontend/gemm/device.hpp"
#include "runtime/native/planner.hpp"

namespace predjit::runtime {
namespace {

// As upstream reads it: any C base, and 0 for what is not a number.
int32_t numberFrom(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? static_cast<int32_t>(std::strtol(text, nullptr, 0)) : 0;
}

}  // namespace

frontend::OptionContext optionContextFor(frontend::Profile profile, const Options& options) {
  const char* method = isLite(profile) ? "TENSILE_SOLUTION_SELECTION_METHOD" : "TENSILE_EXPERIMENTAL_SELECTION";
  return {.selection_method = options.selectionMethod.value_or(numberFrom(method))};
}

ir::Bindings partialBindings(const ir::Module& module, const frontend::Context& context,
                             const std::function<bool(std::string_view)>& isOpen) {
  const Schema& schema = module.pool->schema(ir::Space::Context);
  if (&schema != frontend::contextSchema().get()) return {};
  ir::Bindings bindings = bindingsOf(module, &context);
  for (size_t i = 0; i < bindings.size(); ++i) {
    if (isOpen(schema.fields()[i].name)) bindings[i].reset();
  }
  return bindings;
}

frontend::Context contextFor(const Store::Description& library, const Device& device, const Options& options) {
  const uint32_t arch = frontend::archNumber(device.arch);
  const bool named = std::ranges::count(library.architectures, arch, frontend::archNumber) != 0;
  return {{},
          frontend::contextOf(device, named || knowsArch(library.profile, arch)),
          optionContextFor(library.profile, options)};
}

}  // namespace predjit::runtime
