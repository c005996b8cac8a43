// The C++ operators of predjit/expr.hpp.
#include <algorithm>

#include "ir/arithmetic.hpp"
#include "ir/rewrite.hpp"
#include "predjit/error.hpp"

namespace predjit {

using ir::ExprId;
using ir::Op;

Expr::Expr(ir::Pool& pool, ExprId id) : pool_(&pool), type_(pool[id].type), bits_(ir::indexOf(id)) {}

Expr Expr::literal(Type type, uint64_t bits) {
  Expr expr(bits);
  expr.type_ = type;
  return expr;
}

ExprId Expr::in(ir::Pool& pool) const {
  if (pool_ == nullptr) return pool.constant(type_, bits_);
  if (pool_ != &pool) throw Error("type-mismatch", "an expression mixes the fields of two different subjects");
  return ExprId{static_cast<uint32_t>(bits_)};
}

namespace {

// `literal` as a value of `type`, or unchanged if it is not a number that the type can hold.
Expr adapted(Expr literal, Type type) {
  const Type from = literal.type();
  if (literal.pool() != nullptr || from == type || from == Type::Bool || type == Type::Bool) return literal;
  if (ir::isInteger(type) && (ir::isFloat(from) || literal.bits() >> 63 != 0)) return literal;
  return cast(type, literal);
}

void unify(Expr& a, Expr& b) {
  b = adapted(b, a.type());
  a = adapted(a, b.type());
}

// Chains of && or || make one node, and literals that decide it leave no trace.
Expr join(Op op, Expr a, Expr b) {
  ir::resultType(op, std::array{a.type(), b.type()});
  const uint64_t decisive = op == Op::Or ? 1 : 0;
  if (a.pool() == nullptr) return a.bits() == decisive ? a : b;
  if (b.pool() == nullptr) return b.bits() == decisive ? b : a;
  ir::Pool& pool = *a.pool();
  const ir::ExprNode& left = pool[a.in(pool)];
  ir::Operands operands{a.in(pool)};
  if (left.op == op) operands.assign(left.operands().begin(), left.operands().end());
  operands.push_back(b.in(pool));
  return {pool, pool.make(op, ir::spanOf(operands))};
}

Expr foldLiterals(Op op, std::span<const Expr> operands) {
  std::vector<Type> types;
  types.reserve(operands.size());
  for (const Expr& operand : operands) types.push_back(operand.type());
  const Type type = ir::resultType(op, types);
  const auto bits = [&](size_t i) { return operands[i].bits(); };
  if (ir::isBinary(op)) return Expr::literal(type, ir::binary(op, types[0], bits(0), bits(1)));
  if (ir::isJunction(op)) {
    const auto isTrue = [](const Expr& operand) { return operand.bits() != 0; };
    return op == Op::And ? std::ranges::all_of(operands, isTrue) : std::ranges::any_of(operands, isTrue);
  }
  switch (op) {
    case Op::Not: return bits(0) == 0;
    case Op::Select: return operands[bits(0) != 0 ? 1 : 2];
    case Op::Lookup: return bits(0) < operands.size() - 1 ? bits(bits(0) + 1) : 0;
    default: return Expr::literal(type, ir::rounded(op, type, bits(0)));
  }
}

Expr applyTo(Op op, std::span<Expr> operands) {
  if ((ir::isBinary(op) || op == Op::Select) && operands.size() >= 2) unify(operands.end()[-2], operands.back());
  const auto pooled = std::ranges::find_if(operands, [](const Expr& operand) { return operand.pool() != nullptr; });
  if (pooled == operands.end()) return foldLiterals(op, operands);
  ir::Pool& pool = *pooled->pool();
  ir::Operands ids;
  for (const Expr& operand : operands) ids.push_back(operand.in(pool));
  return {pool, pool.make(op, ir::spanOf(ids))};
}

// Opening a library makes thousands of these, so they do not allocate.
template <class... Exprs>
Expr of(Op op, Exprs... operands) {
  std::array all{Expr(operands)...};
  return applyTo(op, all);
}

}  // namespace

Expr ir::apply(Op op, std::vector<Expr> operands) { return applyTo(op, operands); }

Expr operator+(Expr a, Expr b) { return of(Op::Add, a, b); }
Expr operator-(Expr a, Expr b) { return of(Op::Sub, a, b); }
Expr operator*(Expr a, Expr b) { return of(Op::Mul, a, b); }
Expr operator/(Expr a, Expr b) { return of(Op::Div, a, b); }
Expr operator%(Expr a, Expr b) { return of(Op::Rem, a, b); }
Expr operator&(Expr a, Expr b) { return of(Op::BitAnd, a, b); }
Expr operator==(Expr a, Expr b) { return of(Op::Eq, a, b); }
Expr operator!=(Expr a, Expr b) { return of(Op::Ne, a, b); }
Expr operator<(Expr a, Expr b) { return of(Op::Lt, a, b); }
Expr operator<=(Expr a, Expr b) { return of(Op::Le, a, b); }
Expr operator>(Expr a, Expr b) { return of(Op::Gt, a, b); }
Expr operator>=(Expr a, Expr b) { return of(Op::Ge, a, b); }
Expr operator&&(Expr a, Expr b) { return join(Op::And, a, b); }
Expr operator||(Expr a, Expr b) { return join(Op::Or, a, b); }
Expr operator!(Expr a) { return of(Op::Not, a); }
Expr minOf(Expr a, Expr b) { return of(Op::Min, a, b); }
Expr maxOf(Expr a, Expr b) { return of(Op::Max, a, b); }
Expr ceilDiv(Expr a, Expr b) { return of(Op::CeilDiv, adapted(a, Type::U64), b); }
Expr ceilOf(Expr a) { return of(Op::Ceil, a); }
Expr floorOf(Expr a) { return of(Op::Floor, a); }

Expr cast(Type type, Expr a) {
  if (a.type() == type) return a;
  if (a.pool() == nullptr) return Expr::literal(type, ir::converted(type, a.type(), a.bits()));
  return {*a.pool(), a.pool()->cast(type, a.in(*a.pool()))};
}

Expr choose(Expr condition, Expr ifTrue, Expr ifFalse) {
  if (condition.pool() != nullptr || condition.type() != Type::Bool) {
    return of(Op::Select, condition, ifTrue, ifFalse);
  }
  unify(ifTrue, ifFalse);
  return condition.bits() != 0 ? ifTrue : ifFalse;
}

Expr isOneOf(Expr a, const std::vector<Expr>& literals) {
  uint64_t mask = 0;
  Expr others = false;
  ir::Pool* pool = nullptr;
  ir::Operands tests;  // Joined at once, as a chain of || would copy them all at each step.
  for (const Expr& literal : literals) {
    if (a.type() == Type::U64 && literal.pool() == nullptr && ir::isInteger(literal.type()) && literal.bits() < 64) {
      mask |= uint64_t{1} << literal.bits();
    } else if (const Expr test = a == literal; test.pool() == nullptr) {
      others = others || test;
    } else {
      if (pool == nullptr) pool = test.pool();
      tests.push_back(test.in(*pool));
    }
  }
  if (pool != nullptr) others = others || Expr(*pool, pool->junction(Op::Or, ir::spanOf(tests)));
  return mask == 0 ? others : of(Op::In, a, mask) || others;
}

Expr lookup(Expr index, std::span<const uint64_t> table) {
  std::vector<Expr> operands{adapted(index, Type::U64)};
  operands.insert(operands.end(), table.begin(), table.end());
  return ir::apply(Op::Lookup, std::move(operands));
}

}  // namespace predjit
