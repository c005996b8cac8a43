// Splits the text form into tokens, one at a time, and gives errors their place.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "predjit/error.hpp"

namespace predjit::ir::text {

struct Token {
  enum class Kind : uint8_t { End, Name, String, Number, Symbol };
  Kind kind = Kind::End;
  std::string_view text{};  ///< As in the source, quotes included.
};

class Lexer {
 public:
  Lexer(std::string_view source, const std::string& fileName);

  [[nodiscard]] const Token& peek() const { return token_; }
  [[nodiscard]] bool at(Token::Kind kind) const { return token_.kind == kind; }
  [[nodiscard]] bool at(std::string_view text) const { return token_.text == text; }
  Token next();
  bool take(std::string_view text) {
    const bool found = at(text);
    if (found) next();
    return found;
  }
  void expect(std::string_view text);

  /// Goes on to the next line whose first word `wanted` accepts, without reading the lines between.
  void skipToLine(bool (*wanted)(std::string_view word));

  /// The source from the present token up to a nearby &&, or nothing. It need not be whole tokens.
  [[nodiscard]] std::string_view beforeAnd() const;
  /// Goes on after `source`, which starts at the present token.
  void skip(std::string_view source);

  /// A name, plain or in quotes. `what` is for the message if something else comes.
  std::string name(std::string_view what);
  [[nodiscard]] std::string nameOf(const Token& token) const;
  uint64_t unsignedInteger();
  int64_t signedInteger();
  /// Any number, `inf`, `nan` or `f64_bits(...)`, perhaps after a minus.
  double real();
  /// Whether a number comes that is not an integer.
  [[nodiscard]] bool atReal() const;

  /// Calls `element` for each of a comma-separated list, and takes the `close` that ends it.
  template <class Element>
  void list(std::string_view close, Element element) {
    while (!take(close)) {
      element();
      if (!at(close) && !take(",")) unexpected(std::string("',' or '").append(close) + "'");
    }
  }

  /// Runs `work`, and gives any Error that lacks a place that of `token`.
  template <class Work>
  auto located(const Token& token, Work work) const {
    try {
      return work();
    } catch (const Error& error) {
      if (!error.place().file.empty()) throw;  // Finding a place reads all the text before it.
      throw error.at(placeOf(token));
    }
  }

  [[noreturn]] void fail(const Token& token, std::string code, std::string message, std::string help = {}) const;
  /// "expected `wanted`, found" the present token.
  [[noreturn]] void unexpected(std::string_view wanted, std::string help = {}) const;

 private:
  [[nodiscard]] Place placeOf(const Token& token) const;
  [[nodiscard]] size_t numberLength() const;
  [[nodiscard]] size_t stringLength() const;
  void scan();

  std::string_view source_, rest_;
  const std::string* fileName_;
  Token token_;
};

}  // namespace predjit::ir::text
