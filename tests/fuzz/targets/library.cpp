// Library files in every format and layout, with their children and mapping file; and files of bare predicates.
#include "frontend/tensile/loose_ir.hpp"
#include "ir/strings.hpp"
#include "tests/fuzz/targets/exercise.hpp"
#include "tests/fuzz/targets/mutate.hpp"
#include "tests/fuzz/targets/random_files.hpp"

namespace predjit::fuzz {
namespace {

constexpr uint32_t kSeedScale = 4;

bool runLibrary(std::string_view bytes) {
  const Input input = Input::of(bytes);
  if (input.parts.empty() || (!input.profile.empty() && !attempt([&] { frontend::profileNamed(input.profile); })))
    return false;
  const test::Scratch scratch;
  const std::string path = input.writeTo(scratch);
  if (input.parts[0].name.starts_with("trees")) {
    std::optional<frontend::LooseIr> trees;
    attemptToRead([&] { trees = frontend::readLooseIr(path, input.profile); });
    if (trees) checkText(trees->module);
    return trees.has_value();
  }
  std::optional<Library> library;
  return attemptToRead([&] { library = Library::open(path, {.profile = input.profile}); }) &&
         exercise(*library, input.seed);
}

std::vector<std::string> librarySeeds() {
  std::vector<std::string> seeds = contentsOf("tests/fuzz/seeds/library");
  Input example;
  for (const char* middle : {"lazy", "HH_NN", "HH_Bias_TN"}) {
    const std::string name = cat("TensileLibrary_", middle, "_gfx942.yaml");
    example.parts.push_back({name, test::readFile(test::sourceDir() / "examples/library" / name)});
  }
  seeds.push_back(example.bytes());
  for (uint64_t seed = 0; seed < 40; ++seed) seeds.push_back(randomFiles(seed, kSeedScale).bytes());
  return seeds;
}

void mutateLibrary(std::string& bytes, Random& random, MutateBytes mutateBytes) {
  if (!random.oneIn(200)) return mutateParts(bytes, random, mutateBytes);
  bytes = randomFiles(random.any(), kSeedScale).bytes();
}

}  // namespace

const Target kLibraryTarget{"library", runLibrary, librarySeeds, mutateLibrary};

}  // namespace predjit::fuzz
