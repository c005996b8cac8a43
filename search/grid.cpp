#include "search/grid.hpp"

#include <array>

#include "search/searches.hpp"

namespace predjit::search {

void addGrid(IndexWriter& index, const SortedTable& table) {
  std::array<std::vector<Run>, 3> levels;
  std::vector<GridEntry> entries;
  entries.reserve(table.size());
  for (uint32_t entry = 0; entry < table.size(); ++entry) {
    const std::span<const int64_t> key = table.keyOf(entry);
    bool starts = entry == 0;
    for (size_t level = 0; level < levels.size(); ++level) {
      starts = starts || key[level] != levels[level].back().key;
      if (!starts) continue;
      if (level > 0) ++levels[level - 1].back().count;
      levels[level].push_back({key[level], level == 2 ? entry : static_cast<uint32_t>(levels[level + 1].size()), 0});
    }
    ++levels[2].back().count;
    entries.push_back({key[table.width > 3 ? 3 : 2], table.rows[entry], 0});
  }

  std::vector<uint32_t> next(index.header.rowCount, UINT32_MAX), blocks(table.size() / kGridBlock + 1);
  for (uint32_t entry = table.size(); entry-- > 0;) {
    entries[entry].nextOfRow = std::exchange(next[entries[entry].row], entry);
    blocks[entry / kGridBlock] = std::max(blocks[entry / kGridBlock], entries[entry].nextOfRow);
  }

  std::vector<Run> runs;
  for (size_t level = 0; level < levels.size(); ++level) {
    const uint32_t nextLevel = level == 2 ? 0 : runs.size() + levels[level].size();
    for (const Run& run : levels[level]) runs.push_back({run.key, run.first + nextLevel, run.count});
  }
  index.header.topRuns = levels[0].size();
  index.header.runs = index.add(runs, sizeof(Run));
  index.header.grid = index.add(entries, sizeof(GridEntry));
  index.header.gridBlocks = index.add(blocks);
}

}  // namespace predjit::search
