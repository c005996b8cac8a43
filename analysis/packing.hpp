// Keeps a problem whole when its sizes change.
#pragma once

#include "predjit/problem.hpp"

namespace predjit::analysis {

/// Gives the matrices the least leading dimensions and strides for the problem's sizes and transposes.
inline void repack(Problem& p) {
  const Problem packed = packedProblem(p.trans_a, p.trans_b, p.m, p.n, p.k, p.a_type, p.d_type, p.compute_type);
  for (uint64_t Problem::* field : {&Problem::lda, &Problem::ldb, &Problem::ldc, &Problem::ldd, &Problem::stride_a,
                                    &Problem::stride_b, &Problem::stride_c, &Problem::stride_d}) {
    p.*field = packed.*field;
  }
}

}  // namespace predjit::analysis
