// How every subcommand takes its problems: a file, `-`, a bench command after `--`, or flags for one problem.
#pragma once

#include <optional>
#include <set>

#include "analysis/answer.hpp"
#include "frontend/workload/workload.hpp"
#include "tools/progress.hpp"
#include "tools/session.hpp"

namespace predjit::tools {

struct WorkloadOptions {
  /// A path, or the words of a command.
  std::vector<std::string> words;
  workload::ReadOptions read;
  bool skipBadLines = false;
  std::optional<std::string> heldText;

  /// Declare it after the other positional arguments, as it takes all that are left.
  void declare(const Command& command);
  /// Whether the user gave any problem, for a subcommand that can do without.
  [[nodiscard]] bool given() const;
  /// If the workload is a pipe, reads it into memory, so that it can be opened more than once.
  void holdPipe();
};

/// The entries of the user's workload, filled for the session's library, each with a device that is complete.
class Entries {
 public:
  /// `session` must outlive it.
  Entries(const WorkloadOptions& options, Session& session);

  /// Null at the end, when it also tells the user what was passed over. The entry is valid until the next call.
  const workload::Entry* next();
  /// The session's selector for the entry that was read last.
  [[nodiscard]] const Selector& selector() const { return *selector_; }

  /// A progress bar shows if stderr is a terminal and stdout is not. Call this if nothing is printed before the end.
  void printsAtEnd() { progress_.allow(); }
  /// For a second reading of the same workload: no progress bar, and no note about its lines.
  void keepQuiet() { quiet_ = true; }
  [[nodiscard]] const workload::Workload& workload() const { return workload_; }

 private:
  const workload::Entry* read();
  void changeDevice(const workload::Entry& entry);
  void finish();

  Session& session_;
  bool skipBadLines_;
  workload::Workload workload_;
  Progress progress_;
  const Selector* selector_ = nullptr;
  std::set<std::string> strangeArchs_;
  uint64_t badLines_ = 0;
  bool finished_ = false, quiet_ = false;
};

using analysis::Answer;

}  // namespace predjit::tools
