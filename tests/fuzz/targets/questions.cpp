#include "tests/fuzz/targets/questions.hpp"

#include <algorithm>
#include <numeric>

#include "ir/arithmetic.hpp"
#include "ir/evaluate.hpp"
#include "predjit/ranker.hpp"
#include "runtime/store.hpp"
#include "runtime/switches.hpp"

namespace predjit::fuzz {
namespace {

// It leaves some out, and starts at a place that depends on the problem.
class RotatingRanker final : public Ranker {
  struct Rotation final : Ranking {
    [[nodiscard]] size_t rank(const Problem& problem, std::span<uint32_t> order) const override {
      for (size_t i = 0; i < order.size(); ++i) order[i] = (problem.m % order.size() + i) % order.size();
      return order.size() - order.size() / 4;
    }
  };

  [[nodiscard]] std::unique_ptr<Ranking> prepare(const Library& /*library*/,
                                                 std::span<const Solution> /*table*/) const override {
    return std::make_unique<Rotation>();
  }
};

class ThirdsFilter final : public Filter {
  [[nodiscard]] bool accepts(const Library& /*library*/, Solution solution, const Problem& problem) const override {
    return (problem.n + solution.index) % 3 != 0;
  }
};

void setField(Problem& problem, const Field& field, ir::Bits bits) {
  ir::storeField(&problem, field.storage, field.offset, field.storage == Storage::Bool ? bits & 1 : bits);
}

const Field* problemFieldOf(const ir::Pool& pool, ir::ExprId id) {
  return pool[id].op == ir::Op::Load && pool[id].location().space == ir::Space::Subject ? pool.fieldOf(id) : nullptr;
}

}  // namespace

Problem typicalProblem() {
  Problem problem =
      packedProblem(Transpose::T, Transpose::N, 256, 128, 512, DataType::Half, DataType::Half, DataType::Float);
  problem.workspace_size = 1 << 27;
  return problem;
}

Device typicalDevice() { return {"gfx942", 304}; }

std::string Question::text() const {
  std::string text = cat("query ", static_cast<int>(query), " with room for ", room);
  const Problem typical = typicalProblem();
  for (const Problem& problem : group) {
    text += "\nthe typical problem, but with the bits";
    for (const Field& field : problemSchema().fields()) {
      const ir::Bits bits = ir::loadField(&problem, field.storage, field.offset);
      if (bits != ir::loadField(&typical, field.storage, field.offset)) text += cat(' ', field.name, '=', bits);
    }
  }
  return text;
}

std::string answerOf(const Selector& selector, const Question& question) try {
  std::vector<Solution> found(question.room);
  const size_t count = selector.query(question.query, question.group, found);
  // How much room a listing asks for is up to the engine.
  if (count > found.size()) return "more";
  std::string answer;
  for (const Solution solution : std::span(found).first(count)) {
    answer += cat(solution.index, '@', selector.library().store()->nameOf(solution.file));
    if (question.query == Query::AllOfType) {
      const Problem& problem = question.group[0];
      answer += cat(selector.accepts(solution, problem) ? '+' : '-', selector.acceptor(solution)(problem) ? '+' : '-');
    }
    answer += ' ';
  }
  return answer;
} catch (const Error& error) {
  return "error " + error.code();
}

Questions::Questions(const Library& library, uint64_t seed) : Random(seed) {
  runtime::Store& store = *library.store();
  for (uint32_t file = 0; file < store.fileCount(); ++file) attemptToRead([&] { study(store.load(file).module); });
  if (library.isTensileLite()) queries_.insert(queries_.end(), {Query::GroupTop, Query::GroupAllOfType});

  if (oneIn(4)) device_.arch = pick({"gfx950", "gfx950", "gfx90a", "gfx1032"});
  if (oneIn(4)) device_.cu_count = pick<uint32_t>({1, 8, 80, 228, UINT32_MAX});
  if (oneIn(4)) device_.chip_id = pick({0x75a0, 0x75a2});
  for (uint32_t* field : {&device_.lds_bytes, &device_.l2_bytes, &device_.clock_khz, &device_.memory_clock_khz}) {
    if (oneIn(16)) *field = extreme();
  }
  // All are set, so that no variable of the environment counts.
  for (const runtime::Switch& each : runtime::switches()) {
    options_.*each.option = frontend::OptionContext().*each.field;
    if (each.refusal == nullptr && oneIn(each.option == &Options::solutionIndex ? 30 : 6))
      options_.*each.option = oneIn(8) ? static_cast<int32_t>(extreme()) : pick({1, 2});
  }
  options_.streamKDynamicGrid = pick({0, 1, 2, 4, 6});
  options_.isa = pick({Isa::Baseline, Isa::Avx2, Isa::Host});
  if (oneIn(2)) options_.ranker = std::make_shared<RotatingRanker>();
  if (!oneIn(4)) options_.filter = std::make_shared<ThirdsFilter>();
}

Options Questions::options(Engine engine) const {
  Options options = options_;
  options.engine = engine;
  return options;
}

void Questions::study(const ir::Module& module) {
  const ir::Pool& pool = *module.pool;
  for (const ir::ExprId id : ir::reachable(module)) {
    const ir::ExprNode& node = pool[id];
    if (const Field* field = problemFieldOf(pool, id)) fields_.push_back(field);
    if (node.op == ir::Op::Const && ir::isInteger(node.type)) numbers_.push_back(node.payload);
    if (node.op >= ir::Op::Lt && node.op <= ir::Op::Ge) {
      ir::ExprId leaf = id;
      while (pool[leaf].count != 0) leaf = pool[leaf][oneIn(4) ? below(pool[leaf].count) : 0];
      const Field* field = problemFieldOf(pool, leaf);
      if (field != nullptr && field->storage == Storage::U64) comparisons_.push_back({&pool, id, field});
    }
    if (!ir::isBinary(node.op) || !pool.constantOf(node[1])) continue;
    if (const Field* field = problemFieldOf(pool, node[0])) compared_.emplace_back(field, pool[node[1]].payload);
  }
  for (const ir::Node& node : module.nodes) {
    if (node.table != nullptr && !node.table->keys.empty()) tables_.push_back({&pool, &node});
  }
}

uint64_t Questions::near(uint64_t number) {
  switch (below(12)) {
    case 0: return number + 1;
    case 1: return number - 1;
    case 2: return number * (2 + below(3));
    case 3: return number / 2;
    default: return number;
  }
}

// To an entry's key, or halfway between two, where distances tie.
void Questions::moveToEntry(Problem& problem) {
  const auto [pool, node] = pick(tables_);
  const ir::TableData& table = *node->table;
  const size_t width = table.width(), first = below(table.rows.size());
  const size_t second = oneIn(3) ? below(table.rows.size()) : first;
  const bool exact = oneIn(2);
  for (size_t i = 0; i < std::min(width, node->keys.size()); ++i) {
    const uint64_t key = std::midpoint(table.keys[first * width + i], table.keys[second * width + i]);
    if (const Field* field = problemFieldOf(*pool, node->keys[i])) setField(problem, *field, exact ? key : near(key));
  }
}

// To either side of a value at which a comparison turns, found by bisection.
void Questions::moveToEdge(Problem& problem) {
  const auto [pool, id, field] = pick(comparisons_);
  const auto holdsAt = [&](uint64_t value) {
    setField(problem, *field, value);
    return ir::Evaluator(*pool, &problem, &context_).holds(id);
  };
  const bool atZero = holdsAt(0);
  uint64_t low = 0, high = 1ULL << 40;
  while (high - low > 1) {
    const uint64_t middle = std::midpoint(low, high);
    (holdsAt(middle) == atZero ? low : high) = middle;
  }
  setField(problem, *field, oneIn(2) ? low : high);
}

void Questions::change(Problem& problem) {
  if (!comparisons_.empty() && oneIn(5)) return moveToEdge(problem);
  const uint64_t kind = below(10);
  if (kind < 3 && !tables_.empty()) return moveToEntry(problem);
  if (kind < 6 && !compared_.empty()) {
    const auto [field, constant] = pick(compared_);
    return setField(problem, *field, near(constant));
  }
  if (kind < 8 || fields_.empty()) {
    uint64_t& size = *pick({&problem.m, &problem.n, &problem.k, &problem.batch});
    size = oneIn(4) ? extreme() : oneIn(2) ? below(600) : near(pick(numbers_));
    return;
  }
  const Field& field = *pick(fields_);
  setField(problem, field,
           field.storage == Storage::F64 ? ir::toBits(pick(test::kReals))
           : oneIn(2)                    ? extreme()
                                         : below(5));
}

Question Questions::next(Query query) {
  Question question{{pick(starts_)}, query, lists(query) ? 1024 : 1 + static_cast<uint32_t>(below(oneIn(4) ? 80 : 4))};
  for (uint64_t changes = 1 + below(3); changes > 0; --changes) change(question.group[0]);
  if (query != Query::GroupTop && query != Query::GroupAllOfType) return question;
  if (!oneIn(4)) question.group[0].grouped_gemm = true;
  for (uint64_t others = below(3); others > 0; --others) change(question.group.emplace_back(question.group[0]));
  return question;
}

}  // namespace predjit::fuzz
