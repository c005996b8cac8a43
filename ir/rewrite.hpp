// Rewrites expressions from the leaves up, visiting each distinct node once.
#pragma once

#include <boost/container/small_vector.hpp>
#include <utility>
#include <vector>

#include "ir/pool.hpp"

namespace predjit::ir {

using Operands = boost::container::small_vector<ExprId, 16>;
inline std::span<const ExprId> spanOf(const Operands& operands) { return {operands.data(), operands.size()}; }

/// A flat map from expressions. Passes spend most of their time here, and std::unordered_map allocates per entry.
template <class T>
class IdMap {
 public:
  /// Valid until the next `set`.
  [[nodiscard]] const T* find(ExprId id) const {
    const std::optional<Entry>& slot = slots_[slotOf(id)];
    return slot ? &slot->second : nullptr;
  }

  void set(ExprId id, T value) {
    if (++size_ * 2 > slots_.size()) {
      for (std::optional<Entry>& old : std::exchange(slots_, std::vector<std::optional<Entry>>(slots_.size() * 4))) {
        if (old) slots_[slotOf(old->first)] = std::move(old);
      }
    }
    slots_[slotOf(id)].emplace(id, std::move(value));
  }

 private:
  using Entry = std::pair<ExprId, T>;

  [[nodiscard]] size_t slotOf(ExprId id) const {
    size_t slot = indexOf(id) * uint64_t{0x9e3779b97f4a7c15} >> 32;
    while (slots_[slot &= slots_.size() - 1] && slots_[slot]->first != id) ++slot;
    return slot;
  }

  std::vector<std::optional<Entry>> slots_ = std::vector<std::optional<Entry>>(32);
  size_t size_ = 0;
};

/// `rule` gets each node, in pool `to`, once its operands are rewritten, and returns what takes its place.
template <class Rule>
class Rewriter {
 public:
  Rewriter(const Pool& from, Pool& to, Rule rule) : from_(from), to_(to), rule_(std::move(rule)) {}
  Rewriter(Pool& pool, Rule rule) : Rewriter(pool, pool, std::move(rule)) {}

  ExprId operator()(ExprId id) {
    if (const ExprId* found = done_.find(id)) return *found;
    const ExprNode& node = from_[id];
    Operands operands;
    bool same = &from_ == &to_;
    for (const ExprId operand : node.operands()) {
      operands.push_back((*this)(operand));
      same = same && operands.back() == operand;
    }
    const ExprId result = rule_(same ? id : to_.rebuild(node, spanOf(operands)));
    done_.set(id, result);
    return result;
  }

 private:
  const Pool& from_;
  Pool& to_;
  Rule rule_;
  IdMap<ExprId> done_;
};

/// The distinct nodes under `roots`, operands before their users.
std::vector<ExprId> reachable(const Pool& pool, std::span<const ExprId> roots);

}  // namespace predjit::ir
