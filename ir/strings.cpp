#include "ir/strings.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace predjit {
namespace {

void appendVisible(std::string& out, char c) {
  constexpr std::string_view kHex = "0123456789abcdef";
  const auto byte = static_cast<unsigned char>(c);
  if (byte >= 0x20 && byte != 0x7f) {
    out += c;
  } else {
    out += cat("\\u00", kHex[byte >> 4], kHex[byte & 15]);
  }
}

size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j - 1]));
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (same ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

std::string quoted(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    appendVisible(out, c);
  }
  return out + '"';
}

std::string printable(std::string_view text) {
  std::string out;
  for (const char c : text) appendVisible(out, c);
  return out;
}

std::string didYouMean(std::string_view wrong, const std::vector<std::string_view>& names) {
  wrong = wrong.substr(0, 100);
  std::string_view nearest;
  size_t least = wrong.size() / 3 + 2;
  for (const std::string_view name : names) {
    if (const size_t distance = editDistance(wrong, name); distance < least) {
      least = distance;
      nearest = name;
    }
  }
  return nearest.empty() ? "" : cat("did you mean '", nearest, "'?");
}

}  // namespace predjit
