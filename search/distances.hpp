// Upstream's distances, with its order of operations, and its rule for which entry a scan keeps.
//
// `bound` is the part of the distance that the first key gives. A scan ends where that reaches the best so far.
#pragma once

#include <cfloat>
#include <cmath>

#include "search/exact.hpp"

namespace predjit::search {

inline double difference(int64_t a, int64_t b) {
  return static_cast<double>(static_cast<int64_t>(static_cast<uint64_t>(a) - static_cast<uint64_t>(b)));
}

struct Euclidean {
  static double bound(Key a, Key b) { return difference(*a, *b) * difference(*a, *b); }
  static double distance(Key a, Key b, uint32_t width) {
    double sum = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < width; ++i) sum += bound(a + i, b + i);
    return sum;
  }
};

struct Manhattan {
  static double bound(Key a, Key b) { return std::abs(difference(*a, *b)); }
  static double distance(Key a, Key b, uint32_t width) {
    double sum = 0;
    for (uint32_t i = 0; i < width; ++i) sum += bound(a + i, b + i);
    return sum;
  }
};

struct Ratio {
  static double bound(Key /*a*/, Key /*b*/) { return 0; }
  static double distance(Key a, Key b, uint32_t width) {
    double sum = 1;
    for (uint32_t i = 0; i < width; ++i)
      sum += std::abs(std::log(static_cast<double>(a[i]) / static_cast<double>(b[i])));
    return sum;
  }
};

/// The Jensen-Shannon divergence of the first three keys. Its bound is not a true one, but upstream stops by it.
struct Jsd {
  static double bound(Key a, Key b) { return over(a, b, 1); }
  static double distance(Key a, Key b, uint32_t /*width*/) { return over(a, b, 3); }

 private:
  static double over(Key a, Key b, int terms) {
    const auto share = [](Key key, int i) {
      return static_cast<double>(key[i]) /
             (static_cast<double>(key[0]) + static_cast<double>(key[1]) + static_cast<double>(key[2]));
    };
    double fromA = 0, fromB = 0;
    for (int i = 0; i < terms; ++i) {
      const double p = share(a, i), q = share(b, i), middle = 0.5 * (p + q);
      fromA += p * std::log(p / middle);
      fromB += q * std::log(q / middle);
    }
    return 0.5 * fromA + 0.5 * fromB;
  }
};

/// Entries must be offered in upstream's order: upwards from the query's place in the table, then downwards from it.
template <class Distance>
class Scan {
 public:
  Scan(const Index& index, Key key, Judge& judge) : index_(index), key_(key), judge_(judge) {}

  /// Returns false if the scan goes no further in this direction.
  bool offer(uint32_t entry) {
    const Key other = index_.keyOf(entry);
    if (best_ && !(Distance::bound(key_, other) < distance_) && !sameKey(key_, other, index_.width)) return false;
    const double distance = Distance::distance(key_, other, index_.width);
    if (distance < distance_ || (distance == distance_ && index_.speedOf(entry) > speed_)) {
      if (const Solution found = judge_.ask(index_.at(index_.rows)[entry], entry)) {
        best_ = found;
        distance_ = distance;
        speed_ = index_.speedOf(entry);
      }
    }
    return true;
  }

  [[nodiscard]] Solution best() const { return best_; }

 private:
  const Index& index_;
  Key key_;
  Judge& judge_;
  Solution best_;
  double distance_ = DBL_MAX, speed_ = 0;
};

inline bool keyBelow(Key a, Key b, uint32_t width) { return std::lexicographical_compare(a, a + width, b, b + width); }

}  // namespace predjit::search
