// Turns what a caller says of the device and the options into the context that conditions read.
#pragma once

#include "ir/passes/passes.hpp"
#include "predjit/device.hpp"
#include "predjit/options.hpp"
#include "runtime/store.hpp"
#include "runtime/switches.hpp"

namespace predjit::runtime {

/// Like bindingsOf, but the context's fields for which `isOpen(name)` stay run-time inputs.
ir::Bindings partialBindings(const ir::Module& module, const frontend::Context& context,
                             const std::function<bool(std::string_view)>& isOpen);

frontend::Context contextFor(const Store::Description& library, const Device& device, const Options& options);
/// For predicates outside a library. With none to name it, a processor that upstream does not know equals nothing.
frontend::Context looseContextFor(frontend::Profile profile, const Device& device, const Options& options);

/// `device`, unless it lacks what every answer depends on. Then it throws an Error.
const Device& checkedDevice(const Device& device);

}  // namespace predjit::runtime
