#include "ir/text/lexer.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "ir/limits.hpp"
#include "ir/text/syntax.hpp"

namespace predjit::ir::text {
namespace {

bool isHex(std::string_view number) { return number.starts_with("0x") || number.starts_with("0X"); }

template <class Number, class... Base>
std::errc readWhole(std::string_view digits, Number& value, Base... base) {
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base...);
  return end == digits.data() + digits.size() ? error : std::errc::invalid_argument;
}

bool isPair(char first, char second) {
  if (second == '=') return first == '=' || first == '!' || first == '<' || first == '>';
  return (first == second && (first == '&' || first == '|')) || (first == '-' && second == '>');
}

// Enough of a token to recognize it by.
std::string shown(const Token& token) { return cat('\'', token.text.substr(0, 60), '\''); }

}  // namespace

Lexer::Lexer(std::string_view source, const std::string& fileName) : source_(source), fileName_(&fileName) {
  if (source_.starts_with("\xef\xbb\xbf")) source_.remove_prefix(3);
  rest_ = source_;
  const Token start{.text = source_.substr(0, 0)};
  if (source_.starts_with("\xff\xfe") || source_.starts_with("\xfe\xff")) {
    throw Error("syntax", "this text is in UTF-16", "save it as UTF-8", {.file = fileName});
  }
  located(start, [&] { limits::check(source_.size(), limits::kMemoryFileBytes, "bytes of text"); });
  scan();
}

size_t Lexer::numberLength() const {
  size_t end = 1;
  for (; end < rest_.size(); ++end) {
    const char c = rest_[end];
    const bool exponentSign = (c == '-' || c == '+') && (rest_[end - 1] | 0x20) == 'e' && !isHex(rest_);
    if (!isDigit(c) && !isLetter(c) && c != '.' && !exponentSign) break;
  }
  return end;
}

size_t Lexer::stringLength() const {
  for (size_t end = 1; end < rest_.size() && rest_[end] != '\n'; ++end) {
    if (rest_[end] == '"') return end + 1;
    if (rest_.substr(end, 2) == "\\\"" || rest_.substr(end, 2) == "\\\\") ++end;
  }
  fail({.text = rest_}, "syntax", "this string does not end on its line");
}

void Lexer::scan() {
  const std::string_view before = rest_;
  while (!rest_.empty()) {
    const char c = rest_[0];
    if (c == ' ' || c == '\n' || c == '\t' || c == '\r') {
      rest_.remove_prefix(1);
    } else if (c == '/' && rest_.starts_with("//")) {
      rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    } else {
      break;
    }
  }
  if (rest_.empty()) {
    token_ = {Token::Kind::End, before.substr(0, 0)};  // What is missing belongs after the last token.
    return;
  }
  const char first = rest_[0], second = rest_.size() > 1 ? rest_[1] : '\0';
  if (isLetter(first)) {
    token_ = {Token::Kind::Name, rest_.substr(0, nameLength(rest_))};
  } else if (isDigit(first) || (first == '.' && isDigit(second))) {
    token_ = {Token::Kind::Number, rest_.substr(0, numberLength())};
  } else if (first == '"') {
    token_ = {Token::Kind::String, rest_.substr(0, stringLength())};
  } else {
    size_t length = isPair(first, second) ? 2 : 1;
    while (length < rest_.size() && (first & 0x80) != 0 && (rest_[length] & 0xc0) == 0x80) ++length;
    token_ = {Token::Kind::Symbol, rest_.substr(0, length)};
  }
  if (token_.text.size() > limits::kValueBytes) [[unlikely]]
    located(token_, [&] { limits::check(token_.text.size(), limits::kValueBytes, "bytes in one value"); });
  rest_.remove_prefix(token_.text.size());
}

Token Lexer::next() {
  const Token taken = token_;
  if (taken.kind != Token::Kind::End) scan();
  return taken;
}

void Lexer::expect(std::string_view text) {
  if (!take(text)) unexpected(cat('\'', text, '\''));
}

void Lexer::skipToLine(bool (*wanted)(std::string_view word)) {
  while (!rest_.empty()) {
    rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (wanted(rest_.substr(0, nameLength(rest_)))) break;
  }
  scan();
}

