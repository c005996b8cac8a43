// The predicates on the device.
#include "frontend/gemm/device.hpp"
#include "frontend/tensile/predicate_table.hpp"
#include "ir/strings.hpp"

namespace predjit::frontend {
namespace {

uint32_t processor(I in) {
  const uint32_t number = archNumber(in.value().asString());
  if (number == 0)
    throw Error("bad-operand", cat("it needs a name that starts with gfx, found '", in.value().asString(), "'"));
  return number;
}

// Kernels for gfx900 are source kernels, which every later processor runs.
Expr runsKernelsFor(P p, I in) {
  const uint32_t target = processor(in);
  return target == archNumber("gfx900") ? p.arch >= target && p["device.arch_known"] : p.arch == target;
}

constexpr PredicateDef kRows[] = {
    {"Processor", kEvery, [](P p, I in) { return p.arch == processor(in); }, kOnHardware},
    {"TargetProcessor", kEvery, runsKernelsFor, kOnHardware},
    {"CUCount", kEvery, [](P p, I in) { return p.cuCount == u64(in.integer()); }, kOnHardware},
    {"IsAPU", kTensile, [](P p, I in) { return p["device.is_apu"] == u64(in.integer()); }, kOnHardware},
};

}  // namespace

std::span<const PredicateDef> hardwarePredicates() { return kRows; }

}  // namespace predjit::frontend
