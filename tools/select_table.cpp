// `select` for people: a row for each distinct problem, and a summary weighted by calls.
#include <algorithm>
#include <array>

#include "frontend/workload/describe.hpp"
#include "ir/strings.hpp"
#include "tools/output.hpp"
#include "tools/picks.hpp"
#include "tools/text_table.hpp"
#include "tools/words.hpp"

namespace predjit::tools {
namespace {

constexpr size_t kMostIndices = 8, kLeastNameWidth = 24;

std::string indicesOf(const Pick& pick) {
  std::string text =
      joined(std::span(pick.solutions).first(std::min(pick.solutions.size(), kMostIndices)), " ", &Solution::index);
  if (pick.solutions.size() > kMostIndices) text += cat(" and ", pick.solutions.size() - kMostIndices, " more");
  return text.empty() ? "-" : text;
}

std::string extrasOf(const Pick& pick, bool betasDiffer) {
  std::string text = workload::extrasOf(pick.problem);
  const auto add = [&](const std::string& word) { text += cat(text.empty() ? "" : " ", word); };
  if (betasDiffer && pick.problem.beta != 0) add(cat("beta=", pick.problem.beta));
  if (pick.members != 0) add(cat("group=", pick.members));
  if (pick.askedAsFloat) add("retried-as-f32");
  return text;
}

// A name starts with the problem's type, which the row shows already. From the tile on it tells kernels apart.
std::string fitted(const std::string& name, size_t width) {
  if (name.size() <= width) return name;
  const size_t tile = name.find("_MT");
  const std::string rest = tile == std::string::npos ? name : ".." + name.substr(tile + 1);
  return rest.size() <= width ? rest : rest.substr(0, width - 2) + "..";
}

class TableReport final : public SelectReport {
 public:
  explicit TableReport(bool rows) : rows_(rows) {}

  void add(const Question& question) override {
    // A workload of very many distinct problems comes in parts, so that memory stays bounded.
    if (picks_.many()) {
      if (rows_) printRows();
      if (rows_) print("\n");
      picks_.clear();
      inParts_ = true;
    }
    const MatchKind kind = picks_.add(question).match.kind;
    for (Share* share : {&shares_[static_cast<size_t>(kind)], &whole_}) {
      ++share->entries;
      share->calls = saturatedSum(share->calls, question.entry.calls);
    }
    if (selector_ == nullptr) selector_ = &question.selector;
    devicesDiffer_ |= selector_ != &question.selector;
  }

  void finish() override {
    if (whole_.entries == 0) return;
    if (rows_) printRows();
    if (rows_ && whole_.entries == 1) return;
    if (rows_) print("\n");
    printSummary();
  }

 private:
  struct Share {
    uint64_t entries = 0, calls = 0;
  };

  void printRows() const {
    const std::deque<Pick>& all = picks_.all();
    const bool betas =
        std::ranges::any_of(all, [&](const Pick& pick) { return pick.problem.beta != all[0].problem.beta; });
    const bool batches = std::ranges::any_of(all, [](const Pick& pick) { return pick.problem.batch != 1; });
    TextTable table({{"calls", true},
                     {"device"},
                     {"op"},
                     {"m", true},
                     {"n", true},
                     {"k", true},
                     {"batch", true},
                     {"types"},
                     {"with"},
                     {"index", true},
                     {"match"},
                     {"key"},
                     {"kernel"}});
    for (const Pick& pick : picks_.all()) {
      const Problem& p = pick.problem;
      table.add({cat(pick.calls), devicesDiffer_ ? workload::describe(pick.selector->device()) : "",
                 workload::transposesOf(p), cat(p.m), cat(p.n), cat(p.k), batches ? cat(p.batch) : "",
                 workload::typesOf(p), extrasOf(pick, betas), indicesOf(pick), std::string(nameOf(pick.match.kind)),
                 keyText(pick.match), hasPick(pick) ? pick.selector->library().info(pick.solutions[0]).name : ""});
    }
    if (const size_t terminal = terminalWidth(); terminal != 0) {
      const size_t width = std::max(terminal - std::min(terminal, table.lastColumnStart()), kLeastNameWidth);
      table.changeLastColumn([&](const std::string& name) { return fitted(name, width); });
    }
    table.print();
  }

  void printSummary() const {
    print(cat(counted(whole_.entries, "problem"), inParts_ ? "" : cat(" (", picks_.all().size(), " distinct)"), ", ",
              counted(whole_.calls, "call"), devicesDiffer_ ? "" : " on " + workload::describe(selector_->device()),
              '\n'));

    TextTable table({{"match"}, {"problems", true}, {"calls", true}, {"share", true}});
    const bool listed = shares_[static_cast<size_t>(MatchKind::Listed)].entries != 0;
    for (size_t i = 0; i < kMatchKinds; ++i) {
      const auto kind = static_cast<MatchKind>(i);
      const bool usual = kind == MatchKind::None || (!listed && kind >= MatchKind::Exact &&
                                                     kind <= MatchKind::Fallback && kind != MatchKind::Predicted);
      if (!usual && shares_[i].entries == 0) continue;
      table.add({std::string(nameOf(kind)), cat(shares_[i].entries), cat(shares_[i].calls),
                 percent(shares_[i].calls, whole_.calls)});
    }
    table.print();
  }

  bool rows_;
  Picks picks_;
  bool inParts_ = false;
  std::array<Share, kMatchKinds> shares_;
  Share whole_;
  const Selector* selector_ = nullptr;  // The first entry's.
  bool devicesDiffer_ = false;
};

}  // namespace

std::unique_ptr<SelectReport> tableReport() { return std::make_unique<TableReport>(true); }
std::unique_ptr<SelectReport> summaryReport() { return std::make_unique<TableReport>(false); }

}  // namespace predjit::tools
