// The analytical model's estimate, for four tiles at once and to the last bit as upstream computes it.
//
// Most of the work depends only on a tile's two sides, so tiles with the same sides share it. A block holds four pairs
// of sides, and each of its layers holds one tile of each pair. Whole numbers are doubles here, and exact below 2^50.
#pragma once

#include <bit>
#include <cmath>

#include "search/prediction.hpp"

// The vectors pass only between inline functions of one instruction set.
#pragma GCC diagnostic ignored "-Wpsabi"

namespace predjit::search {

inline constexpr uint32_t kTileLanes = 4;
using Reals [[gnu::vector_size(kTileLanes * 8), gnu::aligned(8), gnu::may_alias]] = double;

/// One side of some tiles.
struct Side {
  Reals size, inverse;
  Reals alignment;  ///< The greatest power of two that divides the size.
};

struct TileBlock {
  Side x, y, deepest;
  double widest;  ///< The greatest max(x, y) * z among its tiles.
  uint32_t firstLayer, endLayer;
  uint64_t padding[2];
};

struct TileLayer {
  Side z;
  Reals elements;  ///< (x + y) * z; or more than any LDS holds, where there is no tile.
  Reals weight;    ///< What the time is multiplied by.
};

/// A place in a layer.
struct TileSlot {
  double intensity;
  uint32_t entries;
  uint32_t onlyEntry;  ///< The entry that they all stand for, or kNoEntry if they differ in occupancy.
};

struct TileEntry {
  uint32_t slot;
  uint32_t first;  ///< The first entry with the same tile, which upstream returns in this one's place.
};

inline constexpr uint32_t kModelledArchs[] = {90402, 90500};  // gfx942 and gfx950.
/// Elements of 1, 2, 4 and 8 bytes, and of any other size.
inline constexpr uint32_t kSizeClasses = 5;

struct TileTable : BlobHeader {
  uint32_t blockCount = 0, layerCount = 0;
  uint32_t fast = 0;          ///< If not, the search asks only what upstream asks, so that it can be traced.
  uint32_t mostElements = 0;  ///< Of any tile.
  Ref<TileBlock> blocks;
  Ref<uint32_t> everyBlock;  ///< 0, 1, 2 and so on.
  Ref<TileLayer> layers;
  Ref<TileSlot> slots;
  Ref<TileEntry> entries;
  /// For each slot, the cycles of its matrix instructions in one step. Then, for each pair of sides, the least of
  /// those for one unit of depth.
  Ref<double> cycles[std::size(kModelledArchs)][kSizeClasses];
};

class TileModel {
 public:
  /// `arch` is a position in kModelledArchs. Upstream divides by a size of 0, which counts as 1 here.
  TileModel(const TileTable& table, const PredictionQuery& query, size_t arch)
      : table_(table),
        m_(atLeastOne(query.m)),
        n_(atLeastOne(query.n)),
        batch_(atLeastOne(query.batch)),
        k_(static_cast<double>(query.k)),
        bytes_(atLeastOne(query.inputBytes)),
        outputBytes_(static_cast<double>(query.outputBytes)),
        cus_(atLeastOne(query.cuCount)),
        ldsElements_(std::floor(static_cast<double>(std::min<uint64_t>(query.ldsBytes, UINT32_MAX)) / bytes_)),
        l2Elements_(std::floor(static_cast<double>(query.l2Bytes) / bytes_)),
        width_(std::max(1.0, std::floor(std::sqrt(std::floor(cus_ / kDies))))),
        l2Rate_(1e9 * 17 / atLeastOne(query.clockKhz)),
        mallRate_(1e9 * (1.21875121875121875122 * (arch == 0 ? 6 : 7)) / (atLeastOne(query.memoryClockKhz) * 1.5)),
        memoryRate_(1e9 * (arch == 0 ? 4 : 6) / atLeastOne(query.memoryClockKhz)),
        transposesA_(query.transposesA != 0),
        transposesB_(query.transposesB != 0),
        cycles_(reinterpret_cast<const Reals*>(table.at(table.cycles[arch][sizeClass(query.inputBytes)]))) {}

