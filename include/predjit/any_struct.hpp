// Typed predicates, properties and selectors over a struct that Boost.Hana has adapted, or over the GEMM Problem.
// Each class is a thin layer over its Any counterpart in predjit/subject.hpp or predjit/rows.hpp, which says what it
// guarantees.
#pragma once

#include "predjit/adapt.hpp"
#include "predjit/problem.hpp"
#include "predjit/rows.hpp"
#include "predjit/term.hpp"

namespace predjit {

template <class S>
concept Adapted = boost::hana::Struct<S>::value || std::same_as<S, Problem>;

namespace detail {

// Gives the members of an S addresses at compile time, whether or not an S can be made then.
template <class S>
union Unmade {
  constexpr Unmade() : nothing() {}
  constexpr ~Unmade() {}
  char nothing;
  S object;
};

template <class S, auto kMember>
constexpr bool isAdaptedMember() {
  if constexpr (std::same_as<S, Problem>) {
    return true;
  } else {
    const Unmade<S> sample;
    bool found = false;
    boost::hana::for_each(boost::hana::accessors<S>(), [&](auto accessor) {
      const auto* member = &boost::hana::second(accessor)(sample.object);
      if constexpr (std::same_as<decltype(member), decltype(&(sample.object.*kMember))>) {
        found = found || member == &(sample.object.*kMember);
      }
    });
    return found;
  }
}

template <auto kMember, class S>
concept MemberOf = Adapted<S> && std::is_member_object_pointer_v<decltype(kMember)> &&
                   requires(const S& object) { object.*kMember; } && isAdaptedMember<S, kMember>();

// What a field of type M is read as.
template <class M>
using Widened = std::conditional_t<!std::integral<M> || std::same_as<M, bool>, M,
                                   std::conditional_t<std::is_signed_v<M>, int64_t, uint64_t>>;

template <class T, class R>
concept ConvertsTo = std::same_as<T, R> || (IntegerResult<T> && NumberResult<R>) || (FloatResult<T> && FloatResult<R>);

inline void requireRoom(size_t subjects, size_t results) {
  if (results >= subjects) return;
  throw Error("bad-argument",
              "room for " + std::to_string(results) + " answers to " + std::to_string(subjects) + " subjects");
}

}  // namespace detail

/// A struct or an array of type M within a subject S. Its scalars are Terms, and the rest are further Parts.
template <class S, class M>
class Part {
 public:
  Part(AnySubject subject, size_t offset) : subject_(std::move(subject)), offset_(offset) {}

  /// `field<&Tile::rows>()`. It must be one that was adapted.
  template <auto kMember>
    requires detail::MemberOf<kMember, M>
  [[nodiscard]] auto field() const {
    const M sample{};
    const auto offset = reinterpret_cast<const char*>(&(sample.*kMember)) - reinterpret_cast<const char*>(&sample);
    return at<std::remove_cvref_t<decltype(sample.*kMember)>>(offset);
  }

  /// Throws an Error if the array has no such element.
  [[nodiscard]] auto operator[](int64_t index) const
    requires detail::kIsArray<M>
  {
    using Element = std::remove_cvref_t<decltype(std::declval<M&>()[0])>;
    constexpr int64_t kLast = sizeof(M) / sizeof(Element) - 1;
    if (index < 0 || index > kLast) {
      throw Error("bad-operand",
                  "index " + std::to_string(index) + " is outside an array whose last is " + std::to_string(kLast));
    }
    return at<Element>(index * sizeof(Element));
  }

 protected:
  AnySubject subject_;

 private:
  template <class Inner>
  [[nodiscard]] auto at(size_t offset) const {
    if constexpr (Adapted<Inner> || detail::kIsArray<Inner>) {
      return Part<S, Inner>(subject_, offset_ + offset);
    } else {
      return Term<S, detail::Widened<Inner>>(subject_.fieldAt(offset_ + offset, detail::storageOf<Inner>()));
    }
  }

  size_t offset_;
};

/// A Source for a result R over a subject S. A Term of another subject or an unsuitable type does not convert to it.
template <class S, class R>
class SourceOf : public Source {
 public:
  using Source::Source;
  template <detail::ConvertsTo<R> T>
  SourceOf(const Term<S, T>& term) : Source(term.expr()) {}
};

/// A compiled predicate or property. A call is one indirect call.
template <class S, class R>
class Function {
 public:
  R operator()(const S& subject) const {
    const uint64_t bits = function_(&subject);
    if constexpr (std::same_as<R, bool>) {
      return bits != 0;
    } else {
      return std::bit_cast<R>(static_cast<std::conditional_t<sizeof(R) == 4, uint32_t, uint64_t>>(bits));
    }
  }

