// Explanations for people.
#include <algorithm>
#include <cmath>

#include "ir/counted.hpp"
#include "predjit/explain.hpp"

namespace predjit {
namespace {

using Outcome = SolutionVerdict::Outcome;

constexpr size_t kWidth = 120;
constexpr size_t kReasonsShown = 5, kFailuresShown = 3, kTablesShown = 2, kChangesShown = 8;

template <class Items, class Text>
std::string joined(const Items& items, Text text) {
  std::string out;
  for (const auto& item : items) out += cat(out.empty() ? "" : ", ", text(item));
  return out;
}

std::string padded(std::string text, size_t width) {
  text.resize(std::max(text.size(), width), ' ');
  return text;
}

// It never ends within a UTF-8 character.
std::string shortened(std::string text, size_t width) {
  if (text.size() <= width) return text;
  size_t end = width - 3;
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;
  return text.substr(0, end) + "...";
}

std::string keyText(const std::vector<int64_t>& key) {
  return cat('[', joined(key, [](int64_t each) { return each; }), ']');
}

std::string entryText(const RowReference& place) {
  const std::optional<double> distance = place.entry->distance;
  std::string text = keyText(place.entry->key);
  if (!distance) return text;
  const bool whole = *distance == std::floor(*distance) && std::abs(*distance) < 1e15;
  text += ", distance " + (whole ? cat(static_cast<int64_t>(*distance)) : cat(static_cast<float>(*distance)));
  return place.measure.empty() || *distance == 0 ? text : cat(text, " (", place.measure, ')');
}

std::string namesText(const RowReference& place) {
  return cat('[', joined(place.query, [](const auto& each) { return each.first; }), ']');
}

std::string queryText(const RowReference& place) {
  return cat(namesText(place), " = [", joined(place.query, [](const auto& each) { return each.second.text(); }), ']');
}

// People count from 1.
std::string positionText(const RowReference& place) {
  if (place.entry) return cat("entry ", place.entry->position + 1, " of ", place.entries);
  return place.row ? cat("row ", *place.row + 1, " of ", place.rows) : "as a whole";
}

std::string placeText(const RowReference& place) {
  return cat(place.node, ' ', place.entry ? "key " + entryText(place) : positionText(place));
}

std::string answerText(const KernelReference& kernel, const std::string& match) {
  if (!kernel.solution) return "no solution";
  return cat("solution ", kernel.solution.index, match.empty() ? "" : cat(" (", match, ')'));
}

class Page {
 public:
  explicit Page(bool verbose) : verbose_(verbose) {}
  std::string finish() && { return std::move(out_); }

  void whole(std::string_view text) { out_ += printable(text) + '\n'; }
  void line(std::string_view text) { out_ += (verbose_ ? printable(text) : shortened(printable(text), kWidth)) + '\n'; }
  void heading(std::string_view text) {
    if (!out_.empty()) out_ += '\n';
    line(text);
  }

  /// Calls `show` on the first few, and counts the rest.
  template <class Items, class Show>
  void some(const Items& items, size_t most, std::string_view indent, Show show) {
    const size_t shown = verbose_ || items.size() <= most + 1 ? items.size() : most;
    for (size_t i = 0; i < shown; ++i) show(items[i]);
    if (shown < items.size()) line(cat(indent, "and ", items.size() - shown, " more"));
  }

  void kernel(const KernelReference& kernel) {
    if (!kernel.name.empty()) whole("  kernel  " + kernel.name);
    if (kernel.file.empty()) return;
    whole(cat("  file    ", kernel.file,
              kernel.libraryLogicIndex ? cat(", libraryLogicIndex ", *kernel.libraryLogicIndex) : ""));
  }

  // The reason is never cut: if the line is long, the predicate's operands give way.
  void failures(const std::vector<Failure>& failures, std::string_view indent, size_t most = kFailuresShown) {
    some(failures, most, indent, [&](const Failure& failure) {
      const std::string reason =
          failure.member ? cat("in problem ", *failure.member + 1, ", ", failure.reason) : failure.reason;
      const bool fits = verbose_ || indent.size() + failure.predicate.size() + reason.size() + 7 <= kWidth;
      std::string label = fits && !failure.name.empty() ? failure.predicate : failure.name;
      if (failure.negated && !label.empty()) label = cat("Not(", label, ')');
      whole(cat(indent, label, label.empty() ? "" : ": ", reason));
    });
  }

