// Whole generated libraries: every query through a compiled plan, against the interpreter.
#include <gtest/gtest.h>

#include <random>

#include "predjit/selector.hpp"

#include "runtime/native/planner.hpp"
#include "runtime/store.hpp"

namespace predjit::test {
namespace {

using ir::Search;
using Kind = ir::Target::Kind;

// Wide rows and large tables of predicates that share their shapes, as real libraries have, with sizes from a small
// range so that keys repeat and distances tie.
class RandomLibrary {
 public:
  explicit RandomLibrary(uint64_t seed) : engine_(seed), spread_(below(2) != 0 ? 12 : 400) {
    module_.pool = std::make_shared<ir::Pool>(frontend::sharedProblemSchema(), frontend::contextSchema());
    const uint64_t solutions = below(4) == 0 ? 700 : 1 + below(40);
    for (int32_t index = 0; module_.solutions.size() < solutions; index += 1 + static_cast<int32_t>(below(3))) {
      module_.solutions.push_back({index, tests(below(5), false), (field("m") * below(4) + 8).in(*module_.pool)});
    }
    rows(2);
  }

  [[nodiscard]] const ir::Module& module() const { return module_; }

  Problem problem() {
    Problem p;
    for (uint64_t* size : {&p.m, &p.n, &p.k, &p.lda, &p.workspace_size})
      *size = below(24) == 0 ? extreme() : below(spread_ + 3);
    p.batch = below(2) != 0 ? 1 : below(4);
    p.a_type = static_cast<DataType>(below(16) == 0 ? below(256) : below(5));
    p.use_bias = below(3);
    p.use_e = below(2) != 0;
    p.strided_batched = below(4) != 0;
    p.gsu = static_cast<int32_t>(below(3)) - 1;
    p.beta = below(8) == 0 ? NAN : static_cast<double>(below(2));
    return p;
  }

 private:
  uint64_t below(uint64_t bound) { return engine_() % bound; }
  uint64_t extreme() {
    return std::array<uint64_t, 5>{INT32_MAX, 1ULL << 31, 1ULL << 40, 1ULL << 63, UINT64_MAX}[below(5)];
  }
  Expr field(std::string_view name) { return {*module_.pool, module_.pool->field(name)}; }
  Expr size() { return field(std::array{"m", "n", "k"}[below(3)]); }

  Expr test(bool routing) {
    switch (below(routing ? 6 : 14)) {
      case 0: return field("a_type") == below(5);
      case 1: return isOneOf(field("a_type"), {below(5), below(5), below(5)});
      case 2: return field("use_bias") != below(3);
      case 3: return field("use_e") == (below(2) != 0);
      case 4: return field("strided_batched") || field("use_bias") == 0;
      case 5: return field("device.cu_count") != 8 * below(4) || size() > below(spread_);
      case 6: return size() % (1U << below(3)) == 0;
      case 7: return size() % (1 + below(4)) == 0;
      case 8: return size() >= below(spread_ / 2);
      case 9: return field("lda") * (1 + below(9)) + below(3) < spread_ * 6;
      case 10: return ceilOf(cast(Type::F32, size()) / (1 + below(8))) <= below(spread_);
      case 11: return choose(field("gsu") != 0, field("gsu"), static_cast<int>(below(5)) - 2) < 2 || field("beta") == 0;
      case 12: return field("workspace_size_grouped_gemm") >= below(spread_) && field("grouped_gemm_count") > below(3);
      default: return size() * below(3) <= field("workspace_size") * 2 + spread_;
    }
  }

  ir::ExprId tests(uint64_t count, bool routing) {
    Expr all = below(60) != 0;
    while (count-- > 0) all = all && test(routing);
    return all.in(*module_.pool);
  }

  ir::Row solution() {
    const auto id = static_cast<uint32_t>(below(module_.solutions.size()));
    return {module_.solutions[id].accepts, {Kind::Solution, id}};
  }

  ir::Target add(ir::Node node) {
    if (below(5) == 0) node.guard = tests(1, true);
    module_.nodes.push_back(std::move(node));
    return {Kind::Node, module_.root()};
  }

  ir::Target rows(int depth) {
    ir::Node node;
    const bool wide = depth == 2 && below(3) == 0;
    for (uint64_t count = wide ? 200 : 1 + below(4); count > 0; --count) {
      const uint64_t kind = wide && below(40) != 0 ? 0 : below(5);
      node.rows.push_back(kind == 0 ? solution()
                                    : ir::Row{ir::kTrue, kind == 1 && depth > 0 ? rows(depth - 1) : table(depth)});
      ir::ExprId& when = node.rows.back().when;
      when = module_.pool->make(ir::Op::And, {when, tests(wide ? 4 : below(3), true)});
    }
    return add(std::move(node));
  }

  ir::Target table(int depth) {
    ir::Node node{std::array{Search::List, Search::Equality, Search::Euclidean, Search::Euclidean, Search::StepGrid,
                             Search::StepGrid, Search::CostGrid, Search::Manhattan}[below(8)]};
    for (uint64_t count = 1 + below(module_.solutions.size()); count > 0; --count) node.rows.push_back(solution());
    if (depth > 0 && below(6) == 0) node.rows.push_back({tests(1, true), rows(0)});
    if (node.search == Search::List) return add(std::move(node));

    const bool hasBatch = below(2) != 0, timed = below(2) != 0;
    for (const std::string_view key : {"m", "n", "batch", "k"}) {
      if (hasBatch || key != "batch")
        node.keys.push_back((below(10) == 0 ? field(key) + 1 : field(key)).in(*module_.pool));
    }
    ir::TableData data;
    for (uint64_t count = below(below(2) != 0 ? 20 : 900); count > 0; --count) {
      data.rows.push_back(below(node.rows.size()));
      for (size_t i = 0; i < node.keys.size(); ++i)
        data.keys.push_back(static_cast<int64_t>(hasBatch && i == 2 ? 1 + below(2) : below(spread_)));
      if (timed) data.speeds.push_back(static_cast<double>(below(3)));
    }
    node.table = std::make_shared<ir::TableData>(std::move(data));
    return add(std::move(node));
  }

  std::mt19937_64 engine_;
  uint64_t spread_;
  ir::Module module_;
};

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
    RandomLibrary random(seed);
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
