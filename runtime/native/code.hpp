// Native code in memory, and how it is got from the JIT module.
#pragma once

#include <span>

#include "jit/program.hpp"
#include "predjit/options.hpp"

namespace predjit::runtime {

struct CodeOptions {
  jit::Cpu cpu = jit::Cpu::Baseline;
  bool symbols = false;
};

/// The highest level that this processor has.
jit::Cpu hostCpu();
/// The level that `isa` names, whether or not this processor has it.
jit::Cpu cpuFor(Isa isa);
CodeOptions codeOptionsFrom(const Options& options);

class Code {
 public:
  /// Copies an image into executable memory, which is never writable at the same time. Throws an Error if the system
  /// refuses.
  Code(std::span<const char> image, std::span<const uint32_t> entries);
  /// For an image that is already in place, and stays there.
  Code(const void* address, std::span<const uint32_t> entries);
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;
  ~Code();

  [[nodiscard]] const std::vector<jit::Entry>& functions() const { return functions_; }

 private:
  void setFunctions(const void* address, std::span<const uint32_t> entries);

  void* mapping_ = nullptr;
  size_t size_ = 0;
  std::vector<jit::Entry> functions_;
};

/// Loads the JIT module if need be, and runs it. Throws an Error if it is absent or fails.
jit::Result runJit(const jit::Program& program, jit::Cpu cpu, jit::Output output);

/// Compiles a program, unless the same one is in memory already. `name` starts its functions' names for perf and gdb.
std::shared_ptr<const Code> compileCode(const jit::Program& program, const CodeOptions& options, std::string_view name);

/// Equal for programs that compile to the same code.
std::string fingerprintOf(const jit::Program& program);

}  // namespace predjit::runtime
