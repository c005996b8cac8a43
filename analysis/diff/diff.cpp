#include "analysis/diff/diff.hpp"

#include <algorithm>
#include <unordered_map>

#include "analysis/answer.hpp"
#include "analysis/diff/tuned_sizes.hpp"
#include "ir/strings.hpp"
#include "predjit/blas.hpp"

namespace predjit::analysis {
namespace {

constexpr uint64_t kProgressStep = 1024;

class Comparison {
 public:
  Comparison() { diff_.names.emplace_back(); }

  void add(const Asked& before, const Asked& after) {
    const workload::Entry& entry = *before.entry;
    ++diff_.comparedEntries;
    diff_.comparedCalls = saturatedSum(diff_.comparedCalls, entry.calls);
    const Difference::Pick old = pickFor(before), now = pickFor(after);
    if (old.name == now.name) return;

    key_.clear();
    appendBytes(key_, std::array{old, now});
    for (const Problem& problem : entry.problems) appendProblem(key_, problem);
    const auto [found, isNew] = positions_.try_emplace(key_, diff_.differences.size());
    if (isNew) {
      const Change change = old.index < 0 ? Change::Gained : now.index < 0 ? Change::Lost : Change::Changed;
      diff_.differences.push_back({change, old, now, entry.problems, entry.grouped});
    }
    uint64_t& calls = diff_.differences[found->second].calls;
    calls = saturatedSum(calls, entry.calls);
    diff_.entries.push_back({found->second, entry.line, entry.calls});
  }

  [[nodiscard]] uint64_t count() const { return diff_.comparedEntries; }
  Diff finish() { return std::move(diff_); }

 private:
  // Names are hundreds of characters long, so each is read and hashed once, and compared as a number.
  struct Known {
    uint32_t device;
    std::unordered_map<uint64_t, uint32_t> names{};
  };

  Difference::Pick pickFor(const Asked& asked) {
    const Selector& selector = *asked.selector;
    const auto [known, isNewSelector] = known_.try_emplace(&selector, Known{uint32_t(diff_.devices.size())});
    if (isNewSelector) diff_.devices.push_back(selector.device());
    answer_.ask(selector, *asked.entry);
    const Solution pick = answer_.first();
    if (!pick) return {.device = known->second.device};

    uint32_t& name = known->second.names[std::bit_cast<uint64_t>(pick)];
    if (name == 0) {
      const auto [found, isNew] = numbers_.try_emplace(kernelNameOf(selector.library(), pick), diff_.names.size());
      if (isNew) diff_.names.push_back(found->first);
      name = found->second;
    }
    return {pick.index, name, known->second.device};
  }

  Diff diff_;
  Answer answer_;
  std::unordered_map<const Selector*, Known> known_;
  std::unordered_map<std::string, uint32_t> numbers_, positions_;
  std::string key_;
};

}  // namespace

std::string_view nameOf(Change change) {
  return change == Change::Changed ? "changed" : change == Change::Lost ? "lost" : "gained";
}

std::string kernelNameOf(const Library& library, Solution solution) {
  const std::string& name = library.info(solution).name;
  return name.empty() ? cat('#', solution.index) : name;
}

Diff diffWorkload(const Source& before, const Source& after) {
  Comparison comparison;
  Asked old = before(), now = after();
  while (old.entry != nullptr || now.entry != nullptr) {
    const auto lineOf = [](const Asked& asked) { return asked.entry != nullptr ? asked.entry->line : UINT64_MAX; };
    const auto order = lineOf(old) <=> lineOf(now);
    if (order == 0) comparison.add(old, now);
    if (order <= 0) old = before();
    if (order >= 0) now = after();
  }
  return comparison.finish();
}

Diff diffTunedSizes(std::span<const SelectorPair> pairs, std::optional<uint64_t> workspace, const Progress& progress) {
  std::vector<TunedSizes> sizes;
  uint64_t total = 0;
  for (const auto& [before, after] : pairs) {
    if (before->library().isTensileLite() != after->library().isTensileLite()) {
      throw Error("bad-usage", "rocBLAS's and hipBLASLt's libraries have no tuned problems in common",
                  "give a workload");
    }
    TunedSizes& these = sizes.emplace_back(workspace);
    for (const Selector* selector : {before, after}) these.add(*selector, progress);
    total += these.size();
  }

  Comparison comparison;
  workload::Entry entry;
  for (size_t pair = 0; pair < pairs.size(); ++pair) {
    const auto& [before, after] = pairs[pair];
    for (size_t i = 0; i < sizes[pair].size(); ++i) {
      if (progress && i % kProgressStep == 0) progress(comparison.count(), total);
      entry.problems.assign(1, sizes[pair][i]);
      entry.grouped = entry.problem().grouped_gemm;
      entry.query = entry.grouped ? Query::GroupTop : before->pickQuery();
      entry.retriesAsFloat = entry.problem().f32_xdl_math_op != DataType::Float;
      comparison.add({&entry, before}, {&entry, after});
    }
  }
  return comparison.finish();
}

}  // namespace predjit::analysis
