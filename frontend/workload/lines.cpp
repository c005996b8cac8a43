#include "frontend/workload/lines.hpp"

#include <unistd.h>

#include <cstring>
#include <functional>
#include <system_error>
#include <utility>

#include "ir/limits.hpp"

namespace predjit::workload {
namespace {

constexpr size_t kChunk = 128U << 10;

}  // namespace

Lines Lines::open(const std::string& path) {
  Lines lines;
  if (path != "-") lines.file_ = std::make_unique<frontend::File>(path);
  lines.descriptor_ = lines.file_ ? lines.file_->descriptor() : STDIN_FILENO;
  return lines;
}

Lines Lines::of(std::string_view text) {
  Lines lines;
  lines.window_ = text;
  lines.end_ = text.size();
  return lines;
}

bool Lines::refill() {
  if (descriptor_ < 0) return false;
  std::memmove(window_.data(), window_.data() + at_, end_ - at_);
  base_ += at_;
  end_ -= at_;
  lineFeed_ -= std::exchange(at_, 0);
  lineEnd_ = 0;
  if (window_.size() < end_ + kChunk) window_.resize(end_ + kChunk);
  const ssize_t got = TEMP_FAILURE_RETRY(::read(descriptor_, &window_[end_], kChunk));
  if (got <= 0) descriptor_ = -1;
  if (got < 0) throw Error("unreadable-file", "cannot read it: " + std::generic_category().message(errno));
  if (base_ + end_ + got == 0 && file_ && file_->isPlain()) throw Error("empty-file", "the file is empty");
  end_ += got;
  return got > 0;
}

void Lines::checkEncoding() {
  static constexpr std::string_view kRefusals[][3] = {
      {"\xff\xfe", "UTF-16 text", "save it as UTF-8, or pipe it through `iconv -f UTF-16 -t UTF-8`"},
      {"\xfe\xff", "UTF-16 text", "save it as UTF-8, or pipe it through `iconv -f UTF-16 -t UTF-8`"},
      {"\x1f\x8b", "compressed", "pipe it through zcat, and give - as the workload"},
      {"\xfd\x37zXZ", "compressed", "pipe it through xzcat, and give - as the workload"},
      {"PK\x03\x04", "a spreadsheet or a zip archive", "save it as CSV"},
  };
  for (const auto& [mark, what, help] : kRefusals) {
    if (!std::string_view(window_.data(), end_).starts_with(mark)) continue;
    descriptor_ = -1;
    at_ = lineFeed_ = end_;
    throw Error("bad-encoding", cat("the file is ", what), std::string(help));
  }
}

std::optional<std::string_view> Lines::next() {
  lineFeed_ = std::max(lineFeed_, at_);
  do {
    lineFeed_ = std::min(std::string_view(window_.data(), end_).find('\n', lineFeed_), end_);
  } while (lineFeed_ == end_ && end_ - at_ <= limits::kLineBytes && refill());
  if (at_ == end_) return std::nullopt;
  if (consumed() == 0) checkEncoding();
  if (!std::exchange(sameLine_, false)) ++number_;

  // A lone carriage return ends a line too. Among line feeds editors do not count it, and progress bars write many.
  hasLineFeeds_ |= lineFeed_ < end_;
  lineEnd_ = std::min(std::string_view(window_.data(), lineFeed_).find('\r', std::max(lineEnd_, at_)), lineFeed_);
  std::string_view line(&window_[at_], lineEnd_ - at_);
  at_ += line.size() + 1;
  sameLine_ = hasLineFeeds_ && at_ < lineFeed_;
  if (at_ >= lineFeed_) at_ = std::min(lineFeed_ + 1, end_);
  limits::check(line.size(), limits::kLineBytes, "bytes in a line");

  // Joined files have a mark in the middle.
  if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
  return line;
}

void Lines::unread(std::string_view rest) {
  at_ = rest.data() - window_.data();
  sameLine_ = true;
}

std::optional<uint64_t> Lines::offsetOf(std::string_view part) const {
  const char* at = part.data();
  const std::less<> before;
  if (before(at, window_.data()) || before(window_.data() + end_, at)) return std::nullopt;
  return base_ + (at - window_.data());
}

bool Lines::mayWait() const {
  return descriptor_ >= 0 && size() == 0 && std::memchr(window_.data() + at_, '\n', end_ - at_) == nullptr;
}

}  // namespace predjit::workload
