// Builds problems from a table that is stored by columns, a few rows at a time, so that they stay in the cache.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "frontend/gemm/problem_builder.hpp"
#include "predjit/error.hpp"

namespace predjit::frontend {

/// Like encodeField, for a table's cell. Tables make floats of a column with gaps, so a whole float is an integer, and
/// a null, or a NaN where no float belongs, leaves the field out.
std::optional<uint64_t> encodeCell(const Field& field, const Value& value);

/// `error`, as that of a table's row.
Error inRow(size_t row, const Error& error);

/// One field's value for every row. It is a view, and the cells need not be aligned.
struct Column {
  const Field* field;
  Storage storage;
  const char* cells;
  ptrdiff_t stride;
  /// If set, a cell is a position in this list, or negative to leave the field out.
  std::optional<Value::List> dictionary{};
  /// The cells are the field's own bits, as encodeCell gives them.
  bool encoded = false;
  /// With `encoded`: null, or for each row whether it leaves the field out.
  const uint8_t* gaps = nullptr;
  /// A NaN leaves out even a float field.
  bool nanIsGap = false;
};

class ProblemColumns {
 public:
  static constexpr size_t kChunk = 64;

  /// `shared` has the fields that are the same in every row.
  ProblemColumns(const ProblemBuilder& shared, std::vector<Column> columns);

  /// From 1 to kChunk rows, valid until the next call. Throws an Error that names the row.
  std::span<const Problem> rows(size_t first, size_t count);

 private:
  struct Source {
    Column column;
    std::vector<int64_t> bits{};  // Of each entry of a dictionary; negative for one that takes the slow path.
  };

  template <class Cell>
  void fill(const Source& source, size_t first, size_t count);
  void leaveOut(const Field& field, size_t i);
  void set(const Field& field, size_t first, size_t i, const Value& value);

  std::vector<Source> sources_;
  alignas(64) std::array<Problem, kChunk> problems_;
  std::array<uint64_t, sizeof(Problem)> given_{};  // By offset, a bit for each of the problems.
};

}  // namespace predjit::frontend
