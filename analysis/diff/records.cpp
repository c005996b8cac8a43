#include "analysis/diff/records.hpp"

#include <algorithm>

#include "frontend/workload/case_writer.hpp"

namespace predjit::analysis {
namespace {

template <class T>
Value listOf(const std::vector<T>& values) {
  return Value::List(values.begin(), values.end());
}

}  // namespace

Value recordOf(const Diff& diff, const Diff::Entry& entry) {
  const auto side = [&](const Difference::Pick& pick) {
    return pick.index < 0 ? Value() : Value::Map{{"index", pick.index}, {"name", diff.names[pick.name]}};
  };
  const Difference& each = diff.differences[entry.difference];
  Value::Map record{{"change", nameOf(each.change)}, {"calls", entry.calls}};
  if (entry.line != 0) record.emplace_back("line", entry.line);
  record.emplace_back("old", side(each.before));
  record.emplace_back("new", side(each.after));
  const Device &old = diff.devices[each.before.device], &now = diff.devices[each.after.device];
  std::ranges::move(workload::caseOf(old, each.problems, each.grouped), std::back_inserter(record));
  if (now != old) record.emplace_back("new_hardware", workload::hardwareOf(now));
  return record;
}

Value recordOf(const SolutionDifference& difference) {
  Value::Map record{{"change", nameOf(difference.kind)},
                    {"name", difference.name},
                    {"old", listOf(difference.before)},
                    {"new", listOf(difference.after)}};
  if (difference.kind == SolutionDifference::Kind::Changed) {
    record.insert(record.end(), {{"old_tests", listOf(difference.dropped)}, {"new_tests", listOf(difference.gained)}});
  }
  return record;
}

}  // namespace predjit::analysis
