#include "tools/output.hpp"

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "ir/strings.hpp"
#include "predjit/error.hpp"
#include "tools/command.hpp"

namespace predjit::tools {
namespace {

[[noreturn]] void failToWrite() {
  // Only a process that inherited an ignored SIGPIPE gets this far.
  if (errno == EPIPE) std::_Exit(kDone);
  throw Error("write-failed", "cannot write the output: " + std::generic_category().message(errno));
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) failToWrite();
}

void flushOutput() {
  if (std::fflush(stdout) != 0) failToWrite();
}

void note(std::string_view line) {
  std::fflush(stdout);
  std::fprintf(stderr, "%.*s\n", static_cast<int>(line.size()), line.data());
}

std::string percent(uint64_t part, uint64_t whole) {
  const long tenths = whole == 0 ? 0 : std::lround(1000.0 * static_cast<double>(part) / static_cast<double>(whole));
  return tenths == 0 && part != 0 ? "<0.1%" : cat(tenths / 10, '.', tenths % 10, '%');
}

void noteFallback(const Options& options, const Status& status) {
  if (options.engine == Engine::Jit && status.interpretedParts != 0)
    note("note: the interpreter answered, as " + status.reason);
}

}  // namespace predjit::tools
