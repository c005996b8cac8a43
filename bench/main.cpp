// predjit_benchmarks [GOOGLE BENCHMARK FLAGS] [LIBRARY WORKLOAD]
//
// Of the workload it takes the problems that are for its commonest device. Without one it uses the example library.
#include <algorithm>
#include <iostream>
#include <map>

#include "bench/benchmarks.hpp"
#include "frontend/workload/workload.hpp"
#include "predjit/library.hpp"

namespace predjit::bench {
namespace {

Input readInput(const std::string& library, const std::string& path, const Device& device) {
  auto entries = workload::Workload::open(
      path, {.profile = frontend::profileNamed(Library::open(library).profile()), .device = device});
  std::map<Device, std::vector<Problem>> byDevice;
  while (const workload::Entry* entry = entries.next()) byDevice[entry->device].push_back(entry->problem());
  if (byDevice.empty()) throw Error("no-problems", "there is nothing to time");
  const auto commonest = std::ranges::max_element(byDevice, {}, [](const auto& each) { return each.second.size(); });
  return {library, commonest->first, commonest->second};
}

}  // namespace
}  // namespace predjit::bench

int main(int argc, char** argv) try {
  using namespace predjit::bench;
  benchmark::Initialize(&argc, argv);
  if (argc != 1 && argc != 3) throw predjit::Error("bad-usage", "give a library and a workload, or neither");
  const Input input = argc == 3
                          ? readInput(argv[1], argv[2], {})
                          : readInput(PREDJIT_EXAMPLES "/library", PREDJIT_EXAMPLES "/problems.log", {"gfx942", 304});
  registerPredicates(input);
  registerSelection(input);
  benchmark::RunSpecifiedBenchmarks();
  return 0;
} catch (const predjit::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
