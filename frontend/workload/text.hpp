// Words as people and programs write them: in any letter case, with stray spaces and quotes.
#pragma once

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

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

/// Nothing unless all of `text` is the number.
template <class Number>
std::optional<Number> numberIn(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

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
  // A 64-bit hash of the folded name, and its last eight letters.
  struct Folded {
    uint64_t hash = 0, tail = 0;
    bool operator==(const Folded&) const = default;
  };
  struct Slot {
    Folded name;
    size_t number = 0;  // From 1.
  };

  static Folded fold(std::string_view name) {
    Folded folded;
    for (const char c : name) {
      if (c == '_' || c == '-' || c == '.' || c == ' ') continue;
      const auto letter = static_cast<unsigned char>(lower(c));
      folded = {(folded.hash + letter) * 0x9e3779b97f4a7c15, folded.tail << 8 | letter};
    }
    return folded;
  }

  [[nodiscard]] size_t slotOf(const Folded& name) const {
    const size_t mask = slots_.size() - 1;
    size_t at = name.hash >> 40 & mask;
    while (slots_[at].number != 0 && slots_[at].name != name) at = (at + 1) & mask;
    return at;
  }

  std::vector<std::string_view> names_;
  std::vector<T> values_;
  std::vector<Slot> slots_;
};

}  // namespace predjit::workload
