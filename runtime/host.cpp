#include "runtime/host.hpp"

#include <algorithm>

#include "runtime/flag.hpp"

namespace predjit::runtime {

std::optional<uint32_t> Host::order(uint32_t file, const search::Index& index, const Request& request,
                                    std::span<uint32_t> order) const {
  if (ranker_ == nullptr) return std::nullopt;
  const auto prepare = [&] {
    std::vector<Solution> table(index.entries);
    for (uint32_t entry = 0; entry < index.entries; ++entry)
      table[entry] = {static_cast<int32_t>(*index.keyOf(entry)), file};
    std::unique_ptr<Ranking> ranking = ranker_->prepare(library_, table);
    if (ranking == nullptr) throw Error("bad-ranker", "the host's ranker returned no ranking for a table");
    return ranking;
  };
  const auto table = static_cast<size_t>(*index.at(index.model));
  const Ranking& ranking = *files_[file].getOr([] { return File(); }).tables[table].getOr(prepare);
  const size_t count = ranking.rank(*static_cast<const Problem*>(request.subject), order);
  if (count > order.size() ||
      std::ranges::any_of(order.first(count), [&](uint32_t at) { return at >= order.size(); })) {
    throw Error("bad-ranker", cat("the host's ranker went past the end of a table of ", order.size(), " solutions"),
                "write positions in the table, not solution indices, and return how many were written");
  }
  return count;
}

bool Host::accepts(Solution solution, const Request& request) const {
  const auto& problem = *static_cast<const Problem*>(request.subject);
  if (filter_ == nullptr) {
    const bool uniform = isSet(problem.uniform_summation_order);
    throw Error("needs-filter",
                cat("whether solution ", solution.index,
                    uniform ? " gives a uniform summation order"
                            : " or another of its table would use work queues that this device lacks",
                    " is decided by code of hipBLASLt that predjit does not have, and no host filter was given"),
                cat("a program that links predjit can supply one as the `filter` of its options (docs/rankers.md); or ",
                    uniform ? "turn uniform_summation_order off" : "set tile_scheduling_mode to 0 or 1"));
  }
  if (request.group.empty()) return filter_->accepts(library_, solution, problem);
  return std::ranges::all_of(request.group, [&](Problem member) {
    member.grouped_gemm = true;
    member.grouped_gemm_count = static_cast<int32_t>(request.group.size());
    return filter_->accepts(library_, solution, member);
  });
}

}  // namespace predjit::runtime