  /// The result for each subject. `out` must be as long as `subjects`.
  void many(std::span<const S> subjects, std::span<R> out) const {
    detail::requireRoom(subjects.size(), out.size());
    function_.many(subjects.data(), subjects.size(), out.data());
  }

  [[nodiscard]] const Status& status() const { return function_.status(); }
  [[nodiscard]] const AnyFunction& any() const { return function_; }

 private:
  template <Adapted>
  friend class Subject;
  explicit Function(AnyFunction function) : function_(std::move(function)) {}

  AnyFunction function_;
};

template <class S>
using Predicate = Function<S, bool>;
template <class S, NumberResult R>
using Property = Function<S, R>;

/// The fields of S and the predicate types over it.
template <Adapted S>
class Subject : public Part<S, S> {
 public:
  /// `{"Name", [](const Subject<S>& fields, const Operands& in) { return ...; }}`, which returns a Term or an Expr.
  class TypeDef {
   public:
    template <std::invocable<const Subject&, const Operands&> Lower>
    TypeDef(std::string name, Lower lower)
        : row_{std::move(name), [lower = std::move(lower)](const AnySubject& fields, const Operands& in) {
                 return detail::exprOf(lower(Subject(fields), in));
               }} {}

   private:
    friend Subject;
    AnyTypeDef row_;
  };

  Subject()
    requires(!std::same_as<S, Problem>)
      : Subject(AnySubject(schemaOf<S>())) {}
  Subject(std::initializer_list<TypeDef> types)
    requires(!std::same_as<S, Problem>)
      : Subject() {
    for (const TypeDef& type : types) define(type);
  }
  /// See AnySubject::gemm.
  explicit Subject(std::string_view profile, const std::optional<Device>& device = {}, const Options& options = {})
    requires std::same_as<S, Problem>
      : Subject(AnySubject::gemm(profile, device, options)) {}

  void define(TypeDef type) { this->subject_.define(std::move(type.row_)); }

  /// A field by its name, whose type is then checked at run time.
  Expr operator[](std::string_view name) const { return any()[name]; }
  /// Text or a tree as an operand for the C++ operators.
  template <class R = bool>
    requires std::same_as<R, bool> || NumberResult<R>
  [[nodiscard]] Term<S, R> term(const std::type_identity_t<SourceOf<S, R>>& source) const {
    return Term<S, R>(any().lower(source, detail::kTypeOf<R>));
  }

  [[nodiscard]] Predicate<S> predicate(const SourceOf<S, bool>& source, const Options& options = {}) const {
    return Predicate<S>(any().compile(source, Type::Bool, options));
  }
  template <NumberResult R>
  [[nodiscard]] Property<S, R> property(const std::type_identity_t<SourceOf<S, R>>& source,
                                        const Options& options = {}) const {
    return Property<S, R>(any().compile(source, detail::kTypeOf<R>, options));
  }

  [[nodiscard]] const AnySubject& any() const { return this->subject_; }

 private:
  explicit Subject(AnySubject subject) : Part<S, S>(std::move(subject), 0) {}
};

template <class S>
class Rows {
 public:
  explicit Rows(const Subject<S>& subject) : rows_(subject.any()) {}

  Rows& add(const SourceOf<S, bool>& when, int32_t solution) {
    rows_.add(when, solution);
    return *this;
  }
  Rows& add(const SourceOf<S, bool>& when, const Rows& nested) {
    rows_.add(when, nested.rows_);
    return *this;
  }
  Rows& merge(const Rows& other) {
    rows_.merge(other.rows_);
    return *this;
  }

  [[nodiscard]] std::string text() const { return rows_.text(); }
  [[nodiscard]] const AnyRows& any() const { return rows_; }

 private:
  AnyRows rows_;
};

template <class S>
class RowSelector {
 public:
  explicit RowSelector(const Rows<S>& rows, const Options& options = {}) : selector_(rows.any(), options) {}

  [[nodiscard]] Solution pick(const S& subject) const { return selector_.pick(&subject); }
  /// `out` must be as long as `subjects`.
  void pickMany(std::span<const S> subjects, std::span<Solution> out) const {
    detail::requireRoom(subjects.size(), out.size());
    selector_.pickMany(subjects.data(), out.first(subjects.size()));
  }
  [[nodiscard]] size_t top(const S& subject, std::span<Solution> out) const { return selector_.top(&subject, out); }
  [[nodiscard]] size_t all(const S& subject, std::span<Solution> out) const { return selector_.all(&subject, out); }

  void warmUp(Query query = Query::Best) const { selector_.warmUp(query); }
  [[nodiscard]] Status status() const { return selector_.status(); }
  [[nodiscard]] const AnyRowSelector& any() const { return selector_; }

 private:
  AnyRowSelector selector_;
};

}  // namespace predjit
