#include "frontend/tensile/terms.hpp"

#include <numeric>

#include "frontend/gemm/problem_builder.hpp"
#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::frontend {

Expr dimension(std::initializer_list<Expr> all, int64_t index) {
  if (index >= 0 && index < std::ssize(all)) return all.begin()[index];
  throw Error("bad-operand", cat("index ", index, " is outside the problem, whose last is ", all.size() - 1));
}

Expr partOf(Expr type, int part) {
  using enum DataType;
  constexpr DataType kMixed[][3] = {{Float8, BFloat8, Float8BFloat8},
                                    {BFloat8, Float8, BFloat8Float8},
                                    {Float8_fnuz, BFloat8_fnuz, Float8BFloat8_fnuz},
                                    {BFloat8_fnuz, Float8_fnuz, BFloat8Float8_fnuz}};
  std::vector<uint64_t> parts(enumType(None).values.size());
  std::iota(parts.begin(), parts.end(), 0);
  for (const auto& mixed : kMixed) parts[static_cast<size_t>(mixed[2])] = static_cast<uint64_t>(mixed[part]);
  return lookup(type, parts);
}

Terms::Terms(ir::Pool& pool, Profile profile) : pool_(pool), profile(profile) {
  if (oldestOf(profile) == profile) return;
  for (const Profile release : {Profile::Lite71, Profile::Lite7x, Profile::Lite102}) {
    if (release >= oldestOf(profile)) releases.push_back(std::make_unique<Terms>(pool, release));
  }
}

Expr Terms::Tensor::stride(int64_t index) const { return dimension({inc, ld, batchStride}, index); }
Expr Terms::size(int64_t index) const { return dimension({m, n, batch, k}, index); }
Expr Terms::bytes(Expr count, Expr type) { return count * lookup(type, elementSizes()); }

// With the narrow types, an element's size became its storage over its packing, which made Int8x4's 1.
Expr Terms::matrixBytes(Expr count, Expr type) const {
  using enum DataType;
  if (profile < Profile::Lite71) return bytes(count, type);
  const Expr whole = bytes(count, profile >= Profile::Lite7x ? choose(type == Int8x4, Int8, type) : type);
  return choose(isOneOf(type, {Float4, Int4}), count / 2,
                choose(isOneOf(type, {Float6, BFloat6}), count * 3 / 4, whole));
}

Expr Terms::computeInputA() const { return partOf(field_["compute_input_type"], 0); }

// The matrix instructions for 4 and 6 bits take each operand in its own type.
Expr Terms::computeInputB() const {
  using enum DataType;
  const auto isNarrow = [](Expr type) { return isOneOf(type, {Float4, Float6, BFloat6}); };
  const Expr both = field_["compute_input_type"], given = field_["compute_input_type_b"];
  const Expr own = both == a.type && (isNarrow(a.type) || isNarrow(b.type));
  return partOf(choose(given != None, given, choose(own, b.type, both)), 1);
}

Terms::Tensor Terms::tensor(char letter) const {
  return {field_[cat(letter, "_type")], field_[cat("inc_", letter)], field_[cat("ld", letter)],
          field_[cat("stride_", letter)]};
}

// Upstream reads it back through 8 unsigned bits, and later through 16 signed ones.
Expr Terms::callerSplit() const {
  return profile >= Profile::Lite70 ? ((field_["gsu"] + 0x8000) & 0xffff) - 0x8000 : field_["gsu"] & 0xff;
}

Expr Terms::effectiveMetric() const {
  if (isLite(profile) && profile < Profile::Lite64)
    return choose(method != 0, Metric::ExperimentalDTree, field_["performance_metric"]);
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
  const Expr traffic = matrixBytes(m * k * batch, a.type) + matrixBytes(k * n * batch, b.type) +
                       matrixBytes(choose(readsC, elementsOfD * 2, elementsOfD), c.type);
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
