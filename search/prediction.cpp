// Ranks a Prediction table. Upstream sorts all its entries by estimate, sorts the leaders again by arithmetic
// intensity, and then returns the first that pass.
#include "search/lazy_sort.hpp"
#include "search/tile_model.hpp"

namespace predjit::search {
namespace {

constexpr double kLeaderGap = 10;
constexpr const char* kRankerHelp =
    "a program that links predjit can supply one as the `ranker` of its options: see docs/rankers.md";

PredictionQuery queryOf(Key key) {
  PredictionQuery query{};
  std::memcpy(&query, key, sizeof query);
  return query;
}

size_t archOf(const PredictionQuery& query) { return std::ranges::find(kModelledArchs, query.arch) - kModelledArchs; }

const TileTable& tilesOf(const Index& index) { return static_cast<const TileTable&>(*index.at(index.own)); }

template <class Masks>
class Ranking {
 public:
  Ranking(const Index& index, Judge& judge)
      : index_(index),
        table_(tilesOf(index)),
        judge_(judge),
        scratch_(sizeof(double) * (table_.layerCount * kTileLanes + index.entries + 2 * kSortMargin) +
                 sizeof(uint32_t) * index.entries),
        estimates_(scratch_.take<double>(table_.layerCount * kTileLanes)),
        values_(scratch_.take<double>(index.entries + 2 * kSortMargin) + kSortMargin),
        order_(scratch_.take<uint32_t>(index.entries)) {}

  uint32_t run(const PredictionQuery& query, std::span<Solution> out) {
    const TileModel model(table_, query, archOf(query));
    const std::span everyBlock(table_.at(table_.everyBlock), table_.blockCount);
    // One solution is often decided by a few blocks, and with no sort.
    for (bool tries = out.size() == 1 && hurries() && !everyBlock.empty();; tries = false) {
      const std::span<const uint32_t> blocks = tries ? contenders(model) : everyBlock;
      least_ = model.estimate(blocks, estimates_);
      if (least_ == HUGE_VAL) return 0;
      if (!tries) return sortAndAsk(model.everyTileFits(), out);
      const uint32_t entry = clearWinner(blocks);
      if (entry != kNoEntry && only(judge_.ask(entry, kNoEntry), out) != 0) return 1;
    }
  }

 private:
  [[nodiscard]] bool hurries() const { return table_.fast != 0; }
  [[nodiscard]] const TileEntry& entryAt(uint32_t entry) const { return table_.at(table_.entries)[entry]; }
  [[nodiscard]] bool leads(uint32_t slot) const { return estimates_[slot] - least_ < kLeaderGap; }

  Solution ask(uint32_t entry) { return judge_.ask(entryAt(entry).first, kNoEntry); }

  // The blocks that may hold a leader: those whose bound is not far above the best time in the most promising one.
  std::span<const uint32_t> contenders(const TileModel& model) {
    model.bound(values_);
    uint32_t promising = 0, count = 0;
    double lowest = HUGE_VAL;
    for (uint32_t block = 0; block < table_.blockCount; ++block) {
      promising = values_[block] < lowest ? block : promising;
      lowest = std::min(lowest, values_[block]);
    }
    const double limit = model.estimate({&promising, 1}, estimates_) + kLeaderGap;
    for (uint32_t block = 0, blocks = table_.blockCount; block < blocks; ++block) {
      order_[count] = block;
      count += values_[block] <= limit ? 1 : 0;
    }
    return {order_, count};
  }

  // The entry that comes first however the sort orders its ties, if there is one.
  [[nodiscard]] uint32_t clearWinner(std::span<const uint32_t> blocks) const {
    const TileSlot* slots = table_.at(table_.slots);
    uint32_t winner = kNoEntry, leaders = 0;
    std::pair best(-1.0, 0.0);
    for (const uint32_t position : blocks) {
      const TileBlock& block = table_.at(table_.blocks)[position];
      for (uint32_t slot = block.firstLayer * kTileLanes; slot < block.endLayer * kTileLanes; ++slot) {
        if (!leads(slot)) continue;
        leaders += slots[slot].entries;
        const std::pair merit(slots[slot].intensity, -estimates_[slot]);
        if (merit >= best) winner = merit == best ? kNoEntry : slots[slot].onlyEntry;
        best = std::max(best, merit);
      }
    }
    return leaders <= kStableSortSize ? winner : kNoEntry;
  }

