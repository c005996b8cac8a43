// Proofs that no pass changes a value, on instances of each rule, on random IR and on the corpus.
#include <gmock/gmock.h>

#include <iostream>
#include <set>

#include "frontend/gemm/context.hpp"
#include "frontend/tensile/loose_ir.hpp"
#include "ir/rewrite.hpp"
#include "ir/strings.hpp"
#include "ir/text/text.hpp"
#include "runtime/store.hpp"
#include "tests/proof/equivalence.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/random_ir.hpp"

namespace predjit::test {
namespace {

namespace fs = std::filesystem;
using ir::ExprId;
using ir::Op;
using testing::IsEmpty;
using Outcome = Equivalence::Outcome;

void expectAllProved(const Equivalence::Tally& tally) {
  std::cout << tally.stepCount() << " steps by " << tally.lemmas << " lemmas\n";
  EXPECT_THAT(tally.refuted, IsEmpty());
  EXPECT_THAT(tally.undecided, IsEmpty());
}

void expectEveryPassFired(const Equivalence::Tally& tally) {
  for (const ir::Pass& pass : ir::allPasses()) EXPECT_TRUE(tally.steps.contains(pass.name)) << pass.name;
}

std::shared_ptr<ir::Pool> newPool() { return std::make_shared<ir::Pool>(randomSubjectSchema(), randomContextSchema()); }

TEST(Proof, RefutesRulesThatAreWrong) {
  const std::pair<const char*, const char*> wrong[] = {
      {"!(beta < 1)", "beta >= 1"},
      {"alpha + 0", "alpha"},
      {"min(alpha, 1)", "min(1, alpha)"},
      {"m * 2 / 2", "m"},
      {"byte / byte", "u64(1)"},
      {"m + 1 > m", "true"},
      {"m % 3 == 0 && m % 9223372036854775808 == 0", "m % 9223372036854775808 == 0"},
      {"flag && m >= 4 && m > 8", "flag && m >= 8"},
      {"m == 4 && m * n < 9", "m == 4 && 5 * n < 9"},
      {"select(beta == 0, beta, 1)", "select(beta == 0, f64(0), 1)"},
      {"u64(f32(m))", "m"}};
  const auto pool = newPool();
  Equivalence equivalence(pool);
  for (const auto& [before, after] : wrong) {
    EXPECT_EQ(equivalence.compare(ir::parseExpr(*pool, before, "before"), ir::parseExpr(*pool, after, "after")),
              Outcome::Refuted)
        << before;
  }
}

TEST(Proof, CatchesAPassThatIsWrong) {
  const ir::Pass strict{.name = "strict", .summary = "", .rule = [](ir::Pool& pool, ExprId id) {
                          return pool[id].op == Op::Le ? pool.make(Op::Lt, pool[id].operands()) : id;
                        }};
  ir::Module module{newPool()};
  module.definitions.push_back({"p", ir::parseExpr(*module.pool, "flag && (n > 2 || m * n <= 7)", "p")});
  Equivalence equivalence(module.pool);
  equivalence.provePass(strict, module);
  EXPECT_THAT(equivalence.tally().refuted, testing::ElementsAre("strict: m * n <= 7  ->  m * n < 7"));
}

TEST(Proof, TheGoldenInstancesOfEachPass) {
  Equivalence::Tally tally;
  for (const ir::Pass& pass : ir::allPasses()) {
    const std::string path = sourceDir() / cat("tests/ir/golden/", pass.name, ".pir");
    ir::Module module = ir::parseModule(readFile(path), path);
    Equivalence equivalence(module.pool);
    equivalence.provePass(pass, module, ir::Bindings(module.pool->schema(ir::Space::Context).fields().size(), 1));
    tally.add(equivalence.tally());
  }
  expectAllProved(tally);
  expectEveryPassFired(tally);
}

// Each operation and each pair of comparisons, with the constants at which a rule starts or stops to apply.
TEST(Proof, EveryRuleAtItsEdges) {
  ir::Module module{newPool()};
  ir::Pool& pool = *module.pool;
  const auto add = [&](ExprId id) { module.definitions.push_back({"", id}); };
  constexpr uint64_t kTop = uint64_t{1} << 63;
  for (const char* name : {"m", "stride"}) {
    const ExprId x = pool.field(name);
    const Type type = pool[x].type;
    std::vector<ExprId> tests;
    for (const uint64_t bits : std::initializer_list<uint64_t>{0, 1, 6, 63, 64, kTop - 1, kTop, ~uint64_t{0}}) {
      const ExprId c = pool.constant(type, bits);
      for (Op op = Op::Add; op <= Op::In; op = static_cast<Op>(static_cast<int>(op) + 1)) {
        if (type != Type::U64 && (op == Op::CeilDiv || op == Op::In)) continue;
        const ExprId once = pool.make(op, {x, c});
        for (const ExprId id : {once, pool.make(op, {c, x}), pool.make(op, {x, x})}) add(id);
        if (pool[once].type != Type::Bool) add(pool.make(op, {once, pool.constant(type, kTop + 3)}));
        if (pool[once].type == Type::Bool) add(pool.make(Op::Not, {once}));
        if (pool[once].type == Type::Bool && bits != 6) tests.push_back(once);
      }
    }
    for (size_t i = 0; i < tests.size(); ++i) {
      for (size_t j = 0; j <= i; ++j) add(pool.make((i + j) % 2 == 0 ? Op::And : Op::Or, {tests[i], tests[j]}));
    }
  }
  for (const char* junction : {" && ", " || "}) {
    for (const uint64_t a : std::initializer_list<uint64_t>{1, 2, 3, 4, 6, kTop}) {
      for (const uint64_t b : {2, 3, 8, 12})
        add(ir::parseExpr(pool, cat("m % ", a, " == 0", junction, "m % ", b, " == 0"), "p"));
    }
  }
  Equivalence equivalence(module.pool);
  equivalence.proveSimplify(module);
  expectAllProved(equivalence.tally());
}

TEST(Proof, RandomExpressionsAndLibraries) {
  Equivalence::Tally tally;
  for (uint64_t seed = 0; seed < 600; ++seed) {
    RandomIr random(seed);
    ir::Module module = seed % 3 == 0 ? random.library() : random.definitions(6);
    Equivalence equivalence(module.pool);
    equivalence.provePass(ir::passNamed("fold-device"), module, random.bindings(random.context()));
    equivalence.proveSimplify(module);
    tally.add(equivalence.tally());
  }
  expectAllProved(tally);
  expectEveryPassFired(tally);
}

class CorpusProof : public testing::TestWithParam<const char*> {};

// The truth table's predicates, each solution's own, and the condition of each row that leads to a node or a file.
TEST_P(CorpusProof, EveryDistinctPredicateEqualsItsSimplifiedForm) {
  PREDJIT_NEEDS_SHARED();
  const auto pool = std::make_shared<ir::Pool>(frontend::sharedProblemSchema(), frontend::contextSchema());
  std::set<ExprId> predicates;
  const auto take = [&](const ir::Module& module) {
    ir::Rewriter copy(*module.pool, *pool, std::identity());
    for (const ir::Definition& definition : module.definitions) predicates.insert(copy(definition.body));
    for (const ir::SolutionDef& solution : module.solutions) predicates.insert(copy(solution.accepts));
    for (const ir::Node& node : module.nodes) {
      for (const ir::Row& row : node.rows) {
        if (row.target.kind != ir::Target::Kind::Solution) predicates.insert(copy(row.when));
      }
    }
  };
  const std::string table = sharedDir() / "corpus" / GetParam() / "predicates/predicates.jsonl";
  take(frontend::readLooseIr(table, GetParam()).value().module);
  const size_t fromTable = predicates.size();
  for (const fs::path& folder : std::set<fs::path>(fs::directory_iterator(corpusDir() / GetParam()), {})) {
    if (!fs::is_directory(folder) || folder.filename() == "cases" || folder.filename() == "predicates") continue;
    const Library library = Library::open(folder);
    for (uint32_t file = 0; file < library.store()->fileCount(); ++file) take(library.store()->load(file).module);
  }
  ASSERT_GT(fromTable, 400U);
  ASSERT_GT(predicates.size(), fromTable + 1000);

  ir::Module module{pool};
  for (const ExprId predicate : predicates) module.definitions.push_back({"", predicate});
  Equivalence equivalence(pool);
  equivalence.proveSimplify(module);
  std::cout << predicates.size() << " predicates: ";
  expectAllProved(equivalence.tally());
}

INSTANTIATE_TEST_SUITE_P(Proof, CorpusProof, testing::Values("tensile", "tensilelite", "tensilelite7"),
                         [](const auto& info) { return std::string(info.param); });

}  // namespace
}  // namespace predjit::test
