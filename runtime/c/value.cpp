// Reads serialized values from C.
#include "runtime/c/border.hpp"

using predjit::Value;
using namespace predjit::c;

static_assert(PREDJIT_VALUE_MAP == static_cast<int>(Value::Kind::Map));

namespace {

// NULL is what a search for a missing part gives, so it reads as a null value.
template <class Result, class Read>
predjit_status readAs(const predjit_value* value, Result* result, Read read) {
  return guarded([&] {
    const Value missing;
    need(result, "result") = read(value != nullptr ? *valueOf(value) : missing);
  });
}

bool isMap(const predjit_value* value) { return predjit_value_kind_of(value) == PREDJIT_VALUE_MAP; }

}  // namespace

int32_t predjit_value_kind_of(const predjit_value* value) {
  return value != nullptr ? static_cast<int32_t>(valueOf(value)->kind()) : int32_t{PREDJIT_VALUE_NULL};
}

const predjit_value* predjit_value_find(const predjit_value* map, const char* key) {
  return isMap(map) && key != nullptr ? handleOf(valueOf(map)->find(key)) : nullptr;
}

size_t predjit_value_count(const predjit_value* list_or_map) {
  if (isMap(list_or_map)) return valueOf(list_or_map)->asMap().size();
  return predjit_value_kind_of(list_or_map) == PREDJIT_VALUE_LIST ? valueOf(list_or_map)->asList().size() : 0;
}

const predjit_value* predjit_value_at(const predjit_value* list_or_map, size_t position) {
  if (position >= predjit_value_count(list_or_map)) return nullptr;
  const Value& whole = *valueOf(list_or_map);
  return handleOf(whole.isMap() ? &whole.asMap()[position].second : &whole.asList()[position]);
}

const char* predjit_value_key(const predjit_value* map, size_t position) {
  return isMap(map) && position < predjit_value_count(map) ? valueOf(map)->asMap()[position].first.c_str() : nullptr;
}

predjit_status predjit_value_bool(const predjit_value* value, bool* result) {
  return readAs(value, result, [](const Value& read) { return read.asBool(); });
}
predjit_status predjit_value_int(const predjit_value* value, int64_t* result) {
  return readAs(value, result, [](const Value& read) { return read.asInt(); });
}
predjit_status predjit_value_unsigned(const predjit_value* value, uint64_t* result) {
  return readAs(value, result, [](const Value& read) { return read.asUnsigned(); });
}
predjit_status predjit_value_double(const predjit_value* value, double* result) {
  return readAs(value, result, [](const Value& read) { return read.asDouble(); });
}
predjit_status predjit_value_string(const predjit_value* value, const char** result) {
  return readAs(value, result, [](const Value& read) { return read.asString().c_str(); });
}

predjit_status predjit_value_json(const predjit_value* value, char** json) {
  return createText(json, [&] { return need(valueOf(value), "value").json(); });
}

void predjit_value_free(predjit_value* value) { delete valueOf(value); }
