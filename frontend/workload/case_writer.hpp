// A question in the form that a case file has, so that `select` reads it back.
#pragma once

#include <span>

#include "predjit/device.hpp"
#include "predjit/problem.hpp"
#include "predjit/value.hpp"

namespace predjit::workload {

Value hardwareOf(const Device& device);
/// `hardware`, and `problem` or a group's `problems`.
Value::Map caseOf(const Device& device, std::span<const Problem> problems, bool grouped);

}  // namespace predjit::workload
