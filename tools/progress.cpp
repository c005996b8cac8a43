#include "tools/progress.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "ir/strings.hpp"

namespace predjit::tools {
namespace {

using namespace std::chrono_literals;

constexpr uint64_t kBarWidth = 30;
constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

Progress::Progress() : due_(std::chrono::steady_clock::now() + 300ms) {
  if (::isatty(STDOUT_FILENO) == 0) allow();
}

void Progress::allow() {
  const char* terminal = std::getenv("TERM");
  enabled_ = ::isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void Progress::draw(uint64_t problems, uint64_t bytes, uint64_t totalBytes) {
  const auto now = std::chrono::steady_clock::now();
  if (now < due_) return;
  due_ = now + 100ms;
  std::string line = kEraseLine;
  if (totalBytes != 0) {
    const uint64_t percent = std::min(bytes, totalBytes) * 100 / totalBytes, filled = percent * kBarWidth / 100;
    line += cat('[', std::string(filled, '#'), std::string(kBarWidth - filled, '.'), "] ", percent, "%  ");
  }
  std::fputs(cat(line, problems, " problems").c_str(), stderr);
  drawn_ = true;
}

void Progress::clear() {
  if (std::exchange(drawn_, false)) std::fputs(kEraseLine, stderr);
}

}  // namespace predjit::tools
