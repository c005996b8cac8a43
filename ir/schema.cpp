#include "predjit/schema.hpp"

#include <algorithm>

#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit {
namespace {

template <class Named>
const Named* findNamed(const std::vector<Named>& all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Named::name);
  return found == all.end() ? nullptr : &*found;
}

template <class Named>
std::string suggest(const std::vector<Named>& all, std::string_view wrong) {
  std::vector<std::string_view> names;
  names.reserve(all.size());
  for (const Named& each : all) names.push_back(each.name);
  return didYouMean(wrong, names);
}

}  // namespace

EnumType EnumType::dense(std::string name, std::initializer_list<std::string_view> names) {
  EnumType type{std::move(name)};
  for (const std::string_view each : names) {
    type.values.push_back({std::string(each), static_cast<int64_t>(type.values.size())});
  }
  return type;
}

const Enumerator* EnumType::named(std::string_view wanted) const { return findNamed(values, wanted); }

const Enumerator* EnumType::numbered(int64_t value) const {
  const auto found = std::ranges::find(values, value, &Enumerator::value);
  return found == values.end() ? nullptr : &*found;
}

int64_t EnumType::valueOf(std::string_view wanted) const {
  if (const Enumerator* found = named(wanted)) return found->value;
  throw Error("unknown-name", cat("no ", name, " is named '", wanted, "'"), suggest(values, wanted));
}

void Schema::add(Field field) {
  if (find(field.name) != nullptr) throw Error("bad-schema", cat("two fields are named '", field.name, "'"));
  if (field.storage > Storage::F64) throw Error("bad-schema", cat("field '", field.name, "' has an unknown type"));
  if (uint64_t{field.offset} + sizeOf(field.storage) > size_) {
    throw Error("bad-schema", cat("field '", field.name, "' ends beyond the struct's ", size_, " bytes"));
  }
  fields_.push_back(std::move(field));
}

const Field* Schema::find(std::string_view name) const { return findNamed(fields_, name); }

const Field& Schema::at(std::string_view name) const {
  if (const Field* field = find(name)) return *field;
  throw Error("unknown-field", cat("no field is named '", name, "'"), suggest(fields_, name));
}

}  // namespace predjit
