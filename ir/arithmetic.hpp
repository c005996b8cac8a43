// What each core operation computes. The interpreter and constant folding both call these.
#pragma once

#include <cmath>
#include <cstring>
#include <limits>

#include "ir/expr.hpp"

namespace predjit::ir {

template <class T>
T fromBits(Bits bits) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  } else {
    return std::bit_cast<T>(bits);
  }
}

template <class T>
Bits toBits(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>(value);
  } else {
    return static_cast<Bits>(+value);
  }
}

/// Calls `visit` with `bits` as a C++ value of `type`. A Bool is passed as an unsigned 0 or 1.
template <class Visit>
auto withValue(Type type, Bits bits, Visit visit) {
  switch (type) {
    case Type::I64: return visit(fromBits<int64_t>(bits));
    case Type::F32: return visit(fromBits<float>(bits));
    case Type::F64: return visit(fromBits<double>(bits));
    default: return visit(bits);
  }
}

template <class T>
Bits loadAs(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return toBits(value);
}

inline Bits loadField(const void* base, Storage storage, uint32_t offset) {
  const void* address = static_cast<const char*>(base) + offset;
  switch (storage) {
    case Storage::Bool: return loadAs<uint8_t>(address) & 1;
    case Storage::U8: return loadAs<uint8_t>(address);
    case Storage::U16: return loadAs<uint16_t>(address);
    case Storage::I8: return loadAs<int8_t>(address);
    case Storage::I16: return loadAs<int16_t>(address);
    case Storage::I32: return loadAs<int32_t>(address);
    case Storage::U32:
    case Storage::F32: return loadAs<uint32_t>(address);
    default: return loadAs<uint64_t>(address);
  }
}

/// Stores the low bytes of `bits`.
inline void storeField(void* base, Storage storage, uint32_t offset, Bits bits) {
  static_assert(std::endian::native == std::endian::little);
  std::memcpy(static_cast<char*>(base) + offset, &bits, sizeOf(storage));
}

template <class T>
Bits binaryOn(Op op, T a, T b) {
  switch (op) {
    case Op::Eq: return a == b;
    case Op::Ne: return a != b;
    case Op::Lt: return a < b;
    case Op::Le: return a <= b;
    case Op::Gt: return a > b;
    case Op::Ge: return a >= b;
    case Op::Min: return toBits(b < a ? b : a);
    case Op::Max: return toBits(a < b ? b : a);
    default: break;
  }
  if constexpr (std::is_floating_point_v<T>) {
    return toBits(op == Op::Add ? a + b : op == Op::Sub ? a - b : op == Op::Mul ? a * b : a / b);
  } else {
    const Bits x = a, y = b;
    const bool negates = std::is_signed_v<T> && y == ~Bits{0};  // The one signed division that could trap.
    switch (op) {
      case Op::Add: return x + y;
      case Op::Sub: return x - y;
      case Op::Mul: return x * y;
      case Op::BitAnd: return x & y;
      case Op::Div: return y == 0 ? 0 : negates ? 0 - x : toBits(a / b);
      case Op::Rem: return y == 0 ? x : negates ? 0 : toBits(a % b);
      case Op::CeilDiv: return y == 0 ? 0 : x / y + (x % y != 0 ? 1 : 0);
      default: return x < 64 ? y >> x & 1 : 0;
    }
  }
}

/// `type` is that of the operands.
inline Bits binary(Op op, Type type, Bits a, Bits b) {
  return withValue(type, a, [&]<class T>(T value) { return binaryOn(op, value, fromBits<T>(b)); });
}

inline Bits rounded(Op op, Type type, Bits a) {
  const auto round = [&](auto value) { return toBits(op == Op::Ceil ? std::ceil(value) : std::floor(value)); };
  return type == Type::F32 ? round(fromBits<float>(a)) : round(fromBits<double>(a));
}

template <class To, class From>
To saturated(From value) {
  if constexpr (std::is_floating_point_v<From>) {
    using Range = std::numeric_limits<To>;
    if (std::isnan(value)) return 0;
    if (value <= static_cast<From>(Range::min())) return Range::min();
    if (value >= static_cast<From>(Range::max())) return Range::max();
  }
  return static_cast<To>(value);
}

inline Bits converted(Type to, Type from, Bits a) {
  return withValue(from, a, [&](auto value) -> Bits {
    switch (to) {
      case Type::Bool: return value != 0;
      case Type::U64: return saturated<uint64_t>(value);
      case Type::I64: return saturated<int64_t>(value);
      case Type::F32: return toBits(static_cast<float>(value));
      default: return toBits(static_cast<double>(value));
    }
  });
}

}  // namespace predjit::ir
