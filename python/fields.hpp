// Problems from keyword arguments and from columns.
#pragma once

#include <deque>

#include "frontend/gemm/problem_columns.hpp"
#include "python/binding.hpp"

namespace predjit::python {

/// The bits of `cell` in `field`, or nothing if it leaves the field out.
std::optional<uint64_t> bitsOf(const Field& field, PyObject* cell);

/// From the keyword arguments of a vectorcall. `names` may be null.
Problem problemOf(PyObject* const* values, PyObject* names);
Problem problemOf(const py::dict& fields);

/// From a buffer's format or a dtype's character, and the size of an element.
std::optional<Storage> storageOf(std::string_view format, size_t size);

/// A new NumPy array with one dimension.
struct Array {
  Array(size_t count, const char* dtype);

  py::object object;
  char* data;
};

/// The rows of a table and of keyword arguments, of which each is a column or one value for every row.
class Table {
 public:
  Table(py::handle table, const py::dict& keywords);

  [[nodiscard]] size_t size() const { return size_; }
  /// Calls `take` with a few problems at a time and the row of the first, without the GIL. Ctrl-C stops it.
  void forEach(const std::function<void(std::span<const Problem>, size_t)>& take) const;

 private:
  struct Encoded {
    std::vector<char> cells;
    std::vector<uint8_t> gaps{};
  };
  template <class Encode>
  void encode(frontend::Column& column, Encode bitsAt);
  void add(const Field& field, py::handle cells, py::handle categories, bool nanIsGap);

  size_t size_ = 0;
  frontend::ProblemBuilder shared_;
  std::vector<frontend::Column> columns_;
  // What the columns point into.
  std::deque<py::buffer_info> buffers_;
  std::deque<Encoded> encoded_;
};

}  // namespace predjit::python
