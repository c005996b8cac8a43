// The columns of constants that some code reads, each distinct one once and as narrow as its values allow.
#pragma once

#include <algorithm>

#include "ir/arithmetic.hpp"
#include "ir/pool.hpp"

namespace predjit::runtime {

class Columns {
 public:
  /// Nothing where the code ignores what it reads.
  using Values = std::vector<std::optional<ir::Bits>>;

  /// A column starts at `length` times the sizes of those before it: 1 lays out a record, and more lays out arrays.
  Columns(ir::Pool& pool, size_t length, uint32_t start) : pool_(pool), length_(length), end_(start) {}

  /// Tests that read the same column share what they compute from it, so one that agrees with `values` is reused.
  ir::ExprId add(Type type, const Values& values) {
    const Storage storage = narrowest(type, values);
    const auto agree = [](const auto& a, const auto& b) { return !a || !b || *a == *b; };
    auto column = std::ranges::find_if(columns_, [&](const Column& other) {
      return other.storage == storage && std::ranges::equal(other.values, values, agree);
    });
    if (column == columns_.end()) {
      column = columns_.insert(column, {storage, end_, values});
      end_ += length_ * sizeOf(storage);
    }
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i]) column->values[i] = values[i];
    }
    return pool_.load({ir::Space::Record, storage, 0, column->offset});
  }

  [[nodiscard]] uint32_t end() const { return end_; }

  /// A column's values are `stride` bytes apart, or next to each other if that is 0.
  void write(std::vector<std::byte>& data, size_t stride) const {
    for (const auto& [storage, offset, values] : columns_) {
      // A 0 could send a division or a conversion down a slow path.
      const ir::Bits any = std::ranges::max(values).value_or(0);
      for (size_t i = 0; i < values.size(); ++i)
        ir::storeField(&data[i * (stride != 0 ? stride : sizeOf(storage))], storage, offset, values[i].value_or(any));
    }
  }

 private:
  struct Column {
    Storage storage;
    uint32_t offset;
    Values values;
  };

  static Storage narrowest(Type type, const Values& values) {
    if (!ir::isInteger(type))
      return type == Type::Bool ? Storage::Bool : type == Type::F32 ? Storage::F32 : Storage::F64;
    const bool isSigned = type == Type::I64;
    for (const Storage storage : {isSigned ? Storage::I16 : Storage::U16, isSigned ? Storage::I32 : Storage::U32}) {
      const auto fits = [&](const auto& value) { return !value || ir::loadField(&*value, storage, 0) == *value; };
      if (std::ranges::all_of(values, fits)) return storage;
    }
    return isSigned ? Storage::I64 : Storage::U64;
  }

  ir::Pool& pool_;
  size_t length_;
  uint32_t end_;
  std::vector<Column> columns_;
};

}  // namespace predjit::runtime
