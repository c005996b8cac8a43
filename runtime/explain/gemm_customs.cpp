// Which changes to a GEMM a caller can make, what they drag along, and how much each asks.
#include <algorithm>
#include <cstring>

#include "frontend/gemm/problem_builder.hpp"
#include "runtime/explain/repair.hpp"

namespace predjit::runtime {
namespace {

bool isAmong(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool isSize(std::string_view name) { return isAmong(name, {"m", "n", "k", "batch"}); }
bool isLayout(std::string_view name) { return name.starts_with("ld") || name.starts_with("stride_"); }
bool isMatrixType(std::string_view name) {
  return isAmong(name, {"a_type", "b_type", "c_type", "d_type", "compute_input_type", "compute_input_type_b",
                        "high_precision_accumulate"});
}

struct Matrix {
  uint64_t Problem::* ld;
  uint64_t Problem::* stride;
  std::pair<uint64_t, uint64_t> (*shape)(const Problem&);  // Rows and columns, as stored.
};

std::pair<uint64_t, uint64_t> outputShape(const Problem& p) { return {p.m, p.n}; }

constexpr Matrix kMatrices[] = {
    {&Problem::lda, &Problem::stride_a,
     [](const Problem& p) { return p.trans_a == Transpose::N ? std::pair(p.m, p.k) : std::pair(p.k, p.m); }},
    {&Problem::ldb, &Problem::stride_b,
     [](const Problem& p) { return p.trans_b == Transpose::N ? std::pair(p.k, p.n) : std::pair(p.n, p.k); }},
    {&Problem::ldc, &Problem::stride_c, outputShape},
    {&Problem::ldd, &Problem::stride_d, outputShape},
};

// A packed matrix stays packed, and any other keeps its leading dimension while that is enough.
bool settleLayout(const Matrix& matrix, const Problem& was, Problem& p) {
  const auto [oldRows, oldColumns] = matrix.shape(was);
  const auto [rows, columns] = matrix.shape(p);
  uint64_t &ld = p.*matrix.ld, &stride = p.*matrix.stride;
  if (ld == was.*matrix.ld && rows != oldRows && (ld == oldRows || ld < rows)) ld = rows;
  if (ld == was.*matrix.ld && rows == oldRows && columns == oldColumns) return true;
  // A stride of 0 or 1 stands for a single matrix.
  if (stride == was.*matrix.stride && stride > 1 && (stride == was.*matrix.ld * oldColumns || stride < ld * columns))
    stride = ld * columns;
  return ld >= rows;
}

DataType accumulatorFor(const Problem& p) {
  using enum DataType;
  if (p.a_type == Int8 || p.a_type == Int8x4) return Int32;
  const bool wide = frontend::elementSize(p.a_type) >= 4;
  return wide || (p.a_type == Half && !p.high_precision_accumulate) ? p.a_type : Float;
}

void settleTypes(const Problem& was, Problem& p) {
  const auto follow = [&](DataType Problem::* field, DataType Problem::* leader) {
    if (p.*field == was.*field && was.*field == was.*leader) p.*field = p.*leader;
  };
  const bool retyped = p.a_type != was.a_type || p.high_precision_accumulate != was.high_precision_accumulate;
  if (retyped && p.compute_type == was.compute_type) p.compute_type = accumulatorFor(p);
  follow(&Problem::activation_compute_type, &Problem::compute_type);
  follow(&Problem::bias_type, &Problem::d_type);
  follow(&Problem::e_type, &Problem::d_type);
}

class GemmCustoms final : public Customs {
 public:
  // The BLAS library sets these itself.
  [[nodiscard]] bool isSettable(const Field& field) const override {
    return !field.name.starts_with("inc_") &&
           !isAmong(field.name, {"grouped_gemm", "grouped_gemm_count", "workspace_size_grouped_gemm", "cu_fallback",
                                 "persistent_kernel_eligible", "performance_metric", "kernel_language", "bias_length"});
  }

  [[nodiscard]] bool isPerMember(const Field& field) const override {
    return isSize(field.name) || isLayout(field.name);
  }

  bool settle(const Bytes& original, Bytes& changed) const override {
    Problem was, p;
    std::memcpy(&was, original.data(), sizeof was);
    std::memcpy(&p, changed.data(), sizeof p);
    // A size of 0 passes many tests, and computes nothing.
    bool possible = std::min({p.m, p.n, p.k, p.batch}) != 0 || std::min({was.m, was.n, was.k, was.batch}) == 0;
    for (const Matrix& matrix : kMatrices) possible = settleLayout(matrix, was, p) && possible;
    const uint64_t Problem::* along = was.bias_src == BiasSource::B ? &Problem::n : &Problem::m;
    if (was.bias_length == was.*along) p.bias_length = p.bias_src == BiasSource::B ? p.n : p.m;
    if (p.activation_enum == Activation::None && was.activation_enum != Activation::None)
      p.activation_type = Activation::None;
    if (p.activation_type == Activation::None && was.activation_type != Activation::None)
      p.activation_enum = Activation::None;
    settleTypes(was, p);
    std::memcpy(changed.data(), &p, sizeof p);
    return possible;
  }

  [[nodiscard]] double cost(const std::vector<Change>& changes) const override {
    double total = 0;
    bool retyped = false;
    std::vector<std::string_view> seen;  // A group pays once for each field.
    for (const Change& change : changes) {
      const std::string_view name = change.field;
      if (change.follows || std::ranges::count(seen, name) != 0) continue;
      seen.push_back(name);
      const bool off = change.to == Value(false) || change.to == Value(0) || change.to == Value("None");
      if (name == "workspace_size") {
        total += 1 + doublings(change) / 100;
      } else if (isLayout(name)) {
        total += 1.5 + doublings(change);
      } else if (isSize(name)) {
        // A larger problem can be padded with zeros, but a smaller one means splitting the call.
        total += change.to > change.from ? 1.5 + 4 * doublings(change) : 6 + doublings(change);
      } else if (name.starts_with("trans_")) {
        total += 6;
      } else if (isMatrixType(name)) {
        total += std::exchange(retyped, true) ? 0.5 : 8;
      } else {
        total += name == "bias_type" ? 2.5 : off ? 3 : 7;
      }
    }
    return total;
  }
};

}  // namespace

const Customs& customsFor(const Schema& schema) {
  static const Customs kNone;
  static const GemmCustoms kGemm;
  return &schema == &problemSchema() ? kGemm : kNone;
}

}  // namespace predjit::runtime
