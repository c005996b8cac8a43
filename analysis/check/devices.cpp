// The devices to check a library on: those that its predicates name, the products of its architectures, and the user's.
#include "frontend/workload/devices.hpp"

#include <algorithm>
#include <set>

#include "analysis/check/inspection.hpp"
#include "frontend/gemm/device.hpp"
#include "frontend/workload/describe.hpp"
#include "ir/limits.hpp"

namespace predjit::analysis {
namespace {

using ir::ExprId;

constexpr uint64_t kMostDevices = 4096;

// Each distinct set of tests on the device under which a row or a solution stands.
std::set<Tests> deviceConditions(Inspection& inspection, const std::vector<Site>& sites) {
  std::set<Tests> conditions;
  const auto onDevice = [&](Tests tests) {
    std::erase_if(tests, [&](ExprId test) { return !inspection.reasoner().aboutDevice(test); });
    return tests;
  };
  for (const Site& site : sites) {
    const Tests path = onDevice(site.path);
    conditions.insert(path);
    for (const ir::Row& row : inspection.nodeOf(site).rows) {
      if (row.target.kind != ir::Target::Kind::Solution) continue;
      conditions.insert(path + onDevice(inspection.import(site, row.when)));
    }
  }
  return conditions;
}

// The constants that the tests compare a field of the device with.
std::set<uint32_t> valuesNamed(ir::Pool& pool, const Tests& tests, std::string_view field) {
  const ExprId load = pool.field(cat("device.", field));
  std::set<uint32_t> values;
  for (const ExprId id : ir::reachable(pool, tests)) {
    const ir::ExprNode& node = pool[id];
    if (node.op != ir::Op::Eq || node[0] != load) continue;
    if (const std::optional<ir::Bits> value = pool.constantOf(node[1]); value && *value <= UINT32_MAX) {
      values.insert(*value);
    }
  }
  return values;
}

// Products that differ only in their clocks count as one.
std::set<Device> productsOf(const std::string& arch) {
  std::set<Device> products;
  for (const Device& model : workload::knownDevices()) {
    if (model.arch == arch) products.insert({arch, model.cu_count, model.is_apu});
  }
  if (products.empty()) products.insert({arch});
  return products;
}

// Of the devices that differ from `starts` in the fields that `tests` name, those that pass.
void addNamed(Inspection& inspection, const Tests& tests, std::set<Device> starts, std::set<Device>& into) {
  ir::Pool& pool = inspection.reasoner().pool();
  const auto passes = [&](const Device& device) {
    return Point{.context = inspection.contextOn(device)}.passes(pool, tests);
  };
  const std::set<Device> products = starts;
  for (const frontend::DeviceField& field : frontend::deviceFields()) {
    for (const uint32_t value : valuesNamed(pool, tests, field.name)) {
      // A product that has the value stands for it.
      if (std::ranges::any_of(products,
                              [&](const Device& each) { return each.*field.member == value && passes(each); })) {
        continue;
      }
      for (Device device : std::set(starts)) {
        if (field.member == &Device::cu_count) device.is_apu = 0;
        device.*field.member = value;
        starts.insert(device);
      }
      limits::check(starts.size(), kMostDevices, "devices that a library names");
    }
  }
  std::ranges::copy_if(starts, std::inserter(into, into.end()), passes);
}

std::set<Device> namedDevices(Inspection& inspection, const std::vector<Site>& sites) {
  std::set<Device> devices;
  const std::set<Tests> conditions = deviceConditions(inspection, sites);
  std::vector<std::string> architectures = inspection.store()->description().architectures;
  if (architectures.empty()) architectures.emplace_back(frontend::baseArch(inspection.options().device.arch));
  for (const std::string& arch : architectures) {
    const std::set<Device> products = productsOf(std::string(frontend::baseArch(arch)));
    for (const Tests& tests : conditions) addNamed(inspection, tests, products, devices);
    limits::check(devices.size(), kMostDevices, "devices that a library names");
  }
  return devices;
}

std::set<Device> wantedDevices(Device given, const std::set<Device>& named) {
  given.arch = frontend::baseArch(given.arch);
  std::set<Device> starts, wanted;
  for (const Device& device : named) {
    if (given.arch.empty() || device.arch == given.arch) starts.insert(device);
  }
  if (starts.empty()) starts = productsOf(given.arch);
  for (Device device : starts) {
    // With a CU count it is the very device that `select` would take these flags for.
    if (given.cu_count != 0) device = {device.arch};
    workload::overlay(device, given);
    wanted.insert(device);
  }
  return wanted;
}

CheckedDevice prepare(Inspection& inspection, const Device& device, bool reported) {
  const Point point{.context = inspection.contextOn(device)};
  std::string name = device.cu_count != 0 ? workload::describe(device) : printable(device.arch);
  if (device.chip_id != 0) name += cat(", chip ", device.chip_id);
  CheckedDevice checked{device, name.empty() ? "any device" : name, point.context.device, {}, reported};
  Reasoner& reasoner = inspection.reasoner();
  for (const Field& field : frontend::contextSchema()->fields()) {
    const bool open = field.name == "device.cu_count" ? device.cu_count == 0 : device.arch.empty();
    if (field.name.starts_with("device.") && !open) {
      checked.pins.push_back(reasoner.pin(reasoner.pool().field(field.name), point));
    }
  }
  return checked;
}

}  // namespace

std::vector<CheckedDevice> chooseDevices(Inspection& inspection, const std::vector<Site>& sites) {
  std::set<Device> all = namedDevices(inspection, sites);
  const std::set<Device> wanted = wantedDevices(inspection.options().device, all);
  all.insert(wanted.begin(), wanted.end());
  std::vector<CheckedDevice> devices;
  devices.reserve(all.size());
  for (const Device& device : all) devices.push_back(prepare(inspection, device, wanted.contains(device)));
  return devices;
}

}  // namespace predjit::analysis
