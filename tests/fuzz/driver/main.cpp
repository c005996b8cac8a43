// libFuzzer's entry points: predjit_fuzz --target=NAME [--seeds=FOLDER] [libFuzzer's arguments].
// With --seeds it only writes the target's seeds. scripts/fuzz.sh runs it.
#include <algorithm>
#include <cstring>
#include <fstream>
#include <iostream>

#include "ir/strings.hpp"
#include "tests/fuzz/targets/targets.hpp"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t maxSize);

namespace {

const predjit::fuzz::Target* target = nullptr;

// libFuzzer passes over the arguments that start with two dashes.
std::string_view valueOf(std::string_view flag, std::span<char*> arguments) {
  const auto found = std::ranges::find_if(arguments, [&](std::string_view each) { return each.starts_with(flag); });
  return found != arguments.end() ? *found + flag.size() : "";
}

void mutateBytes(std::string& bytes) {
  constexpr size_t kMostGrowth = 200;
  const size_t size = bytes.size();
  bytes.resize(size + kMostGrowth);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** values) {
  const std::span arguments(*values, *count);
  for (const predjit::fuzz::Target* each : predjit::fuzz::kTargets) {
    if (each->name == valueOf("--target=", arguments)) target = each;
  }
  if (target == nullptr) {
    std::cerr << "give one of";
    for (const predjit::fuzz::Target* each : predjit::fuzz::kTargets) std::cerr << " --target=" << each->name;
    std::cerr << '\n';
    std::exit(2);
  }
  const std::string_view folder = valueOf("--seeds=", arguments);
  if (folder.empty()) return 0;
  int number = 0;
  for (const std::string& seed : target->seeds())
    std::ofstream(predjit::cat(folder, '/', number++), std::ios::binary) << seed;
  std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  target->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize, unsigned seed) {
  predjit::test::Random random(seed);
  std::string input(reinterpret_cast<const char*>(data), size);
  target->mutate(input, random, mutateBytes);
  return input.copy(reinterpret_cast<char*>(data), maxSize);
}
