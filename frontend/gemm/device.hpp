// Architectures' names and nominal figures.
#pragma once

#include <span>
#include <string_view>

#include "frontend/gemm/context.hpp"
#include "predjit/device.hpp"
#include "predjit/value.hpp"

namespace predjit::frontend {

/// `gfx942` for `gfx942:sramecc+:xnack-` or `gfx942-xnack+`.
std::string_view baseArch(std::string_view name);

/// 10000 major + 100 minor + stepping, as ROCm numbers its targets: 90010 for gfx90a. Any other name that starts with
/// gfx gets a number of its own above those, and the rest get 0.
uint32_t archNumber(std::string_view name);
/// Throws an Error if that number is 0.
void requireArch(std::string_view name);
/// The other way round, for people.
std::string archName(uint32_t number);

/// The fields of Device after `arch`, by the names that case files and flags use.
struct DeviceField {
  std::string_view name;
  uint32_t Device::* member;
  uint32_t DeviceContext::* context;
  std::string_view help;
};
std::span<const DeviceField> deviceFields();

/// Sets one field by name. Throws an Error that suggests the nearest one.
void setDeviceField(Device& device, std::string_view name, const Value& value);
/// `base` with the fields of a map, such as a case's `hardware`.
Device deviceFrom(const Value& fields, Device base = {});

/// With the architecture's nominal values for what the device leaves at 0.
DeviceContext contextOf(const Device& device, bool archKnown);

}  // namespace predjit::frontend
