#include "tools/output.hpp"

#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::tools {
namespace {

// Why stdout first failed, or 0. stdio drops what it could not write, so a later write or flush may succeed.
int writeFailure = 0;

void noteWriteFailure() {
  // With SIGPIPE ignored or blocked. The status is a shell's for that signal, as 0 would tell `diff` and `check` wrong.
  if (errno == EPIPE) std::_Exit(128 + SIGPIPE);
  if (writeFailure == 0) writeFailure = errno;
}

void requireWritten() {
  if (writeFailure != 0)
    throw Error("write-failed", "cannot write the output: " + std::generic_category().message(writeFailure));
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) noteWriteFailure();
  requireWritten();
}

void flushOutput() {
  if (std::fflush(stdout) != 0) noteWriteFailure();
  requireWritten();
}

void note(std::string_view line) {
  if (std::fflush(stdout) != 0) noteWriteFailure();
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
