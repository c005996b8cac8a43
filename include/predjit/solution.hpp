// What a query returns, and the kinds of query.
#pragma once

#include <compare>
#include <cstdint>

namespace predjit {

/// A kernel of a library, or none.
struct Solution {
  int32_t index = -1;  ///< Upstream's solution index.
  uint32_t file = 0;   ///< Which of the library's files holds it. It means something only to that Library.

  explicit operator bool() const { return index >= 0; }
  auto operator<=>(const Solution&) const = default;
};

enum class Query : uint8_t {
  Best,
  Top,
  All,
  AllOfType,
  GroupTop,
  GroupAllOfType,
  Accepts,
};
inline constexpr int kQueryCount = 7;

/// Whether `query` lists every solution that passes, as against ranking them.
constexpr bool lists(Query query) {
  return query == Query::All || query == Query::AllOfType || query == Query::GroupAllOfType;
}

}  // namespace predjit
