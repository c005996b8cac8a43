// Finds the clauses that make a condition fail. It knows the core operations, and no predicate by name.
#pragma once

#include <algorithm>
#include <vector>

#include "ir/evaluate.hpp"

namespace predjit::runtime {

/// A comparison, a membership test, a flag or a constant, and the verdict that it lacks.
struct Clause {
  ir::ExprId id;
  bool wanted;
  bool operator==(const Clause&) const = default;
};

/// The failing clauses of one labelled predicate, or one clause that has no label.
struct Blame {
  std::optional<ir::ExprId> label;  ///< A Named node.
  bool negated = false;
  std::vector<Clause> clauses;
  bool operator==(const Blame&) const = default;
};

/// Expressions as they stand for one subject, which must not change meanwhile.
class Examiner {
 public:
  Examiner(const ir::Pool& pool, const void* subject, const void* context)
      : pool_(pool), evaluator_(pool, subject, context) {}

  [[nodiscard]] const ir::Pool& pool() const { return pool_; }
  ir::Bits value(ir::ExprId id) { return evaluator_.value(id); }
  bool holds(ir::ExprId id) { return evaluator_.holds(id); }

  /// Empty exactly if `id` holds.
  std::vector<Blame> blame(ir::ExprId id);

  /// What passes its value on to `id`, through labels, conversions and the branches that are taken.
  ir::ExprId source(ir::ExprId id);
  /// The loads that the value of `id` is computed from, each once. The conditions of selects are left out.
  std::vector<ir::ExprId> loads(ir::ExprId id);
  bool readsSubject(ir::ExprId id);
  /// Whether the clause is about amounts, as against kinds and flags.
  bool isQuantitative(Clause clause);
  /// Whether it reads only what tells one kind of query from another, or nothing.
  bool isInternal(ir::ExprId id);
  /// `id` without the Not nodes and comparisons with true or false that surround it.
  [[nodiscard]] Clause stripped(Clause clause) const;
  /// The labelled predicates that make `id` hold.
  void labels(ir::ExprId id, std::vector<std::string>& out);

 private:
  std::vector<Blame> blame(Clause clause, bool labelled);
  std::vector<Blame> blameAlternatives(const ir::ExprNode& node, bool wanted, bool labelled);
  void addLoads(ir::ExprId id, std::vector<ir::ExprId>& seen, std::vector<ir::ExprId>& out);

  const ir::Pool& pool_;
  ir::Evaluator evaluator_;
};

/// Appends those of `more` that `all` lacks.
template <class Item>
void addNew(std::vector<Item>& all, std::vector<Item> more) {
  for (Item& each : more) {
    if (std::ranges::find(all, each) == all.end()) all.push_back(std::move(each));
  }
}

size_t clauseCount(const std::vector<Blame>& blames);
/// Whether `load` is the context's architecture, which is a name although it is stored as a number.
bool isArchitecture(const ir::Pool& pool, ir::ExprId load);

}  // namespace predjit::runtime
