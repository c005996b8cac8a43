// libstdc++'s std::sort, run only as far as its result is read.
//
// That sort is unstable, so the order of equal values depends on every swap that it makes. It partitions until no
// range has more than 16 elements, and ends with a stable sort, which moves nothing from one range to another. So
// the front of the result needs only the partitions of the ranges that hold it.
#pragma once

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "search/scratch.hpp"

namespace predjit::search {

/// Each has a bit for every one of `kCount` values that is below, or above, the pivot.
struct BaselineMasks {
  template <int kCount>
  static uint32_t below(const double* values, double pivot) {
    uint32_t bits = 0;
    for (int i = 0; i < kCount; ++i) bits |= static_cast<uint32_t>(values[i] < pivot) << i;
    return bits;
  }
  template <int kCount>
  static uint32_t above(const double* values, double pivot) {
    uint32_t bits = 0;
    for (int i = 0; i < kCount; ++i) bits |= static_cast<uint32_t>(values[i] > pivot) << i;
    return bits;
  }
};

#if defined(__x86_64__)
struct Avx2Masks {
  template <int kCount, int kComparison = _CMP_LT_OQ>
  [[gnu::target("avx2")]] static uint32_t below(const double* values, double pivot) {
    uint32_t bits = 0;
#pragma GCC unroll 8
    for (int i = 0; i < kCount; i += 4) {
      const __m256d holds = _mm256_cmp_pd(_mm256_loadu_pd(values + i), _mm256_set1_pd(pivot), kComparison);
      bits |= static_cast<uint32_t>(_mm256_movemask_pd(holds)) << i;
    }
    return bits;
  }
  template <int kCount>
  [[gnu::target("avx2")]] static uint32_t above(const double* values, double pivot) {
    return below<kCount, _CMP_GT_OQ>(values, pivot);
  }
};
#endif

/// How many values are compared at once. That many must be writable before and after an array that is sorted.
inline constexpr int kSortMargin = 32;
/// std::sort is stable for at most this many.
inline constexpr int kStableSortSize = 16;

/// Sorts items by their values, none of which is NaN. The values are left in no useful order.
template <class Masks>
class LazySort {
 public:
  LazySort(double* values, uint32_t* items, int size) : values_(values), items_(items) {
    std::fill_n(values - kSortMargin, kSortMargin, -HUGE_VAL);
    std::fill_n(values + size, kSortMargin, HUGE_VAL);
    if (size > 0) pending_[pendingCount_++] = {size, 2 * (static_cast<int>(std::bit_width<uint32_t>(size)) - 1)};
  }

  /// How many items, from the first, are in their final places or were passed over.
  [[nodiscard]] int done() const { return done_; }
  [[nodiscard]] bool finished() const { return pendingCount_ == 0; }

  /// The items that `advance` works on next: they all come before the rest. Not if it has finished.
  [[nodiscard]] int nextEnd() const { return pending_[pendingCount_ - 1].end; }
  /// Leaves those items unsorted.
  void skip() { done_ = pending_[--pendingCount_].end; }

  /// Puts at least one more item in its place.
  void advance() {
    auto [end, depth] = pending_[--pendingCount_];
    while (end - done_ > kStableSortSize && depth > 0) {
      pending_[pendingCount_++] = {end, --depth};
      end = partition(done_, end);
    }
    end - done_ > kStableSortSize ? heapSort(done_, end) : stableSort(done_, end);
    done_ = end;
  }

 private:
  void swap(int a, int b) {
    std::swap(values_[a], values_[b]);
    std::swap(items_[a], items_[b]);
  }

  [[nodiscard]] int median(int a, int b, int c) const {
    const bool ab = values_[a] < values_[b], bc = values_[b] < values_[c], ac = values_[a] < values_[c];
    const int choices[] = {b, a, c};
    return choices[static_cast<int>(ab != bc) << static_cast<int>(ab == ac)];
  }

  // Two cursors move inwards and swap the values at which they stop. A mask can be out of date only past the last
  // swap, where the other cursor has left a value to stop at.
  int partition(int begin, int end) {
    swap(begin, median(begin + 1, begin + (end - begin) / 2, end - 1));
    const double pivot = values_[begin];
    int leftBase = begin + 1 - kSortMargin, rightBase = end;
    for (uint32_t left = 0, right = 0;;) {
      while (left == 0) left = ~Masks::template below<kSortMargin>(values_ + (leftBase += kSortMargin), pivot);
      while (right == 0) right = ~Masks::template above<kSortMargin>(values_ + (rightBase -= kSortMargin), pivot);
      const int highest = 31 - __builtin_clz(right), from = leftBase + __builtin_ctz(left), to = rightBase + highest;
      if (from >= to) return std::min(from, end);
      swap(from, end = to);
      left &= left - 1;
      right ^= 1U << highest;
    }
  }

  // An item's place is the number of lesser values, or the next free one. No value after the range is less.
  void stableSort(int begin, int end) {
    uint32_t sorted[kStableSortSize], taken = 0;
    for (int i = begin; i < end; ++i) {
      int place = __builtin_popcount(Masks::template below<kStableSortSize>(values_ + begin, values_[i]));
      place += __builtin_ctz(~taken >> place);
      taken |= 1U << place;
      sorted[place] = items_[i];
    }
    for (int i = begin; i < end; ++i) items_[i] = sorted[i - begin];
  }

  // What std::sort falls back on after too many uneven partitions.
  [[gnu::noinline]] void heapSort(int begin, int end) {
    const auto byValue = [&](uint32_t a, uint32_t b) { return values_[a] < values_[b]; };
    Scratch scratch(sizeof(uint32_t) * (end - begin));
    uint32_t *const first = scratch.take<uint32_t>(end - begin), *const last = first + (end - begin);
    std::iota(first, last, begin);
    std::partial_sort(first, last, last, byValue);
    std::transform(first, last, first, [&](uint32_t position) { return items_[position]; });
    std::copy(first, last, items_ + begin);
  }

  struct Pending {
    int end, depth;
  };

  double* values_;
  uint32_t* items_;
  int done_ = 0, pendingCount_ = 0;
  Pending pending_[64];
};

}  // namespace predjit::search
