// One predicate, interpreted and compiled. It is that of the first solution that the workload picks.
#include <algorithm>

#include "bench/benchmarks.hpp"
#include "predjit/selector.hpp"
#include "predjit/subject.hpp"

namespace predjit::bench {
namespace {

class Predicate {
 public:
  explicit Predicate(const Input& input)
      : problems_(input.problems),
        library_(Library::open(input.library)),
        subject_(AnySubject::gemm(library_.profile(), input.device)) {
    const Selector selector(library_, input.device, {.engine = Engine::Interpreter});
    const auto solved = std::ranges::find_if(
        problems_, [&](const Problem& problem) { return static_cast<bool>(selector.pick(problem)); });
    if (solved == problems_.end()) throw Error("no-problems", "none of the problems has a solution");
    tree_ = library_.record(selector.pick(*solved)).at("problemPredicate");
    // A failing call stops early, so only passing ones are timed.
    const AnyFunction passes = compile(Engine::Interpreter);
    std::erase_if(problems_, [&](const Problem& problem) { return passes(&problem) == 0; });
  }

  [[nodiscard]] AnyFunction compile(Engine engine) const {
    return subject_.compile(tree_, Type::Bool, {.engine = engine});
  }
  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }
  [[nodiscard]] auto sweep(Engine engine) const {
    return [this, function = compile(engine)] {
      for (const Problem& problem : problems_) benchmark::DoNotOptimize(function(&problem));
    };
  }

 private:
  std::vector<Problem> problems_;
  Library library_;
  AnySubject subject_;
  Value tree_;
};

void single(benchmark::State& state, const Input& input, Engine engine) {
  const Predicate predicate(input);
  timeCalls(state, predicate.problems().size(), predicate.sweep(engine));
}

void batch(benchmark::State& state, const Input& input) {
  const Predicate predicate(input);
  const AnyFunction function = predicate.compile(Engine::Jit);
  std::vector<uint8_t> verdicts(predicate.problems().size());
  timeCalls(state, verdicts.size(),
            [&] { function.many(predicate.problems().data(), verdicts.size(), verdicts.data()); });
}

// Each result is dropped at once, so no compile finds the code of the one before. The first also loads LLVM.
void compiling(benchmark::State& state, const Input& input) {
  const Predicate predicate(input);
  const auto once = [&] { benchmark::DoNotOptimize(predicate.compile(Engine::Jit)); };
  once();
  timeCalls(state, 1, once);
  const double seconds = secondsFor(once);
  reportRepayment(state, seconds, predicate.problems().size(), predicate.sweep(Engine::Interpreter),
                  predicate.sweep(Engine::Jit));
}

}  // namespace

void registerPredicates(const Input& input) {
  benchmark::RegisterBenchmark("predicate/interpreted", single, input, Engine::Interpreter);
  benchmark::RegisterBenchmark("predicate/compiled", single, input, Engine::Jit);
  benchmark::RegisterBenchmark("predicate/compiled_batch", batch, input);
  benchmark::RegisterBenchmark("predicate/compiling", compiling, input)->Unit(benchmark::kMillisecond);
}

}  // namespace predjit::bench
