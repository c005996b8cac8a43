// How every subcommand takes its problems: a file, `-`, a bench command after `--`, or flags for one problem.
#pragma once

#include <optional>
#include <set>

#include "frontend/workload/workload.hpp"
#include "tools/progress.hpp"
#include "tools/session.hpp"

namespace predjit::tools {

struct WorkloadOptions {
  /// A path, or the words of a command.
  std::vector<std::string> words;
  workload::ReadOptions read;
  bool skipBadLines = false;

  /// Declare it after the other positional arguments, as it takes all that are left.
  void declare(const Command& command);
  /// Whether the user gave any problem, for a subcommand that can do without.
  [[nodiscard]] bool given() const;
};

/// The entries of the user's workload, filled for the session's library, each with a device that is complete.
class Entries {
 public:
  /// `session` and `settings` must outlive it.
  Entries(const WorkloadOptions& options, Session& session, const Settings& settings);

  /// Null at the end, when it also tells the user what was passed over. The entry is valid until the next call.
  const workload::Entry* next();
  /// The session's selector for the entry that was read last.
  [[nodiscard]] const Selector& selector() const { return *selector_; }

  /// A progress bar shows if stderr is a terminal and stdout is not. Call this if nothing is printed before the end.
  void printsAtEnd() { progress_.allow(); }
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
  bool finished_ = false;
};

/// The solutions for an entry. Keep one and ask it again, so that it need not allocate.
class Answer {
 public:
  /// Asks as the BLAS library would: not at all if it returns early, and again with Float if XFloat32 finds nothing.
  void ask(const Selector& selector, const workload::Entry& entry) { ask(selector, entry, entry.query, entry.count); }
  /// `count` is for a ranked query.
  void ask(const Selector& selector, const workload::Entry& entry, Query query, size_t count);

  [[nodiscard]] Query query() const { return query_; }
  [[nodiscard]] std::span<const Solution> solutions() const { return {room_.data(), found_}; }
  [[nodiscard]] Solution first() const { return found_ != 0 ? room_[0] : Solution{}; }
  /// The problems that were asked last: the entry's, or their Float form.
  [[nodiscard]] std::span<const Problem> problems() const { return problems_; }
  [[nodiscard]] bool askedAsFloat() const { return !asFloat_.empty(); }

 private:
  void run(const Selector& selector, size_t count);

  Query query_ = Query::Best;
  std::span<const Problem> problems_;
  std::vector<Problem> asFloat_;
  std::vector<Solution> room_;
  size_t found_ = 0;
};

}  // namespace predjit::tools
