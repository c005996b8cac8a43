// TensileLite's GridBased search. It is not a nearest-neighbour search: it walks from cell to cell, each at least as
// large as the query, and takes from each the passing entry that is nearest in k.
#pragma once

#include <algorithm>
#include <cmath>

#include "search/grid.hpp"

namespace predjit::search {

/// After an empty cell one of the next few usually answers. If not, it pays to learn which rows can pass at all.
inline constexpr uint32_t kEmptyCellsBeforeSieve = 4;

inline double gapInK(int64_t query, int64_t entry) {
  return std::abs(static_cast<double>(query) - static_cast<double>(entry));
}

/// Multiplies the larger side by the batch.
inline void foldBatch(int64_t& m, int64_t& n, int64_t& batch) {
  const auto folded = static_cast<int64_t>(static_cast<uint64_t>(std::max(m, n)) * static_cast<uint64_t>(batch));
  m > n ? m = folded : n = folded;
  batch = 1;
}

/// Asks a cell's entries but `asked`, nearest first and of equally near ones the last first, until one passes.
template <class AnyJudge>
[[gnu::noinline]] Solution nextInCell(const Index& index, Run cell, int64_t k, uint32_t asked, AnyJudge& judge) {
  const auto gap = [&, ks = index.at(index.wideSteps) + index.runCount](uint32_t entry) {
    return gapInK(k, ks[entry]);
  };
  const auto ask = [&](uint32_t entry) {
    return entry == asked ? Solution{} : judge.ask(index.at(index.grid)[entry].row, entry);
  };

  // The entries from `low` up to `high` have been asked.
  const uint32_t end = cell.first + cell.count;
  uint32_t high = ceilingWide(index, {index.runCount + cell.first, cell.count}, k) - index.runCount;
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
[[gnu::always_inline]] inline Solution bestInCell(const Index& index, Run cell, int64_t k, AnyJudge& judge) {
  uint32_t nearest = cell.first;
  if (cell.count > 1) {
    if (index.entriesHaveSteps == 0 || !fitsStep(k)) return nextInCell(index, cell, k, kNoEntry, judge);
    nearest = ceilingStep(index.at(index.steps) + index.runCount, cell, static_cast<int32_t>(k));
  }
  const Solution found = judge.ask(index.at(index.grid)[nearest].row, nearest);
  return found || cell.count == 1 ? found : nextInCell(index, cell, k, nearest, judge);
}

template <class AnyJudge>
[[gnu::always_inline]] inline uint32_t rankInStepGrid(const Index& index, Key key, AnyJudge& judge,
                                                      std::span<Solution> out) {
  if (index.entries == 0) return 0;
  uint32_t count = 0;
  const auto add = [&](Solution found) {
    bool fresh = static_cast<bool>(found);
    for (uint32_t i = 0; i < count; ++i) fresh &= std::bit_cast<uint64_t>(out[i]) != std::bit_cast<uint64_t>(found);
    out[count] = found;
    count += fresh ? 1 : 0;
    return count < out.size();
  };

  // The walk covers a triangle: `width` cells along n, then one fewer at the next m, and so on.
  int64_t width = 1, step = 1;
  while (width * (width + 1) / 2 < std::ssize(out)) ++width;
  int64_t m = key[0], n = key[1], third = key[2];
  const int64_t k = key[index.width > 3 ? 3 : 2];
  GridCursor cursor(index);
  const auto firstCell = [&] { return index.at(index.runs)[index.topRuns].first; };
  uint32_t last = 0, emptyCells = 0, live = ~0U;
  for (;;) {
    const uint32_t cellId = ceilingRun(index, cursor.seek(m, n), third);
    const Run cell = index.at(index.runs)[cellId];
    const bool dead = live != ~0U && index.cellGroups && (index.at(index.cellGroups)[cellId - firstCell()] & live) == 0;
    const Solution found = dead ? Solution{} : bestInCell(index, cell, k, judge);

    // After the first cell, the batch is folded into the larger side. If that cell was not made for batches, the walk
    // starts again, and then moves only along n. With no winner, upstream looks at the table's first entry.
    if (third != 1 && index.foldsBatch != 0) {
      foldBatch(m, n, third);
      if (index.at(index.steps)[found ? cellId : firstCell()] == 1) {
        cursor.restart();
        width = 1;
        continue;
      }
    }
    if (!found && ++emptyCells == kEmptyCellsBeforeSieve) live = judge.liveGroups();
    if (!add(found) || live == 0) return count;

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
  if (emptyCells != 0 && emptyCells < kEmptyCellsBeforeSieve && judge.liveGroups() == 0) return 0;
  visitBackwards(index, last, [&](uint32_t row, uint32_t entry) { return add(judge.ask(row, entry)); });
  return count;
}

}  // namespace predjit::search
