// The enums and fields that a text declares. A pool needs its schemas from the start, so these are read first.
#pragma once

#include <map>

#include "ir/text/expr_parser.hpp"

namespace predjit::ir::text {

/// A struct of these fields in this order, each aligned to its size. Their own offsets are ignored.
std::shared_ptr<const Schema> layOut(std::vector<Field> fields);

class Declarations {
 public:
  /// Reads the lines that start with a declaration. The schemas, which may be null, are those of `parseModule`.
  Declarations(Lexer lexer, std::shared_ptr<const Schema> subject, std::shared_ptr<const Schema> context);

  /// An empty pool over the given schemas if they suit, or else over new ones.
  [[nodiscard]] std::shared_ptr<Pool> makePool() const;
  [[nodiscard]] Scope scopeIn(const Pool& pool) const;

  static bool startsWith(std::string_view word);
  /// Steps over the declaration that comes next: all of an enum or field, and a definition up to its `=`.
  void skip(Lexer& lexer) const;

 private:
  void read(Lexer& lexer);
  void readEnum(Lexer& lexer);
  void readField(Lexer& lexer, Space space);
  [[nodiscard]] Field readType(Lexer& lexer) const;
  [[nodiscard]] const Field* given(Space space, std::string_view name) const;
  [[nodiscard]] bool suit(Space space) const;

  struct Fields {
    std::shared_ptr<const Schema> given;
    std::vector<Field> declared{};
    std::map<std::string, size_t> positions{};
  };
  std::array<Fields, 2> spaces_;
  std::map<std::string, Field> enums_;  // Each as a field with no name.
  std::map<const char*, Lexer> ends_;   // By where the declaration starts.
  uint64_t enumerators_ = 0;
};

}  // namespace predjit::ir::text
