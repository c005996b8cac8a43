// Derives a Schema from a struct that was adapted with BOOST_HANA_ADAPT_STRUCT or BOOST_HANA_DEFINE_STRUCT.
//
// To give an enum's values names, declare `predjit::EnumType enumType(MyEnum)` in the enum's namespace.
#pragma once

#include <array>
#include <bit>
#include <boost/hana/accessors.hpp>
#include <boost/hana/adapt_struct.hpp>
#include <boost/hana/define_struct.hpp>
#include <boost/hana/first.hpp>
#include <boost/hana/for_each.hpp>
#include <boost/hana/second.hpp>
#include <string>
#include <type_traits>

#include "predjit/schema.hpp"

namespace predjit {
namespace detail {

template <class T>
inline constexpr bool kIsArray = std::is_array_v<T>;
template <class T, size_t N>
inline constexpr bool kIsArray<std::array<T, N>> = true;

template <class T>
constexpr Storage storageOf() {
  if constexpr (std::is_enum_v<T>) {
    return storageOf<std::underlying_type_t<T>>();
  } else if constexpr (std::is_same_v<T, bool>) {
    return Storage::Bool;
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return sizeof(T) == 4 ? Storage::F32 : Storage::F64;
  } else {
    static_assert(std::is_integral_v<T> && sizeof(T) <= 8,
                  "a member must be a bool, integer, enum, float, double, array or adapted struct");
    const Storage narrowest = std::is_signed_v<T> ? Storage::I8 : Storage::U8;
    return static_cast<Storage>(static_cast<int>(narrowest) + std::countr_zero(sizeof(T)));
  }
}

template <class T>
void addMember(Schema& schema, const std::string& name, const T& member, const void* base) {
  if constexpr (boost::hana::Struct<T>::value) {
    boost::hana::for_each(boost::hana::accessors<T>(), [&](auto accessor) {
      addMember(schema, name + (name.empty() ? "" : ".") + boost::hana::first(accessor).c_str(),
                boost::hana::second(accessor)(member), base);
    });
  } else if constexpr (kIsArray<T>) {
    for (size_t i = 0; i < std::size(member); ++i) {
      addMember(schema, name + "[" + std::to_string(i) + "]", member[i], base);
    }
  } else {
    const auto offset = reinterpret_cast<const char*>(&member) - static_cast<const char*>(base);
    Field field{name, storageOf<T>(), static_cast<uint32_t>(offset)};
    if constexpr (std::is_enum_v<T> && requires { enumType(member); }) field.enumType = enumType(member);
    schema.add(std::move(field));
  }
}

}  // namespace detail

/// Adds the adapted members of `T`. Hana adapts at most 39 at a time: nest structs, or adapt several empty
/// structs that derive from one wide struct and add each.
template <class T>
void addFields(Schema& schema) {
  static_assert(boost::hana::Struct<T>::value, "adapt the subject with BOOST_HANA_ADAPT_STRUCT");
  const T sample{};
  detail::addMember(schema, "", sample, &sample);
}

template <class T>
Schema schemaOf() {
  Schema schema(sizeof(T));
  addFields<T>(schema);
  return schema;
}

}  // namespace predjit
