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

void Progress::show(uint64_t count, const char* things, uint64_t done, uint64_t total) {
  const auto now = std::chrono::steady_clock::now();
  if (!enabled_ || now < due_) return;
  due_ = now + 100ms;
  std::string line = kEraseLine;
  if (total != 0) {
    const uint64_t percent = std::min(done, total) * 100 / total, filled = percent * kBarWidth / 100;
    line += cat('[', std::string(filled, '#'), std::string(kBarWidth - filled, '.'), "] ", percent, "%  ");
  }
  std::fputs(cat(line, count, ' ', things).c_str(), stderr);
  drawn_ = true;
}

void Progress::clear() {
  if (std::exchange(drawn_, false)) std::fputs(kEraseLine, stderr);
}

}  // namespace predjit::tools
