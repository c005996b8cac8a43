// predjit remap: a tuning file's solution indices, rewritten for another build.
#include "analysis/overrides/remap.hpp"

#include <array>

#include "frontend/format/file.hpp"
#include "frontend/workload/workload.hpp"
#include "ir/strings.hpp"
#include "tools/destination.hpp"
#include "tools/output.hpp"
#include "tools/session.hpp"
#include "tools/subcommands.hpp"

namespace predjit::tools {
namespace {

using Outcome = analysis::RemappedRow::Outcome;

struct Remap {
  std::string before, after, file, output = "-";
  analysis::RemapOptions options;
  Settings settings;

  // A folder may hold a master for each architecture, and the file names its own.
  [[nodiscard]] std::string archIn(std::string_view text) const try {
    auto rows = workload::Workload::ofText(file, text, {.profile = frontend::Profile::Lite64});
    const workload::Entry* first = rows.next();
    return first != nullptr ? first->named.arch : "";
  } catch (const Error&) {
    return "";
  }

  [[nodiscard]] int report(const analysis::Remapped& result) const {
    std::array<uint64_t, 4> counts{};
    const auto count = [&](Outcome outcome) -> uint64_t& { return counts[static_cast<size_t>(outcome)]; };
    for (const analysis::RemappedRow& row : result.rows) {
      ++count(row.outcome);
      if (row.outcome == Outcome::Mapped) continue;
      const std::string verdict = row.outcome == Outcome::Rejected ? "mapped, but "
                                  : row.before != 0                ? cat("did not map ", row.before, ": ")
                                                                   : "not mapped: ";
      note(printable(cat(file, ':', row.line, ": ", verdict, row.reason)));
    }
    note(cat("mapped ", count(Outcome::Mapped) + count(Outcome::Rejected), " of ", counted(result.rows.size(), "row")));
    if (count(Outcome::Unmapped) != 0 && !options.dropUnmapped) {
      note("note: a number that was not mapped may mean another kernel now; --drop-unmapped removes its row");
    }
    if (count(Outcome::OtherLibrary) != 0) note("note: run remap again with the other BLAS library's two builds");
    for (const std::string& text : result.notes) note("note: " + printable(text));
    return count(Outcome::Unmapped) + count(Outcome::Rejected) != 0 ? kFindings : kDone;
  }

  int run() {
    if (settings.options.overrides) throw Error("bad-usage", "remap takes the file as its third argument");
    settings.options.overrides = "";  // A file that a variable names is no input, and may well be the output.
    const Destination destination(output);
    destination.spare(file);
    for (const std::string& library : {before, after}) destination.spareLibrary(library, settings);
    const std::string text = frontend::File(frontend::inputPath(file)).readAll(), arch = archIn(text);
    Session oldSession(before, settings), newSession(after, settings);
    const Library &old = oldSession.library(arch), &now = newSession.library(arch);

    options.device = settings.device();
    options.options = settings.options;
    const analysis::Remapped result = analysis::remap(old, now, file, text, options);
    destination.write(result.text);
    return report(result);
  }
};

}  // namespace

void addRemap(const Command& root) {
  const auto self = std::make_shared<Remap>();
  const Command command = root.subcommand("remap", "Rewrite an override or TunableOp file for a new build");
  command.required("old", self->before, "The library that the file was tuned on: a master, its folder, or a bundle");
  command.required("new", self->after, "The library that it is to work with");
  command.required("file", self->file, "The file, or - for standard input. It is never changed");
  command.option("-o,--output", Takes::path(), self->output, "Where to write the result; by default standard output");
  command.option("--git-version", {"REVISION"}, self->options.gitVersion,
                 "The new hipBLASLt's revision, for the Git Version line");
  command.flag("--drop-unmapped", self->options.dropUnmapped, "Remove the rows whose kernel cannot be found");
  self->settings.declare(command);
  command.notes("Rows that cannot be mapped are listed on stderr, and the exit status is then 1.");
  command.example("OLD NEW tuning.txt -o tuning-new.txt");
  command.action([self] { return self->run(); });
}

}  // namespace predjit::tools
