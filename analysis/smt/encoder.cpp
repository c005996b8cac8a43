#include "analysis/smt/encoder.hpp"

#include "ir/arithmetic.hpp"
#include "ir/strings.hpp"

namespace predjit::smt {

using ir::Op;

z3::expr Encoder::wrap(Z3_ast term) const {
  context_.check_error();
  return {context_, term};
}

z3::sort Encoder::floatSort(Type type) const {
  return type == Type::F32 ? context_.fpa_sort(8, 24) : context_.fpa_sort(11, 53);
}

z3::expr Encoder::constant(Type type, ir::Bits bits) const {
  if (type == Type::Bool) return context_.bool_val(bits != 0);
  if (ir::isInteger(type)) return word(bits);
  return wrap(Z3_mk_fpa_to_fp_bv(context_, context_.bv_val(bits, type == Type::F32 ? 32 : 64), floatSort(type)));
}

z3::expr Encoder::operator()(ir::ExprId id) {
  const auto found = terms_.find(id);
  return found != terms_.end() ? found->second : terms_.emplace(id, encode(id)).first->second;
}

z3::expr Encoder::load(ir::ExprId id) {
  const Type type = pool_[id].type;
  const Storage storage = pool_[id].location().storage;
  const unsigned width = type == Type::Bool ? 1 : 8 * sizeOf(storage);
  const z3::expr bytes = context_.bv_const(cat("field", ir::indexOf(id)).c_str(), width);
  fields_.emplace_back(id, bytes);
  if (type == Type::Bool) return bytes == context_.bv_val(1, 1);
  if (ir::isFloat(type)) return wrap(Z3_mk_fpa_to_fp_bv(context_, bytes, floatSort(type)));
  return type == Type::I64 ? z3::sext(bytes, 64 - width) : z3::zext(bytes, 64 - width);
}

z3::expr Encoder::onIntegers(Op op, bool isSigned, const z3::expr& a, const z3::expr& b) const {
  const auto below = [&](const z3::expr& x, const z3::expr& y) { return isSigned ? x < y : z3::ult(x, y); };
  const z3::expr zero = word(0), one = word(1);
  switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::BitAnd: return a & b;
    case Op::Div: return z3::ite(b == zero, zero, isSigned ? a / b : z3::udiv(a, b));
    case Op::Rem: return z3::ite(b == zero, a, isSigned ? z3::srem(a, b) : z3::urem(a, b));
    case Op::CeilDiv: return z3::ite(b == zero, zero, z3::udiv(a, b) + z3::ite(z3::urem(a, b) == zero, zero, one));
    case Op::Min: return z3::ite(below(b, a), b, a);
    case Op::Max: return z3::ite(below(a, b), b, a);
    case Op::Eq: return a == b;
    case Op::Ne: return !(a == b);
    case Op::Lt: return below(a, b);
    case Op::Le: return !below(b, a);
    case Op::Gt: return below(b, a);
    case Op::Ge: return !below(a, b);
    default: return (z3::lshr(b, a) & one) == one;  // In. A shift by 64 or more gives 0.
  }
}

z3::expr Encoder::onFloats(Op op, const z3::expr& a, const z3::expr& b) const {
  const auto rounded = [&](auto make) { return wrap(make(context_, nearest(), a, b)); };
  switch (op) {
    case Op::Add: return rounded(Z3_mk_fpa_add);
    case Op::Sub: return rounded(Z3_mk_fpa_sub);
    case Op::Mul: return rounded(Z3_mk_fpa_mul);
    case Op::Div: return rounded(Z3_mk_fpa_div);
    // Not Z3's own min and max, which treat NaN and the zeros otherwise than the C++ library.
    case Op::Min: return z3::ite(onFloats(Op::Lt, b, a), b, a);
    case Op::Max: return z3::ite(onFloats(Op::Lt, a, b), b, a);
    case Op::Eq: return wrap(Z3_mk_fpa_eq(context_, a, b));
    case Op::Ne: return !onFloats(Op::Eq, a, b);
    case Op::Lt: return wrap(Z3_mk_fpa_lt(context_, a, b));
    case Op::Le: return wrap(Z3_mk_fpa_leq(context_, a, b));
    default: return onFloats(op == Op::Gt ? Op::Lt : Op::Le, b, a);
  }
}

