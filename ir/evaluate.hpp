// The expression interpreter. On unsimplified IR it is the reference for every pass and for the JIT.
#pragma once

#include <array>

#include "ir/pool.hpp"

namespace predjit::ir {

/// Evaluates expressions on one subject, which must not change meanwhile. It allocates nothing.
class Evaluator {
 public:
  /// Sees the nodes that `pool` holds now. `context` and `record` may be null if nothing reads them.
  Evaluator(const Pool& pool, const void* subject, const void* context = nullptr, const void* record = nullptr)
      : nodes_(pool.nodes()), spaces_{subject, context, record} {}

  Bits value(ExprId id);

  /// Like `value`, but remembers recent verdicts: the solutions of a table share most of their tests.
  bool holds(ExprId id) {
    return remembered(id, [&] { return value(id) != 0; });
  }

 private:
  template <class Judge>
  [[gnu::always_inline]] bool remembered(ExprId id, Judge judge) {
    const uint32_t key = indexOf(id) << 1;
    uint32_t& slot = verdicts_[indexOf(id) % verdicts_.size()];
    if ((slot & ~1U) != key) slot = key | (judge() ? 1 : 0);
    return (slot & 1) != 0;
  }
  [[nodiscard]] Bits field(Location at) const;
  Bits operand(ExprId id);
  bool test(ExprId id);
  bool junction(const ExprNode& node);
  Bits compute(const ExprNode& node);

  const ExprNode* nodes_;
  std::array<const void*, 3> spaces_;
  std::array<uint32_t, 256> verdicts_{};  // id << 1 | verdict. Zero is true as it stands: kFalse is false.
};

}  // namespace predjit::ir
