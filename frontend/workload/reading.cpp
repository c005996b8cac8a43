// The state that the readers of all formats share.
#include "frontend/workload/formats.hpp"
#include "frontend/workload/text.hpp"
#include "ir/strings.hpp"

namespace predjit::workload {
namespace {

constexpr size_t kMostNotes = 16;

}  // namespace

void Reading::begin(uint64_t number, std::string_view text) {
  entry.line = number;
  entry.text = text;
  entry.calls = entry.count = 1;
  entry.problems.clear();
  entry.grouped = entry.ownHardware = entry.headed = false;
  entry.named = {};
  entry.call.reset(text);
  entry.columns = 0;
  entry.recorded.reset();
  memberValues.clear();
  namesOnLine = 0;
  typeHint.clear();
}

Key Reading::key(std::string_view name, std::string_view kind) {
  auto& [recentName, recentKey] = recentNames[namesOnLine++ % recentNames.size()];
  if (name == recentName && !name.empty()) return recentKey;
  if (const std::optional<Key> known = keyNamed(name)) {
    recentName = name;
    return recentKey = *known;
  }
  if (unknownNames.size() < kMostNotes) unknownNames.emplace_back(kind, name);
  return Key::Ignored;
}

void Reading::noteUnknownNames() {
  for (const auto& [kind, name] : unknownNames) {
    if (tally.notes.size() >= kMostNotes) return;
    const std::string start = cat("passed over the unknown ", kind, " '", printable(name.substr(0, 80)), "'");
    if (std::ranges::any_of(tally.notes, [&](const std::string& each) { return each.starts_with(start); })) continue;
    const std::string nearest = nearestKey(name.substr(std::min(name.find_first_not_of('-'), name.size()), 80));
    note(nearest.empty() ? start : cat(start, "; ", nearest));
  }
}

void Reading::note(std::string text) {
  if (tally.notes.size() < kMostNotes && std::ranges::count(tally.notes, text) == 0) {
    tally.notes.push_back(std::move(text));
  }
}

void Reading::recordIndex(std::optional<Blas> blas) {
  const std::string_view text = entry.call.text(Key::Index);
  if (text.empty()) return;
  std::optional<int32_t> written = numberIn<int32_t>(text);
  if (const auto whole = written ? std::nullopt : wholeNumber(text); whole && *whole <= INT32_MAX) written = *whole;
  if (!written && !blas) return;
  if (!written) entry.call.reject(Key::Index, "a solution index", "write plain digits, with no separators or exponent");

  RecordedIndex recorded{.written = *written};
  if (blas == Blas::Hipblaslt && *written >= 0) recorded.encoding = IndexEncoding::Plain;
  if (blas == Blas::Rocblas && *written > 0) recorded.encoding = IndexEncoding::PlusOne;
  if (blas == Blas::Rocblas && *written <= encodeIndex(0, IndexEncoding::Negated)) {
    recorded.encoding = IndexEncoding::Negated;
  }
  if (const std::optional<uint64_t> offset = lines.offsetOf(text)) {
    recorded.begin = *offset;
    recorded.end = *offset + text.size();
  }
  entry.recorded = recorded;
}

bool isBlank(std::string_view line) {
  if (!line.starts_with('#')) return line.empty() || line.starts_with("//") || line == "---";
  constexpr std::string_view kErrors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  return std::ranges::none_of(kErrors, [&](std::string_view error) { return line.starts_with(error); });
}

std::optional<GitVersion> gitVersionIn(const Reading& reading, std::string_view line) {
  dropPrefix(line, "\"");
  if (!dropPrefix(line, "git version:")) return std::nullopt;
  const std::string_view revision = trimmed(line.substr(0, line.find_first_of(",;\"")));
  // A missing revision belongs after the space that follows the colon.
  const bool spaced = revision.empty() && std::string_view(line.begin(), reading.entry.text.end()).starts_with(' ');
  const uint64_t begin = *reading.lines.offsetOf(spaced ? line : revision) + (spaced ? 1 : 0);
  return GitVersion{std::string(revision), reading.entry.line, begin, begin + revision.size()};
}

}  // namespace predjit::workload
