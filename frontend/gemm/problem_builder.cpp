#include "frontend/gemm/problem_builder.hpp"

#include <cmath>
#include <unordered_map>

#include "frontend/gemm/defaults.hpp"
#include "ir/arithmetic.hpp"
#include "ir/strings.hpp"
#include "ir/text/text.hpp"
#include "predjit/error.hpp"

namespace predjit {
namespace {

// JSON has no such numbers, so they come as their names.
double realOf(const Value& value) {
  if (value == Value("nan")) return NAN;
  return value == Value("inf") ? HUGE_VAL : value == Value("-inf") ? -HUGE_VAL : value.asDouble();
}

uint64_t encodeValue(const Field& field, const Value& value) {
  if (!field.enumType.values.empty()) {
    // Files write the absence of a mode as an empty string.
    return field.enumType.valueOf(value.asString().empty() ? "None" : value.asString());
  }
  const Type type = ir::typeOf(field.storage);
  if (type == Type::Bool) return value.asBool() ? 1 : 0;
  if (ir::isFloat(type)) return ir::converted(type, Type::F64, ir::toBits(realOf(value)));
  const uint64_t bits = value.kind() == Value::Kind::Bool ? uint64_t{value.asBool()}
                        : type == Type::I64               ? value.asInt()
                                                          : value.asUnsigned();
  if (ir::loadField(&bits, field.storage, 0) != bits) {
    throw Error("bad-value", cat(value.text(), " does not fit in ", 8 * sizeOf(field.storage), " bits"));
  }
  return bits;
}

}  // namespace

Problem packedProblem(Transpose transA, Transpose transB, uint64_t m, uint64_t n, uint64_t k, DataType in, DataType out,
                      DataType compute) {
  Problem p{.trans_a = transA,
            .trans_b = transB,
            .a_type = in,
            .b_type = in,
            .c_type = out,
            .d_type = out,
            .high_precision_accumulate = frontend::elementSize(compute) > frontend::elementSize(in),
            .compute_type = compute,
            .m = m,
            .n = n,
            .k = k};
  frontend::fillDefaults(p, [](const auto& /*field*/) { return false; });
  return p;
}

namespace frontend {

std::span<const uint64_t> elementSizes() {
  static constexpr uint64_t kSizes[] = {0, 4, 8, 8, 16, 2, 4, 4, 2, 1, 4, 1, 1, 1, 1, 8, 1, 1, 1, 1, 0, 0, 0, 1, 1};
  return kSizes;
}

uint64_t encodeField(const Field& field, const Value& value) try {
  return encodeValue(field, value);
} catch (const Error& error) {
  throw Error(error.code(), cat(field.name, ": ", error.message()), error.help());
}

Value decodeField(const Field& field, const void* subject) {
  const ir::Bits bits = ir::loadField(subject, field.storage, field.offset);
  if (const Enumerator* named = field.enumType.numbered(static_cast<int64_t>(bits))) return named->name;
  return ir::toValue(ir::typeOf(field.storage), bits);
}

const Field& ProblemBuilder::field(std::string_view name) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, const Field*> byName;
    for (const Field& field : problemSchema().fields()) byName.emplace(field.name, &field);
    return byName;
  }();
  const auto found = kByName.find(name);
  return found != kByName.end() ? *found->second : problemSchema().at(name);
}

void ProblemBuilder::setBits(const Field& field, uint64_t bits) {
  ir::storeField(&problem_, field.storage, field.offset, bits);
  given_[field.offset] = true;
}

std::span<const Field* const> requiredFields() {
  constexpr auto field = ProblemBuilder::field;
  static const std::array kRequired = {&field("trans_a"), &field("trans_b"),     &field("m"),      &field("n"),
                                       &field("k"),       &field("a_type"),      &field("b_type"), &field("c_type"),
                                       &field("d_type"),  &field("compute_type")};
  return kRequired;
}

Error missingField(const Field& field) { return {"missing-field", cat("the problem has no ", field.name)}; }

Problem ProblemBuilder::finish() const {
  for (const Field* required : requiredFields()) {
    if (!has(*required)) throw missingField(*required);
  }
  Problem problem = problem_;
  fillDefaults(problem, [&](const auto& member) {
    return given_[reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&problem)];
  });
  return problem;
}

Problem problemFrom(const Value& fields) {
  ProblemBuilder builder;
  for (const auto& [name, value] : fields.asMap()) builder.set(name, value);
  return builder.finish();
}

}  // namespace frontend
}  // namespace predjit
