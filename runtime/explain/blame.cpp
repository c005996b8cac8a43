#include "runtime/explain/blame.hpp"

#include <algorithm>

#include "ir/strings.hpp"
#include "ir/text/syntax.hpp"

namespace predjit::runtime {
namespace {

using ir::ExprId;
using ir::Op;

// Keeps the items for which `test` holds, unless that would leave none.
template <class Item, class Test>
void prefer(std::vector<Item>& items, Test test) {
  if (std::ranges::any_of(items, test)) std::erase_if(items, std::not_fn(test));
}

bool inContext(const ir::Pool& pool, ExprId load, std::string_view prefix) {
  const Field* field = pool.fieldOf(load);
  return field != nullptr && pool[load].location().space == ir::Space::Context && field->name.starts_with(prefix);
}

}  // namespace

bool isArchitecture(const ir::Pool& pool, ExprId load) {
  return inContext(pool, load, "device.arch") && pool[load].type != Type::Bool;
}

size_t clauseCount(const std::vector<Blame>& blames) {
  size_t count = 0;
  for (const Blame& blame : blames) count += blame.clauses.size();
  return count;
}

ExprId Examiner::source(ExprId id) {
  for (;;) {
    const ir::ExprNode& node = pool_[id];
    if (node.op == Op::Select) {
      id = node[holds(node[0]) ? 1 : 2];
    } else if (node.op == Op::Named || (node.op == Op::Cast && !ir::isFloat(pool_[node[0]].type))) {
      id = node[0];
    } else {
      return id;
    }
  }
}

void Examiner::addLoads(ExprId id, std::vector<ExprId>& seen, std::vector<ExprId>& out) {
  id = source(id);
  const auto place = std::ranges::lower_bound(seen, id);
  if (place != seen.end() && *place == id) return;
  seen.insert(place, id);
  if (pool_[id].op == Op::Load) out.push_back(id);
  for (const ExprId operand : pool_[id].operands()) addLoads(operand, seen, out);
}

std::vector<ExprId> Examiner::loads(ExprId id) {
  std::vector<ExprId> seen, out;
  addLoads(id, seen, out);
  return out;
}

bool Examiner::isInternal(ExprId id) {
  return std::ranges::all_of(loads(id), [&](ExprId load) { return inContext(pool_, load, "query."); });
}

bool Examiner::readsSubject(ExprId id) {
  return std::ranges::any_of(loads(id),
                             [&](ExprId load) { return pool_[load].location().space == ir::Space::Subject; });
}

bool Examiner::isQuantitative(Clause clause) {
  return ir::isComparison(pool_[clause.id].op) && std::ranges::any_of(loads(clause.id), [&](ExprId load) {
           // A single byte is a mode, even if its values have no names.
           const Field& field = *pool_.fieldOf(load);
           return sizeOf(field.storage) > 1 && ir::text::enumOf(field) == nullptr && !isArchitecture(pool_, load);
         });
}

Clause Examiner::stripped(Clause clause) const {
  for (;;) {
    const ir::ExprNode& node = pool_[clause.id];
    if (node.op == Op::Not) {
      clause = {node[0], !clause.wanted};
    } else if ((node.op == Op::Eq || node.op == Op::Ne) && (node[1] == ir::kTrue || node[1] == ir::kFalse)) {
      clause = {node[0], clause.wanted == ((node.op == Op::Eq) == (node[1] == ir::kTrue))};
    } else {
      return clause;
    }
  }
}

std::vector<Blame> Examiner::blame(ExprId id) { return blame({id, true}, false); }

std::vector<Blame> Examiner::blame(Clause clause, bool labelled) {
  const auto [id, wanted] = clause = stripped(clause);
  if (holds(id) == wanted) return {};
  const ir::ExprNode& node = pool_[id];
  if (node.op == Op::Select) return blame({node[holds(node[0]) ? 1 : 2], wanted}, labelled);
  if (node.op == Op::Named) {
    std::vector<Blame> inner{{id, !wanted, {}}};
    for (Blame& each : blame({node[0], wanted}, true)) {
      if (!each.label) inner[0].clauses.push_back(each.clauses[0]);
      if (each.label) inner.push_back(std::move(each));
    }
    if (inner[0].clauses.empty()) inner.erase(inner.begin());
    return inner;
  }
  if (!ir::isJunction(node.op) || node.count == 0) return {{std::nullopt, false, {clause}}};
  if ((node.op == Op::Or) == wanted) return blameAlternatives(node, wanted, labelled);
  std::vector<Blame> all;
  for (const ExprId operand : node.operands()) addNew(all, blame({operand, wanted}, labelled));
  return all;
}

// Every alternative fails. Within one predicate most are exemptions, as in `beta == 0 || the offsets fit`, and the
// test that the predicate is named for is the one on amounts, or else the last.
std::vector<Blame> Examiner::blameAlternatives(const ir::ExprNode& node, bool wanted, bool labelled) {
  std::vector<std::vector<Blame>> alternatives;
  const auto gather = [&](const auto& self, const ir::ExprNode& junction) -> void {
    for (const ExprId operand : junction.operands()) {
      if (pool_[operand].op == node.op && pool_[operand].count != 0) {
        self(self, pool_[operand]);
      } else {
        alternatives.push_back(blame({operand, wanted}, labelled));
      }
    }
  };
  gather(gather, node);

  prefer(alternatives, [&](const std::vector<Blame>& each) {
    return std::ranges::all_of(each, [&](const Blame& one) { return one.label || !isInternal(one.clauses[0].id); });
  });
  if (labelled) {
    prefer(alternatives, [&](const std::vector<Blame>& each) {
      return std::ranges::any_of(each, [&](const Blame& one) {
        return isQuantitative(one.clauses[0]) &&
               (pool_[one.clauses[0].id].op != Op::Eq || pool_[pool_[one.clauses[0].id][0]].op == Op::Rem);
      });
    });
  }
  if (labelled) return alternatives.back();
  const size_t fewest = clauseCount(std::ranges::min(alternatives, {}, clauseCount));
  prefer(alternatives, [&](const std::vector<Blame>& each) { return clauseCount(each) == fewest; });
  std::vector<Blame> all;
  for (std::vector<Blame>& each : alternatives) addNew(all, std::move(each));
  return all;
}

void Examiner::labels(ExprId id, std::vector<std::string>& out) {
  const ir::ExprNode& node = pool_[id];
  if (node.op == Op::Named) {
    out.push_back(node.label().text());
  } else if (node.op == Op::Not && pool_[node[0]].op == Op::Named) {
    out.push_back(cat("Not(", pool_[node[0]].label().text(), ')'));
  } else if (node.op == Op::Select) {
    labels(node[holds(node[0]) ? 1 : 2], out);
  } else if (ir::isJunction(node.op)) {
    for (const ExprId operand : node.operands()) {
      if (holds(operand)) labels(operand, out);
    }
  }
}

}  // namespace predjit::runtime
