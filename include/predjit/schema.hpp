// The layout of a subject: the struct that predicates read. predjit/adapt.hpp derives one from a C++ struct.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "predjit/export.h"

namespace predjit {

/// How a field lies in memory. A Bool is the lowest bit of one byte.
enum class Storage : uint8_t { Bool, U8, U16, U32, U64, I8, I16, I32, I64, F32, F64 };

constexpr uint32_t sizeOf(Storage storage) {
  constexpr uint8_t kSizes[] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8};
  return kSizes[static_cast<int>(storage)];
}

struct Enumerator {
  std::string name;
  int64_t value = 0;
  bool operator==(const Enumerator&) const = default;
};

/// The names of an enum's values. Empty for a plain number.
struct PREDJIT_API EnumType {
  std::string name{};
  std::vector<Enumerator> values{};

  /// Numbers `names` from 0.
  static EnumType dense(std::string name, std::initializer_list<std::string_view> names);
  [[nodiscard]] const Enumerator* named(std::string_view wanted) const;
  [[nodiscard]] const Enumerator* numbered(int64_t value) const;
  /// Throws an Error that suggests the nearest name.
  [[nodiscard]] int64_t valueOf(std::string_view wanted) const;
  bool operator==(const EnumType&) const = default;
};

struct Field {
  std::string name;  ///< Nested members and array elements read `tile.size[1]`.
  Storage storage = Storage::U64;
  uint32_t offset = 0;
  EnumType enumType{};
  bool operator==(const Field&) const = default;
};

class PREDJIT_API Schema {
 public:
  Schema() = default;
  /// `size` is the struct's, in bytes.
  explicit Schema(uint32_t size) : size_(size) {}

  /// Throws if the name is taken or the field does not lie within the struct.
  void add(Field field);

  [[nodiscard]] uint32_t size() const { return size_; }
  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  [[nodiscard]] const Field* find(std::string_view name) const;
  /// Throws an Error that suggests the nearest name.
  [[nodiscard]] const Field& at(std::string_view name) const;
  bool operator==(const Schema&) const = default;

 private:
  uint32_t size_ = 0;
  std::vector<Field> fields_;
};

}  // namespace predjit
