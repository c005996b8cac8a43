// predjit diff: the problems that get another kernel from a new library, device or profile.
#include <algorithm>

#include "analysis/diff/sides.hpp"
#include "ir/strings.hpp"
#include "tools/diff_report.hpp"
#include "tools/output.hpp"
#include "tools/subcommands.hpp"
#include "tools/workload_options.hpp"

namespace predjit::tools {
namespace {

using analysis::Side;

// One library of the two, and the flags that are for it alone.
struct SideOptions {
  std::string path;
  Value::Map own;  // As Settings::take names them.

  void declare(const Command& command, const std::string& side) {
    const auto add = [&](std::string name, const Takes& takes) {
      const std::string flag = cat("--", side, '-', name), help = cat("--", name, " for the ", side, " side");
      std::ranges::replace(name, '-', '_');
      const auto take = [this, name, flag, isNumber = takes.name == "N"](const std::string& text) {
        own.emplace_back(name, isNumber ? Value(parseNumber(flag, text, 0, INT32_MAX)) : Value(text));
      };
      command.option(flag, takes, take, help);
    };
    add("device", takesDevice());
    add("arch", takesArch());
    add("cu-count", {"N"});
    add("profile", takesProfile());
    add("overrides", Takes::path());
    add("selection-method", {"N"});
  }

  [[nodiscard]] Side over(analysis::Settings shared) const {
    analysis::Settings alone;
    alone.take(own);
    shared.take(own);
    return {path, std::move(shared), alone.deviceFields};
  }
};

analysis::Source sourceOf(Side& side, Entries& entries) {
  return [&]() -> analysis::Asked {
    const workload::Entry* entry = entries.next();
    return {entry, entry != nullptr ? &side.selectorFor(*entry) : nullptr};
  };
}

struct DiffCommand {
  SideOptions before, after;
  std::string format = "table";
  uint64_t limit = 40;
  bool solutions = false;
  WorkloadOptions workload;
  Settings settings;

  // Each side fills the problems as its own BLAS library would, so each reads the workload.
  analysis::Diff overWorkload(Side& old, Side& now) {
    workload.holdPipe();
    Entries first(workload, old.session), second(workload, now.session);
    first.printsAtEnd();
    second.keepQuiet();
    return analysis::diffWorkload(sourceOf(old, first), sourceOf(now, second));
  }

  template <class Found>
  [[nodiscard]] int report(const Found& found) const {
    format == "jsonl" ? printJsonLines(found) : printTable(found, limit);
    return found.differences.empty() ? kDone : kFindings;
  }

  int run() {
    Side old = before.over(settings), now = after.over(settings);
    Progress bar;
    bar.allow();
    const auto progress = [&](uint64_t done, uint64_t total) {
      bar.show(done, solutions ? "files" : "problems", done, total);
    };
    if (solutions) {
      if (workload.given()) throw Error("bad-usage", "--solutions compares the libraries, and takes no workload");
      const analysis::SolutionDiff found =
          analysis::diffSolutions(old.session.library(), now.session.library(), progress);
      bar.clear();
      return report(found);
    }
    const analysis::Diff found =
        workload.given() ? overWorkload(old, now) : analysis::diffTunedSizes(old, now, workload.read, progress);
    bar.clear();
    const int status = report(found);
    noteFallback(old.session);
    noteFallback(now.session);
    return status;
  }
};

}  // namespace

void addDiff(const Command& root) {
  const auto self = std::make_shared<DiffCommand>();
  const Command command = root.subcommand("diff", "List the problems whose kernel differs between two libraries");
  command.required("old", self->before.path, "A master file, its folder, or a bundle");
  command.required("new", self->after.path, "Another; or the same, to compare devices, profiles or override files");
  command.flag("--solutions", self->solutions, "List the kernels that are added, removed or changed in predicate");
  command.choice("--format", self->format, {"table", "jsonl"}, "How to print the differences");
  command.number("--limit", self->limit, 0, UINT32_MAX, "The most rows in a table; 40 by default, and 0 for all");
  self->settings.declareEngine(command);
  self->workload.declare(command);
  self->settings.declare(command);
  self->before.declare(command.group("One side"), "old");
  self->after.declare(command.group("One side"), "new");
  command.notes(
      "Without a workload it compares both libraries' tuned sizes. The exit status is 1 if anything differs.");
  command.example("OLD NEW app.log --device mi300x");
  command.example("LIBRARY LIBRARY app.log --old-device mi300x --new-device mi300a");
  command.example("OLD NEW --solutions");
  command.action([self] { return self->run(); });
}

}  // namespace predjit::tools
