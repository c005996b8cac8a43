// What the two dialects' GridBased searches share: a table seen as runs of equal keys, and a cursor that steps over
// them.
#pragma once

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include <algorithm>

#include "search/index.hpp"

namespace predjit::search {

/// The steps that are compared at once. That many can be read from any position.
inline constexpr uint32_t kStepsAtOnce = 16;

constexpr bool fitsStep(int64_t value) { return value > INT32_MIN && value <= INT32_MAX; }

/// The first position of `range`, which is not empty, whose step is at least `wanted`; or else its last. It does not
/// branch on the steps, as no processor could predict that.
[[gnu::always_inline]] inline uint32_t ceilingStep(const int32_t* steps, Run range, int32_t wanted) {
#if defined(__SSE2__)
  constexpr uint32_t kFew = kStepsAtOnce;
#else
  constexpr uint32_t kFew = 1;
#endif
  while (range.count > kFew) {
    const uint32_t half = range.count / 2;
    range.first += half & (0U - static_cast<uint32_t>(steps[range.first + half - 1] < wanted));
    range.count -= half;
  }
#if defined(__SSE2__)
  const auto reached = [&](int i) {
    return _mm_cmpgt_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(steps + range.first) + i),
                           _mm_set1_epi32(wanted - 1));
  };
  const unsigned bits = _mm_movemask_epi8(
      _mm_packs_epi16(_mm_packs_epi32(reached(0), reached(1)), _mm_packs_epi32(reached(2), reached(3))));
  range.first += __builtin_ctz(bits | 1U << (range.count - 1));
#endif
  return range.first;
}

/// The same on the unclamped keys.
uint32_t ceilingWide(const Index& index, Run range, int64_t wanted);

[[gnu::always_inline]] inline uint32_t ceilingRun(const Index& index, Run range, int64_t wanted) {
  if (range.count == 1) return range.first;
  return fitsStep(wanted) ? ceilingStep(index.at(index.steps), range, static_cast<int32_t>(wanted))
                          : ceilingWide(index, range, wanted);
}

class GridCursor {
 public:
  explicit GridCursor(const Index& index) : index_(index) {}

  [[nodiscard]] bool atEnd() const { return m_ == index_.topRuns; }

  /// Moves on to the least m that is not below the query's, and within it likewise for n. Returns that n's cells.
  [[gnu::always_inline]] Run seek(int64_t m, int64_t n) {
    if (m_ == 0 || index_.at(index_.wideSteps)[m_] < m) m_ = ceilingRun(index_, {m_, index_.topRuns - m_}, m);
    const Run ns = index_.at(index_.runs)[m_];
    nEnd_ = ns.first + ns.count;
    if (n_ <= ns.first || index_.at(index_.wideSteps)[n_] < n) {
      n_ = std::max(n_, ns.first);
      n_ = ceilingRun(index_, {n_, nEnd_ - n_}, n);
    }
    return index_.cellOffset != 0 ? Run{n_ + index_.cellOffset, 1} : index_.at(index_.runs)[n_];
  }

  void restart() { m_ = n_ = 0; }
  void leaveM() { ++m_; }
  void leaveN() { m_ += ++n_ == nEnd_ ? 1 : 0; }

 private:
  const Index& index_;
  uint32_t m_ = 0, n_ = 0, nEnd_ = 0;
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
