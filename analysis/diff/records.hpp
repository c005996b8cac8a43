// Differences as plain data, which `diff --format jsonl` writes.
#pragma once

#include "analysis/diff/diff.hpp"
#include "analysis/diff/solutions.hpp"

namespace predjit::analysis {

Value recordOf(const Diff& diff, const Diff::Entry& entry);
Value recordOf(const SolutionDifference& difference);

}  // namespace predjit::analysis
