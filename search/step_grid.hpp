// TensileLite's GridBased search. It is not a nearest-neighbour search: it walks from cell to cell, each at least as
// large as the query, and takes from each the passing entry that is nearest in k.
#pragma once

#include <algorithm>
#include <cmath>

#include "search/grid.hpp"

namespace predjit::search {

inline double gapInK(int64_t query, int64_t entry) {
  return std::abs(static_cast<double>(query) - static_cast<double>(entry));
}

/// Asks a cell's entries, nearest first and of equally near ones the last first, until one passes.
template <class AnyJudge>
Solution bestInCell(const Index& index, const Run& cell, int64_t k, AnyJudge& judge) {
  const GridEntry* entries = index.at(index.grid);
  const auto gap = [&](uint32_t entry) { return gapInK(k, entries[entry].k); };
  const auto ask = [&](uint32_t entry) { return judge.ask(entries[entry].row, entry); };
  if (cell.count == 1) return ask(cell.first);

  // The entries from `low` up to `high` have been asked.
  const uint32_t end = cell.first + cell.count;
  uint32_t high =
      ceilingOrLast(entries + cell.first, cell.count, k, [](const GridEntry& entry) { return entry.k; }) - entries;
  for (uint32_t low = high; low > cell.first || high < end;) {
    if (high == end || (low > cell.first && gap(low - 1) < gap(high))) {
      if (const Solution found = ask(--low)) return found;
      continue;
    }
    const uint32_t nearest = high;
    while (++high < end && gap(high) == gap(nearest)) {
    }
    for (uint32_t entry = high; entry-- > nearest;) {
      if (const Solution found = ask(entry)) return found;
    }
  }
  return {};
}

template <class AnyJudge>
uint32_t rankInStepGrid(const Index& index, Key key, AnyJudge& judge, std::span<Solution> out) {
  if (index.entries == 0) return 0;
  uint32_t count = 0;
  const auto add = [&](Solution found) {
    if (found && std::find(out.data(), out.data() + count, found) == out.data() + count) out[count++] = found;
    return count < out.size();
  };

  // The walk covers a triangle: `width` cells along n, then one fewer at the next m, and so on.
  int64_t width = 1, step = 1;
  while (width * (width + 1) / 2 < std::ssize(out)) ++width;
  int64_t m = key[0], n = key[1], third = key[2];
  const int64_t k = key[index.width > 3 ? 3 : 2];
  GridCursor cursor(index);
  uint32_t last = 0;
  for (;;) {
    const std::span<const Run> cells = cursor.seek(m, n);
    const Run& cell = *ceilingRun(cells.data(), cells.size(), third);
    const Solution found = bestInCell(index, cell, k, judge);

    // After the first cell, the batch is folded into the larger side. If that cell was not made for batches, the walk
    // starts again, and then moves only along n. With no winner, upstream looks at the table's first entry.
    if (third != 1 && index.width > 3) {
      int64_t& side = m > n ? m : n;
      side = static_cast<int64_t>(static_cast<uint64_t>(side) * static_cast<uint64_t>(third));
      third = 1;
      if ((found ? cell.key : GridCursor(index).seek(INT64_MIN, INT64_MIN)[0].key) == 1) {
        cursor = GridCursor(index);
        width = 1;
        continue;
      }
    }
    if (!add(found) || (!found && judge.liveGroups() == 0)) return count;

    last = cell.first;
    if (cell.first + cell.count == index.entries) break;
    if (step++ == width && width != 1) {
      step = 1;
      --width;
      cursor.leaveM();
    } else {
      cursor.leaveN();
    }
    if (cursor.atEnd()) {
      last = index.entries;
      break;
    }
  }
  visitBackwards(index, last, [&](uint32_t row, uint32_t entry) { return add(judge.ask(row, entry)); });
  return count;
}

}  // namespace predjit::search
