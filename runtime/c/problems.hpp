// The caller's problems as Problems: in place, unless the caller was compiled against another release.
#pragma once

#include <vector>

#include "predjit/problem.hpp"
#include "runtime/c/border.hpp"

namespace predjit::c {

using Problems = std::span<const Problem>;

/// Throws unless `size` is that of the predjit_problem of this release or an earlier one.
void checkProblemSize(size_t size);

/// An earlier release's problem, with defaults for the fields that it lacks.
Problem widened(size_t size, const void* problem);

template <class Use>
[[gnu::noinline, gnu::cold]] auto withWidened(size_t size, std::span<const predjit_problem> given, Use use) {
  if (given.size() == 1) {
    const Problem one = widened(size, given.data());
    return use(std::span(&one, 1));
  }
  checkProblemSize(size);
  std::vector<Problem> all(given.size());
  for (size_t i = 0; i < all.size(); ++i)
    all[i] = widened(size, reinterpret_cast<const char*>(given.data()) + i * size);
  return use(Problems(all));
}

/// What `use` returns for the Problems.
template <class Use>
auto withProblems(size_t size, const predjit_problem* first, size_t count, Use use) {
  const std::span<const predjit_problem> given = arrayOf(first, count, "problem");
  if (size != sizeof(Problem)) [[unlikely]] {
    return withWidened(size, given, use);
  }
  return use(std::span(reinterpret_cast<const Problem*>(first), count));
}

}  // namespace predjit::c
