#include "tests/fuzz/targets/exercise.hpp"

#include "ir/text/text.hpp"
#include "predjit/explain.hpp"
#include "runtime/context.hpp"
#include "runtime/native/planner.hpp"
#include "tests/fuzz/targets/questions.hpp"

namespace predjit::fuzz {
namespace {

void readRecords(const Library& library) {
  constexpr size_t kMostRecords = 4;
  runtime::Store& store = *library.store();
  for (uint32_t file = 0; file < store.fileCount(); ++file) {
    attempt([&] {
      const std::span<const int32_t> indices = store.indicesOf(file);
      for (const int32_t index : indices.last(std::min(indices.size(), kMostRecords))) {
        static_cast<void>(library.info({index, file}));
        static_cast<void>(library.record({index, file}).json());
        static_cast<void>(library.find(index));
      }
    });
  }
}

void ask(const Library& library, Questions& questions) {
  Options options = questions.options(Engine::Interpreter);
  options.overrides.reset();  // A bundle may hold some.
  const Selector selector(library, questions.device(), options);
  for (int round = 0; round < 3; ++round) {
    for (const Query query : questions.queries()) {
      const Question question = questions.next(query);
      if (!answerOf(selector, question).empty()) questions.answered(question);
    }
  }
  static_cast<void>(explain(selector, questions.next(Query::Best).group[0], {.suggestions = 1}).text(true));
}

// Planning builds the tables' fast indexes, which the interpreter does not use.
void plan(runtime::Store& store, const Questions& questions, Query query) {
  frontend::Context context =
      runtime::contextFor(store.description(), questions.device(), questions.options(Engine::Jit));
  context.query = frontend::QueryContext::of(query);
  for (uint32_t file = 0; file < store.fileCount(); ++file) {
    const runtime::Loaded& loaded = store.load(file);
    runtime::planFor(loaded.module, loaded.children, query, runtime::bindingsOf(loaded.module, &context));
  }
}

}  // namespace

void checkText(const ir::Module& module) try {
  const std::string text = print(module), again = print(ir::parseModule(text, "printed"));
  if (again != text) report(cat(text, "\nreads back as\n", again));
} catch (const Error& error) {
  report(cat("its text does not read back: ", error.what()));
}

bool exercise(const Library& library, uint64_t seed) {
  runtime::Store& store = *library.store();
  // Before anything has loaded the children.
  attempt([&] { static_cast<void>(library.find(static_cast<int32_t>(seed % 16))); });
  Questions questions(library, seed);
  readRecords(library);
  attempt([&] { ask(library, questions); });
  // The rest is slow, so each seed takes a part of it.
  return attempt([&] {
    for (uint32_t file = 0; file < store.fileCount(); ++file) {
      const ir::Module& module = store.load(file).module;
      if (seed % 4 == 0) checkText(module);
    }
    if (seed % 4 == 1)
      attempt([&] { plan(store, questions, questions.queries()[seed / 4 % questions.queries().size()]); });
  });
}

}  // namespace predjit::fuzz
