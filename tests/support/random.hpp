// Seeded draws that are the same everywhere, which those of the standard distributions are not.
#pragma once

#include <initializer_list>
#include <iterator>
#include <limits>
#include <random>

namespace predjit::test {

/// Where narrower and signed types end.
inline constexpr uint64_t kEdges[] = {
    0, 0, 1, 1, 2, 63, 64, 65, 255, 1U << 31, 1ULL << 32, INT64_MAX, 1ULL << 63, (1ULL << 63) + 1, ~1ULL, ~0ULL};
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kReals[] = {
    0.0,    -0.0,   1.0,     -1.0,  0.5,       -2.5,       0.1,
    0x1p63, 0x1p64, -0x1p63, 1e-40, kInfinity, -kInfinity, std::numeric_limits<double>::quiet_NaN()};

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t any() { return engine_(); }
  uint64_t below(uint64_t bound) { return engine_() % bound; }
  bool oneIn(uint64_t odds) { return below(odds) == 0; }
  template <class Range>
  auto pick(const Range& range) {
    return std::begin(range)[below(std::size(range))];
  }
  template <class T>
  T pick(std::initializer_list<T> list) {
    return list.begin()[below(list.size())];
  }
  /// A power of two or its negative, or a neighbour of one.
  uint64_t extreme() {
    const uint64_t power = 1ULL << (oneIn(2) ? below(64) : pick({15, 16, 24, 30, 31, 31, 32, 53, 62, 63}));
    const uint64_t value = oneIn(4) ? pick(kEdges) : power + below(3) - 1;
    return oneIn(6) ? 0 - value : value;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace predjit::test
