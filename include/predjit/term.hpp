// The operators of predjit/expr.hpp with C++ types, so that a mistake does not compile.
//
// A Term<S, T> reads a struct S and yields a T: bool, uint64_t, int64_t, float, double or an enum. Two operands must
// have one S and one T. A literal may be any integer beside an integer, and any number beside a float.
#pragma once

#include "predjit/expr.hpp"

namespace predjit {

template <class T>
concept IntegerResult = std::same_as<T, uint64_t> || std::same_as<T, int64_t>;
template <class T>
concept FloatResult = std::same_as<T, float> || std::same_as<T, double>;
template <class T>
concept NumberResult = IntegerResult<T> || FloatResult<T>;

/// Valid as long as the subject that it came from.
template <class S, class T>
class Term {
 public:
  /// The caller vouches for the type.
  explicit Term(Expr expr) : expr_(expr) {}
  [[nodiscard]] Expr expr() const { return expr_; }

 private:
  Expr expr_;
};

namespace detail {

template <class T>
inline constexpr Type kTypeOf = std::same_as<T, bool>       ? Type::Bool
                                : std::same_as<T, uint64_t> ? Type::U64
                                : std::same_as<T, int64_t>  ? Type::I64
                                : std::same_as<T, float>    ? Type::F32
                                                            : Type::F64;

template <class L, class T>
concept LiteralFor = std::same_as<L, T> || (NumberResult<T> && std::integral<L> && !std::same_as<L, bool>) ||
                     (FloatResult<T> && FloatResult<L>);

template <class S, class T>
struct Yields {
  using Value = T;
  using Same = Term<S, T>;
  using Test = Term<S, bool>;
};

// Has members only for two operands that go together.
template <class A, class B>
struct Pair {};
template <class S, class T>
struct Pair<Term<S, T>, Term<S, T>> : Yields<S, T> {};
template <class S, class T, LiteralFor<T> L>
struct Pair<Term<S, T>, L> : Yields<S, T> {};
template <class S, class T, LiteralFor<T> L>
struct Pair<L, Term<S, T>> : Yields<S, T> {};

template <class A, class B>
using ValueOf = typename Pair<A, B>::Value;
template <class A, class B>
using SameAs = typename Pair<A, B>::Same;
template <class A, class B>
using TestOn = typename Pair<A, B>::Test;

template <class S, class T>
Expr exprOf(const Term<S, T>& term) {
  return term.expr();
}
inline Expr exprOf(Expr literal) { return literal; }

}  // namespace detail

// Defines the typed form of a function of two operands, whose common type is `V` in `condition`.
#define PREDJIT_TYPED(Result, function, condition)                               \
  template <class A, class B, class V = detail::ValueOf<A, B>>                   \
    requires(condition)                                                          \
  detail::Result<A, B> function(const A& a, const B& b) {                        \
    return detail::Result<A, B>(function(detail::exprOf(a), detail::exprOf(b))); \
  }

PREDJIT_TYPED(SameAs, operator+, NumberResult<V>)
PREDJIT_TYPED(SameAs, operator-, NumberResult<V>)
PREDJIT_TYPED(SameAs, operator*, NumberResult<V>)
PREDJIT_TYPED(SameAs, operator/, NumberResult<V>)
PREDJIT_TYPED(SameAs, operator%, IntegerResult<V>)
PREDJIT_TYPED(SameAs, operator&, IntegerResult<V>)
PREDJIT_TYPED(SameAs, minOf, NumberResult<V>)
PREDJIT_TYPED(SameAs, maxOf, NumberResult<V>)
PREDJIT_TYPED(SameAs, ceilDiv, (std::same_as<V, uint64_t>))
PREDJIT_TYPED(TestOn, operator==, true)
PREDJIT_TYPED(TestOn, operator!=, true)
PREDJIT_TYPED(TestOn, operator<, (!std::same_as<V, bool>))
PREDJIT_TYPED(TestOn, operator<=, (!std::same_as<V, bool>))
PREDJIT_TYPED(TestOn, operator>, (!std::same_as<V, bool>))
PREDJIT_TYPED(TestOn, operator>=, (!std::same_as<V, bool>))
PREDJIT_TYPED(TestOn, operator&&, (std::same_as<V, bool>))
PREDJIT_TYPED(TestOn, operator||, (std::same_as<V, bool>))
#undef PREDJIT_TYPED

template <class S>
Term<S, bool> operator!(const Term<S, bool>& a) {
  return Term<S, bool>(!a.expr());
}

template <class S, FloatResult T>
Term<S, T> ceilOf(const Term<S, T>& a) {
  return Term<S, T>(ceilOf(a.expr()));
}

template <class S, FloatResult T>
Term<S, T> floorOf(const Term<S, T>& a) {
  return Term<S, T>(floorOf(a.expr()));
}

template <NumberResult To, class S, class T>
Term<S, To> cast(const Term<S, T>& a) {
  return Term<S, To>(cast(detail::kTypeOf<To>, a.expr()));
}

template <class S, class A, class B>
  requires std::same_as<detail::TestOn<A, B>, Term<S, bool>>
detail::SameAs<A, B> choose(const Term<S, bool>& condition, const A& ifTrue, const B& ifFalse) {
  return detail::SameAs<A, B>(choose(condition.expr(), detail::exprOf(ifTrue), detail::exprOf(ifFalse)));
}

/// Between two literals of one type.
template <class S, class L>
  requires(std::is_arithmetic_v<L> && !std::same_as<L, long double>) || std::is_enum_v<L>
auto choose(const Term<S, bool>& condition, const L& ifTrue, const L& ifFalse) {
  using Integer = std::conditional_t<std::is_signed_v<L>, int64_t, uint64_t>;
  using T = std::conditional_t<std::integral<L> && !std::same_as<L, bool>, Integer, L>;
  return Term<S, T>(choose(condition.expr(), Expr(ifTrue), Expr(ifFalse)));
}

template <class S, class T, detail::LiteralFor<T> L>
Term<S, bool> isOneOf(const Term<S, T>& a, std::initializer_list<L> literals) {
  return Term<S, bool>(isOneOf(a.expr(), std::vector<Expr>(literals.begin(), literals.end())));
}

template <class S>
Term<S, uint64_t> lookup(const Term<S, uint64_t>& index, std::span<const uint64_t> table) {
  return Term<S, uint64_t>(lookup(index.expr(), table));
}

}  // namespace predjit