  uint32_t sortAndAsk(bool everyTileFits, std::span<Solution> out) {
    double* const values = values_;
    uint32_t* const order = order_;
    const TileEntry* entries = table_.at(table_.entries);
    const double* estimates = estimates_;
    const auto entryCount = static_cast<int>(index_.entries);
    int size = everyTileFits ? entryCount : 0;
#pragma GCC unroll 4
    for (int entry = 0; entry < entryCount; ++entry) {
      values[entry] = estimates[entries[entry].slot];
      order[entry] = entry;
    }
    for (int entry = size; entry < entryCount; ++entry) {
      const double value = values[size] = values[entry];
      order[size] = entry;
      size += value < HUGE_VAL ? 1 : 0;
    }

    LazySort<Masks> sort(values, order, size);
    int leaders = 0;
    while (leaders == sort.done() && !sort.finished()) {
      for (sort.advance(); leaders < sort.done() && leads(entryAt(order[leaders]).slot);) ++leaders;
    }
    if (leaders > 1) sortByIntensity(order, leaders);

    // Once many have failed, a range is sorted only if something in it passes.
    constexpr uint32_t kManyFailures = 12;
    const auto passes = [&](uint32_t entry) { return static_cast<bool>(ask(entry)); };
    uint32_t count = 0;
    for (int next = 0;;) {
      for (; next < sort.done(); ++next) {
        count += only(ask(order[next]), out.subspan(count));
        if (count == out.size()) return count;
      }
      const bool sifts = hurries() && next - count >= kManyFailures;
      if (sort.finished() || (sifts && judge_.liveGroups() == 0)) return count;
      if (sifts && std::none_of(order + next, order + sort.nextEnd(), passes)) {
        sort.skip();
        next = sort.done();
      } else {
        sort.advance();
      }
    }
  }

  [[gnu::noinline]] void sortByIntensity(uint32_t* order, int count) const {
    const auto intensity = [&](uint32_t entry) { return table_.at(table_.slots)[entryAt(entry).slot].intensity; };
    std::sort(order, order + count, [&](uint32_t a, uint32_t b) { return intensity(a) > intensity(b); });
  }

  const Index& index_;
  const TileTable& table_;
  Judge& judge_;
  Scratch scratch_;
  double* estimates_;  // By slot.
  double* values_;     // These two have room for every entry.
  uint32_t* order_;
  double least_ = 0;
};

[[gnu::flatten]] uint32_t rankBaseline(const Index& index, Key key, Judge& judge, std::span<Solution> out) {
  return Ranking<BaselineMasks>(index, judge).run(queryOf(key), out);
}

#if defined(__x86_64__)
[[gnu::flatten, gnu::target("avx2,popcnt")]] uint32_t rankWithAvx2(const Index& index, Key key, Judge& judge,
                                                                   std::span<Solution> out) {
  return Ranking<Avx2Masks>(index, judge).run(queryOf(key), out);
}
#endif

// If nothing passes, the order does not matter.
uint32_t refuseToRank(const Index& index, Judge& judge) {
  bool passes = false;
  for (uint32_t entry = 0; entry < index.entries && !passes; ++entry)
    passes = static_cast<bool>(judge.ask(entry, kNoEntry));
  if (!passes) return 0;
  throw Error("needs-ranker",
              index.search() == ir::Search::HostRanked
                  ? "this query reaches a Prediction table, which this release of hipBLASLt ranks with a revision of "
                    "Origami that predjit does not have, and no host ranker was given"
                  : "this query reaches a Prediction table, but only gfx942 and gfx950 have an analytical model, and "
                    "no host ranker was given",
              kRankerHelp);
}

[[gnu::noinline]] std::optional<uint32_t> rankByHost(const Index& index, Judge& judge, std::span<Solution> out) {
  Scratch scratch(sizeof(uint32_t) * index.entries);
  const std::span order(scratch.take<uint32_t>(index.entries), index.entries);
  const std::optional<uint32_t> ranked = judge.orderByHost(index, order);
  if (!ranked) return std::nullopt;
  uint32_t count = 0;
  for (uint32_t i = 0; i < *ranked && count < out.size(); ++i)
    count += only(judge.ask(order[i], kNoEntry), out.subspan(count));
  return count;
}

template <class Rank>
uint32_t rankWith(Rank byModel, const Index& index, Key key, Judge& judge, std::span<Solution> out) {
  if (const std::optional<uint32_t> count = rankByHost(index, judge, out)) return *count;
  const bool modelled = index.search() == ir::Search::Prediction && archOf(queryOf(key)) < std::size(kModelledArchs);
  return modelled ? byModel(index, key, judge, out) : refuseToRank(index, judge);
}

}  // namespace

uint32_t rankByPredictionBaseline(const Index& index, Key key, Judge& judge, std::span<Solution> out) {
  return rankWith(rankBaseline, index, key, judge, out);
}

uint32_t rankByPrediction(const Index& index, Key key, Judge& judge, std::span<Solution> out) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) return rankWith(rankWithAvx2, index, key, judge, out);
#endif
  return rankByPredictionBaseline(index, key, judge, out);
}

std::vector<double> estimatesOf(const Index& index, Key key) {
  const PredictionQuery query = queryOf(key);
  if (archOf(query) == std::size(kModelledArchs)) return {};
  const TileTable& table = tilesOf(index);
  std::vector<double> slots(size_t{table.layerCount} * kTileLanes), estimates(index.entries);
  TileModel(table, query, archOf(query)).estimate({table.at(table.everyBlock), table.blockCount}, slots.data());
  for (uint32_t entry = 0; entry < index.entries; ++entry)
    estimates[entry] = slots[table.at(table.entries)[entry].slot];
  return estimates;
}

}  // namespace predjit::search
