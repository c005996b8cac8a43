// Expressions as Z3 terms that mean exactly what ir/arithmetic.hpp computes: integers are 64-bit vectors, and floats
// are IEEE numbers rounded to nearest.
#pragma once

#include <z3++.h>

#include <unordered_map>

#include "analysis/smt/api.hpp"

namespace predjit::smt {

class Encoder {
 public:
  Encoder(z3::context& context, const ir::Pool& pool) : context_(context), pool_(pool) {}

  z3::expr operator()(ir::ExprId id);
  [[nodiscard]] z3::expr constant(Type type, ir::Bits bits) const;

  /// From now on `term` stands for `id`, whose operands are not looked at.
  void define(ir::ExprId id, const z3::expr& term) { terms_.insert_or_assign(id, term); }

  /// Each field that has been met, with the variable that holds its bytes.
  [[nodiscard]] const std::vector<std::pair<ir::ExprId, z3::expr>>& fields() const { return fields_; }

 private:
  z3::expr encode(ir::ExprId id);
  z3::expr load(ir::ExprId id);
  z3::expr onIntegers(ir::Op op, bool isSigned, const z3::expr& a, const z3::expr& b) const;
  z3::expr onFloats(ir::Op op, const z3::expr& a, const z3::expr& b) const;
  z3::expr converted(Type to, Type from, const z3::expr& value) const;
  z3::expr saturated(Type to, Type from, const z3::expr& value) const;

  [[nodiscard]] z3::expr wrap(Z3_ast term) const;
  [[nodiscard]] z3::expr word(uint64_t value) const { return context_.bv_val(value, 64); }
  [[nodiscard]] z3::expr nearest() const { return wrap(Z3_mk_fpa_rne(context_)); }
  [[nodiscard]] z3::sort floatSort(Type type) const;

  z3::context& context_;
  const ir::Pool& pool_;
  std::unordered_map<ir::ExprId, z3::expr> terms_;
  std::vector<std::pair<ir::ExprId, z3::expr>> fields_;
};

/// A solver for encoded terms that keeps to `budget` and leaves the process's signals alone.
z3::solver solverFor(z3::context& context, Budget budget);

}  // namespace predjit::smt
