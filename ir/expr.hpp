// The core operations. The interpreter, the JIT, explain and check know these and nothing else.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "predjit/expr.hpp"
#include "predjit/schema.hpp"

namespace predjit {
class Tree;
}

namespace predjit::ir {

/// A value is 64 bits: 0 or 1 for a Bool, two's complement for integers, and the IEEE bits of a float.
using Bits = uint64_t;

enum class Op : uint8_t {
  Const,
  Load,
  Named,  ///< Its one operand, labelled with the serialized node that it was lowered from.
  // Two operands of the result's type. Integers wrap; x / 0 is 0 and x % 0 is x.
  Add,
  Sub,
  Mul,
  Div,
  Rem,      ///< Integers only.
  CeilDiv,  ///< U64 only.
  BitAnd,   ///< Integers only.
  Min,
  Max,
  // Two operands of one type. A comparison with NaN is false, except for Ne.
  Eq,
  Ne,
  Lt,
  Le,
  Gt,
  Ge,
  In,  ///< (x, mask), both U64: x < 64 and bit x of the mask is set.
  Ceil,
  Floor,
  Cast,
  Select,  ///< (condition, ifTrue, ifFalse)
  Lookup,  ///< (index, constants...), all U64; 0 past the end.
  Not,
  And,  ///< Any number of operands; true if there are none.
  Or,   ///< Any number of operands; false if there are none.
};

constexpr bool isComparison(Op op) { return op >= Op::Eq && op <= Op::Ge; }
constexpr bool isBinary(Op op) { return op >= Op::Add && op <= Op::In; }
constexpr bool isJunction(Op op) { return op == Op::And || op == Op::Or; }
constexpr bool isInteger(Type type) { return type == Type::U64 || type == Type::I64; }
constexpr bool isFloat(Type type) { return type == Type::F32 || type == Type::F64; }

constexpr Type typeOf(Storage storage) {
  if (storage == Storage::Bool) return Type::Bool;
  if (storage == Storage::F32) return Type::F32;
  if (storage == Storage::F64) return Type::F64;
  return storage >= Storage::I8 ? Type::I64 : Type::U64;
}

/// An operator's symbol, or a function's name, as the text form writes it.
std::string_view nameOf(Op op);
std::string_view nameOf(Type type);

/// The struct that a Load reads.
enum class Space : uint8_t {
  Subject,  ///< What a query asks about.
  Context,  ///< What is fixed when code is compiled: the device, the options and the kind of query.
  Record,   ///< The constants of one candidate. Only in the shapes that the JIT compiles.
};

struct Location {
  Space space;
  Storage storage;
  uint16_t field;  ///< Its position in the space's schema; 0 in a Record, which has none.
  uint32_t offset;
};

struct ExprNode {
  Op op;
  Type type;
  uint16_t depth;
  uint32_t weight;  ///< The number of nodes, counting a shared one at each use.
  uint32_t hash;
  uint32_t count;
  Bits payload;  ///< A Const's value, a Load's location or a Named's label.
  const ExprId* first;

  [[nodiscard]] std::span<const ExprId> operands() const { return {first, count}; }
  [[nodiscard]] ExprId operator[](size_t i) const { return first[i]; }
  [[nodiscard]] Location location() const { return std::bit_cast<Location>(payload); }
  [[nodiscard]] const Tree& label() const { return *std::bit_cast<const Tree*>(payload); }
};

// Every pool starts with these two.
inline constexpr ExprId kFalse{0};
inline constexpr ExprId kTrue{1};
constexpr ExprId boolean(bool value) { return value ? kTrue : kFalse; }
constexpr uint32_t indexOf(ExprId id) { return static_cast<uint32_t>(id); }

}  // namespace predjit::ir
