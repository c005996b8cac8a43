// What the two dialects' GridBased searches share: a table seen as runs of equal keys, and a cursor that steps over
// them.
#pragma once

#include "search/index.hpp"

namespace predjit::search {

/// The first of `count` items, which is not 0, whose key is at least `wanted`; or else the last. It does not branch
/// on the keys.
template <class Item, class KeyOf>
const Item* ceilingOrLast(const Item* first, uint32_t count, int64_t wanted, KeyOf keyOf) {
  while (count > 1) {
    const uint32_t half = count / 2;
    first += keyOf(first[half - 1]) < wanted ? half : 0;
    count -= half;
  }
  return first;
}

inline const Run* ceilingRun(const Run* first, uint32_t count, int64_t wanted) {
  return ceilingOrLast(first, count, wanted, [](const Run& run) { return run.key; });
}

class GridCursor {
 public:
  explicit GridCursor(const Index& index)
      : runs_(index.at(index.runs)), end_(runs_ + index.topRuns), m_(runs_), n_(end_) {}

  [[nodiscard]] bool atEnd() const { return m_ == end_; }

  /// Moves on to the least m that is not below the query's, and within it likewise for n. Returns that n's cells.
  std::span<const Run> seek(int64_t m, int64_t n) {
    if (m_->key < m) m_ = ceilingRun(m_, end_ - m_, m);
    n_ = std::max(n_, runs_ + m_->first);
    if (n_->key < n) n_ = ceilingRun(n_, runs_ + m_->first + m_->count - n_, n);
    return {runs_ + n_->first, n_->count};
  }

  void leaveM() { ++m_; }
  void leaveN() {
    if (++n_ == runs_ + m_->first + m_->count) ++m_;
  }

 private:
  const Run *runs_, *end_, *m_, *n_;
};

inline constexpr uint32_t kGridBlock = 16;

/// Calls `visit` on the entries before `end`, backwards, until it returns false. It leaves out an entry whose row it
/// has already offered, which is most of them.
template <class Visit>
void visitBackwards(const Index& index, uint32_t end, Visit visit) {
  const GridEntry* entries = index.at(index.grid);
  for (uint32_t entry = end; entry-- > 0;) {
    if (index.at(index.gridBlocks)[entry / kGridBlock] < end) {
      entry -= entry % kGridBlock;
    } else if (entries[entry].nextOfRow >= end && !visit(entries[entry].row, entry)) {
      return;
    }
  }
}

}  // namespace predjit::search
