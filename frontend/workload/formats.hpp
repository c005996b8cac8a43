// What the readers of the formats share. Each looks at a line and, if it is of its format, fills the entry's Call.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "frontend/workload/lines.hpp"
#include "frontend/workload/workload.hpp"

namespace predjit::workload {

enum class Verdict : uint8_t {
  Unknown,    ///< Not of this format.
  Structure,  ///< Part of the format, but no call: a header.
  Other,      ///< A call that is no GEMM.
  Call,       ///< The entry's `format` and `call` are set.
  Filled      ///< Its problems are too.
};

struct Reading {
  ReadOptions options;
  Lines lines;
  Tally tally{};
  Entry entry{};
  /// What a group's members have of their own: the nth value of a key is the nth member's.
  std::vector<std::pair<Key, std::string_view>> memberValues{};
  /// The format of the entry before this one.
  std::optional<Format> previous{};
  /// The architecture that `options.profile` was last asked for.
  std::optional<std::string> profiledArch{};
  /// The names on the line before, and how many this line has had. A log keeps one order, so most need no look-up.
  std::array<std::pair<std::string, Key>, 64> recentNames{};
  size_t namesOnLine = 0;
  /// The line's first unknown names, each after its kind. They are noted only once the line proves to be ours, as
  /// looking for a near name takes far longer than reading a line.
  std::vector<std::pair<std::string_view, std::string_view>> unknownNames{};
  /// Says more about a missing type.
  std::string typeHint{};

  /// Starts an entry at a line.
  void begin(uint64_t number, std::string_view text);
  /// The key of that name. An unknown one is kept, and counts as Ignored. `kind` is "flag", "key" or "column".
  Key key(std::string_view name, std::string_view kind);
  void noteUnknownNames();
  void note(std::string text);
  /// Records Key::Index, if the call has one. `blas` says whose numbering it follows; nothing, if neither's.
  void recordIndex(std::optional<Blas> blas);
};

/// Or a comment. A row may start with a spreadsheet's error, which is none.
bool isBlank(std::string_view line);
/// If `line`, which is part of the current one, is hipBLASLt's `Git Version:`.
std::optional<GitVersion> gitVersionIn(const Reading& reading, std::string_view line);

/// The cells of a line of CSV, without their quotes and spaces.
void splitCells(std::string_view line, char separator, std::vector<std::string_view>& cells);
/// The first of the characters that may separate cells, or 0.
char separatorIn(std::string_view line);

/// Takes the rocBLAS function's name apart: `rocblas_sgemm_batched` or `gemm_ex`. Nothing if it is no GEMM.
struct RocblasName {
  bool batched = false, strided = false, ex = false;
  std::string_view precision{};
};
std::optional<RocblasName> rocblasName(std::string_view name);

/// Takes an alpha or beta that is written `(1,0)` or `(1: 0)` apart.
void splitComplex(Call& call);

/// `joined` holds a command that goes on over several lines.
Verdict readBenchLine(Reading& reading, std::string_view line, std::string& joined);
/// Profile records, and rocBLAS's "No Tensile solution found" line.
Verdict readFlowMap(Reading& reading, std::string_view line);
Verdict readTraceLine(Reading& reading, std::string_view line);

class CaseReader {
 public:
  CaseReader();
  CaseReader(const CaseReader&) = delete;
  CaseReader& operator=(const CaseReader&) = delete;
  ~CaseReader();
  Verdict read(Reading& reading, std::string_view line);

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

class TunableOpReader {
 public:
  Verdict read(Reading& reading, std::string_view line);

 private:
  void readValidator(std::string_view name, std::string_view value);
  void readPick(Reading& reading, std::string_view pick) const;

  std::vector<std::string_view> cells_;
  std::string arch_;
  bool rocblasNumbersHipblaslt_ = false;
};

/// Tables of shapes, override files, and Transformer Engine's and aiter's tables.
class TableReader {
 public:
  Verdict read(Reading& reading, std::string_view line);

 private:
  struct Layout {
    char separator = 0;
    Format format = Format::Table;
    std::vector<Key> keys{};
    bool results = false;  // What a bench tool printed about the command before it.
  };
  bool readHeader(Reading& reading, std::string_view line);
  [[nodiscard]] bool looksLikeRow() const;
  void readRow(Reading& reading, const Layout& layout) const;
  Verdict readBareRow(Reading& reading, std::string_view line);

  std::optional<Layout> header_;
  std::vector<std::string_view> cells_;
};

/// A YAML suite of the bench tools, which is read whole.
class SuiteReader {
 public:
  static bool startsAt(std::string_view line);
  /// Takes `first` and all the lines that follow it.
  SuiteReader(Reading& reading, std::string_view first);
  SuiteReader(const SuiteReader&) = delete;
  SuiteReader& operator=(const SuiteReader&) = delete;
  ~SuiteReader();

  /// Starts the entry of the next combination. Unknown at the end.
  Verdict next(Reading& reading);

 private:
  class Tests;
  std::unique_ptr<Tests> tests_;
};

/// Applies the flags to the entry's Call, and fills its device, problems and query from that.
void fillEntry(Reading& reading);
/// Sets the entry's `device` from `named` and the flags, and its `blas` from the library for that device.
void settleDevice(Reading& reading);

}  // namespace predjit::workload
