// predjit check: the faults of a library.
#include "analysis/check/check.hpp"

#include "analysis/check/baseline.hpp"
#include "tools/check_report.hpp"
#include "tools/destination.hpp"
#include "tools/output.hpp"
#include "tools/progress.hpp"
#include "tools/session.hpp"
#include "tools/subcommands.hpp"

namespace predjit::tools {
namespace {

using analysis::Baseline;

struct Check {
  std::string library, format = "table", baseline, newBaseline;
  bool all = false, noCoverage = false;
  uint64_t milliseconds = analysis::CheckOptions().solverMilliseconds, steps = 0;
  Settings settings;

  [[nodiscard]] analysis::CheckReport inspect() const {
    Progress progress;
    progress.allow();
    const auto show = [&](const analysis::CheckProgress& now) {
      progress.show(now.done, now.things, now.done, now.total);
    };
    return analysis::check(library, {.library = settings.library,
                                     .options = settings.options,
                                     .device = settings.device(),
                                     .coverage = !noCoverage,
                                     .solverMilliseconds = static_cast<uint32_t>(milliseconds),
                                     .solverSteps = static_cast<uint32_t>(steps),
                                     .progress = show});
  }

  [[nodiscard]] int writeBaseline() const {
    const Destination destination(newBaseline);
    destination.spareLibrary(library, settings);
    const analysis::CheckReport report = inspect();
    destination.write(Baseline::textOf(report));
    uint64_t cases = 0;
    for (const analysis::Finding& finding : report.findings) cases += finding.cases.size();
    note(cat("wrote ", printable(newBaseline), ", which accepts ", counted(cases, "case")));
    return kDone;
  }

  [[nodiscard]] int run() const {
    // A baseline that cannot be read is refused before the work.
    std::optional<Baseline> known;
    if (!baseline.empty()) known = Baseline::read(baseline);
    if (!newBaseline.empty()) return writeBaseline();
    analysis::CheckReport report = inspect();
    const Baseline::Outcome outcome = known ? known->apply(report) : Baseline::Outcome{};
    if (format == "jsonl") {
      for (const analysis::Finding& finding : report.findings) print(toValue(finding).json() + '\n');
    } else {
      printCheckReport(report, all);
    }
    if (known) {
      note(cat("the baseline accepts ", counted(outcome.accepted, "case"),
               outcome.gone == 0 ? "" : cat(", and lists ", outcome.gone, " that this check did not find")));
    }
    return report.hasErrors() ? kFindings : kDone;
  }
};

}  // namespace

void addCheck(const Command& root) {
  const auto self = std::make_shared<Check>();
  const Command command = root.subcommand("check", "Find a library's broken files, dead kernels and holes");
  command.required("library", self->library, "A master file, a bundle, a folder of libraries, or a ROCm root");
  command.choice("--format", self->format, {"table", "jsonl"}, "How to print the findings");
  command.flag("--all", self->all, "In the table format, list every case of a finding and not the first few");
  command.flag("--no-coverage", self->noCoverage, "Do not look for calls that have no solution");
  command.option("--baseline", Takes::path(), self->baseline, "Accept the findings that this file lists");
  command.option("--write-baseline", Takes::path(), self->newBaseline,
                 "Write a baseline that accepts every finding, and stop");
  command.number("--solver-timeout", self->milliseconds, 0, UINT32_MAX,
                 cat("Z3's milliseconds for one question; ", self->milliseconds, " by default, and 0 does without Z3"));
  command.number("--solver-steps", self->steps, 1, UINT32_MAX, "A limit on Z3's work that is the same on any machine");
  self->settings.declare(command);
  command.notes("Without a device, it checks each one that the library names. Only errors give status 1.");
  command.example("/opt/rocm/lib/hipblaslt/library --device mi300x");
  command.example("LIBRARY --write-baseline known.jsonl");
  command.action([self] { return self->run(); });
}

}  // namespace predjit::tools
