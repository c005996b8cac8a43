// A user's workload, as read_workload and diff take it.
#pragma once

#include "python/binding.hpp"

namespace predjit::python {

/// The docstring's paragraph on the keywords that WorkloadSource takes.
inline constexpr const char* kWorkloadKeywords =
    "`workspace` (such as 0 or '32MiB') and `fields` (a dictionary of problem fields) win over the file. `row_major`\n"
    "says that a table's M, N and K are a framework's. `skip_bad_lines` logs a line that cannot be read, and goes "
    "on.\n";

/// It can be read more than once. Only the constructor and `report` need the GIL.
class WorkloadSource {
 public:
  /// `workload` is a path or a file object. Takes its own keywords out of `options`.
  WorkloadSource(py::handle workload, const py::dict& options);

  /// The names of those keywords, for suggestions.
  static std::vector<std::string_view> keywords() { return {"workspace", "fields", "row_major", "skip_bad_lines"}; }

  [[nodiscard]] const workload::ReadOptions& options() const { return read_; }
  [[nodiscard]] workload::Workload open(workload::ReadOptions read) const;
  /// Null at the end.
  const workload::Entry* next(workload::Workload& reading);
  /// Logs the lines that were skipped, and the reader's notes.
  void report(const workload::Workload& reading) const;

 private:
  std::string name_;
  std::optional<std::string> text_;
  workload::ReadOptions read_;
  bool skipBadLines_ = false;
  std::map<uint64_t, std::string> badLines_;
};

void bindDiff(py::module_& module);

}  // namespace predjit::python
