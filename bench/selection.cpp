// A pick, through each engine and each interface.
#include <unistd.h>

#include <filesystem>
#include <mutex>

#include "bench/benchmarks.hpp"
#include "predjit/bundle.hpp"
#include "predjit/predjit.h"
#include "predjit/selector.hpp"

namespace predjit::bench {
namespace {

auto sweepOf(const Selector& selector, const Input& input) {
  return [selector, &input] {
    for (const Problem& problem : input.problems) benchmark::DoNotOptimize(selector.pick(problem));
  };
}

// Nothing but its own calls warms a selector up. Each engine's is kept, as a benchmark is entered many times.
const Selector& warmSelector(const Input& input, Engine engine) {
  static std::optional<Selector> selectors[3];
  static std::once_flag made[3];
  std::optional<Selector>& selector = selectors[static_cast<int>(engine)];
  std::call_once(made[static_cast<int>(engine)], [&] {
    selector.emplace(input.library, input.device, Options{.engine = engine});
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    do {
      sweepOf(*selector, input)();
    } while (engine == Engine::Tiered && !selector->status().native() && std::chrono::steady_clock::now() < deadline);
  });
  return *selector;
}

void pick(benchmark::State& state, const Input& input, Engine engine) {
  timeCalls(state, input.problems.size(), sweepOf(warmSelector(input, engine), input));
}

void pickMany(benchmark::State& state, const Input& input) {
  const Selector& selector = warmSelector(input, Engine::Jit);
  std::vector<Solution> picks(input.problems.size());
  timeCalls(state, picks.size(), [&] { selector.pickMany(input.problems, picks); });
}

void pickInC(benchmark::State& state, const Input& input) {
  predjit_device device{};
  device.struct_size = sizeof device;
  device.arch = input.device.arch.c_str();
  device.cu_count = input.device.cu_count;
  device.is_apu = input.device.is_apu;
  predjit_options options{};
  options.struct_size = sizeof options;
  options.engine = PREDJIT_ENGINE_JIT;
  predjit_selector* selector = nullptr;
  if (predjit_selector_open(input.library.c_str(), &device, &options, &selector) != PREDJIT_OK)
    return state.SkipWithError("cannot open it");
  const auto sweep = [&] {
    predjit_solution solution;
    for (const Problem& problem : input.problems)
      predjit_pick(selector, reinterpret_cast<const predjit_problem*>(&problem), &solution);
  };
  sweep();
  timeCalls(state, input.problems.size(), sweep);
  predjit_selector_free(selector);
}

void pickFromBundle(benchmark::State& state, const Input& input) {
  static const Selector kSelector = [&] {
    const std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("predjit-benchmark-" + std::to_string(getpid()));
    compileBundle(input.library, path, {.device = input.device, .options = {.isa = Isa::Host}});
    Selector selector(path, input.device);
    sweepOf(selector, input)();
    std::filesystem::remove(path);
    return selector;
  }();
  timeCalls(state, input.problems.size(), sweepOf(kSelector, input));
}

void openToFirstPick(benchmark::State& state, const Input& input) {
  timeCalls(state, 1, [&] { benchmark::DoNotOptimize(Selector(input.library, input.device).pick(input.problems[0])); });
}

// Everything that the workload reaches. It runs first, before another selector holds code that it could share.
void compilingFiles(benchmark::State& state, const Input& input) {
  const Selector native(input.library, input.device, {.engine = Engine::Jit});
  sweepOf(native, input)();
  const double seconds = static_cast<double>(native.status().compileNanoseconds) / 1e9;
  while (state.KeepRunning()) state.SetIterationTime(seconds);
  state.counters["files"] = native.status().nativeParts;
  reportRepayment(state, seconds, input.problems.size(), sweepOf(warmSelector(input, Engine::Interpreter), input),
                  sweepOf(native, input));
}

}  // namespace

void registerSelection(const Input& input) {
  using benchmark::RegisterBenchmark;
  RegisterBenchmark("pick/compiling", compilingFiles, input)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
  RegisterBenchmark("pick/open_to_first", openToFirstPick, input)->Unit(benchmark::kMillisecond);
  RegisterBenchmark("pick/interpreter", pick, input, Engine::Interpreter);
  RegisterBenchmark("pick/jit", pick, input, Engine::Jit);
  RegisterBenchmark("pick/tiered", pick, input, Engine::Tiered)->Threads(1)->Threads(2)->UseRealTime();
  RegisterBenchmark("pick/batch", pickMany, input);
  RegisterBenchmark("pick/c", pickInC, input);
  RegisterBenchmark("pick/bundle", pickFromBundle, input);
}

}  // namespace predjit::bench
