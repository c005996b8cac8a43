#include "frontend/gemm/problem_columns.hpp"

#include <cmath>

#include "frontend/gemm/defaults.hpp"
#include "ir/arithmetic.hpp"
#include "ir/strings.hpp"

namespace predjit::frontend {
namespace {

constexpr double kExactIntegers = 0x1p53;
constexpr uint64_t kEveryRow = UINT64_MAX;
constexpr Problem kDefaults;

bool isFloat(const Field& field) { return ir::isFloat(ir::typeOf(field.storage)); }

// The natural numbers below this are their own bits in the field.
uint64_t plainLimit(const Field& field) {
  if (!field.enumType.values.empty() || isFloat(field)) return 0;
  if (field.storage == Storage::Bool) return 2;
  const uint32_t bits = 8 * sizeOf(field.storage) - (ir::typeOf(field.storage) == Type::I64 ? 1 : 0);
  return uint64_t{1} << std::min(bits, 63U);
}

template <class Cell>
Cell cellAt(const char* address) {
  Cell cell;
  std::memcpy(&cell, address, sizeof cell);
  return cell;
}

struct Scattered {
  uint64_t bits = 0;  // Of all cells but the gaps, or-ed, so that one test checks the whole chunk.
  uint64_t gaps = 0;  // A bit for each row.
};

// Stores `bitsOf(cell)` in each problem, or `fallback` at a gap. Gaps fall at random, so it does not branch on them.
template <class Cell, class Stored, class BitsOf, class IsGap>
Scattered scatterAs(const char* from, ptrdiff_t stride, char* to, size_t count, uint64_t fallback, BitsOf bitsOf,
                    IsGap isGap) {
  Scattered all;
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i, from += stride, to += sizeof(Problem)) {
    const auto cell = cellAt<Cell>(from);
    const uint64_t gap = isGap(cell, i), bits = bitsOf(cell) & (gap - 1);
    const auto stored = static_cast<Stored>(bits | (fallback & -gap));
    std::memcpy(to, &stored, sizeof stored);
    all.bits |= bits;
    all.gaps |= gap << i;
  }
  return all;
}

}  // namespace

std::optional<uint64_t> encodeCell(const Field& field, const Value& value) {
  if (value.isNull()) return std::nullopt;
  if (value.kind() != Value::Kind::Float || isFloat(field)) return encodeField(field, value);
  const double number = value.asDouble();
  if (std::isnan(number)) return std::nullopt;
  if (number != std::floor(number) || std::isinf(number)) return encodeField(field, value);
  if (std::abs(number) >= kExactIntegers) {
    throw Error("bad-value", cat(field.name, ": the float ", number, " is too large to be exact"),
                "give it as an integer; in a DataFrame with gaps, dtype=object keeps it one");
  }
  return encodeField(field, static_cast<int64_t>(number));
}

Error inRow(size_t row, const Error& error) {
  return {error.code(), cat("row ", row, ": ", error.message()), error.help()};
}

ProblemColumns::ProblemColumns(const ProblemBuilder& shared, std::vector<Column> columns) {
  problems_.fill(shared.given());
  for (const Field& field : problemSchema().fields()) given_[field.offset] = shared.has(field) ? kEveryRow : 0;
  for (Column& column : columns) {
    given_[column.field->offset] = kEveryRow;
    Source& source = sources_.emplace_back(Source{std::move(column)});
    for (const Value& entry : source.column.dictionary.value_or(Value::List())) {
      try {
        source.bits.push_back(static_cast<int64_t>(encodeCell(*source.column.field, entry).value_or(UINT64_MAX)));
      } catch (const Error&) {
        source.bits.push_back(-1);  // It is a fault only in a row that uses it.
      }
    }
    source.bits.push_back(0);  // For a gap.
  }
  for (const Field* field : requiredFields()) {
    if (given_[field->offset] == 0) throw missingField(*field);
  }
}

void ProblemColumns::leaveOut(const Field& field, size_t i) {
  given_[field.offset] &= ~(uint64_t{1} << i);
  ir::storeField(&problems_[i], field.storage, field.offset, ir::loadField(&kDefaults, field.storage, field.offset));
}

void ProblemColumns::set(const Field& field, size_t first, size_t i, const Value& value) try {
  const std::optional<uint64_t> bits = encodeCell(field, value);
  bits ? ir::storeField(&problems_[i], field.storage, field.offset, *bits) : leaveOut(field, i);
} catch (const Error& error) {
  throw inRow(first + i, error);
}

