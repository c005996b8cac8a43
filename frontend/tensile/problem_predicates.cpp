// The problem predicates of Tensile. TensileLite inherits those marked kEvery. Products wrap at 64 bits, as
// upstream's size_t does; widening them would change answers.
#include "frontend/tensile/predicate_table.hpp"
#include "ir/strings.hpp"

namespace predjit::frontend {
namespace {

constexpr uint64_t kFourGiB = uint64_t{1} << 32;

Expr sizeInRange(P p, I in) {
  const Value *low = in.value().find("min"), *high = in.value().find("max");
  const Expr size = p.size(in.index());
  return size >= (low != nullptr ? low->asUnsigned() : 0) && size < (high != nullptr ? high->asUnsigned() : UINT64_MAX);
}

// The predicate's side has the wildcard. YAML may give "1" as a number.
Expr scalarIs(Expr scalar, I in) {
  const std::string name = in.value().plain();
  if (name == "Any") return true;
  if (name == "1" || name == "-1") return scalar == (name == "1" ? 1 : -1);
  throw Error("bad-operand", cat("it needs Any, 1 or -1, found '", name, "'"));
}

Expr typesEqual(P p, I in, size_t names) {
  const auto named = [&](size_t i) -> Expr { return In::namedBy<DataType>(in.list(names)[i]); };
  const Expr matrices = p.a.type == named(0) && p.b.type == named(1) && p.c.type == named(2) && p.d.type == named(3);
  if (names == 4) return matrices;
  if (names == 5) return matrices && p["compute_input_type"] == named(4);
  return matrices && p.computeInputA() == partOf(named(4), 0) && p.computeInputB() == partOf(named(5), 1);
}

// From ROCm 10.2 on, a tile's columns count only as far as the matrix has them.
Expr spanned(P p, const Terms::Tensor& tensor, uint64_t tile, Expr columns) {
  return tensor.ld * (p.profile >= Profile::Lite102 ? minOf(columns, tile) : tile);
}

Expr loadOffsetsFit(P p, I in) {
  const auto fits = [&](const Terms::Tensor& tensor, Expr columns, const char* tile, const char* shift) {
    const Expr last = spanned(p, tensor, in.value().at(tile).asUnsigned(), columns) + in.value().at(shift).asUnsigned();
    return p.matrixBytes(last, tensor.type) < kFourGiB;
  };
  return fits(p.a, choose(p.plainA, p.k, p.m), "DUorMT0", "ShiftPtrElemA") &&
         fits(p.b, choose(p.plainB, p.n, p.k), "DUorMT1", "ShiftPtrElemB");
}

Expr columnsFit(P p, const Terms::Tensor& tensor, I in, uint64_t limit = kFourGiB) {
  return p.matrixBytes(spanned(p, tensor, in.size(), p.n), tensor.type) < limit;
}

constexpr PredicateDef kProblemRows[] = {
    {"TruePred", kEvery, [](P, I) -> Expr { return true; }, kAnySubject},
    {"FalsePred", kEvery, [](P, I) -> Expr { return false; }, kAnySubject},
    // It only labels a row.
    {"EqualityMatching", kEvery, [](P, I) -> Expr { return true; }},

    {"Free0SizeMultiple", kEvery, [](P p, I in) { return in.only(p.m) % in.divisor() == 0; }},
    {"Free1SizeMultiple", kEvery, [](P p, I in) { return in.only(p.n) % in.divisor() == 0; }},
    {"BatchSizeMultiple", kEvery, [](P p, I in) { return in.only(p.batch) % in.divisor() == 0; }},
    // A negative index counts from the end.
    {"BoundSizeMultiple", kEvery,
     [](P p, I in) { return (in.index() == -1 ? p.k : in.only(p.k)) % in.divisor() == 0; }},
    {"BatchSizeEqual", kEvery, [](P p, I in) { return in.only(p.batch) == in.size(); }},
    {"SizeEqual", kEvery, [](P p, I in) { return p.size(in.index()) == in.size(); }},
    {"SizeGreaterThan", kEvery, [](P p, I in) { return p.size(in.index()) > in.size(); }},
    {"SizeLessThan", kEvery, [](P p, I in) { return p.size(in.index()) < in.size(); }},
    {"SizeMultiple", kEvery, [](P p, I in) { return p.size(in.index()) % in.divisor() == 0; }},
    {"SizeInRange", kEvery, sizeInRange},
    {"MaxProblemSizeGreaterThan", kEvery, [](P p, I in) { return maxOf(maxOf(p.m, p.n), p.k) > in.size(); }},
    {"LeadingFree0SizesGreaterOrEqual", kEvery, [](P p, I in) { return p.m >= in.size(); }},
    {"LeadingFree1SizesGreaterOrEqual", kTensile, [](P p, I in) { return p.n >= in.size(); }},
    {"GlobalSplitUCheckMinK", kTensile, [](P p, I in) { return p.k >= in.size(); }},
    {"AIGreaterThanEqual", kEvery, [](P p, I in) { return p.arithmeticIntensity() >= in.real(); }},
    {"AILessThanEqual", kEvery, [](P p, I in) { return p.arithmeticIntensity() <= in.real(); }},

    {"StrideAEqual", kEvery, [](P p, I in) { return p.a.stride(in.index()) == in.size(); }},
    {"StrideBEqual", kEvery, [](P p, I in) { return p.b.stride(in.index()) == in.size(); }},
    {"StrideCEqual", kEvery, [](P p, I in) { return p.c.stride(in.index()) == in.size(); }},
    {"StrideDEqual", kEvery, [](P p, I in) { return p.d.stride(in.index()) == in.size(); }},
    {"LDCEqualsLDD", kEvery, [](P p, I) { return p.c.ld == p.d.ld; }},
    {"CDStridesEqual", kEvery,
     [](P p, I) { return p.c.inc == p.d.inc && p.c.ld == p.d.ld && p.c.batchStride == p.d.batchStride; }},
    {"CEqualsD", kEvery, [](P p, I) { return p["c_equals_d"]; }},
    {"BufferLoadOffsetLimitCheck", kEvery, loadOffsetsFit},
    {"BufferLoadOffsetLimitCheck_Beta", kLite, [](P p, I in) { return p.beta == 0 || columnsFit(p, p.c, in); }},
    {"BufferStoreOffsetLimitCheck", kEvery, [](P p, I in) { return columnsFit(p, p.d, in); }},
    {"BufferStoreOffsetLimitCheck", since(Profile::Lite102),
     [](P p, I in) { return columnsFit(p, p.d, in, 0xfffff000); }},
    // Until ROCm 6.0 this was a problem predicate, with the bytes for each element as its value.
    {"WorkspaceCheck", kTensile, [](P p, I in) { return p.elementsOfD * in.size() <= p.workspace; }},

    {"BetaZero", kEvery, [](P p, I) { return p.beta == 0; }},
    {"BetaOne", kEvery, [](P p, I) { return p.beta == 1; }},
    {"BetaValue", kEvery, [](P p, I in) { return scalarIs(p.beta, in); }},
    {"AlphaValue", kTensile, [](P p, I in) { return scalarIs(p["alpha"], in); }},
    {"AlphaValue", kLite, [](P p, I in) { return scalarIs(choose(p.k == 0, 0, p["alpha"]), in); }},

    {"OperationIdentifierEqual", kEvery, [](P p, I in) { return p.isOperation(in.value().asString()); }},
    {"TypesEqual", kTensile, [](P p, I in) { return typesEqual(p, in, 4); }},
    {"TypesEqual", kLite, [](P p, I in) { return typesEqual(p, in, 5); }},
    {"TypesEqual", just(Profile::Lite61), [](P p, I in) { return typesEqual(p, in, in.has(4) ? 4 : 5); }},
    {"TypesEqual", kLater, [](P p, I in) { return typesEqual(p, in, in.has(5) ? 5 : 6); }},
    {"HighPrecisionAccumulate", kEvery, [](P p, I in) { return p["high_precision_accumulate"] == in.flag(); }},
    {"F32XdlMathOp", kEvery, [](P p, I in) { return p["f32_xdl_math_op"] == in.named<DataType>(); }},
    {"StridedBatched", kEvery, [](P p, I in) { return p["strided_batched"] == in.flag(); }},
    {"DeterministicMode", kEvery, [](P p, I in) { return p["deterministic_mode"] == in.flag(); }},
    {"StochasticRounding", kTensile, [](P p, I in) { return p["stochastic_rounding"] == in.flag(); }},
    {"Fp16AltImpl", kTensile | just(Profile::Lite61), [](P p, I) { return p["fp16_alt_impl"]; }},
    {"Fp16AltImplRound", kTensile, [](P p, I) { return p["fp16_alt_impl_round"]; }},
    {"PersistentKernelCheck", kEvery, [](P p, I) { return p["persistent_kernel_eligible"]; }},
    // For these two, the problem's side has the wildcard.
    {"KernelLanguageCompatible", kEvery,
     [](P p, I in) { return isOneOf(p["kernel_language"], {KernelLanguage::Any, in.named<KernelLanguage>()}); }},
    {"ArithmeticUnitCompatible", kTensile,
     [](P p, I in) { return isOneOf(p["arithmetic_unit"], {ArithmeticUnit::Any, in.named<ArithmeticUnit>()}); }},

    {"CUEfficiency", kEvery,
     [](P p, I) {
       return p.metric == Metric::CUEfficiency || (p.metric == Metric::Auto && p.flops() < 6'750'000'000);
     }},
    {"ExperimentalGrid", kTensile, [](P p, I) { return p.metric == Metric::ExperimentalGrid; }},
    {"ExperimentalDTree", kTensile | until(Profile::Lite64),
     [](P p, I) { return p.metric == Metric::ExperimentalDTree; }},
};

}  // namespace

std::span<const PredicateDef> problemPredicates() { return kProblemRows; }

}  // namespace predjit::frontend
