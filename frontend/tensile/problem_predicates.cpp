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
  const std::string name = in.value().isString() ? in.value().asString() : in.value().text();
  if (name == "Any") return true;
  if (name == "1" || name == "-1") return scalar == (name == "1" ? 1 : -1);
  throw Error("bad-operand", cat("it needs Any, 1 or -1, found '", name, "'"));
}

Expr typesEqual(P p, I in, std::initializer_list<std::string_view> more = {}) {
  std::vector<Expr> fields{p.a.type, p.b.type, p.c.type, p.d.type};
  for (const std::string_view name : more) fields.push_back(p[name]);
  Expr all = true;
  for (size_t i = 0; i < fields.size(); ++i) all = all && fields[i] == In::namedBy<DataType>(in.list(fields.size())[i]);
  return all;
}

Expr loadOffsetsFit(P p, I in) {
  const auto fits = [&](const Terms::Tensor& tensor, const char* columns, const char* shift) {
    const Expr last = tensor.ld * in.value().at(columns).asUnsigned() + in.value().at(shift).asUnsigned();
    return Terms::bytes(last, tensor.type) < kFourGiB;
  };
  return fits(p.a, "DUorMT0", "ShiftPtrElemA") && fits(p.b, "DUorMT1", "ShiftPtrElemB");
}

Expr columnsFit(const Terms::Tensor& tensor, I in) {
  return Terms::bytes(tensor.ld * in.size(), tensor.type) < kFourGiB;
}

constexpr PredicateDef kRows[] = {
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
    {"BufferLoadOffsetLimitCheck_Beta", kLite, [](P p, I in) { return p.beta == 0 || columnsFit(p.c, in); }},
    {"BufferStoreOffsetLimitCheck", kEvery, [](P p, I in) { return columnsFit(p.d, in); }},
    // Until ROCm 6.0 this was a problem predicate, with the bytes for each element as its value.
    {"WorkspaceCheck", kTensile, [](P p, I in) { return p.elementsOfD * in.size() <= p.workspace; }},

    {"BetaZero", kEvery, [](P p, I) { return p.beta == 0; }},
    {"BetaOne", kEvery, [](P p, I) { return p.beta == 1; }},
    {"BetaValue", kEvery, [](P p, I in) { return scalarIs(p.beta, in); }},
    {"AlphaValue", kTensile, [](P p, I in) { return scalarIs(p["alpha"], in); }},
    {"AlphaValue", kLite, [](P p, I in) { return scalarIs(choose(p.k == 0, 0, p["alpha"]), in); }},

    {"OperationIdentifierEqual", kEvery, [](P p, I in) { return p.isOperation(in.value().asString()); }},
    {"TypesEqual", kTensile, [](P p, I in) { return typesEqual(p, in); }},
    {"TypesEqual", kLite, [](P p, I in) { return typesEqual(p, in, {"compute_input_type"}); }},
    {"HighPrecisionAccumulate", kEvery, [](P p, I in) { return p["high_precision_accumulate"] == in.flag(); }},
    {"F32XdlMathOp", kEvery, [](P p, I in) { return p["f32_xdl_math_op"] == in.named<DataType>(); }},
    {"StridedBatched", kEvery, [](P p, I in) { return p["strided_batched"] == in.flag(); }},
    {"DeterministicMode", kEvery, [](P p, I in) { return p["deterministic_mode"] == in.flag(); }},
    {"StochasticRounding", kTensile, [](P p, I in) { return p["stochastic_rounding"] == in.flag(); }},
    {"Fp16AltImpl", kTensile, [](P p, I) { return p["fp16_alt_impl"]; }},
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
    {"ExperimentalDTree", kTensile | just(Profile::Lite64),
     [](P p, I) { return p.metric == Metric::ExperimentalDTree; }},
};

}  // namespace

std::span<const PredicateDef> problemPredicates() { return kRows; }

}  // namespace predjit::frontend
