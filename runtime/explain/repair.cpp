#include "runtime/explain/repair.hpp"

#include <algorithm>
#include <map>

#include "frontend/gemm/problem_builder.hpp"
#include "ir/arithmetic.hpp"
#include "ir/text/syntax.hpp"
#include "runtime/explain/blame.hpp"

namespace predjit::runtime {
namespace {

using ir::Bits;
using ir::ExprId;
using ir::Op;

constexpr size_t kVariants = 6;    // Kept at each junction.
constexpr int kRounds = 8;         // Over an And, as mending one operand may break another.
constexpr uint32_t kSteps = 4000;  // Clauses looked at for one condition.
constexpr Bits kLargestSize = Bits{1} << 40;

const Field* subjectField(const ir::Pool& pool, ExprId id) {
  return pool[id].op == Op::Load && pool[id].location().space == ir::Space::Subject ? pool.fieldOf(id) : nullptr;
}

// Nothing if the value does not fit the field.
std::optional<Bytes> with(Bytes subject, const Field& field, Bits bits) {
  ir::storeField(subject.data(), field.storage, field.offset, bits);
  if (ir::loadField(subject.data(), field.storage, field.offset) != bits) return std::nullopt;
  return subject;
}

class Mender {
 public:
  Mender(const ir::Pool& pool, const Bytes& original, const void* context)
      : pool_(pool), original_(original), context_(context), customs_(customsFor(pool.schema(ir::Space::Subject))) {}

  std::vector<Bytes> mend(Clause clause, const Bytes& subject) {
    Examiner examiner(pool_, subject.data(), context_);
    const auto [id, wanted] = clause = examiner.stripped(clause);
    if (examiner.holds(id) == wanted) return {subject};
    if (++steps_ > kSteps) return {};
    const ir::ExprNode& node = pool_[id];
    std::vector<Bytes> found;
    if (node.op == Op::Named || node.op == Op::Select) {
      found = mend({examiner.source(id), wanted}, subject);
    } else if (!ir::isJunction(node.op)) {
      found = candidates(examiner, clause, subject);
    } else if ((node.op == Op::Or) == wanted) {
      for (const ExprId operand : node.operands()) addNew(found, mend({operand, wanted}, subject));
    } else {
      found = mendAll(node, clause, subject);
    }
    std::erase_if(found, [&](const Bytes& each) { return !meets(clause, each); });
    return cheapest(std::move(found));
  }

 private:
  [[nodiscard]] std::vector<Bytes> cheapest(std::vector<Bytes> variants) const {
    if (variants.size() <= kVariants) return variants;
    std::multimap<double, Bytes> byCost;
    for (Bytes& each : variants) {
      const double cost = customs_.cost(changesBetween(pool_.schema(ir::Space::Subject), original_, each, each));
      byCost.emplace(cost, std::move(each));
    }
    variants.clear();
    while (variants.size() < kVariants) variants.push_back(std::move(byCost.extract(byCost.begin()).mapped()));
    return variants;
  }

  [[nodiscard]] bool meets(Clause clause, const Bytes& subject) const {
    return ir::Evaluator(pool_, subject.data(), context_).holds(clause.id) == clause.wanted;
  }

  std::vector<Bytes> mendAll(const ir::ExprNode& node, Clause whole, const Bytes& subject) {
    std::vector<Bytes> variants{subject};
    const auto done = [&](const Bytes& each) { return meets(whole, each); };
    for (int round = 0; round < kRounds && !std::ranges::all_of(variants, done); ++round) {
      for (const ExprId operand : node.operands()) {
        std::vector<Bytes> next;
        for (const Bytes& each : variants) addNew(next, mend({operand, whole.wanted}, each));
        variants = cheapest(std::move(next));
      }
    }
    return variants;
  }

  // The value of an integer field nearest to its own, going up or down, with which the clause is met. It assumes that
  // the clause changes its verdict only once in that direction.
  std::optional<Bytes> bisect(Clause clause, const Bytes& subject, const Field& field, Bits limit) {
    const auto passes = [&](Bits value) {
      const std::optional<Bytes> tried = with(subject, field, value);
      return tried && meets(clause, *tried);
    };
    Bits bad = ir::loadField(subject.data(), field.storage, field.offset), good = bad;
    if (bad > kLargestSize) return std::nullopt;
    do {
      if (good == limit) return std::nullopt;
      good = limit > bad ? std::min(limit, good * 2 + 1) : std::max(limit, good / 2);
    } while (!passes(good));
    for (Bits middle = 0; (middle = (good + bad) / 2) != good && middle != bad;) (passes(middle) ? good : bad) = middle;
    return with(subject, field, good);
  }