  /// Writes the estimate of each slot of these blocks, and returns the least. A tile that does not fit takes for ever.
  double estimate(std::span<const uint32_t> chosen, double* slots) const {
    // The stages are separate loops so that each is short, and the processor overlaps its rounds.
    constexpr size_t kChunk = 12;
    const TileBlock* blocks = table_.at(table_.blocks);
    const TileLayer* layers = table_.at(table_.layers);
    Reals* times = reinterpret_cast<Reals*>(slots);
    Reals least = all(HUGE_VAL);
    for (size_t count = 0; !chosen.empty(); chosen = chosen.subspan(count)) {
      count = std::min(kChunk, chosen.size());
      Grid grids[kChunk];
      const auto forEachLayer = [&](auto visit) {
        for (size_t i = 0; i < count; ++i) {
          const TileBlock& block = blocks[chosen[i]];
          for (size_t layer = block.firstLayer, end = block.endLayer; layer < end; ++layer)
            visit(block, grids[i], layer);
        }
      };
      for (size_t i = 0; i < count; ++i) cover(blocks[chosen[i]], grids[i]);
      for (size_t i = 0; i < count; ++i) share(grids[i]);
      for (size_t i = 0; i < count; ++i) measure(blocks[chosen[i]], grids[i]);
      forEachLayer(
          [&](const TileBlock& block, const Grid& grid, size_t i) { times[i] = memory(block, grid, layers[i]); });
      forEachLayer([&](const TileBlock& block, const Grid& grid, size_t i) {
        times[i] = total(block, grid, layers[i], cycles_[i], times[i]);
        least = min(least, times[i]);
      });
    }
    return leastOf(least);
  }

  /// Writes, for each block, a number that none of its estimates is below.
  void bound(double* bounds) const {
    // A tile of depth z takes at least k / z - 1 steps, and waits for memory more than k / z times. Each term here is
    // one of the estimate's without its penalties, for one unit of k. The margin covers their rounding.
    constexpr double kMargin = 1 - 1e-6;
    const double perCu = cus_ / l2Rate_, loading = bytes_ * perCu, slowest = std::min(mallRate_, memoryRate_);
    const double storing = perCu < 0.5 ? outputBytes_ * perCu : 0;
    const auto* cyclesPerDepth = cycles_ + table_.layerCount;
    const TileBlock* blocks = table_.at(table_.blocks);
    for (size_t i = 0, count = table_.blockCount; i < count; ++i) {
      const TileBlock& block = blocks[i];
      Grid grid;
      cover(block, grid);
      const Reals starved = grid.leastLoad * grid.copies / (slowest * bandwidth(grid));
      const Reals memory = max(max((block.x.size + block.y.size) * loading, 200.0 * block.deepest.inverse), starved);
      const Reals stepped = max(k_ - block.deepest.size, all(0));
      const Reals rest = 28.0 * block.deepest.inverse * stepped + block.x.size * block.y.size * storing;
      bounds[i] = kMargin * leastOf((max(memory * k_, cyclesPerDepth[i] * stepped) + rest) * grid.rounds);
    }
  }

  [[nodiscard]] bool everyTileFits() const { return table_.mostElements <= ldsElements_; }

 private:
  static constexpr double kDies = 8, kLine = 128;

  // How a problem falls on the tiles of one block.
  struct Grid {
    Reals down, across, active, rounds, loadedBytes;
    Reals l2Rows, l2Columns, mallRows, mallColumns;  // The tiles that run together on one die, and on the device.
    Reals l2Miss, mallMiss, l2Rate, mallRate, memoryRate, store;
    Reals leastLoad, copies;  // These differ from 0 and 1 only if some CUs are idle.
  };

  static double atLeastOne(uint64_t value) { return static_cast<double>(std::max<uint64_t>(value, 1)); }
  static uint32_t sizeClass(uint64_t bytes) {
    return std::has_single_bit(bytes) && bytes <= 8 ? std::countr_zero(bytes) : kSizeClasses - 1;
  }

  [[gnu::always_inline]] static Reals all(double value) { return value - Reals{}; }
  [[gnu::always_inline]] static Reals min(Reals a, Reals b) { return a < b ? a : b; }
  [[gnu::always_inline]] static Reals max(Reals a, Reals b) { return a > b ? a : b; }
  [[gnu::always_inline]] static Reals nearest(Reals value) { return value + 0x1.8p52 - 0x1.8p52; }
  // A quotient of whole numbers, by the divisor's inverse. Half a unit keeps it clear of the inverse's error.
  [[gnu::always_inline]] static Reals roundedUp(Reals dividend, Reals inverse) {
    return nearest((dividend - 0.5) * inverse + 0.5);
  }
  [[gnu::always_inline]] static Reals roundedDown(Reals dividend, Reals inverse) {
    return nearest((dividend + 0.5) * inverse - 0.5);
  }

  [[gnu::always_inline]] static double leastOf(Reals values) {
    values = min(values, __builtin_shufflevector(values, values, 2, 3, 0, 1));
    return std::min(values[0], values[1]);
  }

  [[gnu::always_inline]] static Reals bandwidth(const Grid& grid) {
    return grid.active < 100.0 ? grid.active * 0.008 : all(1);
  }

  // The depth of a tile cancels out of upstream's quotient.
  [[gnu::always_inline]] static Reals missRate(const TileBlock& block, Reals rows, Reals columns) {
    const Reals reads = rows * columns * (block.x.size + block.y.size);
    return 1.0 - (reads - (rows * block.x.size + columns * block.y.size)) / reads;
  }

