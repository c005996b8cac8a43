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

/// Each has a bit for every one of `kCount` values that is below, or above, the pivot. `above` goes backwards.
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
    for (int i = 0; i < kCount; ++i) bits |= static_cast<uint32_t>(values[-i] > pivot) << i;
    return bits;
  }
};

#if defined(__x86_64__)
struct Avx2Masks {
  template <int kCount, int kStep = 1, int kComparison = _CMP_GT_OQ>
  [[gnu::target("avx2")]] static uint32_t below(const double* values, double pivot) {
    // Packing leaves the two halves of each comparison apart, so the bytes are put in order afterwards.
    __m256i words[2] = {};
#pragma GCC unroll 2
    for (int half = 0; half < kCount / 16; ++half) {
      __m256i holds[4];
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        const double* four = kStep > 0 ? values + 16 * half + 4 * i : values - 16 * half - 4 * i - 3;
        holds[i] = _mm256_castpd_si256(_mm256_cmp_pd(_mm256_set1_pd(pivot), _mm256_loadu_pd(four), kComparison));
      }
      words[half] = _mm256_packs_epi32(_mm256_packs_epi32(holds[0], holds[1]), _mm256_packs_epi32(holds[2], holds[3]));
    }
    const __m256i bytes = _mm256_permute4x64_epi64(_mm256_packs_epi16(words[0], words[1]), 0b11'01'10'00);
    const __m128i order = kStep > 0 ? _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15)
                                    : _mm_setr_epi8(9, 8, 1, 0, 11, 10, 3, 2, 13, 12, 5, 4, 15, 14, 7, 6);
    return _mm256_movemask_epi8(_mm256_shuffle_epi8(bytes, _mm256_broadcastsi128_si256(order)));
  }
  template <int kCount>
  [[gnu::target("avx2")]] static uint32_t above(const double* values, double pivot) {
    return below<kCount, -1, _CMP_LT_OQ>(values, pivot);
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
  void swap(ptrdiff_t a, ptrdiff_t b) {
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
  int partition(ptrdiff_t begin, ptrdiff_t end) {
    swap(begin, median(begin + 1, begin + (end - begin) / 2, end - 1));
    const double pivot = values_[begin];
    ptrdiff_t leftBase = begin + 1 - kSortMargin, rightBase = end - 1 + kSortMargin;
    for (uint32_t left = 0, right = 0;; left &= left - 1, right &= right - 1) {
      while (left == 0) left = ~Masks::template below<kSortMargin>(values_ + (leftBase += kSortMargin), pivot);
      while (right == 0) right = ~Masks::template above<kSortMargin>(values_ + (rightBase -= kSortMargin), pivot);
      const ptrdiff_t from = leftBase + __builtin_ctzll(left), to = rightBase - __builtin_ctzll(right);
      if (from >= to) return static_cast<int>(std::min(from, end));
      swap(from, end = to);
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
