// What is known to hold at some point, and what follows from it.
#pragma once

#include "ir/passes/domain.hpp"

namespace predjit::ir {

class Facts {
 public:
  /// It starts with all that `outer` knows, which must outlive it.
  explicit Facts(Pool& pool, const Facts* outer = nullptr) : pool_(&pool), outer_(outer) {}

  void assume(ExprId test);

  /// A constant in place of `id` if the facts settle its value, or else `id`. A rule for a Rewriter.
  ExprId operator()(ExprId id) const;

 private:
  template <class T>
  const T* find(IdMap<T> Facts::* map, ExprId id) const {
    for (const Facts* facts = this; facts != nullptr; facts = facts->outer_) {
      if (const T* found = (facts->*map).find(id)) return found;
    }
    return nullptr;
  }

  Pool* pool_;
  const Facts* outer_;
  IdMap<bool> verdicts_;
  IdMap<Domain> domains_;
  IdMap<uint64_t> divisors_;
};

}  // namespace predjit::ir
