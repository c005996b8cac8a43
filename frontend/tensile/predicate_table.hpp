// Every predicate and property is one row that lowers it to core operations.
#pragma once

#include <span>

#include "frontend/tensile/kernel.hpp"
#include "frontend/tensile/terms.hpp"

namespace predjit::frontend {

/// Where a node may stand, as a set of bits.
using Subjects = uint8_t;
inline constexpr Subjects kOnProblem = 1, kOnHardware = 2, kOnTask = 4, kTableKey = 8, kTreeFeature = 16;
inline constexpr Subjects kAnySubject = kOnProblem | kOnHardware | kOnTask;

/// A node's operands and, in a task predicate, the solution that it belongs to.
struct In : Operands {
  const Kernel& kernel;

  /// Whether the value is a list of `count`. Some predicates have gained values from one release to the next.
  [[nodiscard]] bool has(size_t count) const { return value().isList() && value().asList().size() == count; }

  /// Requires the index to be that of a GEMM's only dimension of some kind, and returns `size`.
  [[nodiscard]] Expr only(Expr size) const { return dimension({size}, index()); }
};

// A row's parameters, short so that most rows fit a line.
using P = const Terms&;
using I = const In&;

/// Of the rows that match, the last one counts. So a release lists only what it changed.
struct PredicateDef {
  std::string_view name;
  Profiles profiles;
  Expr (*lower)(P p, I in);
  Subjects subjects = kOnProblem;
};

std::span<const PredicateDef> problemPredicates();
std::span<const PredicateDef> litePredicates();
std::span<const PredicateDef> olderPredicates();
std::span<const PredicateDef> laterPredicates();
std::span<const PredicateDef> hardwarePredicates();
std::span<const PredicateDef> taskPredicates();
std::span<const PredicateDef> properties();

/// Null if there is no such row. And, Or, Not and AMDGPU have none: they hold other nodes.
const PredicateDef* findPredicate(std::string_view name, Profile profile, Subjects subjects);

/// The profiles that have a predicate of that name.
Profiles profilesWith(std::string_view name);

/// Lowers a serialized tree, with each leaf labelled by its source. Under a profile of several releases, a predicate
/// holds only if it does in each. Throws an Error that names the faulty node.
ir::ExprId lowerTree(const Terms& terms, const Value& tree, Subjects subjects, const Kernel& kernel = {});

/// Lowers a tree that stands alone. It is a task tree if its root also has the `sizeMapping` of a solution.
ir::ExprId lowerLooseTree(const Terms& terms, const Value& tree);

}  // namespace predjit::frontend
