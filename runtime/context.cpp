#include "runtime/context.hpp"

#include <algorithm>

#include "frontend/gemm/device.hpp"
#include "runtime/native/planner.hpp"

namespace predjit::runtime {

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