// Copies the cells as if each were plain, and only if one was not goes over them again.
template <class Cell>
void ProblemColumns::fill(const Source& source, size_t first, size_t count) {
  const Column& column = source.column;
  const Field& field = *column.field;
  const char* const from = column.cells + static_cast<ptrdiff_t>(first) * column.stride;
  const auto cell = [&](size_t i) { return cellAt<Cell>(from + static_cast<ptrdiff_t>(i) * column.stride); };
  const auto scatter = [&](auto bitsOf, auto isGap) {
    char* const to = reinterpret_cast<char*>(problems_.data()) + field.offset;
    const uint64_t fallback = ir::loadField(&kDefaults, field.storage, field.offset);
    const auto as = [&]<class Stored>(Stored /*width*/) {
      return scatterAs<Cell, Stored>(from, column.stride, to, count, fallback, bitsOf, isGap);
    };
    const uint32_t width = sizeOf(field.storage);
    const Scattered all = width == 1   ? as(uint8_t{})
                          : width == 8 ? as(uint64_t{})
                          : width == 4 ? as(uint32_t{})
                                       : as(uint16_t{});
    given_[field.offset] = ~all.gaps;
    return all.bits;
  };
  const auto same = [](Cell each) { return ir::toBits(each); };
  const auto never = [](Cell /*each*/, size_t /*i*/) { return false; };
  const auto isNan = [](Cell each, size_t /*i*/) { return std::is_floating_point_v<Cell> && std::isnan(each); };

  if (column.encoded) {
    if (column.gaps == nullptr) return void(scatter(same, never));
    return void(scatter(same, [gaps = column.gaps + first](Cell /*each*/, size_t i) { return gaps[i] != 0; }));
  }
  if constexpr (std::is_integral_v<Cell>) {
    if (column.dictionary) {
      const uint64_t size = column.dictionary->size();
      const auto bitsOf = [size, bits = source.bits.data()](Cell code) -> uint64_t {
        return bits[std::min(ir::toBits(code), size)];
      };
      if (scatter(bitsOf, [size](Cell code, size_t /*i*/) { return ir::toBits(code) >= size; }) >> 63 == 0) return;
      for (size_t i = 0; i < count; ++i) {
        if (bitsOf(cell(i)) >> 63 != 0) set(field, first, i, (*column.dictionary)[ir::toBits(cell(i))]);
      }
      return;
    }
  }
  if (field.storage == Storage::F64) {
    const auto widened = [](Cell each) { return ir::toBits(static_cast<double>(each)); };
    return void(column.nanIsGap ? scatter(widened, isNan) : scatter(widened, never));
  }

  const uint64_t limit = plainLimit(field);
  const auto bitsOf = [](Cell each) -> uint64_t {
    if constexpr (std::is_integral_v<Cell>) {
      return ir::toBits(each);
    } else {
      const auto whole = static_cast<int64_t>(std::min(kExactIntegers - 1, std::max<double>(0, each)));
      return whole | -int64_t{static_cast<double>(whole) != each};
    }
  };
  if (scatter(bitsOf, isNan) < limit) return;
  for (size_t i = 0; i < count; ++i) {
    if (!isNan(cell(i), i) && bitsOf(cell(i)) >= limit) set(field, first, i, cell(i));
  }
}

std::span<const Problem> ProblemColumns::rows(size_t first, size_t count) {
  for (const Source& source : sources_) {
    switch (source.column.storage) {
      case Storage::Bool:
      case Storage::U8: fill<uint8_t>(source, first, count); break;
      case Storage::U16: fill<uint16_t>(source, first, count); break;
      case Storage::U32: fill<uint32_t>(source, first, count); break;
      case Storage::U64: fill<uint64_t>(source, first, count); break;
      case Storage::I8: fill<int8_t>(source, first, count); break;
      case Storage::I16: fill<int16_t>(source, first, count); break;
      case Storage::I32: fill<int32_t>(source, first, count); break;
      case Storage::I64: fill<int64_t>(source, first, count); break;
      case Storage::F32: fill<float>(source, first, count); break;
      case Storage::F64: fill<double>(source, first, count); break;
    }
  }
  for (const Field* field : requiredFields()) {
    if (const uint64_t given = given_[field->offset]; given != kEveryRow)
      throw inRow(first + std::countr_one(given), missingField(*field));
  }
  for (size_t i = 0; i < count; ++i) {
    Problem& problem = problems_[i];
    fillDefaults(problem, [&](const auto& member) {
      return (given_[reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&problem)] >> i & 1) != 0;
    });
  }
  return {problems_.data(), count};
}

}  // namespace predjit::frontend
