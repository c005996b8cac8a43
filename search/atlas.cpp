// Charts a grid by running its own search once for each set of queries that are alike.
#include "search/atlas.hpp"

namespace predjit::search {
namespace {

constexpr size_t kPointsPerEntry = 64, kMaxPoints = 1 << 18;

struct FirstAsked {
  static Solution ask(uint32_t row, uint32_t /*entry*/) { return {static_cast<int32_t>(row)}; }
  static uint32_t liveGroups() { return ~0U; }
};

// A size past the last step is like the last step, so that one stands for all that are larger.
std::vector<int32_t> axisOf(std::vector<int32_t> steps) {
  std::erase_if(steps, [](int32_t step) { return step < 0; });
  std::ranges::sort(steps);
  steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
  steps.resize(std::max<size_t>(steps.size(), 1));
  steps.back() = INT32_MAX;
  return steps;
}

}  // namespace

std::optional<Blob> chart(const Index& index) {
  if (index.entries == 0 || index.entriesHaveSteps == 0 || index.width > 4 || index.rowCount > UINT16_MAX) return {};
  const bool hasBatch = index.width == 4;
  const int32_t *top = index.at(index.steps), *second = top + index.topRuns,
                *third = top + index.at(index.runs)[index.topRuns].first, *entries = top + index.runCount;
  std::vector<int32_t> inK(hasBatch ? entries : third, entries + index.entries);
  if (hasBatch) inK.push_back(INT32_MAX);  // Its steps lie between entries, so the last entry has none.
  const std::vector<int32_t> ms = axisOf({top, second}), ns = axisOf({second, third}), ks = axisOf(std::move(inK));
  const size_t cells = ms.size() * ns.size(), most = std::min(index.entries * kPointsPerEntry, kMaxPoints);
  if (cells > most || cells * ks.size() > most) return {};

  std::vector<uint16_t> rows;
  rows.reserve(cells * ks.size());
  for (size_t cell = 0; cell < cells; ++cell) {
    for (const int32_t k : ks) {
      const int64_t key[] = {ms[cell / ns.size()], ns[cell % ns.size()], hasBatch ? 1 : k, k};
      FirstAsked judge;
      Solution first;
      rankInStepGrid(index, key, judge, {&first, 1});
      rows.push_back(first.index);
    }
  }

  BlobWriter<Atlas> atlas;
  std::vector<int32_t> steps;
  const auto append = [&](const std::vector<int32_t>& axis) {
    steps.insert(steps.end(), axis.begin(), axis.end());
    return Run{static_cast<uint32_t>(steps.size() - axis.size()), static_cast<uint32_t>(axis.size())};
  };
  atlas.header.m = append(ms);
  atlas.header.n = append(ns);
  atlas.header.k = append(ks);
  steps.resize(steps.size() + kStepsAtOnce);
  atlas.header.steps = atlas.add(steps);
  atlas.header.rows = atlas.add(rows);
  atlas.header.foldsBatch = index.foldsBatch != 0 && std::count(third, entries, 1) == entries - third ? 1 : 0;
  return std::move(atlas).finish();
}

}  // namespace predjit::search
