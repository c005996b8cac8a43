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

frontend::Context looseContextFor(frontend::Profile profile, const Device& device, const Options& options) {
  frontend::Context context = contextFor({.profile = profile}, device, options);
  if (!context.device.arch_known) context.device.arch = 0;
  return context;
}

const Device& checkedDevice(const Device& device) {
  frontend::requireArch(device.arch);
  // Real libraries have rows and kernels for one CU count, so a guess would be a wrong answer.
  if (device.cu_count == 0) throw Error("bad-device", "the device's CU count is missing", "set cu_count (--cu-count)");
  return device;
}

}  // namespace predjit::runtime
