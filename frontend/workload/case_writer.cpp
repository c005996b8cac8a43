#include "frontend/workload/case_writer.hpp"

#include <set>

#include "frontend/gemm/device.hpp"
#include "frontend/gemm/problem_builder.hpp"
#include "ir/arithmetic.hpp"

namespace predjit::workload {
namespace {

// A case leaves out the fields that have their default.
Value fieldsOf(const Problem& p) {
  static const std::set<std::string_view> kAlways = {"trans_a",  "trans_b",  "m",        "n",        "k",
                                                     "a_type",   "b_type",   "c_type",   "d_type",   "compute_type",
                                                     "stride_a", "stride_b", "stride_c", "stride_d", "bias_length"};
  Problem usual = packedProblem(p.trans_a, p.trans_b, p.m, p.n, p.k, p.a_type, p.d_type, p.compute_type);
  usual.high_precision_accumulate = false;
  Value::Map fields;
  for (const Field& field : problemSchema().fields()) {
    const auto in = [&](const Problem& problem) { return ir::loadField(&problem, field.storage, field.offset); };
    if (in(p) != in(usual) || kAlways.contains(field.name))
      fields.emplace_back(field.name, frontend::decodeField(field, &p));
  }
  return fields;
}

}  // namespace

Value hardwareOf(const Device& device) {
  Value::Map hardware{{"arch", device.arch}};
  for (const frontend::DeviceField& field : frontend::deviceFields()) {
    if (device.*field.member != 0) hardware.emplace_back(field.name, device.*field.member);
  }
  return hardware;
}

Value::Map caseOf(const Device& device, std::span<const Problem> problems, bool grouped) {
  Value::List members;
  for (const Problem& problem : problems) members.push_back(fieldsOf(problem));
  Value::Map parts{{"hardware", hardwareOf(device)}};
  grouped ? parts.emplace_back("problems", std::move(members)) : parts.emplace_back("problem", std::move(members[0]));
  return parts;
}

}  // namespace predjit::workload
