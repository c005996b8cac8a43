#include "frontend/tensile/terms.hpp"

#include "frontend/gemm/problem_builder.hpp"
#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::frontend {

Expr dimension(std::initializer_list<Expr> all, int64_t index) {
  if (index >= 0 && index < std::ssize(all)) return all.begin()[index];
  throw Error("bad-operand", cat("index ", index, " is outside the problem, whose last is ", all.size() - 1));
}

Expr Terms::Tensor::stride(int64_t index) const { return dimension({inc, ld, batchStride}, index); }
Expr Terms::size(int64_t index) const { return dimension({m, n, batch, k}, index); }
Expr Terms::bytes(Expr count, Expr type) { return count * lookup(type, elementSizes()); }

Terms::Tensor Terms::tensor(char letter) const {
  return {field_[cat(letter, "_type")], field_[cat("inc_", letter)], field_[cat("ld", letter)],
          field_[cat("stride_", letter)]};
}

// Upstream reads it back through 8 unsigned bits, and later through 16 signed ones.
Expr Terms::callerSplit() const {
  return profile >= Profile::Lite70 ? ((field_["gsu"] + 0x8000) & 0xffff) - 0x8000 : field_["gsu"] & 0xff;
}

Expr Terms::effectiveMetric() const {
  const Metric first = !isLite(profile)             ? Metric::ExperimentalGrid
                       : profile == Profile::Lite64 ? Metric::ExperimentalDTree
                                                    : Metric::ExperimentalMLP;
  const Metric second = isLite(profile) ? Metric::ExperimentalStreamK : Metric::ExperimentalDTree;
  return choose(method == 1, first, choose(method == 2, second, field_["performance_metric"]));
}

Expr Terms::tilesF32(int64_t rows, int64_t columns) const { return ceilOf(f32(m) / rows) * ceilOf(f32(n) / columns); }

Expr Terms::flops() const { return elementsOfD * k * choose(a.type == DataType::Int8x4, 8U, 2U); }

// The factors of 1e-9 cancel, but not exactly, so they stay where upstream has them.
Expr Terms::arithmeticIntensity() const {
  const Expr readsC = beta != 0;
  const Expr product = f64(elementsOfD * k * 2) * 1e-9;
  const Expr work = choose(readsC, product + f64(elementsOfD * 2) * 1e-9, product);
  const Expr traffic = bytes(m * k * batch, a.type) + bytes(k * n * batch, b.type) +
                       bytes(choose(readsC, elementsOfD * 2, elementsOfD), c.type);
  return work / (f64(traffic) * 1e-9);
}

// Contraction_l_A{ilk|lik}[C]_B{ljk|jlk}[C]_Cijk[C]_Dijk[C]. Tensile adds the C for a conjugated complex matrix, and
// TensileLite for any complex one.
Expr Terms::isOperation(std::string_view name) const {
  const auto consume = [&](std::string_view part) {
    const bool found = name.starts_with(part);
    if (found) name.remove_prefix(part.size());
    return found;
  };
  const auto isComplex = [](Expr type) { return isOneOf(type, {DataType::ComplexFloat, DataType::ComplexDouble}); };
  const auto output = [&](std::string_view letters, Expr type) -> Expr {
    if (!consume(letters)) return false;
    const Expr hasMark = isLite(profile) && isComplex(type);
    return consume("C") ? hasMark : !hasMark;
  };
  const auto matrix = [&](std::string_view plain, std::string_view transposed, Expr operation, Expr type) -> Expr {
    const bool isPlain = consume(plain);
    if (!isPlain && !consume(transposed)) return false;
    const bool marked = consume("C");
    const Expr complex = isComplex(type);
    const Expr layout = isPlain ? operation == Transpose::N : operation != Transpose::N;
    if (isPlain && !isLite(profile)) return !marked && layout;
    const Expr hasMark = isLite(profile) ? complex : operation == Transpose::C && complex;
    return layout && (marked ? hasMark : !hasMark);
  };
  const Expr first = matrix("Contraction_l_Ailk", "Contraction_l_Alik", field_["trans_a"], a.type);
  const Expr second = matrix("_Bljk", "_Bjlk", field_["trans_b"], b.type);
  const Expr third = output("_Cijk", c.type), fourth = output("_Dijk", d.type);
  return name.empty() && first && second && third && fourth;
}

}  // namespace predjit::frontend
