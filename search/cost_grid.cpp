// Tensile's GridBased search: the entry of least cost in the first (m, n) cell, at or above the query, where any
// passes.
#include "search/distances.hpp"
#include "search/grid.hpp"
#include "search/searches.hpp"

namespace predjit::search {

// A small problem is costed by how well whole copies of the entry's size would tile it.
double costGridDistance(Key query, Key entry) {
  constexpr int64_t kSmall = 32768;
  const auto real = [](auto value) { return static_cast<double>(value); };
  const auto product = [&](uint64_t a, uint64_t b) { return real(static_cast<int64_t>(a * b)); };
  const auto copies = [&](int i) { return query[i] <= kSmall ? std::ceil(real(query[i]) / real(entry[i])) : 1; };
  const double down = copies(0), across = copies(1);
  double cost = 0;
  if (query[0] <= kSmall && query[1] <= kSmall) {
    const double used = product(query[0], query[1]) / (down * real(entry[0]) * across * real(entry[1]));
    cost = 100 * down * across / (used * used);
  } else {
    cost = 10000 * down * across * std::pow(Euclidean::distance(query, entry, 2), 0.5);
  }
  return std::round(cost) + std::abs(real(entry[2]) - real(query[2])) / (real(entry[2]) + product(query[2], 8));
}

Solution bestInCostGrid(const Index& index, Key key, Judge& judge) {
  Solution best;
  uint32_t first = 0;
  for (GridCursor cursor(index); !cursor.atEnd(); cursor.leaveN()) {
    const Run cells = cursor.seek(key[0], key[1]), last = index.at(index.runs)[cells.first + cells.count - 1];
    double least = DBL_MAX;
    first = index.at(index.runs)[cells.first].first;
    for (uint32_t entry = first; entry < last.first + last.count; ++entry) {
      const double cost = costGridDistance(key, index.keyOf(entry));
      if (const Solution found = cost < least ? judge.ask(index.at(index.rows)[entry], entry) : Solution{}) {
        best = found;
        least = cost;
      }
    }
    if (best || judge.liveGroups() == 0) return best;
  }
  visitBackwards(index, first, [&](uint32_t row, uint32_t entry) { return !(best = judge.ask(row, entry)); });
  return best;
}

}  // namespace predjit::search
