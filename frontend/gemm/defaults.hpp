// What becomes of a field that a problem leaves out.
#pragma once

#include <span>

#include "predjit/error.hpp"
#include "predjit/problem.hpp"

namespace predjit::frontend {

/// What hipblaslt-bench offers. No log or library records what an application does.
inline constexpr uint64_t kHipblasltWorkspace = 128U << 20;

/// The fields that have no default.
std::span<const Field* const> requiredFields();
Error missingField(const Field& field);

/// Fills each field that follows from others, unless `given(field)`.
template <class Given>
void fillDefaults(Problem& p, Given given) {
  const auto fill = [&](auto& field, auto value) {
    if (!given(field)) field = value;
  };
  const bool plainA = p.trans_a == Transpose::N, plainB = p.trans_b == Transpose::N;
  fill(p.lda, plainA ? p.m : p.k);
  fill(p.ldb, plainB ? p.k : p.n);
  fill(p.ldc, p.m);
  fill(p.ldd, p.m);
  fill(p.stride_a, p.lda * (plainA ? p.k : p.m));
  fill(p.stride_b, p.ldb * (plainB ? p.n : p.k));
  fill(p.stride_c, p.ldc * p.n);
  fill(p.stride_d, p.ldd * p.n);
  fill(p.compute_input_type, p.a_type);
  fill(p.bias_type, p.d_type);
  fill(p.e_type, p.d_type);
  fill(p.activation_compute_type, p.compute_type);
  fill(p.bias_length, p.bias_src == BiasSource::B ? p.n : p.m);
}

}  // namespace predjit::frontend
