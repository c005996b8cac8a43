// GPUs by the names that people know them by.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "predjit/device.hpp"

namespace predjit::workload {

/// Takes `mi300x`, `AMD Instinct MI300X` or `RX 7900 XTX`.
std::optional<Device> findDevice(std::string_view name);
/// Throws an Error that lists the names.
Device deviceNamed(std::string_view name);
std::vector<std::string_view> deviceNames();
/// The device of each name, so that some come several times.
std::vector<Device> knownDevices();

/// `base` with each field that `over` sets.
void overlay(Device& base, const Device& over);

}  // namespace predjit::workload
