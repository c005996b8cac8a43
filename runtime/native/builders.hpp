// The parts of the planner.
#pragma once

#include <functional>

#include "ir/rewrite.hpp"
#include "runtime/native/plan.hpp"

namespace predjit::runtime {

/// Adds a function to the program, unless it has an equal one, and returns its number.
uint32_t addFunction(jit::Program& program, std::string_view role, decltype(jit::Function::body) body);

/// A router for routes with these conditions. Its lookups read `data`, which this fills.
jit::Router buildRouter(ir::Pool& pool, std::span<const ir::ExprId> conditions, std::vector<uint64_t>& data);

/// An expression taken apart into its constants and the rest.
struct Shaped {
  ir::ExprId expr;
  ir::ExprId shape;  ///< With zeros for the constants.
  std::vector<ir::Bits> constants;
};

/// Sees the leaves of predicates as a few shapes with different constants.
class Shapes {
 public:
  explicit Shapes(ir::Pool& pool) : pool_(pool) {}

  /// The leaves of a condition, each in the form that lets the most share a shape.
  std::vector<ir::ExprId> leavesOf(ir::ExprId condition);
  Shaped split(ir::ExprId leaf);

  /// Returns what takes the place of a constant, given its type and its value in each of the leaves.
  using Bind = std::function<ir::ExprId(Type type, const std::vector<ir::Bits>& values)>;
  /// One expression for leaves of the same shape. `bind` is called for each constant in which they differ.
  ir::ExprId merge(std::span<const Shaped* const> leaves, const Bind& bind);

 private:
  [[nodiscard]] bool isOpaque(ir::ExprId id) const;
  ir::ExprId regular(ir::ExprId id);
  ir::ExprId shapeOf(ir::ExprId id);
  void collect(ir::ExprId id, std::vector<ir::Bits>& constants) const;
  ir::ExprId fill(ir::ExprId shape, const std::function<ir::ExprId(Type)>& next);

  ir::Pool& pool_;
  ir::IdMap<ir::ExprId> regular_, shapes_;
};

/// Adds to `table` the test, and if it is wanted and pays the sieve, for rows with these conditions. The test also
/// requires `guard`, which must be true if the sieve is wanted. Returns each row's class.
std::vector<uint32_t> buildFilter(ir::Pool& pool, std::span<const ir::ExprId> conditions, ir::ExprId guard,
                                  bool wantsSieve, search::BlobWriter<TablePlan>& table, jit::Program& program);

}  // namespace predjit::runtime
