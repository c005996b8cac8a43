// How a long analysis reports on its way.
#pragma once

#include <cstdint>
#include <functional>

namespace predjit::analysis {

/// Called often, on the caller's thread. `total` is 0 if it is not known. To cancel, throw.
using Progress = std::function<void(uint64_t done, uint64_t total)>;

}  // namespace predjit::analysis
