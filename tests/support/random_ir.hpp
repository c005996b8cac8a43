// Seeded random IR, and subjects to run it on. One seed keeps to a few fields and constants and repeats its own
// subexpressions, so that the passes' rules fire and the subjects land on both sides of every boundary.
#pragma once

#include "ir/module.hpp"
#include "ir/passes/passes.hpp"
#include "tests/support/random.hpp"

namespace predjit::test {

/// A field of every Storage, and an unsigned and a signed enum.
const std::shared_ptr<const Schema>& randomSubjectSchema();
const std::shared_ptr<const Schema>& randomContextSchema();

/// The bytes of a subject or a context, aligned for any field.
using Struct = std::vector<uint64_t>;

/// Equal bits, or two NaNs: which NaN an operation gives is not defined.
bool sameValue(Type type, ir::Bits a, ir::Bits b);

/// What the root yields, in row order and with repeats: a solution's index, or ~position for a child. A table that
/// yields anything adds the values of its keys. No pass may change this list.
std::vector<int64_t> yieldOf(const ir::Module& module, const Struct& subject, const Struct& context);

/// How the two modules differ on these subjects, in a solution's or a definition's value or in `yieldOf`. Empty if not.
std::string differenceOf(const ir::Module& before, const ir::Module& after, std::span<const Struct> subjects,
                         const Struct& context);

class RandomIr : private Random {
 public:
  /// Without a pool it makes one, over the two schemas above.
  explicit RandomIr(uint64_t seed, std::shared_ptr<ir::Pool> pool = nullptr);

  [[nodiscard]] const std::shared_ptr<ir::Pool>& pool() const { return pool_; }

  /// Any Op may occur, with raw shapes such as an And of one operand or a sum of two constants.
  ir::ExprId expr(Type type, int depth = 4);
  /// `count` definitions, most of them predicates.
  ir::Module definitions(int count);
  /// Solutions, children, and nested nodes of which some are tables and some are shared.
  ir::Module library();

  Struct subject() { return fill(pool_->schema(ir::Space::Subject)); }
  Struct context() { return fill(pool_->schema(ir::Space::Context)); }
  /// Some of the fields of `context`.
  ir::Bindings bindings(const Struct& context);

 private:
  Type numberType();
  ir::Bits bits(Type type);
  ir::ExprId constant(Type type) { return pool_->constant(type, bits(type)); }
  ir::ExprId field(Type type);
  ir::ExprId test(int depth);
  ir::ExprId junction(ir::Op op, int depth);
  ir::ExprId condition(int depth);
  ir::ExprId number(Type type, int depth);
  Tree label();
  ir::Node node(const ir::Module& module);
  Struct fill(const Schema& schema);

  std::shared_ptr<ir::Pool> pool_;
  std::vector<uint64_t> landmarks_;
  std::vector<ir::ExprId> fields_[5], made_[5];  // By Type.
};

}  // namespace predjit::test
