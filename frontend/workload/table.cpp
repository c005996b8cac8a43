// CSV: tables of shapes, override files, and Transformer Engine's and aiter's tables.
#include <boost/token_functions.hpp>

#include "frontend/workload/formats.hpp"
#include "frontend/workload/override_columns.hpp"
#include "frontend/workload/text.hpp"
#include "ir/strings.hpp"

namespace predjit::workload {
namespace {

constexpr std::string_view kSeparators = ",;\t|";

// The override files that have no header, told apart by their number of columns.
constexpr std::pair<Format, std::string_view> kBareLayouts[] = {
    {Format::RocblasOverride, kRocblasOverrideColumns},
    {Format::RocblasOverride, kRocblasStridedOverrideColumns},
    {Format::HipblasltOverride, kHipblasltOverrideColumns},
};

bool isTranspose(std::string_view cell) { return is(cell, "n") || is(cell, "t") || is(cell, "c"); }
bool isTotal(std::string_view cell) { return is(cell, "total") || is(cell, "sum"); }
bool isNumber(std::string_view cell) { return numberIn<double>(cell).has_value(); }

Format formatOf(const std::vector<Key>& keys, const std::vector<std::string_view>& names) {
  const auto has = [&](Key key) { return std::ranges::count(keys, key) != 0; };
  const auto hasNamed = [&](std::string_view name) {
    return std::ranges::any_of(names, [&](std::string_view cell) { return is(cell, name); });
  };
  if (has(Key::Capability)) return Format::TransformerEngine;
  if (has(Key::Index) && has(Key::TransA) && has(Key::Grouped)) return Format::HipblasltOverride;
  if (has(Key::Index) && has(Key::TransA) && has(Key::InType)) return Format::RocblasOverride;
  const bool aiter = has(Key::Backend) || hasNamed("q_dtype_w") || hasNamed("outdtype") || hasNamed("cu_num");
  return aiter && !has(Key::TransA) && !has(Key::Transposes) ? Format::Aiter : Format::Table;
}

// Transformer Engine numbers the scale modes as hipBLASLt's API does, and scales only inputs of a byte or less.
void fromTransformerEngine(Call& call) {
  const DataType a = call.type(Key::AType);
  if (a == DataType::Half || a == DataType::BFloat16 || a == DataType::Float) return;
  const uint64_t mode = call.size(Key::ScaleMode, 0);
  if (mode == 1 || mode > 3) call.reject(Key::ScaleMode, "a scale mode of 0, 2 or 3");
  call.set(Key::Scale, mode == 0 ? "scalar" : mode == 2 ? "block" : "vector");
}

}  // namespace

char separatorIn(std::string_view line) {
  const size_t at = line.find_first_of(kSeparators);
  return at == kNowhere ? '\0' : line[at];
}

void splitCells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  // Callers need each cell's place in the line, so only the tokenizer's boundaries are used.
  boost::escaped_list_separator<char> split(std::string(), std::string(1, separator), "\"");
  cells.clear();
  std::string text;
  for (const char *at = line.begin(), *start = at; split(at, line.end(), text); start = at) {
    std::string_view cell(start, at);
    if (cell.ends_with(separator)) cell.remove_suffix(1);
    cells.push_back(unquoted(trimmed(cell)));
  }
}

bool TableReader::readHeader(Reading& reading, std::string_view line) {
  if (line.starts_with('[')) cut(line, ':');  // hipblaslt-bench numbers its results.
  for (const char separator : kSeparators) {
    if (line.find(separator) == kNowhere) continue;
    splitCells(line, separator, cells_);
    const auto count = [&](Key key) { return std::ranges::count(cells_, key, keyNamed); };
    if (std::min<long>(count(Key::M), 1) + std::min<long>(count(Key::N), 1) + std::min<long>(count(Key::K), 1) < 2) {
      continue;
    }
    Layout layout{.separator = separator};
    layout.results = reading.previous == Format::RocblasBench || reading.previous == Format::HipblasltBench;
    layout.results = layout.results && find(line, "gflops") != kNowhere;
    for (const std::string_view name : cells_) {
      const Key key = name.empty() || layout.results ? Key::Ignored : reading.key(name, "column");
      if (key != Key::Ignored && key != Key::Kernel && std::ranges::count(layout.keys, key) != 0) {
        throw Error("bad-syntax", cat("the column '", name, "' says the same as an earlier one"),
                    "remove or rename one");
      }
      layout.keys.push_back(key);
    }
    layout.format = formatOf(layout.keys, cells_);
    header_ = std::move(layout);
    return true;
  }
  return false;
}

