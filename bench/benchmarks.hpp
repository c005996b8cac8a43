// What the benchmarks share: their input, and the arithmetic of when compiling pays.
#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <string>
#include <vector>

#include "predjit/device.hpp"
#include "predjit/problem.hpp"

namespace predjit::bench {

struct Input {
  std::string library;
  Device device;
  std::vector<Problem> problems;
};

void registerPredicates(const Input& input);
void registerSelection(const Input& input);

template <class Work>
double secondsFor(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Runs `sweep`, which makes `calls` calls, and reports the time of one.
template <class Sweep>
void timeCalls(benchmark::State& state, size_t calls, const Sweep& sweep) {
  while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(calls))) sweep();
  state.SetItemsProcessed(state.iterations());
}

/// Reports how many calls it takes for the time that native code saves to equal `compileSeconds`.
template <class Interpreted, class Native>
void reportRepayment(benchmark::State& state, double compileSeconds, size_t calls, Interpreted interpreted,
                     Native native) {
  const size_t sweeps = 20000 / calls + 1;
  const auto perCall = [&](auto& sweep) {
    sweep();
    return secondsFor([&] {
             for (size_t i = 0; i < sweeps; ++i) sweep();
           }) /
           static_cast<double>(sweeps * calls);
  };
  state.counters["calls_to_repay"] = compileSeconds / (perCall(interpreted) - perCall(native));
}

}  // namespace predjit::bench