std::string_view Lexer::beforeAnd() const {
  constexpr size_t kNearby = 160;
  const std::string_view ahead = source_.substr(token_.text.data() - source_.data(), kNearby);
  const size_t end = ahead.find("&&");
  return ahead.substr(0, end == std::string_view::npos ? 0 : end);
}

void Lexer::skip(std::string_view source) {
  rest_ = source_.substr(source.data() + source.size() - source_.data());
  scan();
}

std::string Lexer::name(std::string_view what) {
  if (!at(Token::Kind::Name) && !at(Token::Kind::String)) unexpected(what);
  return nameOf(next());
}

std::string Lexer::nameOf(const Token& token) const {
  if (token.kind != Token::Kind::String) return std::string(token.text);
  std::string out;
  for (std::string_view rest = token.text.substr(1, token.text.size() - 2); !rest.empty();) {
    size_t length = 1;
    uint8_t byte = rest[0];
    if (rest.starts_with("\\\"") || rest.starts_with("\\\\")) {
      length = 2;
      byte = rest[1];
    } else if (byte == '\\') {
      length = 6;
      if (rest.size() < length || !rest.starts_with("\\u00") || readWhole(rest.substr(4, 2), byte, 16) != std::errc() ||
          byte >= 0x80) {
        fail({.text = rest}, "syntax", "unknown escape in a string", R"(the escapes are \", \\ and \u0000 to \u007f)");
      }
    }
    out += static_cast<char>(byte);
    rest.remove_prefix(length);
  }
  return out;
}

uint64_t Lexer::unsignedInteger() {
  if (!at(Token::Kind::Number) || atReal()) unexpected("an integer");
  const bool hex = isHex(token_.text);
  uint64_t value = 0;
  const std::errc error = readWhole(token_.text.substr(hex ? 2 : 0), value, hex ? 16 : 10);
  if (error == std::errc::invalid_argument) fail(token_, "bad-number", cat(shown(token_), " is not a number"));
  if (error != std::errc()) fail(token_, "bad-number", cat(shown(token_), " does not fit in 64 bits"));
  if (!hex && token_.text[0] == '0' && value >= 8) {
    fail(token_, "bad-number", cat(shown(token_), " starts with a zero, which in C would make it octal"),
         "drop the zero");
  }
  next();
  return value;
}

int64_t Lexer::signedInteger() {
  const bool negative = take("-");
  const Token digits = token_;
  const uint64_t size = unsignedInteger();
  if (size > uint64_t{INT64_MAX} + (negative ? 1 : 0)) fail(digits, "bad-number", "this number does not fit in an i64");
  return static_cast<int64_t>(negative ? 0 - size : size);
}

bool Lexer::atReal() const {
  if (!at(Token::Kind::Number)) return at("nan") || at("inf");
  return !isHex(token_.text) && std::ranges::any_of(token_.text, [](char c) { return c == '.' || (c | 0x20) == 'e'; });
}

double Lexer::real() {
  const bool negative = take("-");
  double value = 0;
  if (take("f64_bits")) {
    expect("(");
    value = std::bit_cast<double>(unsignedInteger());
    expect(")");
  } else {
    if (!at(Token::Kind::Number) && !atReal()) unexpected("a number");
    if (readWhole(token_.text, value) != std::errc()) {
      fail(token_, "bad-number", cat(shown(token_), " is not a number that an f64 can hold"));
    }
    next();
  }
  return negative ? -value : value;
}

Place Lexer::placeOf(const Token& token) const {
  const size_t offset = token.text.data() - source_.data();
  const std::string_view before = source_.substr(0, offset);
  const char lineEnd = lineEndOf(source_);
  const size_t start = before.rfind(lineEnd) + 1;
  return {*fileName_, static_cast<uint64_t>(std::ranges::count(before, lineEnd)) + 1, offset - start + 1,
          firstLine(source_.substr(start))};
}

void Lexer::fail(const Token& token, std::string code, std::string message, std::string help) const {
  throw Error(std::move(code), std::move(message), std::move(help), placeOf(token));
}

void Lexer::unexpected(std::string_view wanted, std::string help) const {
  if (at("=")) help = "to compare, write ==";
  if (at("and") || at("or") || at("|")) help = "conditions are joined by && and ||";
  fail(token_, "syntax", cat("expected ", wanted, ", found ", at(Token::Kind::End) ? "the end" : shown(token_)),
       std::move(help));
}

}  // namespace predjit::ir::text
