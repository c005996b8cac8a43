// Evaluates many loose predicates on many inputs.
#pragma once

#include <string>
#include <vector>

#include "frontend/tensile/profile.hpp"
#include "ir/module.hpp"
#include "predjit/device.hpp"
#include "predjit/options.hpp"
#include "predjit/problem.hpp"

namespace predjit::runtime {

struct TruthInput {
  Device device;
  Problem problem;
};

/// For each of the module's definitions, a 0 or 1 for each input. If the engine compiles them, they are
/// simplified first, and take the device as a run-time input. `status` tells which of the two answered.
std::vector<std::string> truthTable(const ir::Module& predicates, std::span<const TruthInput> inputs,
                                    frontend::Profile profile, const Options& options, Status& status);

}  // namespace predjit::runtime
