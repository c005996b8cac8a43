// Words as people and programs write them: in any letter case, with stray spaces and quotes.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "ir/strings.hpp"

namespace predjit::workload {

inline constexpr size_t kNowhere = std::string_view::npos;

constexpr bool isSpace(char c) { return static_cast<unsigned char>(c) <= ' '; }
constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool isLetter(char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }

/// Without spaces at either end, no-break ones included.
constexpr std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kNoBreak = "\xc2\xa0";
  while (!text.empty() && (isSpace(text.front()) || text.starts_with(kNoBreak))) {
    text.remove_prefix(isSpace(text.front()) ? 1 : 2);
  }
  while (!text.empty() && (isSpace(text.back()) || text.ends_with(kNoBreak))) {
    text.remove_suffix(isSpace(text.back()) ? 1 : 2);
  }
  return text;
}

constexpr std::string_view unquoted(std::string_view text) {
  const bool inQuotes = text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return inQuotes ? trimmed(text.substr(1, text.size() - 2)) : text;
}

// In these, `word` is in lower case and `text` in any.
constexpr bool is(std::string_view text, std::string_view word) { return std::ranges::equal(text, word, {}, lower); }
constexpr bool startsWith(std::string_view text, std::string_view word) {
  return is(text.substr(0, word.size()), word);
}
constexpr bool endsWith(std::string_view text, std::string_view word) {
  return text.size() >= word.size() && is(text.substr(text.size() - word.size()), word);
}
constexpr size_t find(std::string_view text, std::string_view word) {
  const auto found = std::ranges::search(text, word, {}, lower);
  return found.empty() ? kNowhere : found.begin() - text.begin();
}
constexpr bool dropPrefix(std::string_view& text, std::string_view word) {
  return startsWith(text, word) && (text.remove_prefix(word.size()), true);
}
constexpr bool dropSuffix(std::string_view& text, std::string_view word) {
  return endsWith(text, word) && (text.remove_suffix(word.size()), true);
}

/// Removes and returns what comes before the first `separator`, which goes too.
constexpr std::string_view cut(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

/// A whole number of 0 or more as data frames and spreadsheets write it too: `64.0`, `10,368` or `1.0368E+04`.
/// Nothing if it may have been rounded, or if its mark may be either a point or a separator of thousands.
std::optional<uint64_t> wholeNumber(std::string_view text);

/// Finds a name whatever its letter case and its `_`, `-`, `.` and spaces: `trans_a`, `--transA` and `Trans A` are one.
/// A log has dozens of names a line, so a look-up is one pass over the text with no allocation.
template <class T>
class NameTable {
 public:
  struct Row {
    T value;
    std::string_view names;  ///< Separated by spaces.
  };

  NameTable(std::initializer_list<Row> rows) {
    for (const Row& row : rows) {
      for (std::string_view rest = row.names; !rest.empty();) names_.push_back(cut(rest, ' '));
      values_.resize(names_.size(), row.value);
    }
    slots_.resize(std::bit_ceil(4 * names_.size()));
    for (size_t i = 0; i < names_.size(); ++i) {
      const Folded name = fold(names_[i]);
      slots_[slotOf(name)] = {name, i + 1};
    }
  }

  [[nodiscard]] std::optional<T> find(std::string_view name) const {
    const size_t number = slots_[slotOf(fold(name))].number;
    return number == 0 ? std::nullopt : std::optional(values_[number - 1]);
  }
  [[nodiscard]] const std::vector<std::string_view>& names() const { return names_; }

 private:
  using Folded = std::array<uint64_t, 4>;  // Padded with zeros.
  struct Slot {
    Folded name{};
    size_t number = 0;  // From 1.
  };

  static Folded fold(std::string_view name) {
    // Each character as it is compared, or 0 if it is left out.
    static constexpr std::array<char, 256> kFolded = [] {
      std::array<char, 256> table{};
      for (size_t c = 0; c < table.size(); ++c) table[c] = lower(static_cast<char>(c));
      table['_'] = table['-'] = table['.'] = table[' '] = 0;
      return table;
    }();
    std::array<char, sizeof(Folded)> letters{};
    if (name.size() >= letters.size()) return {UINT64_MAX};  // Longer than any name of ours.
    size_t size = 0;
    for (const unsigned char c : name) size += (letters[size] = kFolded[c]) != 0 ? 1 : 0;
    return std::bit_cast<Folded>(letters);
  }

  [[nodiscard]] size_t slotOf(const Folded& name) const {
    const size_t mask = slots_.size() - 1;
    const auto differs = [&](const Folded& other) {
      return ((name[0] ^ other[0]) | (name[1] ^ other[1]) | (name[2] ^ other[2]) | (name[3] ^ other[3])) != 0;
    };
    size_t at = (name[0] + 3 * name[1]) * 0x9e3779b97f4a7c15 >> 48 & mask;
    while (slots_[at].number != 0 && differs(slots_[at].name)) at = (at + 1) & mask;
    return at;
  }

  std::vector<std::string_view> names_;
  std::vector<T> values_;
  std::vector<Slot> slots_;
};

}  // namespace predjit::workload
