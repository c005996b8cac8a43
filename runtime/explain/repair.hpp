// Works out small changes to a subject that make a condition hold. It knows the core operations, and no predicate.
#pragma once

#include <vector>

#include "ir/pool.hpp"
#include "predjit/explain.hpp"

namespace predjit::runtime {

/// A copy of one subject.
using Bytes = std::vector<std::byte>;
Bytes bytesOf(const void* subject, const Schema& schema);

/// What explain knows of a kind of subject, beyond its schema. This base knows nothing.
class Customs {
 public:
  virtual ~Customs() = default;

  /// Whether a caller could set the field at all.
  [[nodiscard]] virtual bool isSettable(const Field& /*field*/) const { return true; }
  /// Whether the members of a group may differ in it.
  [[nodiscard]] virtual bool isPerMember(const Field& /*field*/) const { return true; }
  /// Updates the fields of `changed` that follow from those in which it differs from `original`. Returns false if no
  /// caller could have such a subject.
  virtual bool settle(const Bytes& /*original*/, Bytes& /*changed*/) const { return true; }
  /// How much the changes ask of the caller. Up to kModestCost, the call would still do the same job.
  [[nodiscard]] virtual double cost(const std::vector<Change>& changes) const;

  static constexpr double kModestCost = 5;
};

/// Those for GEMM problems if that is the schema, and otherwise the base.
const Customs& customsFor(const Schema& schema);

/// How far a number moves, in doublings. 0 for other values.
double doublings(const Change& change);

/// The fields in which `changed` differs from `original`. Those that `asked` has as in `original` only follow.
std::vector<Change> changesBetween(const Schema& schema, const Bytes& original, const Bytes& asked,
                                   const Bytes& changed);

/// A few variants of `subject`, on each of which `condition` holds. Just `subject`, if it holds already.
std::vector<Bytes> repairs(const ir::Pool& pool, ir::ExprId condition, const Bytes& subject, const void* context);

/// `subject` with the fields that `keys` load set to `values`. Nothing if a key that differs is no field.
std::optional<Bytes> withKey(const ir::Pool& pool, std::span<const ir::ExprId> keys, std::span<const int64_t> values,
                             Bytes subject, const void* context);

}  // namespace predjit::runtime
