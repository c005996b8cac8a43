// How `diff` prints what it found.
#pragma once

#include "analysis/diff/diff.hpp"
#include "analysis/diff/solutions.hpp"

namespace predjit::tools {

/// One line for each entry that differs, in order.
void printJsonLines(const analysis::Diff& diff);
/// The `limit` distinct problems with the most calls, and a summary of all. A `limit` of 0 is none.
void printTable(const analysis::Diff& diff, uint64_t limit);

void printJsonLines(const analysis::SolutionDiff& diff);
void printTable(const analysis::SolutionDiff& diff, uint64_t limit);

}  // namespace predjit::tools