  // Values of `field` that may meet a test of it against `other`.
  static std::vector<Bits> valuesNear(const Field& field, Type otherType, Bits other) {
    const Type type = ir::typeOf(field.storage);
    const Bits same = ir::converted(type, otherType, other), one = ir::converted(type, Type::U64, 1);
    std::vector<Bits> values{same};
    if (const EnumType* names = ir::text::enumOf(field)) {
      for (const Enumerator& each : names->values) values.push_back(each.value);
    } else {
      values.push_back(ir::binary(Op::Add, type, same, one));
      if (same != 0 || type != Type::U64) values.push_back(ir::binary(Op::Sub, type, same, one));
    }
    return values;
  }

  std::vector<Bytes> candidates(Examiner& examiner, Clause clause, const Bytes& subject) {
    std::vector<Bytes> found;
    const auto settable = [&](ExprId id) {
      const Field* field = subjectField(pool_, examiner.source(id));
      return field != nullptr && customs_.isSettable(*field) ? field : nullptr;
    };
    const auto offer = [&](const Field& field, Bits bits) {
      std::optional<Bytes> tried = with(subject, field, bits);
      return tried && meets(clause, *tried) && (found.push_back(std::move(*tried)), true);
    };

    const ir::ExprNode& node = pool_[clause.id];
    if (const Field* flag = settable(clause.id)) offer(*flag, clause.wanted ? 1 : 0);
    if (const Field* field = node.op == Op::In ? settable(node[0]) : nullptr) {
      for (Bits value = 0; value < 64 && found.size() < 2; ++value) {
        if (ir::text::enumOf(*field) == nullptr || field->enumType.numbered(value) != nullptr) offer(*field, value);
      }
    }
    if (!ir::isComparison(node.op)) return found;

    for (const int side : {0, 1}) {
      const ir::ExprNode& term = pool_[examiner.source(node[side])];
      if (const Field* field = settable(node[side])) {
        const ExprId other = node[1 - side];
        for (const Bits value : valuesNear(*field, pool_[other].type, examiner.value(other))) {
          if (offer(*field, value)) break;
        }
      } else if (const Field* dividend = term.op == Op::Rem ? settable(term[0]) : nullptr) {
        const Bits value = examiner.value(term[0]), divisor = examiner.value(term[1]);
        const Bits next = value - examiner.value(node[side]) + examiner.value(node[1 - side]);
        offer(*dividend, !clause.wanted || node.op != Op::Eq ? value + 1 : next > value ? next : next + divisor);
      }
    }
    if (!found.empty()) return found;

    for (const ExprId load : examiner.loads(clause.id)) {
      const Field* field = settable(load);
      if (field == nullptr || !ir::isInteger(pool_[load].type) || ir::text::enumOf(*field) != nullptr) continue;
      for (const Bits limit : {Bits{1}, kLargestSize}) {
        if (std::optional<Bytes> tried = bisect(clause, subject, *field, limit)) found.push_back(std::move(*tried));
      }
    }
    return found;
  }

  const ir::Pool& pool_;
  const Bytes& original_;
  const void* context_;
  const Customs& customs_;
  uint32_t steps_ = 0;
};

}  // namespace

Bytes bytesOf(const void* subject, const Schema& schema) {
  const auto* first = static_cast<const std::byte*>(subject);
  return {first, first + schema.size()};
}

double doublings(const Change& change) {
  if (!change.from.isInteger() || !change.to.isInteger()) return 0;
  return std::abs(std::log2((std::abs(change.to.asDouble()) + 1) / (std::abs(change.from.asDouble()) + 1)));
}

double Customs::cost(const std::vector<Change>& changes) const {
  double total = 0;
  for (const Change& change : changes) total += change.to.isInteger() ? 2 - 1 / (1 + doublings(change)) : 1.5;
  return total;
}

std::vector<Change> changesBetween(const Schema& schema, const Bytes& original, const Bytes& asked,
                                   const Bytes& changed) {
  std::vector<Change> changes;
  for (const Field& field : schema.fields()) {
    const auto in = [&](const Bytes& subject) { return ir::loadField(subject.data(), field.storage, field.offset); };
    if (in(original) == in(changed)) continue;
    changes.push_back({field.name, frontend::decodeField(field, original.data()),
                       frontend::decodeField(field, changed.data()), in(original) == in(asked)});
  }
  return changes;
}

std::vector<Bytes> repairs(const ir::Pool& pool, ExprId condition, const Bytes& subject, const void* context) {
  return Mender(pool, subject, context).mend({condition, true}, subject);
}

std::optional<Bytes> withKey(const ir::Pool& pool, std::span<const ExprId> keys, std::span<const int64_t> values,
                             Bytes subject, const void* context) {
  const Bytes original = subject;
  Examiner examiner(pool, original.data(), context);
  for (size_t i = 0; i < values.size(); ++i) {
    if (examiner.value(keys[i]) == static_cast<Bits>(values[i])) continue;
    const Field* field = subjectField(pool, examiner.source(keys[i]));
    std::optional<Bytes> changed = field != nullptr ? with(subject, *field, values[i]) : std::nullopt;
    if (!changed) return std::nullopt;
    subject = std::move(*changed);
  }
  return subject;
}

}  // namespace predjit::runtime
