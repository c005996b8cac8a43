// A problem in the few words that people use for it.
#pragma once

#include <string>

#include "predjit/device.hpp"
#include "predjit/problem.hpp"

namespace predjit::workload {

/// `bf16`: a name that --type takes.
std::string_view shortName(DataType type);
/// `TN`.
std::string transposesOf(const Problem& problem);
/// `f16`, `f8>bf16` or `f8,f16>f16`; with the compute type after a slash if it is not the usual one.
std::string typesOf(const Problem& problem);
/// What else sets it apart from a packed problem with no epilogue: `lda=4160 bias relu`. It may be empty.
std::string extrasOf(const Problem& problem);
/// `TN 4096x1x5120 bf16 bias`, with `batch=8` if there is more than one.
std::string describe(const Problem& problem);
/// `gfx942, 304 CUs`.
std::string describe(const Device& device);

/// The compute type of a call that names none.
DataType usualComputeType(DataType input);
/// As hipblaslt-bench writes the problem's compute mode: `f32_r`, `xf32_r` or `f32_f16_r`.
std::string_view computeModeOf(const Problem& problem);

}  // namespace predjit::workload
