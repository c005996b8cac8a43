// The findings of a check, for people.
#pragma once

#include "analysis/check/finding.hpp"

namespace predjit::tools {

/// Without `all`, a finding shows its first few cases.
void printCheckReport(const analysis::CheckReport& report, bool all);

}  // namespace predjit::tools
