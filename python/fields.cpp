#include "python/fields.hpp"

#include <array>
#include <cmath>

#include "ir/arithmetic.hpp"
#include "ir/strings.hpp"

namespace predjit::python {
namespace {

using frontend::ProblemBuilder;

std::string_view asciiOf(PyObject* text) {
  return PyUnicode_CheckExact(text) && PyUnicode_IS_COMPACT_ASCII(text)
             ? std::string_view(static_cast<const char*>(PyUnicode_DATA(text)), PyUnicode_GET_LENGTH(text))
             : std::string_view();
}

constexpr size_t kSlotBits = 11;
size_t slotOf(uint64_t key) { return key * 0x9e3779b97f4a7c15 >> (64 - kSlotBits); }

// Three letters and the length tell nearly all names apart. `text` is not empty.
uint64_t sketchOf(std::string_view text) {
  const auto at = [&](size_t i) { return uint64_t{static_cast<uint8_t>(text[i])}; };
  return text.size() << 24 | at(0) << 16 | at(text.size() / 2) << 8 | at(text.size() - 1);
}

// Here and below, the GIL guards the guesses.
const Field& fieldNamed(PyObject* name) {
  static std::array<const Field*, 1U << kSlotBits> guesses;
  const std::string_view text = asciiOf(name);
  if (text.empty()) return ProblemBuilder::field(toValue(name).asString());
  const Field*& guess = guesses[slotOf(sketchOf(text))];
  if (guess == nullptr || guess->name != text) guess = &ProblemBuilder::field(text);
  return *guess;
}

const Enumerator* enumeratorNamed(const Field& field, std::string_view text) {
  static std::array<uint8_t, 1U << kSlotBits> guesses;
  if (text.empty()) return nullptr;
  const std::vector<Enumerator>& all = field.enumType.values;
  uint8_t& guess = guesses[slotOf(sketchOf(text) ^ all.size() << 48)];
  if (guess < all.size() && all[guess].name == text) return &all[guess];
  const Enumerator* named = field.enumType.named(text);
  if (named != nullptr) guess = named - all.data();
  return named;
}

void set(ProblemBuilder& builder, PyObject* name, PyObject* value) {
  const Field& field = fieldNamed(name);
  if (const std::optional<uint64_t> bits = bitsOf(field, value)) builder.setBits(field, *bits);
}

Value cellOf(const Field& field, py::handle cell) try { return toValue(cell); } catch (const Error& error) {
  throw Error(error.code(), cat(field.name, ": ", error.message()), error.help());
}

// A cell of an array of bytes or of UCS-4, padded with zeros.
Value textAt(std::string_view cell, bool wide) {
  const size_t width = wide ? 4 : 1, length = (cell.find_last_not_of('\0') + width) / width;
  if (!wide) return cell.substr(0, length);
  return toValue(py::bytes(cell.data(), length * width).attr("decode")("utf-32-le"));
}

}  // namespace

std::optional<uint64_t> bitsOf(const Field& field, PyObject* cell) {
  // The usual cases need no Value.
  if (!field.enumType.values.empty()) {
    if (const Enumerator* named = enumeratorNamed(field, asciiOf(cell))) return named->value;
  } else if (field.storage == Storage::F64 && PyFloat_CheckExact(cell)) {
    return ir::toBits(PyFloat_AS_DOUBLE(cell));
  } else if (PyLong_CheckExact(cell) || (PyBool_Check(cell) && field.storage != Storage::F64)) {
    int overflow = 0;
    const int64_t number = PyLong_AsLongLongAndOverflow(cell, &overflow);
    if (field.storage == Storage::F64 && overflow == 0) return ir::toBits(static_cast<double>(number));
    if (number >= 0 && ir::loadField(&number, field.storage, 0) == ir::toBits(number)) return number;
  }
  return frontend::encodeCell(field, cellOf(field, cell));
}

Problem problemOf(PyObject* const* values, PyObject* names) {
  ProblemBuilder builder;
  const Py_ssize_t count = names != nullptr ? PyTuple_GET_SIZE(names) : 0;
  for (Py_ssize_t i = 0; i < count; ++i) set(builder, PyTuple_GET_ITEM(names, i), values[i]);
  return builder.finish();
}

Problem problemOf(const py::dict& fields) {
  ProblemBuilder builder;
  for (const auto& [name, value] : fields) set(builder, name.ptr(), value.ptr());
  return builder.finish();
}

std::optional<Storage> storageOf(std::string_view format, size_t size) {
  const auto among = [&](std::string_view letters) { return letters.find(format.back()) != std::string_view::npos; };
  const auto sized = [&](Storage first) { return Storage(static_cast<int>(first) + std::countr_zero(size)); };
  if (among("?")) return Storage::Bool;
  if (among("BHILQ")) return sized(Storage::U8);
  if (among("bhilq")) return sized(Storage::I8);
  if (among("fd")) return size == 4 ? Storage::F32 : Storage::F64;
  return std::nullopt;
}

Array::Array(size_t count, const char* dtype)
    : object(py::module_::import("numpy").attr("empty")(count, dtype)),
      data(static_cast<char*>(py::buffer(object).request(true).ptr)) {}

Table::Table(py::handle table, const py::dict& keywords) {
  const py::tuple parts = py::module_::import("predjit._tables").attr("columns_of")(table, keywords);
  size_ = parts[0].cast<size_t>();
  for (const auto& [name, value] : py::dict(parts[1])) set(shared_, name.ptr(), value.ptr());
  for (const py::handle column : parts[2]) {
    add(fieldNamed(column.attr("name").ptr()), column.attr("cells"), column.attr("categories"),
        column.attr("nan_is_gap").cast<bool>());
  }
}

// Python's objects can be read only with the GIL, so a column of them is encoded before the work starts.
template <class Encode>
void Table::encode(frontend::Column& column, Encode bitsAt) {
  constexpr size_t kRowsBetweenSignals = 1U << 16;
  const size_t width = sizeOf(column.field->storage), size = size_, stride = column.stride;
  Encoded& encoded = encoded_.emplace_back(Encoded{std::vector<char>(size * width + sizeof(uint64_t))});
  const char* from = column.cells;
  char* to = encoded.cells.data();
  for (size_t row = 0; row < size; ++row, from += stride, to += width) {
    if (row % kRowsBetweenSignals == 0 && PyErr_CheckSignals() != 0) throw py::error_already_set();
    try {
      if (const std::optional<uint64_t> bits = bitsAt(from)) {
        std::memcpy(to, &*bits, sizeof *bits);  // The next cell overwrites the excess.
        continue;
      }
    } catch (const Error& error) {
      throw frontend::inRow(row, error);
    }
    encoded.gaps.resize(size);
    encoded.gaps[row] = 1;
  }
  column = {.field = column.field,
            .storage = column.field->storage,
            .cells = encoded.cells.data(),
            .stride = static_cast<ptrdiff_t>(width),
            .encoded = true,
            .gaps = encoded.gaps.empty() ? nullptr : encoded.gaps.data()};
}

void Table::add(const Field& field, py::handle cells, py::handle categories, bool nanIsGap) {
  const py::buffer_info& buffer = buffers_.emplace_back(py::reinterpret_borrow<py::buffer>(cells).request());
  frontend::Column column{.field = &field,
                          .storage = Storage::U8,
                          .cells = static_cast<const char*>(buffer.ptr),
                          .stride = buffer.strides.at(0),
                          .nanIsGap = nanIsGap};
  if (const std::optional<Storage> storage = storageOf(buffer.format, buffer.itemsize)) {
    column.storage = *storage;
    if (!categories.is_none()) column.dictionary = cellOf(field, categories).asList();
  } else if (buffer.format.back() == 'O') {
    std::array<std::pair<py::object, std::optional<uint64_t>>, 256> recent;
    encode(column, [&](const char* at) {
      PyObject* cell = nullptr;
      std::memcpy(static_cast<void*>(&cell), at, sizeof(void*));
      auto& [known, bits] = recent[slotOf(reinterpret_cast<uintptr_t>(cell)) % recent.size()];
      if (known.ptr() == cell) [[likely]] {
        return bits;
      }
      known = py::reinterpret_borrow<py::object>(cell);
      const bool isGap = nanIsGap && PyFloat_Check(cell) && std::isnan(PyFloat_AS_DOUBLE(cell));
      return bits = isGap ? std::nullopt : bitsOf(field, cell);
    });
  } else {
    // A column of names has few distinct ones.
    std::vector<std::pair<std::string_view, std::optional<uint64_t>>> seen;
    encode(column, [&](const char* at) {
      const std::string_view cell(at, buffer.itemsize);
      for (const auto& [text, bits] : seen) {
        if (text == cell) return bits;
      }
      return seen.emplace_back(cell, frontend::encodeCell(field, textAt(cell, buffer.format.back() == 'w'))).second;
    });
  }
  columns_.push_back(std::move(column));
}

void Table::forEach(const std::function<void(std::span<const Problem>, size_t)>& take) const {
  constexpr size_t kChunk = frontend::ProblemColumns::kChunk;
  const auto problems = std::make_unique<frontend::ProblemColumns>(shared_, columns_);
  Unlocked unlocked;
  for (size_t first = 0, count = 0; first < size_; first += count) {
    // Chunks start small, as each of the first rows may wait for a file to be read and compiled.
    count = std::min({kChunk, first / 2 + 1, size_ - first});
    take(problems->rows(first, count), first);
    unlocked.poll();
  }
}

}  // namespace predjit::python
