// Streams the problems of a user's log, tuning file or table, whatever its format. docs/workloads.md lists them.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "frontend/tensile/profile.hpp"
#include "frontend/workload/entry.hpp"
#include "predjit/error.hpp"

namespace predjit::workload {

struct ReadOptions {
  /// The opened library's. It decides which BLAS library fills the problems, and what fp8 is called.
  frontend::Profile profile = frontend::Profile::Tensile;
  /// If set, it gives the profile instead, once an entry's architecture is known: a folder may hold several libraries.
  std::function<frontend::Profile(const std::string& arch)> profileFor{};
  /// From flags. Each field that is set wins over the file's, except over a case's `hardware`.
  Device device{};
  /// For when neither flags nor the file name an architecture.
  std::string defaultArch{};
  /// Gives the other fields, where neither says how many CUs there are.
  Device defaultDevice{};
  /// Arguments from flags, which win over the file's: see callFlags.
  std::vector<std::pair<Key, std::string>> arguments{};
  /// Fields of Problem by name, each with its value as text. They are set last.
  std::vector<std::pair<std::string, std::string>> fields{};
  /// A table of shapes gives them as a row-major framework sees them.
  bool rowMajor = false;
};

/// What has been read so far.
struct Tally {
  uint64_t bytes = 0;
  uint64_t totalBytes = 0;  ///< 0 for a pipe.
  uint64_t entries = 0;
  uint64_t otherLines = 0;  ///< The application's own output, and calls that are no GEMM.
  uint64_t firstOtherLine = 0;
  std::vector<std::string> notes;  ///< What the user should know about how it was read, each once.
};

/// The `Git Version:` line of a hipBLASLt override file.
struct GitVersion {
  std::string revision;
  uint64_t line = 0;            ///< hipBLASLt reads it only on line 1.
  uint64_t begin = 0, end = 0;  ///< The bytes of the revision in the file.
};

class Workload {
 public:
  /// `-` is standard input.
  static Workload open(const std::string& path, ReadOptions options);
  /// `name` is for messages.
  static Workload ofText(std::string name, std::string_view text, ReadOptions options);
  /// A bench command, or any other line of a workload, as the shell split it.
  static Workload ofCommand(const std::vector<std::string>& words, ReadOptions options);
  /// The one problem that `options.arguments` describe.
  static Workload ofFlags(ReadOptions options);

  Workload(Workload&&) noexcept;
  Workload& operator=(Workload&&) noexcept;
  ~Workload();

  /// Null at the end. The entry is valid until the next call. A line that looks like a problem but cannot be read
  /// throws an Error with its place, after which reading may go on.
  const Entry* next();

  /// Whether `next` may have to wait for input, so that a caller can flush its output first.
  [[nodiscard]] bool mayWait() const;
  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] const Tally& tally() const;
  [[nodiscard]] const std::optional<GitVersion>& gitVersion() const;
  /// `error` at the entry that was read last.
  [[nodiscard]] Error locate(const Error& error) const;

 private:
  class State;
  explicit Workload(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace predjit::workload
