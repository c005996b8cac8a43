// The vocabulary in which Tensile's predicates are defined: the problem's fields as expressions, and what follows from
// them.
#pragma once

#include "frontend/gemm/context.hpp"
#include "frontend/tensile/profile.hpp"
#include "ir/pool.hpp"
#include "predjit/operands.hpp"

namespace predjit::frontend {

class Terms {
 public:
  Terms(ir::Pool& pool, Profile profile);

  /// Any field of the problem or the context.
  Expr operator[](std::string_view name) const { return {pool_, pool_.field(name)}; }
  [[nodiscard]] ir::Pool& pool() const { return pool_; }

  struct Tensor {
    Expr type, inc, ld, batchStride;
    /// 0 is between elements, 1 between columns and 2 between matrices.
    [[nodiscard]] Expr stride(int64_t index) const;
  };

  /// m, n, batch, k.
  [[nodiscard]] Expr size(int64_t index) const;
  /// What `count` elements of `type` take, if it is no narrower than a byte.
  [[nodiscard]] static Expr bytes(Expr count, Expr type);
  /// The same for a matrix's type, which in later releases may be narrower.
  [[nodiscard]] Expr matrixBytes(Expr count, Expr type) const;
  /// The type in which A, or B, enters the products. Of a mixed type, that is its first or its second part.
  [[nodiscard]] Expr computeInputA() const;
  [[nodiscard]] Expr computeInputB() const;
  /// The caller's split-K factor as an i64, or `own` if there is none.
  [[nodiscard]] Expr split(int64_t own) const { return choose(gsu != 0, gsu, own); }
  /// The macro tiles that cover one matrix, in f32 as upstream counts them.
  [[nodiscard]] Expr tilesF32(int64_t rows, int64_t columns) const;
  [[nodiscard]] Expr flops() const;
  [[nodiscard]] Expr arithmeticIntensity() const;
  /// Whether the problem's operation identifier is `name`.
  [[nodiscard]] Expr isOperation(std::string_view name) const;

 private:
  [[nodiscard]] Tensor tensor(char letter) const;
  [[nodiscard]] Expr callerSplit() const;
  [[nodiscard]] Expr effectiveMetric() const;

  ir::Pool& pool_;
  const Terms& field_ = *this;

 public:
  const Profile profile;
  const Expr m = field_["m"], n = field_["n"], k = field_["k"], batch = field_["batch"];
  const Expr elementsOfD = m * n * batch;
  const Tensor a = tensor('a'), b = tensor('b'), c = tensor('c'), d = tensor('d');
  const Expr beta = field_["beta"], workspace = field_["workspace_size"], grouped = field_["grouped_gemm"];
  const Expr useBias = field_["use_bias"], biasSource = field_["bias_src"], activation = field_["activation_type"];
  const Expr arch = field_["device.arch"], cuCount = field_["device.cu_count"];
  const Expr method = field_["option.selection_method"];
  const Expr gsu = callerSplit(), metric = effectiveMetric();
  const Expr plainA = field_["trans_a"] == Transpose::N, plainB = field_["trans_b"] == Transpose::N;
  /// If the profile stands for several releases, the terms of each.
  std::vector<std::unique_ptr<const Terms>> releases;
};

/// A mixed type's part for A (0) or B (1), and any other type itself.
Expr partOf(Expr type, int part);

/// `all[index]`. Throws an Error if there is none.
Expr dimension(std::initializer_list<Expr> all, int64_t index);

inline Expr u64(Expr value) { return cast(Type::U64, value); }
inline Expr f32(Expr value) { return cast(Type::F32, value); }
inline Expr f64(Expr value) { return cast(Type::F64, value); }

}  // namespace predjit::frontend
