// The Prediction node: TensileLite's analytical model of mid-2025, or else the host's ranker.
//
// A table has a row for each entry. An entry's keys are a Tile, or for Search::HostRanked
// only the solution's index. The model is one number, which tells the table from the others of its file.
#pragma once

#include "search/searches.hpp"

namespace predjit::search {

/// The query's keys, in order.
struct PredictionQuery {
  uint64_t m, n, batch, k;
  uint64_t inputBytes, outputBytes;  ///< Of an element of A, and of C.
  uint64_t transposesA, transposesB;
  uint64_t arch, cuCount, ldsBytes, l2Bytes, clockKhz, memoryClockKhz;
};

struct Tile {
  int64_t solution;
  int64_t x, y, z;  ///< The macro tile and depthU.
  int64_t i, j, l;  ///< The matrix instruction.
  int64_t occupancy;
};

template <class Keys>
inline constexpr uint32_t kWidthOf = sizeof(Keys) / sizeof(int64_t);

void validatePrediction(const ir::Node& node);
/// The index's keys are then the solutions' indices alone.
void addPrediction(IndexWriter& index, const ir::Node& node, bool fast);

uint32_t rankByPrediction(const Index& index, Key key, Judge& judge, std::span<Solution> out);
/// The same without the vector instructions that baseline x86-64 lacks.
uint32_t rankByPredictionBaseline(const Index& index, Key key, Judge& judge, std::span<Solution> out);

/// The model's cycles for each entry, which are infinite for a tile that does not fit. Empty if the device has no
/// model.
std::vector<double> estimatesOf(const Index& index, Key key);

}  // namespace predjit::search
