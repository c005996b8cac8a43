// Text IR: what parses must print and read back, keep its answers when simplified, and run if it is a GEMM library.
#include "frontend/tensile/loose_ir.hpp"
#include "ir/text/text.hpp"
#include "runtime/store.hpp"
#include "tests/fuzz/targets/exercise.hpp"
#include "tests/fuzz/targets/mutate.hpp"
#include "tests/fuzz/targets/random_files.hpp"
#include "tests/support/random_ir.hpp"

namespace predjit::fuzz {
namespace {

void checkSimplified(const ir::Module& module) {
  test::RandomIr random(0, module.pool->sibling());
  const test::Struct context = random.context();
  const std::array subjects{random.subject(), random.subject(), random.subject(), random.subject()};
  ir::Module simplified = ir::detached(module);
  // A rewrite may take an expression past a limit.
  if (!attempt([&] { ir::simplify(simplified, {.bindings = random.bindings(context)}); })) return;
  ir::verify(simplified);
  if (const std::string difference = test::differenceOf(module, simplified, subjects, context); !difference.empty())
    report(difference);
}

bool runIr(std::string_view text) {
  ir::Module module;
  if (!attemptToRead([&] {
        module = ir::parseModule(text, "fuzz.pir", frontend::sharedProblemSchema(), frontend::contextSchema());
      }))
    return false;
  checkText(module);
  static_cast<void>(text.size() % 2 == 0 ? toDot(module) : toValue(module).json());
  checkSimplified(module);
  attempt([&] {
    frontend::requireGemmFields(module, "fuzz.pir");
    exercise(Library(runtime::storeOf(module, {"fuzz.pir", frontend::Profile::Lite102})), text.size());
  });
  return true;
}

std::vector<std::string> irSeeds() {
  std::vector<std::string> seeds = contentsOf("tests/ir/golden");
  for (uint64_t seed = 0; seed < 16; ++seed) {
    test::RandomIr random(seed);
    seeds.push_back(print(seed % 2 == 0 ? random.definitions(3) : random.library()));
  }
  for (uint64_t seed = 0; seed < 24; ++seed) {
    const Input input = randomFiles(seed, 2);
    const test::Scratch scratch;
    seeds.push_back(print(Library::open(input.writeTo(scratch), {.profile = input.profile}).store()->load(0).module));
  }
  return seeds;
}

}  // namespace

const Target kIrTarget{"ir", runIr, irSeeds, mutateText};

}  // namespace predjit::fuzz
