#include "ir/text/syntax.hpp"

#include <algorithm>

#include "ir/strings.hpp"

namespace predjit::ir::text {
namespace {

constexpr std::string_view kStorageNames[] = {"bool", "u8",  "u16", "u32", "u64", "i8",
                                              "i16",  "i32", "i64", "f32", "f64"};

// Other words of the language are known by their position, and so may be names too.
constexpr std::string_view kKeywords[] = {"true", "false", "nan",     "inf",  "in",
                                          "enum", "field", "context", "pred", "prop"};

constexpr auto kInWord = [] {
  std::array<bool, 256> table{};
  for (char c = 0; c < 127; ++c) table[c] = isLetter(c) || isDigit(c);
  return table;
}();

}  // namespace

Level levelOf(Op op) {
  switch (op) {
    case Op::Or: return Level::Or;
    case Op::And: return Level::And;
    case Op::BitAnd: return Level::BitAnd;
    case Op::Add:
    case Op::Sub: return Level::Sum;
    case Op::Mul:
    case Op::Div:
    case Op::Rem: return Level::Product;
    default: return isComparison(op) || op == Op::In ? Level::Comparison : Level::Primary;
  }
}

size_t nameLength(std::string_view text) {
  const auto at = [&](size_t i) { return i < text.size() ? text[i] : '\0'; };
  const auto inWord = [&](size_t i) { return kInWord[static_cast<uint8_t>(at(i))]; };
  if (!isLetter(at(0))) return 0;
  for (size_t end = 1;; ++end) {
    while (inWord(end)) ++end;
    if (at(end) == '.' && inWord(end + 1)) continue;
    size_t close = end + 1;
    while (at(end) == '[' && isDigit(at(close))) ++close;
    if (close == end + 1 || at(close) != ']') return end;
    end = close;
  }
}

std::string spelled(std::string_view name) {
  const bool plain = !name.empty() && nameLength(name) == name.size() && std::ranges::count(kKeywords, name) == 0 &&
                     !storageNamed(name);
  return plain ? std::string(name) : quoted(name);
}

std::string_view nameOf(Storage storage) { return kStorageNames[static_cast<int>(storage)]; }

std::optional<Storage> storageNamed(std::string_view name) {
  const auto* found = std::ranges::find(kStorageNames, name);
  if (found == std::end(kStorageNames)) return std::nullopt;
  return static_cast<Storage>(found - kStorageNames);
}

std::string_view nameOf(Target::Kind kind) {
  return kind == Target::Kind::Solution ? "solution" : kind == Target::Kind::Node ? "node" : "child";
}

const EnumType* enumOf(const Field& field) {
  return isInteger(typeOf(field.storage)) && !field.enumType.values.empty() ? &field.enumType : nullptr;
}

const EnumType* enumOf(const Pool& pool, ExprId id) {
  while (pool[id].op == Op::Named || pool[id].op == Op::Select) {
    const ExprNode& node = pool[id];
    id = node.op == Op::Named ? node[0] : node[pool.constantOf(node[1]) ? 2 : 1];
  }
  const Field* field = pool.fieldOf(id);
  return field != nullptr ? enumOf(*field) : nullptr;
}

}  // namespace predjit::ir::text
