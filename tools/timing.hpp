// Measures calls for predjit bench.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <vector>

#include "predjit/value.hpp"

namespace predjit::tools {

using Clock = std::chrono::steady_clock;

inline double nanosecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

/// Makes the compiler work out `value`.
template <class T>
void keep(const T& value) {
  asm volatile("" : : "g"(value) : "memory");
}

inline double rounded(double value) { return std::round(value * 100) / 100; }

inline double percentile(std::vector<double>& samples, size_t percent) {
  const auto chosen = samples.begin() + static_cast<ptrdiff_t>(samples.size() * percent / 100);
  std::ranges::nth_element(samples, chosen);
  return *chosen;
}

/// The mean time of `call(i)` for i below `count`, over a whole loop. Of several loops, the median counts.
template <class Call>
Value meanOf(size_t count, Call call) {
  if (count == 0) return {};
  std::vector<double> means(9);
  for (double& mean : means) {
    const auto start = Clock::now();
    for (size_t i = 0; i < count; ++i) keep(call(i));
    mean = nanosecondsSince(start) / static_cast<double>(count);
  }
  return rounded(percentile(means, 50));
}

/// The mean as above, and percentiles of single calls, each of which includes one read of the clock. Every call is
/// timed five times; with `medians` it counts once, by its median, and otherwise five times.
template <class Call>
Value distributionOf(size_t count, bool medians, Call call) {
  if (count == 0) return {};
  constexpr size_t kPasses = 5;
  const Value mean = meanOf(count, call);
  std::vector<double> samples(count * kPasses);
  for (size_t pass = 0; pass < kPasses; ++pass) {
    for (size_t i = 0; i < count; ++i) {
      const auto start = Clock::now();
      keep(call(i));
      samples[i * kPasses + pass] = nanosecondsSince(start);
    }
  }
  for (size_t i = 0; medians && i < count; ++i) {
    const auto first = samples.begin() + static_cast<ptrdiff_t>(i * kPasses);
    std::sort(first, first + kPasses);
    samples[i] = first[kPasses / 2];
  }
  if (medians) samples.resize(count);
  return Value::Map{{"mean", mean}, {"p50", percentile(samples, 50)}, {"p99", percentile(samples, 99)}};
}

}  // namespace predjit::tools
