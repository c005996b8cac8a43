// A query on its way through the files of a library.
#pragma once

#include <span>
#include <vector>

#include "ir/module.hpp"
#include "predjit/problem.hpp"
#include "predjit/solution.hpp"

namespace predjit::runtime {

struct Trace;

struct Request {
  const void* subject;
  Query query;
  uint32_t depth = 0;                ///< The placeholders that it has passed.
  std::span<const Problem> group{};  ///< Only for Query::GroupTop. The subject is its first member.
  Trace* trace = nullptr;            ///< If set, the interpreter answers and notes each step.
  /// How often the query has gone from a child to a further one. A copy counts in the original, which must outlive it.
  mutable uint32_t ownNestedVisits = 0;
  uint32_t* nestedVisits = &ownNestedVisits;

  /// The same, as a table asks it of a sub-library.
  [[nodiscard]] Request forBest() const {
    Request best = *this;
    if (query == Query::Top) best.query = Query::Best;
    return best;
  }
};

/// Gathers the answer to a listing query in the caller's buffer, sorted and without repeats.
class Listing {
 public:
  explicit Listing(std::span<Solution> out) : out_(out) {}

  /// `run` is sorted and has no repeats.
  void add(std::span<const Solution> run);
  /// How many there are or, if they did not fit, how much room is enough.
  [[nodiscard]] size_t result() const { return overflowed_ ? offered_ : size_; }

 private:
  std::span<Solution> out_;
  size_t size_ = 0, offered_ = 0;
  bool overflowed_ = false;
};

/// The workspace that a solution needs for a whole group; 0 if it takes no groups.
uint64_t workspaceFor(const ir::Pool& pool, const ir::SolutionDef& solution, std::span<const Problem> group,
                      const void* context);

/// Whether `test` passes on every member, each told the size of the group and the workspace of the whole.
template <class Test>
bool everyMemberPasses(std::span<const Problem> group, uint64_t workspace, Test test) {
  for (Problem member : group) {
    member.workspace_size_grouped_gemm = workspace;
    member.grouped_gemm_count = static_cast<int32_t>(group.size());
    if (!test(member)) return false;
  }
  return true;
}

}  // namespace predjit::runtime
