// predjit explain: why each problem of a workload gets its solution, or none.
#include "predjit/explain.hpp"

#include <algorithm>

#include "frontend/workload/describe.hpp"
#include "predjit/blas.hpp"
#include "tools/output.hpp"
#include "tools/picks.hpp"
#include "tools/subcommands.hpp"

namespace predjit::tools {
namespace {

using workload::Entry;

constexpr uint64_t kNoSolution = UINT64_MAX;

std::string headingOf(const Entry& entry, const Device& device) {
  const Problem& first = entry.problem();
  return cat(entry.line != 0 ? cat("Line ", entry.line, ": ") : "Problem: ",
             entry.grouped ? cat("a group of ", entry.problems.size(), ", first ") : "", workload::describe(first),
             ", workspace ", first.workspace_size, ", on ", workload::describe(device), '\n');
}

struct Explain {
  std::string library, format = "text", query, only;
  uint64_t solution = kNoSolution, line = 0, suggestions = ExplainOptions().suggestions;
  bool verbose = false;
  WorkloadOptions workload;
  Settings settings;

  [[nodiscard]] Query queryFor(const Entry& entry) const {
    if (entry.grouped) return Query::GroupTop;
    return query == "best" ? Query::Best : query == "top" || entry.query == Query::Top ? Query::Top : Query::Best;
  }

  // Where XFloat32 finds nothing, the second query is the one that counts.
  [[nodiscard]] Explanation explanationOf(const Entry& entry, const Pick& pick) const {
    ExplainOptions options{.query = queryFor(entry), .suggestions = static_cast<uint32_t>(suggestions)};
    if (solution != kNoSolution) options.solution = static_cast<int32_t>(solution);
    std::vector<Problem> problems = entry.problems;
    if (pick.askedAsFloat) std::ranges::for_each(problems, fallBackToFloat);
    return entry.grouped ? explainGroup(*pick.selector, problems, options)
                         : explain(*pick.selector, problems[0], options);
  }

  // For JSON, the object's members and its closing brace.
  [[nodiscard]] std::string report(const Entry& entry, const Pick& pick) const {
    const bool json = format == "jsonl";
    if (entry.returnsEarly) {
      return json ? "\"solutions\":[],\"solution\":null,\"match\":\"empty\"}\n"
                  : "\nThe result is empty, so rocBLAS returns before it selects.\n";
    }
    const Explanation why = explanationOf(entry, pick);
    if (!json) {
      return cat(pick.askedAsFloat ? "XFloat32 finds no solution, so the BLAS library asks again with Float.\n" : "",
                 '\n', why.text(verbose));
    }
    const Solution found = why.kernel.solution;
    return cat("\"solutions\":[", found ? cat(found.index) : "", "],",
               pick.askedAsFloat ? "\"asked_as_float\":true," : "", why.value(verbose).json().substr(1), '\n');
  }

  int run() {
    Session session(library, settings);
    Entries entries(workload, session);
    Picks picks;
    uint64_t seen = 0, shown = 0, repeats = 0;
    while (const Entry* entry = entries.next()) {
      if (line != 0 && entry->line != line) continue;
      ++seen;
      try {
        if (picks.many()) picks.clear();
        Pick& pick = picks.add({*entry, entries.selector(), queryFor(*entry), 1});
        if (!only.empty() && only != nameOf(pick.match.kind)) continue;
        const bool isNew = pick.text.empty();
        if (isNew) pick.text = report(*entry, pick);
        if (format == "jsonl") {
          print(cat("{\"line\":", entry->line, ",\"problem\":", predjit::quoted(workload::describe(entry->problem())),
                    ',', pick.text));
        } else if (isNew) {
          print(cat(shown != 0 ? cat('\n', std::string(80, '-'), '\n') : "", headingOf(*entry, pick.selector->device()),
                    pick.text));
        } else {
          ++repeats;
        }
        ++shown;
      } catch (const Error& error) {
        throw error.code().starts_with("bad-") ? entries.workload().locate(error) : error;
      }
    }
    if (line != 0 && seen == 0)
      throw Error("bad-usage", cat("line ", line, " holds no problem"), {}, {.file = entries.workload().name()});
    if (repeats != 0) note(cat("note: left out ", counted(repeats, "repeat"), " of a problem that is explained above"));
    if (shown == 0 && seen != 0) note(cat("note: no problem has the match '", only, "'"));
    noteFallback(session);
    return kDone;
  }
};

}  // namespace

void addExplain(const Command& root) {
  const auto self = std::make_shared<Explain>();
  // An explanation asks the interpreter, so compiling would only cost time.
  self->settings.options.engine = Engine::Interpreter;
  const Command command = root.subcommand("explain", "Tell why each problem gets its solution, or none");
  command.required("library", self->library, "A master file, its folder, or a bundle");
  command.number("--solution", self->solution, 0, INT32_MAX, "Answer for the solution with this index");
  command.choice("--match", self->only, {"exact", "nearest", "predicted", "fallback", "override", "none"},
                 "Only the problems that have this kind of match");
  command.number("--line", self->line, 1, UINT64_MAX, "Only the problem on this line of the workload");
  command.flag("-v,--verbose", self->verbose, "Show every row that was tried, and cut nothing short");
  command.number("--suggestions", self->suggestions, 0, 32, "The most changes to suggest; 4 by default");
  command.choice("--query", self->query, {"best", "top"}, "By default, the query that the BLAS library makes");
  command.choice("--format", self->format, {"text", "jsonl"}, "How to print the explanations");
  self->settings.declareEngine(command);
  self->workload.declare(command);
  self->settings.declare(command);
  command.example("/opt/rocm/lib/hipblaslt/library app.log --device mi300x --match none");
  command.example("LIBRARY --device mi300x -m 4096 -n 128 -k 100 --trans TN --type f16 --solution 2");
  command.action([self] { return self->run(); });
}

}  // namespace predjit::tools
