// The names and typing rules of the core operations.
#include <algorithm>

#include "ir/pool.hpp"
#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::ir {
namespace {

std::optional<Type> check(Op op, std::span<const Type> types) {
  const auto all = [&](Type type) { return std::ranges::count(types, type) == std::ssize(types); };
  const auto when = [](bool holds, Type type) { return holds ? std::optional(type) : std::nullopt; };
  if (isJunction(op)) return when(all(Type::Bool), Type::Bool);
  if (types.empty()) return std::nullopt;
  const Type first = types[0];
  const bool unary = types.size() == 1, pair = types.size() == 2 && all(first);
  switch (op) {
    case Op::Named: return when(unary, first);
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Div:
    case Op::Min:
    case Op::Max: return when(pair && first != Type::Bool, first);
    case Op::Rem:
    case Op::BitAnd: return when(pair && isInteger(first), first);
    case Op::CeilDiv: return when(pair && first == Type::U64, first);
    case Op::Eq:
    case Op::Ne: return when(pair, Type::Bool);
    case Op::Lt:
    case Op::Le:
    case Op::Gt:
    case Op::Ge: return when(pair && first != Type::Bool, Type::Bool);
    case Op::In: return when(pair && first == Type::U64, Type::Bool);
    case Op::Ceil:
    case Op::Floor: return when(unary && isFloat(first), first);
    case Op::Select: return when(types.size() == 3 && first == Type::Bool && types[1] == types[2], types.back());
    case Op::Lookup: return when(all(Type::U64), Type::U64);
    case Op::Not: return when(unary && first == Type::Bool, Type::Bool);
    default: return std::nullopt;
  }
}

}  // namespace

std::string_view nameOf(Op op) {
  constexpr std::string_view kNames[] = {"const", "load", "named", "+",    "-",      "*",      "/",  "%",  "ceildiv",
                                         "&",     "min",  "max",   "==",   "!=",     "<",      "<=", ">",  ">=",
                                         "in",    "ceil", "floor", "cast", "select", "lookup", "!",  "&&", "||"};
  return kNames[static_cast<int>(op)];
}

std::string_view nameOf(Type type) {
  constexpr std::string_view kNames[] = {"bool", "u64", "i64", "f32", "f64"};
  return kNames[static_cast<int>(type)];
}

Type resultType(Op op, std::span<const Type> operands) {
  if (const std::optional<Type> type = check(op, operands)) return *type;
  std::string found;
  for (const Type type : operands.first(std::min<size_t>(operands.size(), 8))) {
    found += cat(found.empty() ? "" : ", ", nameOf(type));
  }
  const bool mixed = isBinary(op) && operands.size() == 2 && operands[0] != operands[1];
  throw Error("type-mismatch", cat("'", nameOf(op), "' cannot take (", found, ")"),
              mixed ? cat("convert one side, as in ", nameOf(operands[0]), "(x)") : "");
}

}  // namespace predjit::ir
