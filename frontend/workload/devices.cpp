#include "frontend/workload/devices.hpp"

#include "frontend/gemm/device.hpp"
#include "frontend/workload/text.hpp"
#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::workload {
namespace {

struct Model {
  const char* arch;
  uint32_t cuCount;
  bool apu = false;
  uint32_t clockKhz = 0;
};

// An MI250 or MI250X is two devices, and the count is for one.
const NameTable<Model>& models() {
  static const NameTable<Model> kModels = {
      {{"gfx900", 64}, "mi25 vega64"},
      {{"gfx900", 56}, "vega56"},
      {{"gfx906", 60}, "mi50 vii"},
      {{"gfx906", 64}, "mi60"},
      {{"gfx908", 120}, "mi100"},
      {{"gfx90a", 104}, "mi210 mi250"},
      {{"gfx90a", 110}, "mi250x"},
      {{"gfx942", 228, true}, "mi300a"},
      {{"gfx942", 304}, "mi300x mi325x"},
      {{"gfx942", 80}, "mi308x"},
      {{"gfx950", 256}, "mi350x"},
      {{"gfx950", 256, false, 2400000}, "mi355x"},
      {{"gfx803", 36}, "rx580"},
      {{"gfx1010", 40}, "rx5700xt"},
      {{"gfx1030", 60}, "rx6800 w6800"},
      {{"gfx1030", 72}, "rx6800xt v620"},
      {{"gfx1030", 80}, "rx6900xt rx6950xt"},
      {{"gfx1031", 40}, "rx6700xt"},
      {{"gfx1032", 28}, "rx6600"},
      {{"gfx1032", 32}, "rx6600xt"},
      {{"gfx1100", 96}, "rx7900xtx w7900"},
      {{"gfx1100", 84}, "rx7900xt"},
      {{"gfx1100", 80}, "rx7900gre"},
      {{"gfx1100", 70}, "w7800"},
      {{"gfx1101", 60}, "rx7800xt"},
      {{"gfx1101", 54}, "rx7700xt"},
      {{"gfx1102", 32}, "rx7600"},
      {{"gfx1151", 40, true}, "8060s"},
      {{"gfx1200", 32}, "rx9060xt"},
      {{"gfx1201", 56}, "rx9070"},
      {{"gfx1201", 64}, "rx9070xt r9700"},
  };
  return kModels;
}

}  // namespace

std::optional<Device> findDevice(std::string_view name) {
  for (const std::string_view brand : {"amd", "instinct", "radeon", "ai", "pro"}) {
    if (dropPrefix(name, brand)) name = trimmed(name);
  }
  std::optional<Model> model = models().find(name);
  if (!model) model = models().find(cat("rx", name));
  if (!model) return std::nullopt;
  return Device{.arch = model->arch, .cu_count = model->cuCount, .is_apu = model->apu, .clock_khz = model->clockKhz};
}

Device deviceNamed(std::string_view name) {
  if (std::optional<Device> device = findDevice(name)) return *std::move(device);
  std::string help = "give --arch and --cu-count, or one of";
  for (const std::string_view known : models().names()) help += cat(' ', known);
  throw Error("unknown-device", cat("no device is named '", name, "'"), help);
}

std::vector<std::string_view> deviceNames() { return models().names(); }

std::vector<Device> knownDevices() {
  std::vector<Device> devices;
  for (const std::string_view name : models().names()) devices.push_back(deviceNamed(name));
  return devices;
}

void overlay(Device& base, const Device& over) {
  if (!over.arch.empty()) base.arch = over.arch;
  for (const frontend::DeviceField& field : frontend::deviceFields()) {
    if (over.*field.member != 0) base.*field.member = over.*field.member;
  }
}

}  // namespace predjit::workload
