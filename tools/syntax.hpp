// The command line as plain data. The parser, --help, the man page and the shell completions are all made from it.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace predjit::tools {

// Exit statuses.
inline constexpr int kDone = 0, kFindings = 1, kBadInput = 2;

inline constexpr std::string_view kPurpose =
    "pick the GEMM kernel that rocBLAS or hipBLASLt would pick, with no GPU, and say why";

/// The value that an option or a positional argument takes.
struct Takes {
  using Words = std::vector<std::string>;

  std::string name{};  ///< Such as `N`. Empty for a flag, which takes none.
  /// What a shell offers; others may be valid too. A function, as listing them all would double a short run.
  std::function<Words()> words = [] { return Words(); };
  bool isPath = false;

  static Takes path() { return {.name = "FILE", .isPath = true}; }
  /// `list` returns a range of strings or views.
  template <class List>
  static Takes word(std::string name, List list) {
    return {std::move(name), [list] {
              const auto all = list();
              return Words(all.begin(), all.end());
            }};
  }
};

struct Option {
  /// Each spelling, with its dashes. A positional argument has one, without.
  std::vector<std::string> names;
  Takes takes;
  /// Called for each use, in the order in which the options are declared. It may throw an Error.
  std::function<void(const std::string&)> take;
  std::string help;
  std::string heading;  ///< Empty for a subcommand's own options.
  bool required = false, repeats = false;

  [[nodiscard]] bool positional() const { return !names[0].starts_with('-'); }
};

struct Term {
  std::string name, meaning;
};

struct Subcommand {
  std::string name, summary;
  std::vector<Option> options{};
  std::string notes{};
  std::vector<Term> terms{};  ///< A list that follows the notes.
  std::vector<std::string> examples{};
  /// Returns the exit status, or throws an Error.
  std::function<int()> run{};
};

using Syntax = std::deque<Subcommand>;

/// Parses the arguments, and runs the subcommand that they name. Bad usage throws an Error.
int runCommandLine(const Syntax& syntax, int argc, char** argv);

}  // namespace predjit::tools
