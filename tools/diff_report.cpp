#include "tools/diff_report.hpp"

#include <algorithm>
#include <array>

#include "analysis/answer.hpp"
#include "analysis/diff/records.hpp"
#include "frontend/workload/describe.hpp"
#include "ir/strings.hpp"
#include "tools/output.hpp"
#include "tools/text_table.hpp"
#include "tools/words.hpp"

namespace predjit::tools {
namespace {

using analysis::Change;
using analysis::Diff;
using analysis::Difference;
using analysis::SolutionDifference;

constexpr std::array kChanges = {Change::Lost, Change::Changed, Change::Gained};

std::string describe(const Difference& difference) {
  const std::string first = workload::describe(difference.problems[0]);
  return difference.grouped ? cat(first, " group=", difference.problems.size()) : first;
}

// Names share all but a few of their parts, so those few are what people need to see.
std::string partsOnlyIn(std::string_view name, std::string_view other) {
  constexpr size_t kMostParts = 4;
  const std::string padded = cat('_', other, '_');
  std::string parts;
  size_t count = 0;
  for (const std::string& part : split(name, '_')) {
    if (part.empty() || padded.find(cat('_', part, '_')) != std::string::npos) continue;
    if (++count > kMostParts) return parts + " ..";
    parts += cat(parts.empty() ? "" : " ", part);
  }
  return parts.empty() ? "-" : parts;
}

std::string kernelsOf(const Diff& diff, const Difference& difference) {
  const std::string &old = diff.names[difference.before.name], &now = diff.names[difference.after.name];
  constexpr size_t kWholeName = 48;
  if (difference.change != Change::Changed) return old + now;
  if (std::max(old.size(), now.size()) <= kWholeName) return cat(old, " -> ", now);
  return cat(partsOnlyIn(old, now), " -> ", partsOnlyIn(now, old));
}

std::string devicesOf(const Diff& diff, const Difference& difference) {
  const Device &old = diff.devices[difference.before.device], &now = diff.devices[difference.after.device];
  return old == now ? workload::describe(old) : cat(workload::describe(old), " -> ", workload::describe(now));
}

void noteMore(size_t all, size_t shown) {
  if (shown < all) print(cat("and ", all - shown, " more; --limit 0 shows all\n"));
}

void printRows(const Diff& diff, uint64_t limit) {
  std::vector<const Difference*> order;
  order.reserve(diff.differences.size());
  for (const Difference& each : diff.differences) order.push_back(&each);
  std::ranges::stable_sort(order, {}, [](const Difference* each) {
    return std::pair(~each->calls, std::ranges::find(kChanges, each->change));
  });
  const bool oneDevice = std::ranges::all_of(order, [&](const Difference* each) {
    return each->before.device == order[0]->before.device && each->after.device == order[0]->after.device;
  });
  if (limit != 0) order.resize(std::min<size_t>(order.size(), limit));

  TextTable table({{"calls", true}, {"change"}, {"device"}, {"problem"}, {"old", true}, {"new", true}, {"kernel"}});
  const auto index = [](const Difference::Pick& pick) { return pick.index < 0 ? "-" : cat(pick.index); };
  for (const Difference* each : order) {
    table.add({cat(each->calls), std::string(nameOf(each->change)), oneDevice ? "" : devicesOf(diff, *each),
               describe(*each), index(each->before), index(each->after), kernelsOf(diff, *each)});
  }
  table.print();
  noteMore(diff.differences.size(), order.size());
}

}  // namespace

void printJsonLines(const Diff& diff) {
  for (const Diff::Entry& entry : diff.entries) print(recordOf(diff, entry).json() + '\n');
}

void printTable(const Diff& diff, uint64_t limit) {
  const std::string compared = cat(counted(diff.comparedEntries, "problem"), ", ", counted(diff.comparedCalls, "call"));
  if (diff.entries.empty()) return print(cat("no kernel differs in ", compared, '\n'));
  printRows(diff, limit);
  print(cat('\n', compared, '\n'));

  TextTable table({{"change"}, {"problems", true}, {"calls", true}, {"share", true}});
  uint64_t sameCalls = diff.comparedCalls;
  for (const Change change : kChanges) {
    uint64_t entries = 0, calls = 0;
    for (const Diff::Entry& entry : diff.entries) {
      if (diff.differences[entry.difference].change != change) continue;
      ++entries;
      calls = analysis::saturatedSum(calls, entry.calls);
    }
    sameCalls -= std::min(sameCalls, calls);
    table.add({std::string(nameOf(change)), cat(entries), cat(calls), percent(calls, diff.comparedCalls)});
  }
  table.add({"same", cat(diff.comparedEntries - diff.entries.size()), cat(sameCalls),
             percent(sameCalls, diff.comparedCalls)});
  table.print();
}

void printJsonLines(const analysis::SolutionDiff& diff) {
  for (const SolutionDifference& each : diff.differences) print(recordOf(each).json() + '\n');
}

void printTable(const analysis::SolutionDiff& diff, uint64_t limit) {
  using enum SolutionDifference::Kind;
  std::string summary;
  for (const SolutionDifference::Kind kind : {Added, Removed, Changed}) {
    const auto all = std::ranges::equal_range(diff.differences, kind, {}, &SolutionDifference::kind);
    const size_t shown = limit != 0 ? std::min<size_t>(all.size(), limit) : all.size();
    for (const SolutionDifference& each : std::span(all).first(shown)) {
      print(cat(nameOf(kind), ' ', joined(each.before, ","), kind == Changed ? " -> " : "", joined(each.after, ","),
                ' ', printable(each.name), '\n'));
      for (const std::string& test : each.dropped) print(cat("  - ", printable(test), '\n'));
      for (const std::string& test : each.gained) print(cat("  + ", printable(test), '\n'));
    }
    noteMore(all.size(), shown);
    summary += cat(all.size(), ' ', nameOf(kind), ", ");
  }
  print(cat(diff.differences.empty() ? "" : "\n", "kernels: ", summary, diff.unchanged, " the same\n"));
}

}  // namespace predjit::tools
