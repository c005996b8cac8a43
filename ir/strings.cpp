#include "ir/strings.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <numeric>
#include <optional>
#include <utility>

namespace predjit {
namespace {

// JSON's controls, and those that follow ASCII, which terminals obey too.
bool isControl(uint32_t character) { return character < 0x20 || (character >= 0x7f && character < 0xa0); }

std::string escaped(std::string_view prefix, uint8_t byte) {
  constexpr std::string_view kHex = "0123456789abcdef";
  return cat(prefix, kHex[byte >> 4], kHex[byte & 15]);
}

// Calls `take` with the bytes of each character and its number, or with a byte that starts none and nothing.
template <class Take>
void forEachCharacter(std::string_view text, Take take) {
  namespace utf = boost::locale::utf;
  while (!text.empty()) {
    const char* end = text.begin();
    const utf::code_point character = utf::utf_traits<char>::decode(end, text.end());
    const bool valid = character != utf::illegal && character != utf::incomplete;
    const size_t size = valid ? end - text.begin() : 1;
    take(text.substr(0, size), valid ? std::optional(character) : std::nullopt);
    text.remove_prefix(size);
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
    (c & 0x80) == 0 && isControl(c) ? append(out, escaped("\\u00", c)) : append(out, c);
  }
  return out + '"';
}

std::string validUtf8(std::string_view text) {
  std::string out;
  forEachCharacter(text, [&](std::string_view bytes, std::optional<uint32_t> character) {
    out += character ? bytes : "\xef\xbf\xbd";
  });
  return out;
}

std::string printable(std::string_view text) {
  std::string out;
  forEachCharacter(text, [&](std::string_view bytes, std::optional<uint32_t> character) {
    if (!character) return append(out, escaped("\\x", bytes[0]));
    isControl(*character) ? append(out, escaped("\\u00", *character)) : append(out, bytes);
  });
  return out;
}

std::string firstLine(std::string_view text) {
  constexpr size_t kLongest = 1U << 20;
  text = text.substr(0, kLongest + 1);
  text = text.substr(0, text.find(lineEndOf(text)));
  if (text.size() > kLongest) return {};
  return std::string(text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0)));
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
