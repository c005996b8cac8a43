// Single-precision GEMM kernels for the CPU. Each is right only for the calls that meet its constraints, which
// main.cpp states as predicates.
#pragma once

#include <cstdint>

namespace example {

enum class Layout : uint8_t { Plain, Transposed };

/// A row-major matrix.
struct Matrix {
  Layout layout = Layout::Plain;
  uint32_t stride = 0;  ///< Elements between the rows as they are stored.
};

/// C = A * B + beta * C, where A is m by k and B is k by n. C is never transposed, and is not read if beta is 0.
struct Gemm {
  uint32_t m = 0, n = 0, k = 0;
  Matrix a, b, c;
  float beta = 0;
};

using Kernel = void (*)(const Gemm& gemm, const float* a, const float* b, float* c);

/// Any call.
void general(const Gemm& gemm, const float* a, const float* b, float* c);
/// Keeps a tile of C in registers. A and B plain; m a multiple of 4 and n of 8.
void tiled(const Gemm& gemm, const float* a, const float* b, float* c);
/// Eight partial sums to an element. A plain and B transposed; k a multiple of 8.
void dotProducts(const Gemm& gemm, const float* a, const float* b, float* c);
/// A and B plain; n is 1 and B is packed.
void matrixVector(const Gemm& gemm, const float* a, const float* b, float* c);
/// Unrolled. All three plain, packed and 4 by 4; beta is 0.
void fourByFour(const Gemm& gemm, const float* a, const float* b, float* c);
/// Adds rows of B to rows of C. B plain.
void rowUpdates(const Gemm& gemm, const float* a, const float* b, float* c);

}  // namespace example
