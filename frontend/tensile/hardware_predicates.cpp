// The predicates on the device.
#include "frontend/gemm/device.hpp"
#include "frontend/tensile/predicate_table.hpp"
#include "ir/strings.hpp"

namespace predjit::frontend {
namespace {

// Each other chip of gfx950 falls back to MI350X's kernels. The table is in upstream's code, and in no file.
constexpr uint32_t kBaseChip = 0x75a0;
constexpr uint32_t kChipsLikeBase[] = {0x75b0, 0x75a2, 0x75b2, 0x75a3, 0x75b3, 0x75a8, 0x75b8};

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

Expr runsKernelsForChip(P p, I in) {
  const Expr chip = p["device.chip_id"];
  std::vector<Expr> chips{u64(in.integer())};
  if (in.integer() == kBaseChip) chips.insert(chips.end(), std::begin(kChipsLikeBase), std::end(kChipsLikeBase));
  return p.arch == archNumber("gfx950") && chip != 0 && isOneOf(chip, chips);
}

constexpr PredicateDef kHardwareRows[] = {
    {"Processor", kEvery, [](P p, I in) { return p.arch == processor(in); }, kOnHardware},
    {"TargetProcessor", kEvery, runsKernelsFor, kOnHardware},
    {"CUCount", kEvery, [](P p, I in) { return p.cuCount == u64(in.integer()); }, kOnHardware},
    {"IsAPU", kTensile, [](P p, I in) { return p["device.is_apu"] == u64(in.integer()); }, kOnHardware},
    {"XCCCount", kLater, [](P p, I in) { return p["device.xcc_count"] == u64(in.integer()); }, kOnHardware},
    {"PciChipId", kLater, runsKernelsForChip, kOnHardware},
    // An early spelling, from before there were fallbacks.
    {"PciChipID", kLater, [](P p, I in) { return p["device.chip_id"] == u64(in.integer()); }, kOnHardware},
};

}  // namespace

std::span<const PredicateDef> hardwarePredicates() { return kHardwareRows; }

}  // namespace predjit::frontend
