// The differential target: the interpreter on a library as it was read, against the interpreter on the simplified
// library, the JIT and a bundle. An input is the library itself, so a finding outlives changes to the generators.
#include "ir/text/text.hpp"
#include "predjit/bundle.hpp"
#include "runtime/context.hpp"
#include "runtime/native/planner.hpp"
#include "tests/fuzz/targets/mutate.hpp"
#include "tests/fuzz/targets/questions.hpp"
#include "tests/fuzz/targets/random_files.hpp"
#include "tests/support/random_library.hpp"

namespace predjit::fuzz {
namespace {

// Another library's files, as the planner sees them for one query.
class SimplifiedStore final : public runtime::Store {
 public:
  SimplifiedStore(runtime::Store& source, const frontend::Context& context, Query query)
      : source_(source), context_(context), query_(query) {
    description_ = source.description();
    context_.query = frontend::QueryContext::of(query);
    for (uint32_t file = 0; file < source.fileCount(); ++file) fileNamed(source.nameOf(file));
  }

  std::string readRecord(uint32_t file, uint32_t position) override { return source_.readRecord(file, position); }

 private:
  ir::Module read(uint32_t file) override {
    ir::Module module = ir::detached(source_.load(file).module);
    // The solutions' own predicates are also asked about outside any query, and a table asks a child for its best.
    const auto isOpen = [&](std::string_view field) {
      return query_ == Query::AllOfType ? field.starts_with("query.") : file != 0 && field == "query.top";
    };
    ir::simplify(module, {.bindings = runtime::partialBindings(module, context_, isOpen),
                          .oneSubject = query_ != Query::GroupTop});
    return module;
  }

  runtime::Store& source_;
  frontend::Context context_;
  Query query_;
};

struct Contender {
  const char* name;
  Selector selector;
};

void compareAnswers(const Selector& reference, std::span<const Contender> contenders, Questions& questions,
                    Query query) {
  for (int round = 0; round < (lists(query) ? 40 : 200); ++round) {
    const Question question = questions.next(query);
    const std::string wanted = answerOf(reference, question);
    if (!wanted.empty() && !wanted.starts_with("error")) questions.answered(question);
    for (const auto& [name, selector] : contenders) {
      if (const std::string found = answerOf(selector, question); found != wanted)
        report(cat(question.text(), "\nthe interpreter: ", wanted, '\n', name, ": ", found));
    }
  }
}

bool runEngines(std::string_view bytes) {
  const Input input = Input::of(bytes);
  const test::Scratch scratch;
  const std::string path = input.writeTo(scratch), bundle = scratch.path() / "the bundle";
  std::optional<Library> library;
  const auto load = [&] {
    library = Library::open(path, {.profile = input.profile});
    for (uint32_t file = 0; file < library->store()->fileCount(); ++file) library->store()->load(file);
  };
  if (!attempt(load)) return false;

  Questions questions(*library, input.seed);
  const Device& device = questions.device();
  const Options interpreted = questions.options(Engine::Interpreter), compiled = questions.options(Engine::Jit);
  std::vector<Contender> contenders{{"the JIT", Selector(*library, device, compiled)}};
  // A bundle has every query's code, which takes several times as long as all the rest.
  if (input.seed % 4 == 0) {
    const Device fixed = input.seed % 3 == 0 ? device : Device{input.seed % 3 == 1 ? device.arch : ""};
    compileBundle(path, bundle, {.device = fixed, .library = {.profile = input.profile}, .options = compiled});
    contenders.push_back({"the bundle", Selector(bundle, device, compiled)});
    contenders.push_back({"the bundle's IR", Selector(bundle, device, interpreted)});
  }

  const Selector reference(*library, device, interpreted);
  const frontend::Context context = runtime::contextFor(library->store()->description(), device, interpreted);
  Random random(input.seed);
  for (const Query query : questions.queries()) {
    if (query != reference.pickQuery() && !random.oneIn(2)) continue;
    const Library simplified(std::make_shared<SimplifiedStore>(*library->store(), context, query));
    contenders.push_back({"the simplified IR", Selector(simplified, device, interpreted)});
    compareAnswers(reference, contenders, questions, query);
    contenders.pop_back();
  }
  // A fault in compiling would otherwise hide behind the interpreter. A forced solution is never compiled.
  const Status status = contenders[0].selector.status();
  if (PREDJIT_HAS_JIT && !status.native() && *compiled.solutionIndex < 0)
    report("it was not compiled: " + status.reason);
  return true;
}

std::string generatedLibrary(uint64_t seed) {
  if (seed % 3 != 0) return randomFiles(seed, seed % 5 == 0 ? 80 : 12).bytes();
  return Input{seed, "tensilelite", {{"library.pir", print(test::RandomLibrary(seed, true).module())}}}.bytes();
}

std::vector<std::string> enginesSeeds() {
  std::vector<std::string> seeds(8);
  for (uint64_t seed = 0; seed < seeds.size(); ++seed) seeds[seed] = generatedLibrary(seed);
  return seeds;
}

void mutateEngines(std::string& bytes, Random& random, MutateBytes mutateBytes) {
  if (random.oneIn(3)) return mutateParts(bytes, random, mutateBytes);
  bytes = generatedLibrary(random.any());
}

}  // namespace

const Target kEnginesTarget{"engines", runEngines, enginesSeeds, mutateEngines};

}  // namespace predjit::fuzz
