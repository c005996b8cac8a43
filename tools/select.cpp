// predjit select: the solutions for each problem of a workload.
#include "analysis/overrides/remap.hpp"
#include "tools/output.hpp"
#include "tools/select_report.hpp"
#include "tools/subcommands.hpp"

namespace predjit::tools {
namespace {

constexpr size_t kTopCount = 8;

struct Select {
  std::string library, format = "table", query, gitVersion;
  uint64_t count = 0;
  bool details = false;
  WorkloadOptions workload;
  Settings settings;

  // Without --query or --count it is the one that the BLAS library makes.
  [[nodiscard]] Question questionFor(const workload::Entry& entry, const Selector& selector) const {
    const auto asking = [&](Query kind, size_t many) { return Question{entry, selector, kind, many}; };
    if (query.empty() && count == 0) return asking(entry.query, entry.count);
    if (query == "best") return asking(entry.grouped ? Query::GroupTop : Query::Best, 1);
    if (query == "all-gemm-type") return asking(entry.grouped ? Query::GroupAllOfType : Query::AllOfType, 0);
    if (query != "all") return asking(entry.grouped ? Query::GroupTop : Query::Top, count != 0 ? count : kTopCount);
    if (entry.grouped) throw Error("bad-usage", "a grouped problem has no query 'all'", "use top or all-gemm-type");
    return asking(Query::All, 0);
  }

  std::unique_ptr<SelectReport> report() {
    if (format == "jsonl") return jsonLinesReport(details);
    if (format == "csv") return csvReport();
    if (format == "summary") return summaryReport();
    if (format == "table") return tableReport();
    if (query.starts_with("all"))
      throw Error("bad-usage", "an override file needs a pick, not a list", "leave out --query");
    return overrideReport(gitVersion);
  }

  int run() {
    analysis::requireRevision(gitVersion);
    if (details && format != "jsonl") note("note: --details applies only to --format jsonl");
    if (count > 1 && !query.empty() && query != "top") note("note: --count applies only to --query top");
    Session session(library, settings);
    const std::unique_ptr<SelectReport> out = report();
    Entries entries(workload, session);
    if (format != "jsonl" && format != "csv") entries.printsAtEnd();
    while (const workload::Entry* entry = entries.next()) {
      try {
        out->add(questionFor(*entry, entries.selector()));
      } catch (const Error& error) {
        throw error.code().starts_with("bad-") ? entries.workload().locate(error) : error;
      }
    }
    out->finish();
    noteFallback(session);
    return kDone;
  }
};

}  // namespace

void addSelect(const Command& root) {
  const auto self = std::make_shared<Select>();
  const Command command = root.subcommand("select", "Pick the solutions for each problem of a workload");
  command.required("library", self->library, "A master file, its folder, or a bundle");
  command.choice("--query", self->query, {"best", "top", "all", "all-gemm-type"},
                 "By default, the query that the BLAS library makes");
  command.number("--count", self->count, 1, 1 << 20, "How many solutions the top query asks for; 8 by default");
  command.choice("--format", self->format, {"table", "summary", "csv", "jsonl", "override"},
                 "How to print the answers; override is the BLAS library's own override file");
  command.flag("--details", self->details, "With jsonl: add the match, the kernel's name, the device and the problem");
  command.option("--git-version", {"REVISION"}, self->gitVersion,
                 "With override: the revision of the hipBLASLt that will read it");
  self->settings.declareEngine(command);
  self->workload.declare(command);
  self->settings.declare(command);
  command.example("/opt/rocm/lib/hipblaslt/library app.log --device mi300x");
  command.example("LIBRARY --device mi210 -m 4096 -n 128 -k 1024 --trans TN --type f16");
  command.example("LIBRARY --device mi210 -- rocblas-bench -f gemm -r s -m 256 -n 256 -k 256");
  command.action([self] { return self->run(); });
}

}  // namespace predjit::tools
