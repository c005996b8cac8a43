// What the printer and the parser must agree on.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "ir/module.hpp"

namespace predjit::ir::text {

/// Raised whenever text is written that an earlier release would misread.
inline constexpr uint64_t kVersion = 1;

/// How tightly an operator binds. Unlike in C, & binds tighter than a comparison.
enum class Level : uint8_t { Or, And, Comparison, BitAnd, Sum, Product, Primary };
/// Primary for all that is not written between its operands.
Level levelOf(Op op);
constexpr Level above(Level level) { return static_cast<Level>(static_cast<int>(level) + 1); }

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

/// The length of the name that starts `text`, such as `tile.size[1]`; 0 if there is none.
size_t nameLength(std::string_view text);
/// `name`, in quotes unless it is a name and no keyword.
std::string spelled(std::string_view name);

using ir::nameOf;
std::string_view nameOf(Storage storage);
std::optional<Storage> storageNamed(std::string_view name);
std::string_view nameOf(Target::Kind kind);

/// The names of a field's values, or null if it is a plain number.
const EnumType* enumOf(const Field& field);
/// The same for an expression that passes a field's value on unchanged.
const EnumType* enumOf(const Pool& pool, ExprId id);

}  // namespace predjit::ir::text
