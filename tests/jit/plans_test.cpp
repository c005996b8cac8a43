// Whole generated libraries: every query through a compiled plan, against the interpreter.
#include <gtest/gtest.h>

#include <set>

#include "predjit/selector.hpp"

#include "runtime/native/planner.hpp"
#include "runtime/store.hpp"
#include "tests/support/random_library.hpp"

namespace predjit::test {
namespace {

using Kind = ir::Target::Kind;

std::vector<int32_t> ask(const Selector& selector, Query query, std::span<const Problem> problems, size_t room) {
  std::vector<Solution> found(room);
  found.resize(selector.query(query, problems, found));
  std::vector<int32_t> indices(found.size());
  std::ranges::transform(found, indices.begin(), &Solution::index);
  return indices;
}

TEST(Plans, AnswerAsTheInterpreterDoes) {
  size_t answered = 0, asked = 0;
  for (uint64_t seed = 0; seed < 36; ++seed) {
    RandomLibrary random(seed, seed % 4 == 3);
    const Library library(runtime::storeOf(random.module(), {.profile = frontend::Profile::Lite64}));
    const Device device{"gfx942", 8};
    const Selector reference(library, device, {.engine = Engine::Interpreter});
    const Selector native(library, device, {.engine = Engine::Jit, .isa = seed % 3 == 0 ? Isa::Baseline : Isa::Host});
    for (int trial = 0; trial < 400; ++trial, ++asked) {
      const std::array group{random.problem(), random.problem()};
      for (const auto& [query, room] :
           {std::pair{Query::Best, 1}, {Query::Top, 1 + trial % 9}, {Query::GroupTop, 3}, {Query::All, 1 << 13}}) {
        if (trial % 8 != 0 && query != Query::Best && query != Query::Top) continue;
        ASSERT_EQ(ask(native, query, group, room), ask(reference, query, group, room))
            << "seed " << seed << ", trial " << trial << ", query " << static_cast<int>(query);
      }
      const Solution solution{random.module().solutions[trial % random.module().solutions.size()].index, 0};
      ASSERT_EQ(native.accepts(solution, group[0]), reference.accepts(solution, group[0])) << "seed " << seed;
      answered += reference.best(group[0]) ? 1 : 0;
    }
    ASSERT_TRUE(native.status().native()) << native.status().reason;
  }
  EXPECT_GT(answered, asked / 2);
  EXPECT_LT(answered, asked);
}

// A master whose rows each lead, for some types, to one of several generated children.
class LazyLibrary final : public runtime::Store {
 public:
  explicit LazyLibrary(uint32_t rows) : rows_(rows) {
    description_.profile = frontend::Profile::Lite64;
    load(fileNamed("master"));
  }
  std::string readRecord(uint32_t /*file*/, uint32_t /*position*/) override { return {}; }

 private:
  ir::Module read(uint32_t file) override {
    if (file != 0) return RandomLibrary(100 + file, file % 2 == 0).module();
    ir::Module master{std::make_shared<ir::Pool>(frontend::sharedProblemSchema(), frontend::contextSchema())};
    const auto field = [&](std::string_view name) { return Expr(*master.pool, master.pool->field(name)); };
    for (char name = 'a'; name <= 'l'; ++name) master.children.emplace_back(1, name);
    master.nodes.emplace_back();
    for (uint32_t row = 0; row < rows_; ++row) {
      const Expr suits = field("a_type") == row % 5 && field("k") % (1 + rows_ / 20) == row / 20;
      master.nodes[0].rows.push_back({suits.in(*master.pool), {Kind::Child, row * 7 % 12}});
    }
    return master;
  }

