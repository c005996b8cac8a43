#include <algorithm>
#include <set>

#include "analysis/diff/tuned_sizes.hpp"
#include "analysis/session.hpp"
#include "frontend/workload/devices.hpp"
#include "runtime/store.hpp"

namespace predjit::analysis {
namespace {

// For an architecture of which no product is known. Every XCC value in use divides it.
constexpr uint32_t kSomeCuCount = 64;

std::set<uint32_t> cuCountsIn(const ir::Module& master) {
  std::set<uint32_t> counts;
  for (const ir::ExprId id : ir::reachable(master)) {
    const ir::ExprNode& node = (*master.pool)[id];
    if (node.op == ir::Op::Named && node.label().type() == "CUCount") counts.insert(node.label().value().asInt());
  }
  counts.erase(0);
  return counts;
}

}  // namespace

std::vector<Device> tunedDevices(const Library& library, const Device& given) {
  Device fixed = impliedDevice(library);
  workload::overlay(fixed, given);
  const std::vector<std::string> archs = fixed.arch.empty() ? library.architectures() : std::vector{fixed.arch};
  if (archs.empty()) {
    throw Error("missing-device", "the library names no device", "give --device, or --arch and --cu-count",
                {.file = library.path()});
  }

  std::vector<Device> devices;
  for (const std::string& arch : archs) {
    std::set<uint32_t> counts =
        fixed.cu_count != 0 ? std::set{fixed.cu_count} : cuCountsIn(library.store()->load(0).module);
    uint32_t other = 0;
    for (const Device& product : workload::knownDevices()) {
      if (product.arch == arch && !counts.contains(product.cu_count)) other = std::max(other, product.cu_count);
    }
    if (fixed.cu_count == 0) counts.insert(other != 0 ? other : kSomeCuCount);
    for (const uint32_t count : counts) {
      devices.push_back({arch, count});
      workload::overlay(devices.back(), fixed);
    }
  }
  return devices;
}

}  // namespace predjit::analysis