  void rejection(const Rejection& rejection) {
    const std::string what = rejection.solution ? cat("solution ", rejection.solution.index, ", at ") : "";
    line(cat("  ", what, placeText(rejection.place), rejection.failures.empty() ? ": passes, but is outranked" : ""));
    failures(rejection.failures, "    ");
  }

  /// Neighbours that change alike are named together.
  [[nodiscard]] std::string changes(std::vector<Change> all) const {
    if (!verbose_) std::erase_if(all, [](const Change& change) { return change.follows; });
    const size_t shown = verbose_ || all.size() <= kChangesShown + 1 ? all.size() : kChangesShown;
    std::string out;
    for (size_t i = 0; i < shown; ++i) {
      const Change& change = all[i];
      const bool last = i + 1 == shown;
      out += cat(change.member ? cat("problem ", *change.member + 1, "'s ") : "", change.field);
      const bool alike = !last && all[i + 1].from == change.from && all[i + 1].to == change.to;
      out += alike ? ", " : cat(' ', change.from.plain(), " -> ", change.to.plain(), last ? "" : "; ");
    }
    return shown < all.size() ? cat(out, "; and ", all.size() - shown, " more") : out;
  }

 private:
  bool verbose_;
  std::string out_;
};

void writePath(Page& page, const Explanation& why, bool verbose) {
  if (why.path.empty()) return;
  page.heading(why.kernel.solution ? "Path" : "Path, as far as it goes");
  size_t nodeWidth = 0, positionWidth = 0;
  for (const RowReference& place : why.path) {
    nodeWidth = std::max(nodeWidth, place.node.size());
    positionWidth = std::max(positionWidth, positionText(place).size());
  }
  const std::string* file = &why.path.front().file;
  for (const RowReference& place : why.path) {
    if (*std::exchange(file, &place.file) != place.file) page.line("  in " + place.file);
    if (!verbose && !why.match.empty() && place.condition == "TruePred" && place.node != "Hardware") continue;
    const std::string start = cat("  ", padded(place.node, nodeWidth + 2), positionText(place));
    const std::string rest = place.entry ? "key " + entryText(place) : place.condition;
    const size_t column = nodeWidth + positionWidth + 6;
    page.line(rest.empty() ? start : padded(start, column) + rest);
    if (place.entry) page.line(padded("", column) + "for " + queryText(place));
  }
}

void writeMissedTables(Page& page, const Explanation& why, bool verbose) {
  if (why.missedTables.empty() || (why.match == "exact" && !verbose)) return;
  page.heading("Exact sizes that it is not among");
  page.some(why.missedTables, kTablesShown, "  ", [&](const RowReference& place) {
    page.line(cat("  ", place.node, " table of ", counted(place.entries, "entry", "entries"), ", the nearest ",
                  namesText(place), " = ", keyText(place.entry->key)));
  });
}

void writeRejections(Page& page, const Explanation& why, bool verbose) {
  size_t kernels = 0, rows = 0;
  for (const Rejection& each : why.rejections) (each.solution ? kernels : rows) += each.decisive ? 1 : 0;
  if (kernels + rows != 0) {
    page.heading(cat(!why.kernel.solution                         ? "Rejected: "
                     : !why.path.empty() && why.path.back().entry ? "Nearer, but rejected: "
                                                                  : "Preferred, but rejected: ",
                     kernels != 0 ? counted(kernels, "solution") : "", kernels != 0 && rows != 0 ? " and " : "",
                     rows != 0 ? counted(rows, "row") : ""));
  }
  if (kernels + rows > why.closest.size()) {
    size_t nameWidth = 0;
    for (size_t i = 0; i < why.reasons.size() && (verbose || i <= kReasonsShown); ++i)
      nameWidth = std::max(nameWidth, why.reasons[i].name.size());
    const size_t digits = cat(kernels + rows).size();
    page.some(why.reasons, kReasonsShown, "  ", [&](const Reason& reason) {
      page.line(cat(padded("", digits + 2 - cat(reason.count).size()), reason.count, " x ",
                    padded(reason.name, nameWidth == 0 ? 0 : nameWidth + 2), reason.text));
    });
    page.heading("Closest of them");
  }
  for (const uint32_t position : why.closest) page.rejection(why.rejections[position]);

  if (!verbose || why.rejections.empty()) return;
  page.heading("Every row that was tried in vain");
  const std::string* file = &why.rejections.front().place.file;
  for (const Rejection& each : why.rejections) {
    if (*std::exchange(file, &each.place.file) != each.place.file) page.line("  in " + each.place.file);
    page.rejection(each);
  }
}

void writeVerdict(Page& page, const SolutionVerdict& verdict, bool verbose) {
  constexpr std::string_view kOutcomes[] = {
      "is the answer", "is rejected by its own predicates", "accepts the problem, but the way to it is closed",
      "accepts the problem, but the search does not pick it", "accepts the problem, but no table or row names it"};
  page.heading(cat("Solution ", verdict.kernel.solution.index, ' ', kOutcomes[static_cast<int>(verdict.outcome)]));
  page.kernel(verdict.kernel);
  if (verdict.place) {
    const RowReference& place = *verdict.place;
    page.line(cat("  listed  at ", placeText(place), place.entry ? ", its nearest entry" : ""));
  }
  page.failures(verdict.failures, "  fails   ", 8);

  // The rows on the way mostly repeat the solution's own tests.
  std::vector<Rejection> obstacles = verdict.obstacles;
  for (Rejection& each : obstacles) {
    std::erase_if(each.failures, [&](const Failure& failure) {
      return !verbose && std::ranges::count(verdict.failures, failure.reason, &Failure::reason) != 0;
    });
  }
  std::erase_if(obstacles, [](const Rejection& each) { return each.failures.empty(); });
  if (!obstacles.empty()) page.heading("On the way to it");
  page.some(obstacles, kTablesShown, "  ", [&](const Rejection& each) { page.rejection(each); });
}

void writeSuggestions(Page& page, const Explanation& why) {
  if (why.suggestions.empty()) return;
  page.heading(why.verdict           ? "Changes that would let it serve (each was tried)"
               : why.kernel.solution ? "Changes that get a preferred solution (each was tried)"
                                     : "Smallest changes that find a solution (each was tried)");
  for (const Suggestion& each : why.suggestions)
    page.whole(cat("  ", page.changes(each.changes), why.verdict ? "  and the answer is then " : "  gives ",
                   answerText(each.kernel, each.match)));
}

}  // namespace

std::string Explanation::text(bool verbose) const {
  Page page(verbose);
  if (verdict) writeVerdict(page, *verdict, verbose);
  if (!verdict || verdict->outcome != Outcome::Chosen) {
    page.heading("Answer: " + answerText(kernel, match));
    if (!verdict || verbose) page.kernel(kernel);
  }
  for (const std::string& note : notes) page.whole("  note    " + note);
  const bool inTheRunning = !verdict || verdict->outcome == Outcome::Chosen || verbose;
  if (inTheRunning || verdict->outcome == Outcome::Outranked) {
    writePath(page, *this, verbose);
    writeMissedTables(page, *this, verbose);
  }
  if (inTheRunning) writeRejections(page, *this, verbose);
  writeSuggestions(page, *this);
  return std::move(page).finish();
}

std::string PredicateExplanation::text() const {
  Page page(true);
  page.heading(holds ? "It holds" : "It fails");
  page.failures(failures, "  ");
  if (!suggestions.empty()) page.heading("Changes that make it hold (each was tried)");
  for (const std::vector<Change>& each : suggestions) page.whole("  " + page.changes(each));
  return std::move(page).finish();
}

}  // namespace predjit