// A damaged row must get a message, and the application's own output must not.
bool TableReader::looksLikeRow() const {
  size_t sizes = 0, values = 0, words = 0;
  for (size_t i = 0; i < std::min(cells_.size(), header_->keys.size()) && sizes < 2; ++i) {
    sizes += header_->keys[i] <= Key::K && !cells_[i].empty() && isDigit(cells_[i][0]) && isDigit(cells_[i].back());
  }
  if (sizes == 2) return true;
  for (const std::string_view cell : cells_) {
    if (cell.find_first_not_of("-:") == kNowhere) continue;
    ++(isNumber(cell) || isTranspose(cell) || typeNamed(cell) ? values : words);
  }
  const bool whole = cells_.size() == header_->keys.size();
  return values > 1 && (values > words || whole);
}

void TableReader::readRow(Reading& reading, const Layout& layout) const {
  Entry& entry = reading.entry;
  Call& call = entry.call;
  const auto used = std::ranges::find_if(layout.keys.rbegin(), layout.keys.rend(),
                                         [](Key key) { return key != Key::Ignored && key != Key::Kernel; });
  const bool spills = std::any_of(cells_.begin() + std::min(cells_.size(), layout.keys.size()), cells_.end(),
                                  [](std::string_view cell) { return !cell.empty(); });
  if (spills || cells_.size() < static_cast<size_t>(layout.keys.rend() - used)) {
    throw Error(
        "bad-syntax", cat("the row has ", cells_.size(), " cells, but its header has ", layout.keys.size()),
        spills ? cat("put quotes around a cell that holds '", layout.separator, "'") : "is the line cut short?");
  }
  for (size_t i = 0; i < std::min(cells_.size(), layout.keys.size()); ++i) {
    const Key key = layout.keys[i];
    if (!cells_[i].empty()) {
      call.set(key, cells_[i]);
    } else if (key < Key::Arch) {
      reading.note(cat("column ", i + 1, " has empty cells, which take their default"));
    }
  }
  entry.format = layout.format;
  entry.columns = cells_.size();

  std::optional<Blas> numbering = blasOf(layout.format);
  if (layout.format == Format::TransformerEngine) fromTransformerEngine(call);
  if (layout.format == Format::Aiter) {
    call.erase(Key::SplitK);  // It describes the pick, not the call.
    if (is(call.text(Key::Backend), "hipblaslt")) numbering = Blas::Hipblaslt;
    if (is(call.text(Key::Backend), "rocblas")) numbering = Blas::Rocblas;
  }
  reading.recordIndex(numbering);
}

Verdict TableReader::readBareRow(Reading& reading, std::string_view line) {
  static const std::vector<Layout> kLayouts = [] {
    std::vector<Layout> layouts;
    for (auto [format, names] : kBareLayouts) {
      layouts.push_back({.format = format});
      while (!names.empty()) layouts.back().keys.push_back(*keyNamed(cut(names, ',')));
    }
    return layouts;
  }();
  splitCells(line, separatorIn(line), cells_);
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  if (cells_.size() < 3 || !isTranspose(cells_[0]) || !isTranspose(cells_[1])) return Verdict::Unknown;
  const auto layout = std::ranges::find(kLayouts, cells_.size(), [](const Layout& each) { return each.keys.size(); });
  if (layout == kLayouts.end()) {
    throw Error("bad-syntax", cat("a row of ", cells_.size(), " cells has no header"),
                "rocBLAS's override rows have 15 or 18 and hipBLASLt's 37; give any other table a header that names "
                "its columns, such as transA,transB,M,N,K");
  }
  readRow(reading, *layout);
  return Verdict::Call;
}

Verdict TableReader::read(Reading& reading, std::string_view line) {
  if (separatorIn(line) == '\0') return Verdict::Unknown;
  if (line.find_first_not_of(",;\t|-: \"") == kNowhere) return Verdict::Structure;
  if (startsWith(line, "sep=")) return Verdict::Structure;
  if (header_) {
    splitCells(line, header_->separator, cells_);
    if (looksLikeRow()) {
      if (header_->results || std::ranges::any_of(cells_, isTotal)) return Verdict::Other;
      // rocBLAS passes over headers, and goes by the number of cells.
      if (header_->format == Format::RocblasOverride && cells_.size() != header_->keys.size()) {
        if (readBareRow(reading, line) == Verdict::Call) return Verdict::Call;
      }
      reading.entry.headed = true;
      readRow(reading, *header_);
      return Verdict::Call;
    }
  }
  return readHeader(reading, line) ? Verdict::Structure : readBareRow(reading, line);
}

}  // namespace predjit::workload
