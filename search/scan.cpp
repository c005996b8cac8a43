// The nearest entry whose row passes, by upstream's scan.
#include <ranges>

#include "search/distances.hpp"
#include "search/searches.hpp"

namespace predjit::search {
namespace {

// The first entry is taken whatever its distance, and nothing is nearer than NaN.
template <class Distance>
Solution scanAllWith(const Index& index, Key key, Judge& judge) {
  Solution best;
  double least = DBL_MAX;
  for (uint32_t entry = 0; entry < index.entries; ++entry) {
    const double distance = Distance::distance(key, index.keyOf(entry), index.width);
    if (const Solution found =
            entry == 0 || distance < least ? judge.ask(index.at(index.rows)[entry], entry) : Solution{}) {
      best = found;
      least = distance;
    }
  }
  return best;
}

template <class Distance>
Solution scanWith(const Index& index, Key key, Judge& judge) {
  if (index.scansAll != 0) return scanAllWith<Distance>(index, key, judge);
  const auto entries = std::views::iota(0U, index.entries);
  const uint32_t start = std::ranges::partition_point(
                             entries, [&](uint32_t entry) { return keyBelow(index.keyOf(entry), key, index.width); }) -
                         entries.begin();
  Scan<Distance> scan(index, key, judge);
  for (uint32_t entry = start; entry < index.entries && scan.offer(entry);) ++entry;
  for (uint32_t entry = start; entry > 0 && scan.offer(entry - 1);) --entry;
  return scan.best();
}

}  // namespace

Solution nearestByScan(const Index& index, Key key, Judge& judge) {
  if (judge.liveGroups() == 0) return {};
  switch (index.search()) {
    case ir::Search::Manhattan: return scanWith<Manhattan>(index, key, judge);
    case ir::Search::Ratio: return scanWith<Ratio>(index, key, judge);
    case ir::Search::Jsd: return scanWith<Jsd>(index, key, judge);
    default: return scanWith<Euclidean>(index, key, judge);
  }
}

}  // namespace predjit::search