  uint32_t rows_;
};

TEST(Plans, GoOnToTheNextChildWhenOneHasNothing) {
  for (const uint32_t rows : {19, 600}) {
    const Library library(std::make_shared<LazyLibrary>(rows));
    const Selector reference(library, {"gfx942", 8}, {.engine = Engine::Interpreter});
    const Selector native(library, {"gfx942", 8}, {.engine = Engine::Jit});
    RandomLibrary random(rows);
    std::set<uint32_t> files;
    for (int trial = 0; trial < 3000; ++trial) {
      const Problem problem = random.problem();
      ASSERT_EQ(native.pick(problem), reference.pick(problem)) << rows << " rows, trial " << trial;
      files.insert(reference.pick(problem).file);
    }
    EXPECT_GT(files.size(), 5U);
    EXPECT_TRUE(native.status().native()) << native.status().reason;
  }
}

// A machine without AVX-512 cannot run this code, but it can see that LLVM produces it.
TEST(Plans, UseTheWidestVectorsThatTheyAreCompiledFor) {
#if defined(__x86_64__)
  for (uint64_t seed = 0;; ++seed) {
    const RandomLibrary random(seed);
    if (random.module().solutions.size() < 100) continue;
    const jit::Program program = runtime::planFor(random.module(), {}, Query::All, {}).program;
    const auto uses = [&](jit::Cpu cpu, const char* registers) {
      return runtime::runJit(program, cpu, jit::Output::Assembly).bytes.find(registers) != std::string::npos;
    };
    EXPECT_TRUE(uses(jit::Cpu::Avx512, "%zmm"));
    EXPECT_FALSE(uses(jit::Cpu::Avx2, "%zmm"));
    EXPECT_TRUE(uses(jit::Cpu::Avx2, "%ymm"));
    EXPECT_FALSE(uses(jit::Cpu::Baseline, "%ymm"));
    EXPECT_FALSE(uses(jit::Cpu::Baseline, "call"));
    break;
  }
#endif
}

TEST(Plans, AskTheSameSubLibrariesAsTheInterpreter) {
  ir::Module module{std::make_shared<ir::Pool>(frontend::sharedProblemSchema(), frontend::contextSchema())};
  module.solutions = {{0}};
  module.children = {"unreadable"};
  // The scan meets the child first, although the solution is nearer.
  const ir::TableData table{.rows = {0, 1}, .keys = {8, 8, 8, 10, 999, 999}};
  module.nodes = {{.search = ir::Search::Euclidean,
                   .rows = {{ir::kTrue, {Kind::Solution, 0}}, {ir::kTrue, {Kind::Child, 0}}},
                   .keys = {module.pool->field("m"), module.pool->field("n"), module.pool->field("k")},
                   .table = std::make_shared<ir::TableData>(table)}};
  for (const Engine engine : {Engine::Interpreter, Engine::Jit}) {
    const Selector selector(Library(runtime::storeOf(module)), {"gfx942", 8}, {.engine = engine});
    EXPECT_EQ(selector.best({.m = 8, .n = 8, .k = 8}).index, 0);
    EXPECT_THROW(static_cast<void>(selector.best({.m = 9, .n = 9, .k = 9})), Error);
  }
}

TEST(Plans, RouteEveryValueOfAByte) {
  ir::Module module{std::make_shared<ir::Pool>(frontend::sharedProblemSchema(), frontend::contextSchema())};
  ir::Node root;
  for (uint32_t i = 0; i < 256; ++i) {
    module.solutions.push_back({static_cast<int32_t>(i)});
    root.rows.push_back(
        {(Expr(*module.pool, module.pool->field("sparse")) == i).in(*module.pool), {Kind::Solution, i}});
  }
  module.nodes.push_back(root);
  const Selector selector(Library(runtime::storeOf(module)), {"gfx942", 8}, {.engine = Engine::Jit});
  for (int i = 0; i < 256; ++i) EXPECT_EQ(selector.best({.sparse = static_cast<uint8_t>(i)}).index, i);
  EXPECT_TRUE(selector.status().native());
}

TEST(Plans, AFileWithTooManyRoutesIsInterpretedAndSaysSo) {
  ir::Module module{std::make_shared<ir::Pool>(frontend::sharedProblemSchema(), frontend::contextSchema())};
  ir::Node root;
  for (uint32_t i = 0; i <= runtime::kMaxRouteWords * 64; ++i) {
    module.solutions.push_back({static_cast<int32_t>(i)});
    root.rows.push_back({(Expr(*module.pool, module.pool->field("m")) == i).in(*module.pool), {Kind::Solution, i}});
  }
  module.nodes.push_back(root);
  const Selector selector(Library(runtime::storeOf(module)), {"gfx942", 8}, {.engine = Engine::Jit});
  EXPECT_EQ(selector.best({.m = 4096}).index, 4096);
  EXPECT_FALSE(selector.status().native());
  EXPECT_NE(selector.status().reason.find("routes"), std::string::npos);
}

}  // namespace
}  // namespace predjit::test