  void cover(const TileBlock& block, Grid& grid) const {
    grid.down = roundedUp(all(m_), block.x.inverse);
    grid.across = roundedUp(all(n_), block.y.inverse);
    const Reals tiles = grid.down * grid.across * batch_;
    grid.active = min(tiles, all(cus_));
    grid.loadedBytes = grid.active * bytes_;
    grid.rounds = roundedUp(tiles, all(1 / cus_));
    grid.leastLoad = tiles < cus_ ? all((m_ + n_) * bytes_) : all(0);
    grid.copies = tiles < cus_ ? all(batch_) : all(1);
  }

  void share(Grid& grid) const {
    const Reals perAcross = 1.0 / grid.across, rows = min(all(width_), grid.down);
    const Reals columns = roundedDown(roundedUp(grid.active, all(1 / kDies)), 1.0 / rows);
    grid.l2Rows = min(grid.down, rows + max(roundedDown(columns, perAcross) - 1.0, all(0)) * width_);
    grid.l2Columns = max(min(columns, grid.across), all(1));
    grid.mallRows = min(grid.down, max(roundedDown(grid.active, perAcross), all(1)));
    grid.mallColumns = min(grid.active, grid.across);
  }

  void measure(const TileBlock& block, Grid& grid) const {
    grid.l2Rate = l2Rate_ * (grid.active / cus_);
    grid.l2Miss = missRate(block, grid.l2Rows, grid.l2Columns);
    grid.mallMiss = missRate(block, grid.mallRows, grid.mallColumns);
    grid.mallRate = mallRate_ * bandwidth(grid);
    grid.memoryRate = memoryRate_ * bandwidth(grid);
    grid.store = grid.active * block.x.size * block.y.size * outputBytes_ / (grid.l2Rate < 1.0 ? all(10) : grid.l2Rate);
  }

  // With only as many rows as the L2 cache holds.
  [[nodiscard, gnu::always_inline]] Reals crowdedMissRate(const TileBlock& block, const Grid& grid, Reals z) const {
    const Reals room = roundedDown(l2Elements_ - grid.l2Columns * block.y.size * z, 1.0 / (block.x.size * z));
    return missRate(block, min(grid.l2Rows, max(room, all(1))), grid.l2Columns);
  }

  // The cycles that one step waits for memory.
  [[nodiscard, gnu::always_inline]] Reals memory(const TileBlock& block, const Grid& grid,
                                                 const TileLayer& layer) const {
    // The rows and columns on one die add up to no more than its workgroups and the width.
    const bool roomy = block.widest <= roomyLimit_;
    const Reals load = layer.elements * grid.loadedBytes, least = grid.leastLoad * layer.z.size;
    const Reals fromMall = (roomy ? grid.l2Miss : crowdedMissRate(block, grid, layer.z.size)) * load;
    return max(max(load / grid.l2Rate, max(fromMall, least) * grid.copies / grid.mallRate),
               max(grid.mallMiss * fromMall, least) * grid.copies / grid.memoryRate + 200.0);
  }

  [[nodiscard, gnu::always_inline]] Reals total(const TileBlock& block, const Grid& grid, const TileLayer& layer,
                                                Reals compute, Reals memory) const {
    if (transposesA_ && !transposesB_) {
      // The cycles are even, so only the second of two factors of 1.5 is rounded down.
      compute = layer.z.alignment < line_ ? nearest(compute * 2.25 - 0.375) : compute;
    } else {
      const Reals first = transposesA_ ? layer.z.size : transposesB_ ? block.x.alignment : block.x.size;
      const Reals second = transposesA_ ? block.y.size : transposesB_ ? block.y.alignment : layer.z.size;
      const Reals penalty = (first < line_ ? all(2) : all(1)) * (second < line_ ? all(2) : all(1));
      compute *= penalty;
      memory *= penalty;
    }
    const Reals steps = max(nearest((k_ - 0.5) * layer.z.inverse - 0.5), all(1));
    const Reals time = max(compute, memory) * steps + 1.5 * memory + grid.store + 1.0 + 28.0 * steps;
    return layer.elements > ldsElements_ ? all(HUGE_VAL) : time * layer.weight * grid.rounds;
  }

  const TileTable& table_;
  double m_, n_, batch_, k_, bytes_, outputBytes_;
  double cus_, ldsElements_, l2Elements_, width_, l2Rate_, mallRate_, memoryRate_;
  bool transposesA_, transposesB_;
  const Reals* cycles_;
  double line_ = kLine / bytes_;  // The elements in a cache line.
  double roomyLimit_ = l2Elements_ / (cus_ / kDies + width_ + 2);
};

}  // namespace predjit::search
