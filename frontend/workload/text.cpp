#include "frontend/workload/text.hpp"

#include <string>

namespace predjit::workload {
namespace {

// `10,368` or `10 368`; but `1,000` may be one, with a decimal comma.
std::optional<uint64_t> grouped(std::string_view text) {
  const size_t first = text.find_first_of(", ");
  if (first == 0 || first > 3 || text[0] == '0' || text.substr(first) == ",000") return std::nullopt;
  std::string digits(text.substr(0, first));
  for (size_t at = first; at < text.size(); at += 4) {
    if (text[at] != text[first] || at + 4 > text.size()) return std::nullopt;
    digits += text.substr(at + 1, 3);
  }
  return numberIn<uint64_t>(digits);
}

}  // namespace

std::optional<uint64_t> wholeNumber(std::string_view text) {
  if (const std::optional<uint64_t> plain = numberIn<uint64_t>(text)) return plain;
  dropPrefix(text, "+");
  if (const std::optional<uint64_t> thousands = grouped(text)) return thousands;

  size_t exponent = 0;
  const size_t letter = text.find_first_of("eE");
  if (letter != kNowhere) {
    std::string_view power = text.substr(letter + 1);
    dropPrefix(power, "+");
    exponent = numberIn<size_t>(power).value_or(SIZE_MAX);
    text = text.substr(0, letter);
  }
  const size_t mark = std::min(text.find_first_of(".,"), text.size());
  const std::string_view fraction = text.substr(std::min(mark + 1, text.size()));
  if (fraction.size() < exponent || fraction.find_first_not_of('0', exponent) != kNowhere) return std::nullopt;
  if (letter == kNowhere && fraction.size() == 3) return std::nullopt;
  return numberIn<uint64_t>(std::string(text.substr(0, mark)).append(fraction.substr(0, exponent)));
}

}  // namespace predjit::workload
