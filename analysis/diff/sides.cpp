#include "analysis/diff/sides.hpp"

#include <set>

#include "analysis/diff/tuned_sizes.hpp"
#include "frontend/gemm/device.hpp"

namespace predjit::analysis {
namespace {

std::optional<uint64_t> workspaceOf(const workload::ReadOptions& read) {
  workload::Call call;
  for (const auto& [key, value] : read.arguments) call.set(key, value);
  const bool given = call.has(workload::Key::Workspace);
  if (read.arguments.size() + read.fields.size() > (given ? 1 : 0)) {
    throw Error("bad-usage", "of a problem's flags, only --workspace applies to tuned sizes",
                "give a workload, or -m, -n and -k");
  }
  return given ? std::optional(call.bytes(workload::Key::Workspace, 0)) : std::nullopt;
}

}  // namespace

const Selector& Side::selectorFor(const workload::Entry& entry) {
  return entry.ownHardware && !ownDevice.empty() ? session.selector(frontend::deviceFrom(ownDevice, entry.device))
                                                 : session.selectorFor(entry);
}

Diff diffTunedSizes(Side& before, Side& after, const workload::ReadOptions& read, const Progress& progress) {
  const std::optional<uint64_t> workspace = workspaceOf(read);
  std::set<std::pair<Device, Device>> devices;
  for (Side* side : {&before, &after}) {
    for (const Device& named : tunedDevices(side->session.library(), side->settings.device())) {
      devices.emplace(before.settings.device(named), after.settings.device(named));
    }
  }
  std::vector<SelectorPair> pairs;
  pairs.reserve(devices.size());
  for (const auto& [was, is] : devices) pairs.push_back({&before.session.selector(was), &after.session.selector(is)});
  Diff found = diffTunedSizes(pairs, workspace, progress);
  if (found.comparedEntries == 0) {
    throw Error("no-problems", "neither library has a tuned size for the device", "give another device, or a workload");
  }
  return found;
}

}  // namespace predjit::analysis
