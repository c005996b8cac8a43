#include "frontend/workload/call.hpp"

#include <functional>

#include "frontend/workload/text.hpp"
#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::workload {

void Call::reset(std::string_view line) {
  line_ = line;
  named_.reset();
}

void Call::swap(Key one, Key other) {
  const bool hadOne = named(one);
  named_[at(one)] = named(other);
  named_[at(other)] = hadOne;
  std::swap(values_[at(one)], values_[at(other)]);
}

std::optional<size_t> Call::offset(Key key) const {
  const char* start = text(key).data();
  const std::less<> before;
  if (before(start, line_.data()) || !before(start, line_.data() + line_.size())) return std::nullopt;
  return start - line_.data();
}

uint64_t Call::size(Key key, uint64_t otherwise, uint64_t most) const {
  if (!has(key)) return otherwise;
  const std::optional<uint64_t> number = wholeNumber(text(key));
  if (!number) reject(key, "a whole number of 0 or more", "write plain digits, with no separators or exponent");
  if (*number > most) reject(key, cat("a number of at most ", most));
  return *number;
}

uint64_t Call::bytes(Key key, uint64_t otherwise) const {
  if (!has(key)) return otherwise;
  static const NameTable<int> kShifts = {{0, "- b"}, {10, "k kb kib"}, {20, "m mb mib"}, {30, "g gb gib"}};
  const std::string_view all = text(key);
  const size_t digits = std::ranges::find_if(all, isLetter) - all.begin();
  const std::optional<uint64_t> number = wholeNumber(trimmed(all.substr(0, digits)));
  const std::optional<int> shift = kShifts.find(all.substr(digits));
  if (!number || !shift || *number > UINT64_MAX >> *shift) reject(key, "a number of bytes, such as 0 or 32MiB");
  return *number << *shift;
}

double Call::number(Key key, double otherwise) const {
  if (!has(key)) return otherwise;
  if (const std::optional<double> plain = numberIn<double>(text(key))) return *plain;
  if (is(text(key), ".nan")) return std::numeric_limits<double>::quiet_NaN();
  // With a plus sign or a decimal comma.
  std::string respelled(text(key).substr(text(key).starts_with('+') ? 1 : 0));
  std::ranges::replace(respelled, ',', '.');
  const std::optional<double> number = numberIn<double>(respelled);
  if (!number) reject(key, "a number");
  return *number;
}

bool Call::truth(Key key) const {
  static const NameTable<bool> kTruths = {{true, "1 true yes y on"}, {false, "0 false no n off none -"}};
  const std::optional<bool> truth = kTruths.find(text(key));
  if (!truth) reject(key, "true or false");
  return *truth;
}

DataType Call::type(Key key) const {
  if (!has(key)) return DataType::None;
  const std::optional<DataType> type = typeNamed(text(key));
  if (!type) reject(key, "a type", "the types are f16, bf16, f32, f64, f32_c, f64_c, f8, bf8, f6, bf6, f4, i8 and i32");
  return *type;
}

void Call::reject(Key key, std::string_view wanted, std::string help) const {
  const std::optional<size_t> start = offset(key);
  throw Error("bad-value", cat("expected ", wanted, ", found '", text(key).substr(0, 80), "'"), std::move(help),
              {.column = start ? *start + 1 : 0});
}

void Call::lack(std::string_view what, Key key, std::string_view more) {
  const CallFlag& flag = *std::ranges::find(callFlags(), key, &CallFlag::key);
  throw Error("missing-field", cat("the problem lacks ", what), cat("give ", flag.name, ' ', flag.valueName, more));
}

}  // namespace predjit::workload
