// A seeded random library over the GEMM problem: wide rows and large tables of predicates that share their shapes, as
// real libraries have, with sizes from a small range so that keys repeat and distances tie.
#pragma once

#include "predjit/expr.hpp"
#include "predjit/problem.hpp"
#include "tests/support/random_ir.hpp"

namespace predjit::test {

class RandomLibrary : private Random {
 public:
  /// A `wild` one also has extreme keys and speeds, the tests that the JIT fuses, and conditions of any shape.
  explicit RandomLibrary(uint64_t seed, bool wild = false);

  [[nodiscard]] const ir::Module& module() const { return module_; }
  Problem problem();

 private:
  Expr field(std::string_view name) { return {*module_.pool, module_.pool->field(name)}; }
  Expr size() { return field(pick({"m", "n", "k"})); }
  Expr test(bool routing);
  Expr byteTest();
  Expr fusableTest();
  ir::ExprId tests(uint64_t count, bool routing);
  ir::Row solution();
  ir::Target add(ir::Node node);
  ir::Target rows(int depth);
  ir::Target table(int depth);

  uint64_t spread_;
  ir::Module module_;
  std::optional<RandomIr> wild_;
  bool fuses_ = false;
};

}  // namespace predjit::test
