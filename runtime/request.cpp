#include "runtime/request.hpp"

#include <algorithm>

#include "ir/evaluate.hpp"

namespace predjit::runtime {

// Merges from the back, which needs no second buffer. Runs from different files seldom overlap, and then it is a copy.
void Listing::add(std::span<const Solution> run) {
  offered_ += run.size();
  overflowed_ = overflowed_ || size_ + run.size() > out_.size();
  if (overflowed_ || run.empty()) return;
  Solution *const first = out_.data(), *const end = first + size_ + run.size();
  Solution* old = std::upper_bound(first, first + size_, run.back());
  Solution* write = std::move_backward(old, first + size_, end);
  const Solution* next = run.data() + run.size();
  bool repeats = false;
  while (old != first && next != run.data() && old[-1].index >= run.front().index) {
    repeats = repeats || old[-1] == next[-1];
    const bool takesOld = next[-1] < old[-1];
    *--write = takesOld ? old[-1] : next[-1];
    old -= takesOld ? 1 : 0;
    next -= takesOld ? 0 : 1;
  }
  std::copy_backward(run.data(), next, write);
  size_ = (repeats ? std::unique(first, end) : end) - first;
}

uint64_t workspaceFor(const ir::Pool& pool, const ir::SolutionDef& solution, std::span<const Problem> group,
                      const void* context) {
  uint64_t total = 0;
  if (!solution.workspace) return total;
  for (const Problem& member : group) total += ir::Evaluator(pool, &member, context).value(*solution.workspace);
  return total;
}

}  // namespace predjit::runtime
