#include "analysis/diff/solutions.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "analysis/diff/catalog.hpp"
#include "ir/text/text.hpp"
#include "runtime/store.hpp"

namespace predjit::analysis {
namespace {

using ir::ExprId;
using ir::Op;

// Numbers expressions so that, whatever their pools, equal ones get the same number.
class Numbering {
 public:
  /// A predicate as the sorted numbers of the tests that must all pass.
  using Tests = std::vector<uint32_t>;

  Tests testsOf(const ir::Pool& pool, ExprId predicate) {
    Tests tests;
    gather(pool, numbers_[&pool], predicate, tests);
    std::ranges::sort(tests);
    tests.erase(std::unique(tests.begin(), tests.end()), tests.end());
    return tests;
  }

  [[nodiscard]] const std::string& textOf(uint32_t test) const { return texts_.at(test); }

 private:
  using Numbers = std::unordered_map<ExprId, uint32_t>;

  void gather(const ir::Pool& pool, Numbers& numbers, ExprId id, Tests& tests) {
    const ir::ExprNode& node = pool[id];
    const std::string_view type = node.op == Op::Named ? node.label().type() : std::string_view();
    if (node.op == Op::And || type == "And" || type == "AMDGPU") {
      for (const ExprId operand : node.operands()) gather(pool, numbers, operand, tests);
    } else if (id != ir::kTrue && type != "TruePred") {
      tests.push_back(numberOf(pool, numbers, id));
      const auto [text, isNew] = texts_.try_emplace(tests.back());
      if (isNew) text->second = node.op == Op::Named ? node.label().text() : ir::print(pool, id);
    }
  }

  uint32_t numberOf(const ir::Pool& pool, Numbers& numbers, ExprId id) {
    if (const auto found = numbers.find(id); found != numbers.end()) return found->second;
    const ir::ExprNode& node = pool[id];
    std::vector<uint32_t> operands;
    for (const ExprId operand : node.operands()) operands.push_back(numberOf(pool, numbers, operand));
    if (isJunction(node.op)) std::ranges::sort(operands);
    // The label of an And or an Or lists its operands in the file's order.
    const bool labelled = node.op == Op::Named && node.label().type() != "And" && node.label().type() != "Or";
    const std::string detail = labelled               ? node.label().text()
                               : node.op == Op::Load  ? pool.fieldOf(id)->name
                               : node.op == Op::Const ? cat(node.payload)
                                                      : "";
    return numbers[id] = shapes_.try_emplace({node.op, node.type, detail, operands}, shapes_.size()).first->second;
  }

  std::unordered_map<const ir::Pool*, Numbers> numbers_;
  std::map<std::tuple<Op, Type, std::string, std::vector<uint32_t>>, uint32_t> shapes_;
  std::unordered_map<uint32_t, std::string> texts_;
};

using Predicates = std::set<Numbering::Tests>;

Predicates predicatesOf(const Library& library, const std::vector<Solution>& solutions, Numbering& numbering) {
  Predicates predicates;
  for (const Solution solution : solutions) {
    const ir::Module& module = library.store()->load(solution.file).module;
    predicates.insert(numbering.testsOf(*module.pool, module.find(solution.index)->accepts));
  }
  return predicates;
}

// Of the predicates that only `these` has, the tests that the nearest of `those` lacks.
std::vector<std::string> testsOnlyIn(const Predicates& these, const Predicates& those, const Numbering& numbering) {
  std::set<std::string> texts;
  for (const Numbering::Tests& tests : these) {
    Numbering::Tests fewest = tests;
    for (const Numbering::Tests& other : those) {
      Numbering::Tests extra;
      std::ranges::set_difference(tests, other, std::back_inserter(extra));
      if (extra.size() < fewest.size()) fewest = std::move(extra);
    }
    for (const uint32_t test : fewest) texts.insert(numbering.textOf(test));
  }
  return {texts.begin(), texts.end()};
}

std::vector<int32_t> indicesOf(const std::vector<Solution>& solutions) {
  std::set<int32_t> indices;
  for (const Solution solution : solutions) indices.insert(solution.index);
  return {indices.begin(), indices.end()};
}

}  // namespace

std::string_view nameOf(SolutionDifference::Kind kind) {
  using enum SolutionDifference::Kind;
  return kind == Added ? "added" : kind == Removed ? "removed" : "changed";
}

SolutionDiff diffSolutions(const Library& before, const Library& after, const Progress& progress) {
  using enum SolutionDifference::Kind;
  const Catalog old = catalogOf(before, progress), now = catalogOf(after, progress);
  SolutionDiff diff;
  Numbering numbering;
  for (const auto& [name, solutions] : now) {
    if (!old.contains(name)) diff.differences.push_back({Added, name, {}, indicesOf(solutions)});
  }
  for (const auto& [name, solutions] : old) {
    const auto kept = now.find(name);
    if (kept == now.end()) {
      diff.differences.push_back({Removed, name, indicesOf(solutions)});
      continue;
    }
    const Predicates was = predicatesOf(before, solutions, numbering),
                     is = predicatesOf(after, kept->second, numbering);
    if (was == is) {
      ++diff.unchanged;
      continue;
    }
    diff.differences.push_back({Changed, name, indicesOf(solutions), indicesOf(kept->second),
                                testsOnlyIn(was, is, numbering), testsOnlyIn(is, was, numbering)});
  }
  std::ranges::stable_sort(diff.differences, {}, &SolutionDifference::kind);
  return diff;
}

}  // namespace predjit::analysis