z3::expr Encoder::saturated(Type to, Type from, const z3::expr& value) const {
  const ir::Bits least = to == Type::U64 ? 0 : ir::Bits{1} << 63, greatest = least - 1;
  const auto asFloat = [&](ir::Bits bound) { return constant(from, ir::converted(from, to, bound)); };
  const z3::expr towardZero = wrap(Z3_mk_fpa_rtz(context_));
  const z3::expr within =
      wrap((to == Type::U64 ? Z3_mk_fpa_to_ubv : Z3_mk_fpa_to_sbv)(context_, towardZero, value, 64));
  return z3::ite(onFloats(Op::Ne, value, value), word(0),
                 z3::ite(onFloats(Op::Le, value, asFloat(least)), word(least),
                         z3::ite(onFloats(Op::Ge, value, asFloat(greatest)), word(greatest), within)));
}

z3::expr Encoder::converted(Type to, Type from, const z3::expr& value) const {
  if (to == from || (ir::isInteger(to) && ir::isInteger(from))) return value;
  if (from == Type::Bool) return z3::ite(value, constant(to, ir::converted(to, from, 1)), constant(to, 0));
  if (to == Type::Bool) return ir::isFloat(from) ? onFloats(Op::Ne, value, constant(from, 0)) : value != word(0);
  if (ir::isInteger(to)) return saturated(to, from, value);
  const auto make = from == Type::U64   ? Z3_mk_fpa_to_fp_unsigned
                    : from == Type::I64 ? Z3_mk_fpa_to_fp_signed
                                        : Z3_mk_fpa_to_fp_float;
  return wrap(make(context_, nearest(), value, floatSort(to)));
}

z3::expr Encoder::encode(ir::ExprId id) {
  const ir::ExprNode& node = pool_[id];
  z3::expr_vector in(context_);
  for (const ir::ExprId operand : node.operands()) in.push_back((*this)(operand));
  switch (node.op) {
    case Op::Const: return constant(node.type, node.payload);
    case Op::Load: return load(id);
    case Op::Named: return in[0];
    case Op::Not: return !in[0];
    case Op::And: return z3::mk_and(in);
    case Op::Or: return z3::mk_or(in);
    case Op::Select: return z3::ite(in[0], in[1], in[2]);
    case Op::Cast: return converted(node.type, pool_[node[0]].type, in[0]);
    case Op::Ceil:
    case Op::Floor: {
      const z3::expr direction = wrap((node.op == Op::Ceil ? Z3_mk_fpa_rtp : Z3_mk_fpa_rtn)(context_));
      return wrap(Z3_mk_fpa_round_to_integral(context_, direction, in[0]));
    }
    case Op::Lookup: {
      z3::expr found = word(0);
      for (int i = static_cast<int>(node.count) - 1; i > 0; --i) {
        // The assignment of a temporary leaks a reference in Z3 4.8.
        const z3::expr next = z3::ite(in[0] == word(i - 1), in[i], found);
        found = next;
      }
      return found;
    }
    default: {
      const Type type = pool_[node[0]].type;
      return ir::isFloat(type) ? onFloats(node.op, in[0], in[1]) : onIntegers(node.op, type == Type::I64, in[0], in[1]);
    }
  }
}

z3::solver solverFor(z3::context& context, Budget budget) {
  const auto tactic = [&](const char* name) { return z3::tactic(context, name); };
  // Floats become bit vectors, and a conversion that SMT-LIB leaves unspecified becomes a function that `qfufbv` takes.
  z3::solver solver = (tactic("simplify") & tactic("propagate-values") & tactic("fpa2bv") & tactic("simplify") &
                       z3::cond(z3::probe(context, "is-qfbv"), tactic("qfbv"), tactic("qfufbv")))
                          .mk_solver();
  z3::params limits(context);
  limits.set("ctrl_c", false);
  if (budget.milliseconds != 0) limits.set("timeout", budget.milliseconds);
  if (budget.steps != 0) limits.set("rlimit", budget.steps);
  solver.set(limits);
  return solver;
}

}  // namespace predjit::smt
