#include "search/grid.hpp"

#include <array>

#include "search/searches.hpp"

namespace predjit::search {
namespace {

int32_t clamped(int64_t value) { return static_cast<int32_t>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX)); }

// Of two entries that are equally near, the later wins. So one that is followed by its equal is nearest to nothing.
void addEntrySteps(std::span<const int64_t> ks, std::vector<int32_t>& steps) {
  int32_t step = INT32_MIN;
  for (size_t i = 0; i < ks.size(); ++i) {
    if (i + 1 < ks.size() && ks[i] != ks[i + 1]) step = clamped((ks[i] + ks[i + 1] - 1) >> 1);
    steps.push_back(step);
  }
}

std::vector<uint32_t> groupsOfCells(const std::vector<Run>& cells, const SortedTable& table,
                                    std::span<const uint8_t> groups) {
  std::vector<uint32_t> masks(cells.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    for (const uint32_t row : std::span(table.rows).subspan(cells[i].first, cells[i].count))
      masks[i] |= 1U << groups[row];
  }
  return masks;
}

void addGridEntries(IndexWriter& index, const SortedTable& table) {
  std::vector<GridEntry> entries(table.size());
  std::vector<uint32_t> next(index.header.rowCount, UINT32_MAX), blocks(table.size() / kGridBlock + 1);
  for (uint32_t entry = table.size(); entry-- > 0;) {
    entries[entry] = {table.rows[entry], std::exchange(next[table.rows[entry]], entry)};
    blocks[entry / kGridBlock] = std::max(blocks[entry / kGridBlock], entries[entry].nextOfRow);
  }
  index.header.grid = index.add(entries);
  index.header.gridBlocks = index.add(blocks);
}

}  // namespace

uint32_t ceilingWide(const Index& index, Run range, int64_t wanted) {
  const int64_t* steps = index.at(index.wideSteps);
  return std::lower_bound(steps + range.first, steps + range.first + range.count - 1, wanted) - steps;
}

void addGrid(IndexWriter& index, const SortedTable& table, std::span<const uint8_t> groups) {
  std::array<std::vector<Run>, 3> levels;
  std::array<std::vector<int64_t>, 4> keys;
  for (uint32_t entry = 0; entry < table.size(); ++entry) {
    const std::span<const int64_t> key = table.keyOf(entry);
    bool starts = entry == 0;
    for (size_t level = 0; level < levels.size(); ++level) {
      starts = starts || key[level] != keys[level].back();
      if (!starts) continue;
      if (level > 0) ++levels[level - 1].back().count;
      levels[level].push_back({static_cast<uint32_t>(keys[level + 1].size()), 0});
      keys[level].push_back(key[level]);
    }
    ++levels[2].back().count;
    keys[3].push_back(key[table.width > 3 ? 3 : 2]);
  }

  std::vector<Run> runs;
  std::vector<int64_t> wide;
  for (size_t level = 0; level < levels.size(); ++level) {
    const uint32_t nextLevel = level == 2 ? 0 : runs.size() + levels[level].size();
    for (const Run& run : levels[level]) runs.push_back({run.first + nextLevel, run.count});
    wide.insert(wide.end(), keys[level].begin(), keys[level].end());
  }
  std::vector<int32_t> steps(wide.size());
  std::ranges::transform(wide, steps.begin(), clamped);
  wide.insert(wide.end(), keys[3].begin(), keys[3].end());
  // Upstream measures in doubles, which round beyond this.
  const bool exact =
      std::ranges::all_of(keys[3], [](int64_t k) { return k > -(int64_t{1} << 52) && k < int64_t{1} << 52; });
  for (const Run& cell : exact ? levels[2] : std::vector<Run>())
    addEntrySteps(std::span(keys[3]).subspan(cell.first, cell.count), steps);
  steps.resize(steps.size() + kStepsAtOnce);

  index.header.topRuns = levels[0].size();
  index.header.runCount = runs.size();
  index.header.cellOffset = levels[1].size() == levels[2].size() ? levels[1].size() : 0;
  index.header.entriesHaveSteps = exact ? 1 : 0;
  index.header.steps = index.add(steps);
  index.header.runs = index.add(runs);
  addGridEntries(index, table);
  if (!groups.empty()) index.header.cellGroups = index.add(groupsOfCells(levels[2], table, groups));
  index.header.wideSteps = index.add(wide);
}

}  // namespace predjit::search
