// The forms in which `select` prints its answers.
#pragma once

#include <memory>

#include "frontend/workload/entry.hpp"
#include "tools/workload_options.hpp"

namespace predjit::tools {

/// One entry and how to ask it.
struct Question {
  const workload::Entry& entry;
  const Selector& selector;
  Query query;
  size_t count;
};

class SelectReport {
 public:
  virtual ~SelectReport() = default;
  virtual void add(const Question& question) = 0;
  virtual void finish() {}
};

/// Equal problems share a row, and a summary weighted by calls follows. It prints at the end.
std::unique_ptr<SelectReport> tableReport();
/// The summary alone.
std::unique_ptr<SelectReport> summaryReport();
std::unique_ptr<SelectReport> csvReport();
std::unique_ptr<SelectReport> jsonLinesReport(bool details);

/// The override file of the BLAS library that reads the opened library. It prints at the end.
/// `gitVersion` is the revision of the hipBLASLt that will read it.
std::unique_ptr<SelectReport> overrideReport(std::string gitVersion);

}  // namespace predjit::tools
