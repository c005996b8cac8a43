#include "runtime/native/code.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include "ir/strings.hpp"
#include "predjit/error.hpp"
#include "runtime/process.hpp"

namespace predjit::runtime {
namespace {

// Each image has pages of its own. If all began at the start of one, they would compete for a few sets of the caches.
// None begins there, as a host built with -fsanitize=function reads the bytes before a function that it calls.
size_t staggeredStart() {
  constexpr size_t kLine = 64, kStarts = 63, kStride = 23;
  static std::atomic<size_t> images = 0;
  return (1 + images.fetch_add(kStride, std::memory_order_relaxed) % kStarts) * kLine;
}

// perf reads the names of generated code from this file: see jit-interface.txt in its documentation.
void announceToPerf(const jit::Program& program, const jit::Result& result) {
  const int map =
      ::open(cat("/tmp/perf-", getpid(), ".map").c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (map < 0) return;
  for (size_t i = 0; i < result.entries.size(); ++i) {
    size_t end = result.bytes.size();
    for (const uint32_t other : result.entries) end = other > result.entries[i] ? std::min<size_t>(end, other) : end;
    dprintf(map, "%zx %zx %s\n", reinterpret_cast<size_t>(result.address) + result.entries[i], end - result.entries[i],
            program.functions[i].name.c_str());
  }
  ::close(map);
}

std::shared_ptr<const Code> compileWithSymbols(jit::Program program, jit::Cpu cpu, std::string_view name) {
  for (jit::Function& function : program.functions) {
    function.name = cat("predjit_", name, '_', function.name);
    std::ranges::replace_if(function.name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  }
  const jit::Result result = runJit(program, cpu, jit::Output::Debuggable);
  announceToPerf(program, result);
  return std::make_shared<Code>(result.address, result.entries);
}

}  // namespace

jit::Cpu hostCpu() {
#if defined(__x86_64__)
  // These also ask whether the system saves the registers.
  if (__builtin_cpu_supports("x86-64-v4")) return jit::Cpu::Avx512;
  if (__builtin_cpu_supports("x86-64-v3")) return jit::Cpu::Avx2;
#endif
  return jit::Cpu::Baseline;
}

jit::Cpu cpuFor(Isa isa) {
  if (isa == Isa::Host) return hostCpu();
  return isa == Isa::Avx512 ? jit::Cpu::Avx512 : isa == Isa::Avx2 ? jit::Cpu::Avx2 : jit::Cpu::Baseline;
}

CodeOptions codeOptionsFrom(const Options& options) {
  const char* symbols = std::getenv("PREDJIT_SYMBOLS");
  return {std::min(cpuFor(options.isa), hostCpu()),
          options.symbols || (symbols != nullptr && std::string_view(symbols) == "1")};
}

Code::Code(std::span<const char> image, std::span<const uint32_t> entries) {
  const size_t start = staggeredStart();
  size_ = start + std::max<size_t>(image.size(), 1);
  const auto refusal = [] {
    return Error("jit-unavailable", "executable memory was refused: " + std::generic_category().message(errno));
  };
  mapping_ = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping_ == MAP_FAILED) throw refusal();
  std::ranges::copy(image, static_cast<char*>(mapping_) + start);
  if (mprotect(mapping_, size_, PROT_READ | PROT_EXEC) != 0) {
    munmap(mapping_, size_);
    throw refusal();
  }
  __builtin___clear_cache(static_cast<char*>(mapping_), static_cast<char*>(mapping_) + size_);
  setFunctions(static_cast<char*>(mapping_) + start, entries);
}

Code::Code(const void* address, std::span<const uint32_t> entries) { setFunctions(address, entries); }

Code::~Code() {
  if (mapping_ != nullptr) munmap(mapping_, size_);
}

void Code::setFunctions(const void* address, std::span<const uint32_t> entries) {
  for (const uint32_t offset : entries)
    functions_.push_back(std::bit_cast<jit::Entry>(static_cast<const char*>(address) + offset));
}

std::shared_ptr<const Code> compileCode(const jit::Program& program, const CodeOptions& options,
                                        std::string_view name) {
  const auto lock = lockCompiling();
  if (options.symbols) return compileWithSymbols(program, options.cpu, name);

  // Constants live in plans, so files of the same shape share their code. It is never destroyed: see process.hpp.
  static auto& living = *new std::unordered_map<std::string, std::weak_ptr<const Code>>;
  const std::string key = cat(static_cast<int>(options.cpu), fingerprintOf(program));
  if (std::shared_ptr<const Code> code = living[key].lock()) return code;
  std::erase_if(living, [](const auto& entry) { return entry.second.expired(); });
  const jit::Result result = runJit(program, options.cpu, jit::Output::Image);
  auto code = std::make_shared<const Code>(std::span(result.bytes), result.entries);
  living[key] = code;
  return code;
}

}  // namespace predjit::runtime
