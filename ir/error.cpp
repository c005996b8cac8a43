#include "predjit/error.hpp"

#include <algorithm>

#include "ir/strings.hpp"

namespace predjit {
namespace {

// Messages quote names from the input, which may be of any length.
std::string abridged(std::string text) {
  constexpr size_t kHead = 2000, kTail = 200;
  if (text.size() <= 2 * kHead) return text;
  return cat(std::string_view(text).substr(0, kHead), " ... ", std::string_view(text).substr(text.size() - kTail));
}

// The source line with a caret under the column. A long line is cut to the part around the caret.
std::string excerpt(const Place& place) {
  constexpr size_t kWidth = 120;
  const size_t column = std::min<size_t>(place.column == 0 ? 0 : place.column - 1, place.sourceLine.size());
  const size_t start = column > kWidth ? column - kWidth / 2 : 0;
  std::string line = place.sourceLine.substr(start, kWidth + kWidth / 2);
  std::ranges::replace(line, '\t', ' ');
  const std::string number = cat(place.line);
  std::string out = cat("\n ", number, " | ", printable(line));
  if (place.column != 0) {
    const size_t indent = printable(line.substr(0, column - start)).size();
    out += cat("\n ", std::string(number.size(), ' '), " | ", std::string(indent, ' '), '^');
  }
  return out;
}

}  // namespace

Error::Error(std::string code, std::string message, std::string help, Place place)
    : code_(std::move(code)), message_(abridged(std::move(message))), help_(std::move(help)), place_(std::move(place)) {
  if (!place_.file.empty()) {
    rendered_ = printable(place_.file);
    if (place_.line != 0) rendered_ += cat(':', place_.line);
    if (place_.column != 0) rendered_ += cat(':', place_.column);
    rendered_ += ": ";
  }
  rendered_ += cat("error[", code_, "]: ", printable(message_));
  if (!place_.sourceLine.empty()) rendered_ += excerpt(place_);
  if (!place_.path.empty()) {
    rendered_ += cat("\n  at ", printable(place_.path), place_.byte ? cat(" (byte ", *place_.byte, ')') : "");
  } else if (place_.byte) {
    rendered_ += cat("\n  at byte ", *place_.byte);
  }
  if (!help_.empty()) rendered_ += cat("\n  help: ", printable(help_));
}

Error Error::at(Place place) const {
  return place_.file.empty() ? Error(code_, message_, help_, std::move(place)) : *this;
}

}  // namespace predjit
