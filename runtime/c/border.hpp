// What every function of the C API uses to check its arguments, convert them, and keep exceptions on this side.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

#include "predjit/device.hpp"
#include "predjit/error.hpp"
#include "predjit/library.hpp"
#include "predjit/options.hpp"
#include "predjit/predjit.h"
#include "predjit/solution.hpp"
#include "predjit/value.hpp"

namespace predjit::c {

/// Makes the exception in flight this thread's last error.
predjit_status recordException();

/// The body of a C function. `work` returns nothing or a status.
template <class Work>
predjit_status guarded(Work work) {
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return PREDJIT_OK;
    } else {
      return work();
    }
  } catch (...) {
    return recordException();
  }
}

/// Throws "`name` `fault`" as a bad argument.
[[noreturn]] void refuse(const char* name, const char* fault);

/// `*pointer`, which must not be null. `name` is the parameter's.
template <class T>
T& need(T* pointer, const char* name) {
  if (pointer == nullptr) [[unlikely]] {
    refuse(name, "is NULL");
  }
  return *pointer;
}
inline const char* needText(const char* text, const char* name) { return &need(text, name); }
inline const char* orEmpty(const char* text) { return text != nullptr ? text : ""; }

/// An array may be null if it is empty. A count that no array can have is most likely a negative int.
template <class T>
std::span<T> arrayOf(T* first, size_t count, const char* name) {
  if (count > PTRDIFF_MAX / sizeof(T)) [[unlikely]] {
    refuse(name, "has a count that no array can have");
  }
  return {count == 0 ? first : &need(first, name), count};
}

inline const void* subjectsAt(const void* first, size_t count) {
  return arrayOf(static_cast<const char*>(first), count, "subject").data();
}

/// The body of a C function that makes a handle from what `make` returns.
template <class Handle, class Make>
predjit_status create(Handle** handle, Make make) {
  return guarded([&] {
    need(handle, "the place for the result") = nullptr;
    *handle = new Handle{make()};
  });
}

char* copyOf(std::string_view text);
/// As much of `text` as fits, and a zero.
inline void writeText(std::span<char> out, std::string_view text) { out[text.copy(out.data(), out.size() - 1)] = '\0'; }

/// The body of a C function that gives a string to be released by predjit_string_free.
template <class Make>
predjit_status createText(char** text, Make make) {
  return guarded([&] {
    need(text, "the place for the result") = nullptr;
    *text = copyOf(make());
  });
}

/// Throws unless `size` is that of some release's struct, and a later release's fields are all zero.
void checkStruct(const void* given, size_t size, size_t knownSize, const char* name);

/// The caller's growable struct, with zeros for the fields that its release lacks. So zero must be a new field's
/// default.
template <class Struct>
Struct readStruct(const Struct* given, const char* name) {
  checkStruct(given, need(given, name).struct_size, sizeof(Struct), name);
  Struct known{};
  std::memcpy(&known, given, std::min(given->struct_size, sizeof known));
  return known;
}

/// Fills as much of the caller's growable struct as both sides know.
template <class Struct>
void writeStruct(Struct* given, Struct known, const char* name) {
  known.struct_size = need(given, name).struct_size;
  checkStruct(given, known.struct_size, known.struct_size, name);
  std::memcpy(given, &known, std::min(known.struct_size, sizeof known));
}

/// `number` as an enum whose values run from 0 to `last`.
template <class Enum>
Enum enumOf(int32_t number, Enum last, const char* name) {
  if (number < 0 || number > static_cast<int32_t>(last)) [[unlikely]] {
    refuse(name, "is not one of its enum's values");
  }
  return static_cast<Enum>(number);
}
inline Query queryOf(int32_t number) { return enumOf(number, Query::Accepts, "query"); }

/// Its `arch` may be null.
Device partialDeviceOf(const predjit_device* device);
Device deviceOf(const predjit_device* device);
LibraryOptions libraryOptionsOf(const predjit_library_options* options);
void setSwitches(Options& options, const predjit_switch* switches, size_t count);
Options optionsOf(const predjit_options* options);
std::shared_ptr<const Ranker> rankerOf(const predjit_ranker* ranker);
std::shared_ptr<const Filter> filterOf(const predjit_filter* filter);
void writeTiers(predjit_tiers* tiers, const Status& status);

inline Solution solutionOf(predjit_solution solution) { return {solution.index, solution.file}; }
inline void write(predjit_solution& out, Solution solution) { out = {solution.index, solution.file}; }
inline std::span<Solution> solutionsAt(predjit_solution* first, size_t count) {
  return arrayOf(reinterpret_cast<Solution*>(first), count, "solutions");
}
/// PREDJIT_OK if they fit, and otherwise PREDJIT_NO_ROOM. It allocates nothing.
predjit_status checkRoom(size_t found, size_t capacity);

// A predjit_value is a Value.
inline const predjit_value* handleOf(const Value* value) { return reinterpret_cast<const predjit_value*>(value); }
inline const Value* valueOf(const predjit_value* value) { return reinterpret_cast<const Value*>(value); }

}  // namespace predjit::c
