// Small helpers for text.
#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace predjit {

inline void append(std::string& out, std::string_view part) { out += part; }
inline void append(std::string& out, char part) { out += part; }

/// A floating-point number gets the fewest digits that read back as the same value.
template <class Number>
  requires std::is_arithmetic_v<Number>
void append(std::string& out, Number part) {
  char digits[32];
  out.append(digits, std::to_chars(digits, digits + sizeof digits, part).ptr);
}

template <class... Parts>
std::string cat(const Parts&... parts) {
  std::string out;
  (append(out, parts), ...);
  return out;
}

/// Nothing unless all of `text` is a number that fits. An integer may have a base.
template <class Number, class... Base>
std::optional<Number> numberIn(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

/// `text` in quotes, with JSON's escapes. It keeps every byte, so JSON needs `validUtf8` first.
std::string quoted(std::string_view text);

/// `text` with U+FFFD for each byte that is not part of a character in UTF-8.
std::string validUtf8(std::string_view text);

/// `text` with its control characters and such bytes spelled out, so that it cannot steer or garble a terminal.
std::string printable(std::string_view text);

/// What ends the lines of `text`: a line feed or, if it has none, a carriage return.
inline char lineEndOf(std::string_view text) { return text.find('\n') != std::string_view::npos ? '\n' : '\r'; }

/// The line that `text` starts with, for a Place. Nothing if it is too long to be worth copying.
std::string firstLine(std::string_view text);

/// "did you mean 'x'?" for the nearest of `names`, or nothing if none is near.
std::string didYouMean(std::string_view wrong, const std::vector<std::string_view>& names);

}  // namespace predjit
