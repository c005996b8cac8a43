// Random IR against the unsimplified interpreter, and through the text form. A failure prints its seed and module.
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "ir/rewrite.hpp"
#include "ir/text/text.hpp"
#include "predjit/error.hpp"
#include "tests/support/random_ir.hpp"

namespace predjit::ir {
namespace {

using test::RandomIr;
using test::Struct;

/// --gtest_repeat with --gtest_shuffle tries other seeds.
template <class Check>
void forEachModule(uint64_t seeds, Check check) {
  const uint64_t first = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() * seeds : 0;
  for (uint64_t seed = first; seed < first + seeds && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomIr random(seed);
    check(random, seed % 2 == 0 ? random.definitions(6) : random.library());
  }
}

std::vector<Struct> subjectsOf(RandomIr& random) {
  std::vector<Struct> subjects(24);
  for (Struct& subject : subjects) subject = random.subject();
  return subjects;
}

TEST(RandomIr, UsesEveryOperationAndStorage) {
  std::set<Op> ops;
  std::set<Storage> storages;
  forEachModule(200, [&](RandomIr&, const Module& module) {
    for (const ExprId id : reachable(module)) {
      ops.insert((*module.pool)[id].op);
      if (const Field* field = module.pool->fieldOf(id)) storages.insert(field->storage);
    }
  });
  EXPECT_EQ(ops.size(), static_cast<size_t>(Op::Or) + 1);
  EXPECT_EQ(storages.size(), static_cast<size_t>(Storage::F64) + 1);
}

TEST(RandomIr, EachPassAloneKeepsEveryAnswer) {
  std::map<std::string_view, int> fired;
  forEachModule(400, [&](RandomIr& random, const Module& module) {
    const Struct context = random.context();
    const std::vector<Struct> subjects = subjectsOf(random);
    const std::string text = print(module);
    for (const Pass& pass : allPasses()) {
      Module changed = module;
      runPass(pass, changed, random.bindings(context));
      verify(changed);
      if (print(changed) == text) continue;
      ++fired[pass.name];
      EXPECT_EQ(test::differenceOf(module, changed, subjects, context), "") << pass.name;
    }
  });
  for (const Pass& pass : allPasses()) EXPECT_GE(fired[pass.name], 5) << pass.name;
}

TEST(RandomIr, SimplifyKeepsEveryAnswerAndSettles) {
  forEachModule(2000, [](RandomIr& random, const Module& module) {
    const Struct context = random.context();
    size_t runs = 0;
    const auto count = [&](const Pass&, const Module& now, std::chrono::nanoseconds) {
      if (++runs > 40 * allPasses().size()) throw std::runtime_error("simplify does not end on\n" + print(now));
    };
    const SimplifyOptions options{.bindings = random.bindings(context), .observer = count};
    Module once = module;
    simplify(once, options);
    verify(once);
    EXPECT_EQ(test::differenceOf(module, once, subjectsOf(random), context), "");
    Module twice = detached(once);
    simplify(twice, options);
    EXPECT_EQ(print(twice), print(once));
  });
}

TEST(RandomIr, TextReadsBackAsTheSameModule) {
  forEachModule(600, [](RandomIr& random, const Module& module) {
    const std::string text = print(module);
    EXPECT_EQ(print(parseModule(text, "own")), text);

    // In one pool, equal ids are equal structure.
    Module read = parseModule(text, "bound", test::randomSubjectSchema(), test::randomContextSchema());
    ASSERT_EQ(&read.pool->schema(Space::Subject), test::randomSubjectSchema().get());
    EXPECT_EQ(toValue(read).json(), toValue(module).json());
    Rewriter transfer(*read.pool, *random.pool(), [](ExprId id) { return id; });
    forEachRoot(read, [&](ExprId& id) { id = transfer(id); });
    EXPECT_TRUE(rootsOf(read) == rootsOf(module)) << text;
    for (const ExprId id : rootsOf(module)) {
      const std::string line = print(*module.pool, id);
      EXPECT_TRUE(parseExpr(*module.pool, line, "inline") == id) << line;
    }
  });
}

TEST(RandomIr, DamagedTextIsReadOrRefusedWithAPlace) {
  std::mt19937 engine(1);
  int refused = 0;
  forEachModule(100, [&](RandomIr&, const Module& module) {
    const std::string sound = print(module);
    for (int round = 0; round < 12; ++round) {
      std::string text = sound;
      const size_t at = engine() % text.size();
      if (round % 4 == 0) text[at] = static_cast<char>(engine());
      if (round % 4 == 1) text.erase(at, engine() % 8);
      if (round % 4 == 2) text.insert(at, sound, engine() % sound.size(), 6);
      if (round % 4 == 3) text.resize(at);
      try {
        const std::string read = print(parseModule(text, "damaged"));
        EXPECT_EQ(print(parseModule(read, "again")), read);
      } catch (const Error& error) {
        ++refused;
        EXPECT_TRUE(error.place().file == "damaged" && error.place().line != 0) << error.what();
      }
    }
  });
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace predjit::ir
