// What a check of a library reports: plain data. docs/check.md describes each code.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "predjit/value.hpp"

namespace predjit::analysis {

/// Only an error fails a check.
enum class Severity : uint8_t { Error, Warning, Note };

std::string_view nameOf(Severity severity);

/// One place that has a fault.
struct Case {
  /// Names it to a baseline. It is made of the names of files, kernels and predicates, and of no index or position.
  std::string id{};
  std::string file{};              ///< Without its folder or suffix.
  std::optional<uint32_t> node{};  ///< As `predjit dump` numbers the file's nodes.
  std::string nodeType{};
  std::optional<uint32_t> row{};
  std::optional<uint64_t> line{};  ///< Of an override file, whose whole path `file` then is.
  std::optional<int32_t> solution{};
  std::string name{};  ///< The solution's.
  std::string detail{};
  /// Where the fault shows, if not on every device: `gfx942, 304 CUs`.
  std::vector<std::string> devices{};
  /// A bench command that has no solution on `arch` with `cuCount` CUs.
  std::string witness{}, arch{};
  uint32_t cuCount = 0;

  /// Unless it is listed already.
  void addDevice(const std::string& device);
};

/// All cases of one kind of fault in one library.
struct Finding {
  std::string code;
  Severity severity = Severity::Error;
  std::string message{};
  std::string library{};  ///< The master's path.
  /// Names the library to a baseline, wherever it is installed.
  std::string libraryId{};
  std::vector<Case> cases{};
};

/// Which calls have a solution on the checked devices of one architecture.
struct Coverage {
  /// `Some`: for some sizes or devices only. `Unknown`: the answer needs a file that cannot be read.
  enum class Cell : uint8_t { None, Some, All, Unknown };
  struct Row {
    std::string types;
    std::vector<Cell> cells;  ///< For each of the transposes, each of the epilogues.
  };

  std::string arch;
  std::vector<std::string> transposes{}, epilogues{};
  std::vector<Row> rows{};
};

struct CheckedLibrary {
  std::string path, profile{};
  uint64_t files = 0, solutions = 0;
  std::vector<std::string> devices{};
  std::vector<Coverage> coverage{};
  uint64_t solverQuestions = 0;  ///< The distinct questions that went to Z3.
};

struct CheckReport {
  std::vector<CheckedLibrary> libraries;
  /// By library, then the gravest first.
  std::vector<Finding> findings;

  [[nodiscard]] bool hasErrors() const;
};

/// The finding as `--format jsonl` writes it. The fields of its first case are repeated at the top.
Value toValue(const Finding& finding);

}  // namespace predjit::analysis
