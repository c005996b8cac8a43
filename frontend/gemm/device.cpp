#include "frontend/gemm/device.hpp"

#include <algorithm>

#include "frontend/gemm/problem_builder.hpp"
#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::frontend {
namespace {

constexpr DeviceField kFields[] = {
    {"cu_count", &Device::cu_count, &DeviceContext::cu_count, "The number of compute units"},
    {"is_apu", &Device::is_apu, &DeviceContext::is_apu, "1 if the GPU shares memory with the host, as MI300A does"},
    {"chip_id", &Device::chip_id, &DeviceContext::chip_id, "The PCI chip id"},
    {"xcc_count", &Device::xcc_count, &DeviceContext::xcc_count, "The number of compute dies"},
    {"lds_bytes", &Device::lds_bytes, &DeviceContext::lds_bytes, "The LDS that one workgroup can use"},
    {"l2_bytes", &Device::l2_bytes, &DeviceContext::l2_bytes, "The size of the L2 cache"},
    {"clock_khz", &Device::clock_khz, &DeviceContext::clock_khz, "The compute clock"},
    {"memory_clock_khz", &Device::memory_clock_khz, &DeviceContext::memory_clock_khz, "The memory clock"},
};

// MI300X and MI350X. No rule reads these figures on another architecture.
constexpr DeviceContext kNominal[] = {
    {.arch = 90402,
     .xcc_count = 8,
     .lds_bytes = 65536,
     .l2_bytes = 4194304,
     .clock_khz = 2100000,
     .memory_clock_khz = 1300000},
    {.arch = 90500,
     .chip_id = 0x75a0,
     .xcc_count = 8,
     .lds_bytes = 163840,
     .l2_bytes = 4194304,
     .clock_khz = 2200000,
     .memory_clock_khz = 2000000},
};

}  // namespace

std::string_view baseArch(std::string_view name) {
  return name.substr(0, std::min(name.find(':'), name.find("-xnack")));
}

uint32_t archNumber(std::string_view name) {
  name = baseArch(name);
  if (!name.starts_with("gfx") || name.size() == 3) return 0;
  const std::string_view digits = name.substr(3);
  if (digits.size() == 3 || digits.size() == 4) {
    const std::optional major = numberIn<uint32_t>(digits.substr(0, digits.size() - 2));
    const std::optional rest = numberIn<uint32_t>(digits.substr(digits.size() - 2), 16);
    if (major && rest) return *major * 10000 + *rest / 16 * 100 + *rest % 16;
  }
  uint32_t hash = 2166136261;  // FNV-1a: the number is stored in text IR, so it must not vary between builds.
  for (const unsigned char c : digits) hash = (hash ^ c) * 16777619;
  return hash | 1U << 31;
}

std::string archName(uint32_t number) {
  constexpr std::string_view kHex = "0123456789abcdef";
  if (number >> 31 != 0) return "an architecture with no number";
  return cat("gfx", number / 10000, kHex[number / 100 % 100 % 16], kHex[number % 100 % 16]);
}

void requireArch(std::string_view name) {
  if (archNumber(name) == 0)
    throw Error("bad-device", cat("'", name, "' is not an architecture"), "give its gfx name, such as gfx942");
}

std::span<const DeviceField> deviceFields() { return kFields; }

void setDeviceField(Device& device, std::string_view name, const Value& value) {
  if (name == "arch") {
    device.arch = value.asString();
    return;
  }
  std::vector<std::string_view> names{"arch"};
  for (const DeviceField& field : kFields) {
    if (field.name == name) {
      device.*field.member = encodeField({std::string(name), Storage::U32}, value);
      return;
    }
    names.push_back(field.name);
  }
  throw Error("unknown-field", cat("a device has no field named '", name, "'"), didYouMean(name, names));
}

Device deviceFrom(const Value& fields, Device base) {
  for (const auto& [name, value] : fields.asMap()) setDeviceField(base, name, value);
  return base;
}

DeviceContext contextOf(const Device& device, bool archKnown) {
  const uint32_t arch = archNumber(device.arch);
  const auto* nominal = std::ranges::find(kNominal, arch, &DeviceContext::arch);
  DeviceContext context = nominal != std::end(kNominal) ? *nominal : DeviceContext{.arch = arch};
  context.arch_known = archKnown;
  if (arch == kNominal[0].arch && device.cu_count == 228) context.xcc_count = 6;  // MI300A.
  for (const DeviceField& field : kFields) {
    if (device.*field.member != 0) context.*field.context = device.*field.member;
  }
  return context;
}

}  // namespace predjit::frontend
