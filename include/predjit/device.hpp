// The GPU that a selector picks kernels for.
#pragma once

#include <cstdint>
#include <string>

namespace predjit {

/// A field left at 0 after `cu_count` takes the architecture's nominal value, where one is known.
struct Device {
  std::string arch{};  ///< As HIP names it: `gfx942` or `gfx942:sramecc+:xnack-`.
  uint32_t cu_count = 0;
  uint32_t is_apu = 0;
  uint32_t chip_id = 0;
  uint32_t xcc_count = 0;
  uint32_t lds_bytes = 0;
  uint32_t l2_bytes = 0;
  uint32_t clock_khz = 0;
  uint32_t memory_clock_khz = 0;

  auto operator<=>(const Device&) const = default;
};

}  // namespace predjit
