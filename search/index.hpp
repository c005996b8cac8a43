// A table made ready to search, and what a search needs from the engine that runs it. Every engine uses these
// searches: the query's keys and a Judge go in, and solutions come out.
#pragma once

#include <span>

#include "ir/module.hpp"
#include "predjit/solution.hpp"
#include "search/blob.hpp"

namespace predjit::search {

/// A grid has four levels: the runs of entries that agree in one, two and three keys, and the entries.
struct Run {
  uint32_t first, count;  ///< In the next level.
};
struct GridEntry {
  uint32_t row;
  uint32_t nextOfRow;  ///< The next entry that has the same row, or UINT32_MAX.
};

/// Entries are in upstream's sorted order. Which arrays there are depends on the search.
struct Index : BlobHeader {
  uint32_t kind = 0;  ///< An ir::Search.
  uint32_t width = 0, entries = 0, rowCount = 0;

  Ref<Run> runs;  ///< The three levels, one after another.
  uint32_t topRuns = 0, runCount = 0;
  uint32_t cellOffset = 0;  ///< If each run of the second level has one of the third, the distance to it.
  Ref<int32_t> steps;       ///< Each run's key, clamped; then for each entry, the greatest k that it is nearest to.
  Ref<int64_t> wideSteps;   ///< Each run's key; then each entry's k.
  uint32_t entriesHaveSteps = 0;
  Ref<GridEntry> grid;
  Ref<uint32_t> gridBlocks;  ///< The greatest `nextOfRow` in each block of entries.

  Ref<uint64_t> filter;  ///< Rules out most keys that no entry has.
  Ref<uint32_t> hash;    ///< Finds the first entry with a key.
  uint32_t hashShift = 0;
  Ref<int64_t> keys;
  Ref<uint32_t> rows;
  Ref<double> speeds;

  Ref<uint32_t> cellGroups;  ///< For each run of the third level, the groups that occur in it. See `prepare`.

  Ref<int32_t> boxes;  ///< A tree for the Euclidean search.
  uint32_t rootBox = 0;

  Ref<double> model;
  Ref<BlobHeader> own;                    ///< What only its search reads.
  uint32_t scansAll = 0, foldsBatch = 0;  ///< See Variants.
  Ref<uint32_t> origins;                  ///< For each entry, its position in the TableData.

  [[nodiscard]] ir::Search search() const { return static_cast<ir::Search>(kind); }
  [[nodiscard]] const int64_t* keyOf(uint32_t entry) const { return at(keys) + size_t{entry} * width; }
  [[nodiscard]] double speedOf(uint32_t entry) const { return speeds ? at(speeds)[entry] : 0; }
};

inline constexpr uint32_t kNoEntry = UINT32_MAX;

/// The query's keys, as the bits of the node's key expressions. At least four can be read; the unused ones are 0.
using Key = const int64_t*;

class Judge {
 public:
  /// What a row of the node yields, if anything. `entry` is the entry that led to it, or kNoEntry.
  virtual Solution ask(uint32_t row, uint32_t entry) = 0;

  /// A bit for each group of rows (see `prepare`) in which a row may yield. It may cost as much as several `ask`s.
  virtual uint32_t liveGroups() { return ~0U; }

  /// Writes the entries of a Prediction table in the order that the host's ranker gives, and returns how many there
  /// are. Nothing if there is no ranker.
  virtual std::optional<uint32_t> orderByHost(const Index& /*index*/, std::span<uint32_t> /*order*/) { return {}; }

 protected:
  ~Judge() = default;
};

/// Throws an Error unless the node's keys and table are what its search needs.
void validate(const ir::Pool& pool, const ir::Node& node);

/// What upstream's switches change in a search.
struct Variants {
  bool scansAll = false;    ///< A search by distance takes the first of the nearest entries, whatever its speed.
  bool kdTree = false;      ///< A StepGrid is searched as a KdGrid.
  bool keepsBatch = false;  ///< A StepGrid never folds the batch into m or n.
  bool operator==(const Variants&) const = default;
};

/// Whether any of them changes this search.
bool hasVariants(ir::Search search);

/// For a valid List, or a valid node with a table. Without `groups` the index can be traced, and visits entries as
/// upstream does. With them it is built for speed: they put each row into one of 32 groups, such that the rows of a
/// group tend to pass or fail together.
Blob prepare(const ir::Node& node, std::span<const uint8_t> groups = {}, Variants variants = {});

/// Fills `out`, which is not empty, with the best solutions first, and returns how many there are.
uint32_t rank(const Index& index, Key key, Judge& judge, std::span<Solution> out);

/// How far an entry's key is from the query's, by the search's own measure. Nothing if it has none.
std::optional<double> distanceBetween(ir::Search search, Key query, std::span<const int64_t> entry);

}  // namespace predjit::search
