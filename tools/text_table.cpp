#include "tools/text_table.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "ir/strings.hpp"
#include "tools/output.hpp"

namespace predjit::tools {
namespace {

constexpr size_t kGap = 2;

}  // namespace

TextTable::TextTable(std::vector<Column> columns) : columns_(std::move(columns)), widths_(columns_.size()) {}

void TextTable::add(std::vector<std::string> cells) {
  for (size_t i = 0; i < cells.size(); ++i) {
    cells[i] = printable(cells[i]);
    if (!cells[i].empty()) widths_[i] = std::max({widths_[i], cells[i].size(), columns_[i].heading.size()});
  }
  rows_.push_back(std::move(cells));
}

size_t TextTable::lastColumnStart() const {
  size_t start = 0;
  for (size_t i = 0; i + 1 < widths_.size(); ++i) start += widths_[i] == 0 ? 0 : widths_[i] + kGap;
  return start;
}

void TextTable::printRow(const std::vector<std::string>& cells) const {
  std::string line;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (widths_[i] == 0) continue;
    const size_t padding = widths_[i] - std::min(widths_[i], cells[i].size());
    line.append(columns_[i].right ? padding : 0, ' ').append(cells[i]);
    line.append((columns_[i].right ? 0 : padding) + kGap, ' ');
  }
  line.erase(line.find_last_not_of(' ') + 1);
  tools::print(line += '\n');
}

void TextTable::print() const {
  if (rows_.empty()) return;
  std::vector<std::string> headings(columns_.size());
  std::ranges::transform(columns_, headings.begin(), &Column::heading);
  printRow(headings);
  for (const std::vector<std::string>& row : rows_) printRow(row);
}

size_t terminalWidth() {
  winsize size{};
  return ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

std::string csvCell(std::string_view text) {
  std::string cell = printable(text);
  const size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && std::string_view("=+-@").find(cell[first]) != std::string_view::npos) {
    cell.insert(0, 1, '\'');
  }
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return (std::ostringstream() << std::quoted(cell, '"', '"')).str();
}

}  // namespace predjit::tools
