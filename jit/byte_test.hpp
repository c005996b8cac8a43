// Sees a test that reads one byte of the subject, however it is written, as the set of values that pass.
#pragma once

#include <bitset>

#include "ir/evaluate.hpp"
#include "ir/rewrite.hpp"

namespace predjit::jit {

/// The bytes for which `(byte & mask) - low <= span`, in 8 bits. By default that is all of them.
struct ByteRange {
  uint8_t mask = 0, low = 0, span = 0;
};

struct ByteTest {
  ir::ExprId field;
  uint32_t offset;
  std::bitset<256> passes;

  [[nodiscard]] std::optional<ByteRange> asRange() const {
    uint8_t mask = 0;
    for (unsigned value = 0; value < 256; ++value) {
      for (unsigned bit = 1; bit < 256; bit *= 2) mask |= passes[value] != passes[value ^ bit] ? bit : 0;
    }
    if (mask == 0) return passes[0] ? std::optional(ByteRange{}) : std::nullopt;
    // Going round the values that the mask leaves, those that pass must start once, and so end once.
    uint8_t value = 0, first = 0, last = 0, starts = 0;
    do {
      const uint8_t next = (value - mask) & mask;
      if (passes[value] && !passes[next]) last = value;
      if (!passes[value] && passes[next]) first = next, ++starts;
      value = next;
    } while (value != 0);
    return starts == 1 ? std::optional(ByteRange{mask, first, static_cast<uint8_t>(last - first)}) : std::nullopt;
  }
};

class ByteTests {
 public:
  explicit ByteTests(const ir::Pool& pool) : pool_(pool) {}

  /// `test` is a Bool.
  std::optional<ByteTest> operator()(ir::ExprId test) {
    if (known_.find(test) == nullptr) known_.set(test, examine(test));
    return *known_.find(test);
  }

 private:
  [[nodiscard]] std::optional<ByteTest> examine(ir::ExprId test) const {
    constexpr uint32_t kMaxWeight = 256;
    if (pool_[test].weight > kMaxWeight) return std::nullopt;
    std::optional<ir::ExprId> field;
    for (const ir::ExprId id : ir::reachable(pool_, {&test, 1})) {
      if (pool_[id].op != ir::Op::Load) continue;
      const ir::Location at = pool_[id].location();
      if (field || at.space != ir::Space::Subject || (at.storage != Storage::U8 && at.storage != Storage::Bool))
        return std::nullopt;
      field = id;
    }
    if (!field) return std::nullopt;
    ByteTest found{*field, pool_[*field].location().offset, {}};
    std::vector<uint8_t> subject(found.offset + 1);
    for (unsigned value = 0; value < 256; ++value) {
      subject.back() = value;
      found.passes[value] = ir::Evaluator(pool_, subject.data()).value(test) != 0;
    }
    return found;
  }

  const ir::Pool& pool_;
  ir::IdMap<std::optional<ByteTest>> known_;
};

}  // namespace predjit::jit
