// The first row that a StepGrid search asks, for every query at once. The search goes from m to n to k, and each step
// waits for the one before. In an atlas the three are found side by side, and one load gives the row.
#pragma once

#include "search/step_grid.hpp"

namespace predjit::search {

struct Atlas : BlobHeader {
  Run m, n, k;  ///< In `steps`. Queries between two neighbouring steps are alike to the search.
  Ref<int32_t> steps;
  Ref<uint16_t> rows;
  uint32_t foldsBatch = 0;  ///< Whether a batch always ends as the search for its folded sizes.
};

/// For the index of a StepGrid. Nothing if it would be much larger than the table.
std::optional<Blob> chart(const Index& index);

/// The row that a search for one solution asks first, or kNoEntry if the atlas does not know. `key` has the table's
/// width, or is padded with a 0; it may be changed into another with the same answer.
[[gnu::always_inline]] inline uint32_t firstRow(const Atlas& atlas, int64_t* key, bool hasBatch) {
  if (hasBatch && key[2] != 1) [[unlikely]] {
    if (atlas.foldsBatch == 0) return kNoEntry;
    foldBatch(key[0], key[1], key[2]);
  }
  const int64_t k = hasBatch ? key[3] : key[2];
  if (static_cast<uint64_t>(key[0] | key[1] | k) > INT32_MAX) return kNoEntry;
  const auto rank = [&](Run axis, int64_t size) {
    return ceilingStep(atlas.at(atlas.steps), axis, static_cast<int32_t>(size)) - axis.first;
  };
  const uint32_t cell = rank(atlas.m, key[0]) * atlas.n.count + rank(atlas.n, key[1]);
  return atlas.at(atlas.rows)[cell * atlas.k.count + rank(atlas.k, k)];
}

}  // namespace predjit::search
