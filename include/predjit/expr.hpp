// Writes expressions with C++ operators. This is the language in which every predicate type is defined.
//
// Integers are 64 bits wide and wrap. Every operation is total: x / 0 is 0 and x % 0 is x. Operands must have one
// type; a literal takes the type of the other operand if its value fits. A mistake throws an Error.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "predjit/export.h"

namespace predjit {
namespace ir {
class Pool;
enum class ExprId : uint32_t {};
}  // namespace ir

enum class Type : uint8_t { Bool, U64, I64, F32, F64 };

/// A node of a pool, or a literal that belongs to no pool yet.
class PREDJIT_API Expr {
 public:
  Expr(ir::Pool& pool, ir::ExprId id);

  template <std::same_as<bool> T>
  Expr(T value) : type_(Type::Bool), bits_(value) {}
  template <std::integral T>
    requires(!std::same_as<T, bool>)
  Expr(T value) : type_(std::is_signed_v<T> ? Type::I64 : Type::U64), bits_(static_cast<uint64_t>(+value)) {}
  template <class T>
    requires std::is_enum_v<T>
  Expr(T value) : Expr(static_cast<std::underlying_type_t<T>>(value)) {}
  Expr(float value) : type_(Type::F32), bits_(std::bit_cast<uint32_t>(value)) {}
  Expr(double value) : type_(Type::F64), bits_(std::bit_cast<uint64_t>(value)) {}

  static Expr literal(Type type, uint64_t bits);

  [[nodiscard]] Type type() const { return type_; }
  /// Null for a literal.
  [[nodiscard]] ir::Pool* pool() const { return pool_; }
  /// A literal's value, or a node's id.
  [[nodiscard]] uint64_t bits() const { return bits_; }
  /// The node for this expression. Throws if it belongs to another pool.
  [[nodiscard]] ir::ExprId in(ir::Pool& pool) const;

 private:
  ir::Pool* pool_ = nullptr;
  Type type_;
  uint64_t bits_;
};

PREDJIT_API Expr operator+(Expr a, Expr b);
PREDJIT_API Expr operator-(Expr a, Expr b);
PREDJIT_API Expr operator*(Expr a, Expr b);
PREDJIT_API Expr operator/(Expr a, Expr b);
PREDJIT_API Expr operator%(Expr a, Expr b);
PREDJIT_API Expr operator&(Expr a, Expr b);
PREDJIT_API Expr operator==(Expr a, Expr b);
PREDJIT_API Expr operator!=(Expr a, Expr b);
PREDJIT_API Expr operator<(Expr a, Expr b);
PREDJIT_API Expr operator<=(Expr a, Expr b);
PREDJIT_API Expr operator>(Expr a, Expr b);
PREDJIT_API Expr operator>=(Expr a, Expr b);
PREDJIT_API Expr operator&&(Expr a, Expr b);
PREDJIT_API Expr operator||(Expr a, Expr b);
PREDJIT_API Expr operator!(Expr a);

/// `b < a ? b : a` and `a < b ? b : a`, as in the standard library.
PREDJIT_API Expr minOf(Expr a, Expr b);
PREDJIT_API Expr maxOf(Expr a, Expr b);
/// Unsigned a / b rounded up, without overflow; 0 if b is 0.
PREDJIT_API Expr ceilDiv(Expr a, Expr b);
PREDJIT_API Expr ceilOf(Expr a);
PREDJIT_API Expr floorOf(Expr a);
/// As in C++, except that a float too large for the integer type saturates, and NaN becomes 0.
PREDJIT_API Expr cast(Type type, Expr a);
PREDJIT_API Expr choose(Expr condition, Expr ifTrue, Expr ifFalse);
PREDJIT_API Expr isOneOf(Expr a, const std::vector<Expr>& literals);
/// `table[index]`, or 0 past its end.
PREDJIT_API Expr lookup(Expr index, std::span<const uint64_t> table);

}  // namespace predjit
