#include "kernels.hpp"

#include <cstddef>
#include <numeric>

namespace example {
namespace {

float element(const Matrix& matrix, const float* data, size_t row, size_t column) {
  return matrix.layout == Layout::Plain ? data[row * matrix.stride + column] : data[column * matrix.stride + row];
}

void store(const Gemm& gemm, float* c, size_t row, size_t column, float sum) {
  float& out = c[row * gemm.c.stride + column];
  out = gemm.beta == 0 ? sum : sum + gemm.beta * out;
}

}  // namespace

void general(const Gemm& gemm, const float* a, const float* b, float* c) {
  for (size_t i = 0; i < gemm.m; ++i) {
    for (size_t j = 0; j < gemm.n; ++j) {
      float sum = 0;
      for (size_t l = 0; l < gemm.k; ++l) sum += element(gemm.a, a, i, l) * element(gemm.b, b, l, j);
      store(gemm, c, i, j, sum);
    }
  }
}

void tiled(const Gemm& gemm, const float* a, const float* b, float* c) {
  constexpr size_t kRows = 4, kColumns = 8;
  for (size_t top = 0; top < gemm.m; top += kRows) {
    for (size_t left = 0; left < gemm.n; left += kColumns) {
      float tile[kRows][kColumns] = {};
      for (size_t l = 0; l < gemm.k; ++l) {
        const float* row = b + l * gemm.b.stride + left;
        for (size_t i = 0; i < kRows; ++i) {
          const float factor = a[(top + i) * gemm.a.stride + l];
          for (size_t j = 0; j < kColumns; ++j) tile[i][j] += factor * row[j];
        }
      }
      for (size_t i = 0; i < kRows; ++i) {
        for (size_t j = 0; j < kColumns; ++j) store(gemm, c, top + i, left + j, tile[i][j]);
      }
    }
  }
}

void dotProducts(const Gemm& gemm, const float* a, const float* b, float* c) {
  constexpr size_t kLanes = 8;
  for (size_t i = 0; i < gemm.m; ++i) {
    for (size_t j = 0; j < gemm.n; ++j) {
      const float *x = a + i * gemm.a.stride, *y = b + j * gemm.b.stride;
      float sums[kLanes] = {};
      for (size_t l = 0; l < gemm.k; l += kLanes) {
        for (size_t lane = 0; lane < kLanes; ++lane) sums[lane] += x[l + lane] * y[l + lane];
      }
      store(gemm, c, i, j, std::accumulate(sums, sums + kLanes, 0.0F));
    }
  }
}

void matrixVector(const Gemm& gemm, const float* a, const float* b, float* c) {
  for (size_t i = 0; i < gemm.m; ++i)
    store(gemm, c, i, 0, std::inner_product(b, b + gemm.k, a + i * gemm.a.stride, 0.0F));
}

void fourByFour(const Gemm& /*gemm*/, const float* a, const float* b, float* c) {
  for (size_t i = 0; i < 16; i += 4) {
    for (size_t j = 0; j < 4; ++j)
      c[i + j] = a[i] * b[j] + a[i + 1] * b[4 + j] + a[i + 2] * b[8 + j] + a[i + 3] * b[12 + j];
  }
}

void rowUpdates(const Gemm& gemm, const float* a, const float* b, float* c) {
  for (size_t i = 0; i < gemm.m; ++i) {
    for (size_t j = 0; j < gemm.n; ++j) store(gemm, c, i, j, 0);
    for (size_t l = 0; l < gemm.k; ++l) {
      const float factor = element(gemm.a, a, i, l);
      for (size_t j = 0; j < gemm.n; ++j) c[i * gemm.c.stride + j] += factor * b[l * gemm.b.stride + j];
    }
  }
}

}  // namespace example
