// Rows of text, for a terminal or a spreadsheet.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace predjit::tools {

class TextTable {
 public:
  struct Column {
    std::string heading;
    bool right = false;
  };
  explicit TextTable(std::vector<Column> columns);

  /// One cell for each column. Control characters are spelled out.
  void add(std::vector<std::string> cells);
  /// Aligned, and without the columns that are empty in every row.
  void print() const;
  /// Where the last column starts.
  [[nodiscard]] size_t lastColumnStart() const;
  /// Replaces each cell of the last column.
  template <class Change>
  void changeLastColumn(Change change) {
    for (std::vector<std::string>& row : rows_) row.back() = change(row.back());
  }

 private:
  void printRow(const std::vector<std::string>& cells) const;

  std::vector<Column> columns_;
  std::vector<size_t> widths_;  // 0 while a column is empty.
  std::vector<std::vector<std::string>> rows_;
};

/// The columns of the terminal on stdout, or 0 if it is none.
size_t terminalWidth();

/// `text` as a CSV cell that a spreadsheet shows as it is, and never runs as a formula.
std::string csvCell(std::string_view text);

}  // namespace predjit::tools
