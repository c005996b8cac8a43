// Builds a problem from named fields, and fills those that were left out.
#pragma once

#include <bitset>
#include <span>
#include <string_view>

#include "predjit/problem.hpp"
#include "predjit/value.hpp"

namespace predjit::frontend {

/// The bytes of one element, by DataType. 0 for None and for the types that are narrower than a byte.
std::span<const uint64_t> elementSizes();
inline uint64_t elementSize(DataType type) {
  return static_cast<size_t>(type) < elementSizes().size() ? elementSizes()[static_cast<size_t>(type)] : 0;
}

/// `value` as the bits of `field`. An enum takes its name, and so do nan, inf and -inf. Throws if the value does not
/// suit the field or fit it.
uint64_t encodeField(const Field& field, const Value& value);
/// The field's value in `subject`, the other way round.
Value decodeField(const Field& field, const void* subject);

class ProblemBuilder {
 public:
  /// The problem's field of that name. Throws an Error that suggests the nearest one.
  static const Field& field(std::string_view name);

  void set(std::string_view name, const Value& value) { setBits(field(name), encodeField(field(name), value)); }
  /// `field` must be one of problemSchema().
  void setBits(const Field& field, uint64_t bits);
  [[nodiscard]] bool has(const Field& field) const { return given_[field.offset]; }
  /// The fields as they have been set, with none filled.
  [[nodiscard]] const Problem& given() const { return problem_; }

  /// Throws if a transpose, a size or a type is missing.
  [[nodiscard]] Problem finish() const;

 private:
  Problem problem_;
  std::bitset<sizeof(Problem)> given_;  // By offset.
};

/// From a map of fields, as in a case file.
Problem problemFrom(const Value& fields);

}  // namespace predjit::frontend
