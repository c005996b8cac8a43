// The Range search. An entry has a least and a greatest value for each of four properties, and -1 is no bound.
#include "search/searches.hpp"

namespace predjit::search {

// The first entry that holds the query decides, even if its row fails.
Solution firstInRange(const Index& index, Key key, Judge& judge) {
  for (uint32_t entry = 0; entry < index.entries; ++entry) {
    const Key bounds = index.keyOf(entry);
    if (bounds[0] > key[0] && bounds[0] >= 0) break;  // The entries are sorted by it.
    bool outside = false;
    for (uint32_t i = 0; i < kRangeKeys; i += 2) {
      outside |= (bounds[i] != -1) & (key[i] < bounds[i]);
      outside |= (bounds[i + 1] != -1) & (key[i + 1] > bounds[i + 1]);
    }
    if (!outside) return judge.ask(index.at(index.rows)[entry], entry);
  }
  return {};
}

}  // namespace predjit::search
