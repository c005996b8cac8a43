#include "tools/check_report.hpp"

#include <algorithm>
#include <array>

#include "tools/output.hpp"
#include "tools/text_table.hpp"
#include "tools/words.hpp"

namespace predjit::tools {
namespace {

using analysis::Coverage;
using analysis::Severity;

// By severity.
constexpr size_t kCasesShown[] = {5, 2, 1};
constexpr size_t kLineWidth = 116, kTypesWidth = 72;

void printLine(std::string_view indent, std::string_view text) { print(cat(indent, printable(text), '\n')); }

void printDevices(std::string_view indent, const std::vector<std::string>& devices) {
  for (const std::string& line : wrapped(devices, "; ", kLineWidth - indent.size())) printLine(indent, "on " + line);
}

void printCase(const analysis::Case& each, bool all) {
  std::string place = each.file;
  if (each.node) place += cat(", node ", *each.node, " (", each.nodeType, ')');
  if (each.row) place += cat(", row ", *each.row);
  if (each.line) place += cat(':', *each.line);
  if (each.solution) place += cat(", solution ", *each.solution);
  if (!each.witness.empty()) {
    printLine("  ", cat(each.detail, ", with --arch ", each.arch, " --cu-count ", each.cuCount));
    return printLine("    ", each.witness);
  }
  printLine("  ", place);
  // A kernel's name runs to several hundred characters.
  if (all && !each.name.empty()) printLine("    ", each.name);
  if (!each.detail.empty()) printLine("    ", each.detail);
  printDevices("    ", each.devices);
}

void printFinding(const analysis::Finding& finding, bool all) {
  const size_t count = finding.cases.size();
  print("\n");
  printLine(
      "", cat(nameOf(finding.severity), '[', finding.code, "]: ", finding.message, " (", counted(count, "case"), ')'));
  const size_t shown = all ? count : std::min(count, kCasesShown[static_cast<int>(finding.severity)]);
  for (size_t i = 0; i < shown; ++i) printCase(finding.cases[i], all);
  if (shown < count) printLine("  ", cat("and ", count - shown, " more; --all lists them"));
}

std::vector<std::string> cellsOf(const Coverage& table, const Coverage::Row& row) {
  std::vector<std::string> cells(table.transposes.size());
  for (size_t i = 0; i < row.cells.size(); ++i) {
    const char served = table.epilogues.size() == 1 ? '+' : table.epilogues[i % table.epilogues.size()].front();
    cells[i / table.epilogues.size()] += std::array{'.', '~', served, '?'}[static_cast<int>(row.cells[i])];
  }
  return cells;
}

// Types that are served alike share a row.
void printCoverage(const Coverage& table) {
  std::string legend;
  for (const std::string& epilogue : table.epilogues) legend += cat(' ', epilogue);
  print("\n");
  printLine("", cat("coverage", table.arch.empty() ? "" : " on ", table.arch, ": ",
                    table.epilogues.size() == 1 ? "+ served" : "the initials of" + legend,
                    "; ~ some sizes or devices; . none"));
  std::vector<TextTable::Column> columns;
  columns.reserve(table.transposes.size() + 1);
  for (const std::string& trans : table.transposes) columns.push_back({trans});
  columns.push_back({"types"});
  TextTable text(columns);
  for (auto row = table.rows.begin(); row != table.rows.end(); ++row) {
    if (std::ranges::find(table.rows, row->cells, &Coverage::Row::cells) != row) continue;
    std::vector<std::string> types;
    for (const Coverage::Row& other : table.rows) {
      if (other.cells == row->cells) types.push_back(other.types);
    }
    std::vector<std::string> cells = cellsOf(table, *row);
    for (const std::string& line : wrapped(types, "  ", kTypesWidth)) {
      cells.push_back(line);
      text.add(std::exchange(cells, std::vector<std::string>(table.transposes.size())));
    }
  }
  text.print();
}

}  // namespace

void printCheckReport(const analysis::CheckReport& report, bool all) {
  for (const analysis::CheckedLibrary& library : report.libraries) {
    printLine("", library.files == 0 ? library.path
                                     : cat(library.path, ": ", library.profile, ", ", counted(library.files, "file"),
                                           ", ", counted(library.solutions, "solution")));
    printDevices("", library.devices);
    for (const analysis::Finding& finding : report.findings) {
      if (finding.library == library.path) printFinding(finding, all);
    }
    std::ranges::for_each(library.coverage, printCoverage);
    print("\n");
  }
  const auto total = [&](Severity severity) {
    return counted(std::ranges::count(report.findings, severity, &analysis::Finding::severity), nameOf(severity));
  };
  printLine("", cat(total(Severity::Error), ", ", total(Severity::Warning), ", ", total(Severity::Note)));
}

}  // namespace predjit::tools
