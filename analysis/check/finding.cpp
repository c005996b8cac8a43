#include "analysis/check/finding.hpp"

namespace predjit::analysis {

std::string_view nameOf(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

}  // namespace predjit::analysis
