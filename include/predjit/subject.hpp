// Predicates and properties over a struct that a run-time Schema describes. predjit/any_struct.hpp adds the types.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "predjit/device.hpp"
#include "predjit/error.hpp"
#include "predjit/operands.hpp"
#include "predjit/options.hpp"

namespace predjit {
namespace ir {
struct Module;
}

/// A serialized tree as text. It is YAML, which includes JSON; a `name` that ends in .json makes it strict JSON.
struct TreeText {
  std::string text;
  std::string name = "<tree>";  ///< Stands for the file in messages.
};

/// A file that holds one serialized tree, in any format that a library may have.
struct TreeFile {
  std::string path;
};

/// A predicate or property in any of its forms. A plain string is an expression, such as `m % 16 == 0 && k >= 64`,
/// unless it starts with a brace. Then it is a TreeText.
class Source {
 public:
  using Form = std::variant<std::string, Value, TreeText, TreeFile, Expr>;

  Source(std::string text) : form_(std::move(text)) {}
  Source(std::string_view text) : Source(std::string(text)) {}
  Source(const char* text) : Source(std::string(text)) {}
  Source(const Tree& tree) : form_(tree.state()) {}
  template <class T>
    requires std::same_as<T, Value> || std::same_as<T, TreeText> || std::same_as<T, TreeFile> || std::same_as<T, Expr>
  Source(T form) : form_(std::in_place_type<T>, std::move(form)) {}
  template <std::same_as<bool> T>
  Source(T constant) : Source(Expr(constant)) {}

  [[nodiscard]] const Form& form() const { return form_; }

 private:
  Form form_;
};

/// A compiled predicate or property. It is a shared handle that outlives its subject, and any number of threads may
/// call it at once. A call takes no lock, allocates nothing and never throws.
class PREDJIT_API AnyFunction {
 public:
  using Entry = uint64_t (*)(const void* subject, const void* context, const void* data, void* out);

  /// The bits of the result: 0 or 1, an integer, or those of a float or double.
  uint64_t operator()(const void* subject) const { return one_(subject, context_, nullptr, nullptr); }
  /// Evaluates an array of subjects. `out` is an array of bool, uint64_t, int64_t, float or double, as `type` says.
  void many(const void* subjects, uint64_t count, void* out) const {
    if (count != 0) many_(subjects, context_, &count, out);
  }

  [[nodiscard]] Type type() const;
  /// Whether native code serves, and if not, why.
  [[nodiscard]] const Status& status() const;
  /// The expression, in a form that `compile` reads back.
  [[nodiscard]] std::string text() const;

  /// For predjit's own tools: the unsimplified IR, with one definition, and the context that it reads.
  [[nodiscard]] const ir::Module& module() const;
  [[nodiscard]] const void* context() const;

  struct State;
  explicit AnyFunction(std::shared_ptr<const State> state);

 private:
  Entry one_, many_;
  const void* context_;
  std::shared_ptr<const State> state_;
};

class AnySubject;

/// The one row that defines a predicate or property type.
struct AnyTypeDef {
  std::string name;
  std::function<Expr(const AnySubject& fields, const Operands& in)> lower;
};

/// A struct's fields, and the predicate types that its trees may name: And, Or, Not, TruePred, FalsePred and those
/// that are defined. It is a shared handle, which with its expressions is for one thread at a time. An expression is
/// valid as long as its subject.
class PREDJIT_API AnySubject {
 public:
  explicit AnySubject(Schema schema);
  /// The GEMM Problem, with the built-in types of a profile such as "tensile" or "tensilelite". Without a device,
  /// whatever reads one is refused. Only the switches of `options` count.
  static AnySubject gemm(std::string_view profile, const std::optional<Device>& device = {},
                         const Options& options = {});

  [[nodiscard]] const Schema& schema() const;
  /// The field of that name, such as `tile.size[1]`.
  Expr operator[](std::string_view name) const;
  /// The field that lies there.
  [[nodiscard]] Expr fieldAt(size_t offset, Storage storage) const;

  /// Throws if the name is defined already. It may be that of a built-in GEMM type, which it then replaces.
  void define(AnyTypeDef type);

  /// The expression that `source` stands for. An Expr may be that of another subject with the same schema.
  /// If a type is wanted, a number is converted to it, but never a float to an integer.
  [[nodiscard]] Expr lower(const Source& source, std::optional<Type> wanted = {}) const;
  /// Waits for native code, unless the engine is the interpreter. Where there can be none, the interpreter serves.
  [[nodiscard]] AnyFunction compile(const Source& source, std::optional<Type> wanted = {},
                                    const Options& options = {}) const;

  struct State;
  /// For predjit's own tools.
  [[nodiscard]] State& state() const { return *state_; }

 private:
  explicit AnySubject(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

}  // namespace predjit
