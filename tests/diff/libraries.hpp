// Small libraries of half-precision NN kernels, and rows of override files for them.
#pragma once

#include <string>
#include <vector>

#include "predjit/selector.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {

enum class Dialect : uint8_t { Rocblas, Hipblaslt };

struct TunedKernel {
  int index;
  std::string name;
  int m;                 ///< It is tuned for m by 64 by 64; or for nothing, if this is 0.
  std::string test{};    ///< One more problem predicate.
  int cuCount = 0;       ///< If set, it stands in a table that only such a device reaches.
  std::string extras{};  ///< More keys of its record, each followed by a comma.
};

inline const std::string kNeedsK32 = "{type: BoundSizeMultiple, index: -1, value: 32}";
inline const std::string kNeedsK128 = "{type: BoundSizeMultiple, index: -1, value: 128}";
inline const Device kDevice{"gfx942", 304};

/// Returns the master's path. The kernels are in one child, whose tables find the nearest size.
std::string writeLibrary(const Scratch& folder, Dialect dialect, const std::vector<TunedKernel>& kernels);

Problem halfProblem(uint64_t m, uint64_t k = 64);
std::string hipblasltRow(int m, int index, int k = 64, const std::string& compute = "f32_r");
/// With no strides. `written` is the library's index + 1.
std::string rocblasRow(int m, int written, const std::string& beta = "0", int k = 64);

std::vector<Value> jsonLines(const std::string& text);
/// The `solutions` of each line that `select` printed, run together.
std::string picksIn(const Outcome& outcome);
bool contains(const std::string& text, const std::string& part);

}  // namespace predjit::test
