// The lines of a file or a pipe, through a small window.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "frontend/format/file.hpp"

namespace predjit::workload {

class Lines {
 public:
  /// `-` is standard input.
  static Lines open(const std::string& path);
  static Lines of(std::string_view text);

  /// The next line, without its end or a byte-order mark. It is valid until the next call.
  std::optional<std::string_view> next();
  /// Makes the end of the current line the next one.
  void unread(std::string_view rest);

  [[nodiscard]] uint64_t number() const { return number_; }
  /// Where in the file a part of the current line starts. Nothing if it is not from the file.
  [[nodiscard]] std::optional<uint64_t> offsetOf(std::string_view part) const;
  [[nodiscard]] uint64_t consumed() const { return base_ + at_; }
  [[nodiscard]] uint64_t size() const { return file_ ? file_->stamp().size : 0; }
  [[nodiscard]] bool mayWait() const;

 private:
  bool refill();
  void checkEncoding();

  std::unique_ptr<frontend::File> file_;
  int descriptor_ = -1;  // Negative once all is read.
  std::string window_;
  size_t at_ = 0, end_ = 0;
  size_t lineFeed_ = 0;  // Nothing between `at_` and this is a line feed.
  size_t lineEnd_ = 0;   // Nor a carriage return, up to this. So the rest of a line is not searched again.
  uint64_t base_ = 0;    // The file's offset of the window.
  uint64_t number_ = 0;
  bool sameLine_ = false, hasLineFeeds_ = false;
};

}  // namespace predjit::workload
