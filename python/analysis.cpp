// read_workload, check and compile_bundle.
#include "analysis/check/baseline.hpp"
#include "analysis/check/check.hpp"
#include "frontend/workload/case_writer.hpp"
#include "ir/strings.hpp"
#include "predjit/bundle.hpp"
#include "python/workloads.hpp"

namespace predjit::python {
namespace {

Value recordOf(const workload::Entry& entry) {
  constexpr const char* kQueries[] = {"best", "top", "all", "all_of_type", "top_grouped", "all_of_type_grouped"};
  Value::Map record = workload::caseOf(entry.device, entry.problems, entry.grouped);
  record.insert(record.end(), {{"line", entry.line},
                               {"calls", entry.calls},
                               {"query", kQueries[static_cast<int>(entry.query)]},
                               {"count", entry.count}});
  if (entry.recorded && entry.recorded->index()) record.emplace_back("recorded_index", *entry.recorded->index());
  if (!entry.kernelName().empty()) record.emplace_back("recorded_name", entry.kernelName());
  return record;
}

// Without a library, a log is filled for the BLAS library that wrote it.
workload::ReadOptions readingAlone(WorkloadSource& source, const analysis::Settings& settings) {
  workload::ReadOptions read = source.options();
  read.device = settings.device();
  if (!settings.library.profile.empty()) {
    read.profile = frontend::profileNamed(settings.library.profile);
    return read;
  }
  read.profile = frontend::Profile::Lite70;
  workload::Workload probe = source.open(read);
  const workload::Entry* first = source.next(probe);
  if (first != nullptr && blasOf(first->format) != workload::Blas::Hipblaslt && !first->grouped)
    read.profile = frontend::Profile::Tensile;
  return read;
}

py::list readWorkload(py::handle workload, py::handle library, const py::kwargs& options) {
  WorkloadSource source(workload, options);
  Origin origin = library.is_none() ? Origin() : originOf(library);
  origin.settings.take(toValue(options).asMap(), WorkloadSource::keywords());
  analysis::Session session(origin.path, origin.settings);
  workload::Workload reading =
      source.open(library.is_none() ? readingAlone(source, origin.settings) : session.reading(source.options()));
  py::list records;
  while (const workload::Entry* entry = source.next(reading)) {
    records.append(toPython(recordOf(*entry)));
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
  source.report(reading);
  return records;
}

py::list check(py::handle library, bool coverage, py::handle baseline, uint32_t milliseconds, uint32_t steps,
               const py::kwargs& options) {
  Origin origin = originOf(library);
  analysis::Settings& settings = origin.settings;
  settings.take(toValue(options).asMap(), {"coverage", "baseline", "solver_timeout", "solver_steps"});
  std::optional<analysis::Baseline> known;
  if (!baseline.is_none()) known = analysis::Baseline::read(pathOf(baseline));
  analysis::CheckReport report;
  {
    Unlocked unlocked;
    report = analysis::check(origin.path, {.library = settings.library,
                                           .options = settings.options,
                                           .device = settings.device(),
                                           .coverage = coverage,
                                           .solverMilliseconds = milliseconds,
                                           .solverSteps = steps,
                                           .progress = [&](const auto& /*now*/) { unlocked.poll(); }});
  }
  if (known) known->apply(report);
  py::list findings;
  for (const analysis::Finding& finding : report.findings) findings.append(toPython(analysis::toValue(finding)));
  return findings;
}

py::object writeBundle(py::handle library, py::handle output, const py::kwargs& options) {
  Origin origin = originOf(library);
  analysis::Settings& settings = origin.settings;
  settings.options.isa = BundleOptions().options.isa;
  settings.take(toValue(options).asMap());
  const std::string path = pathOf(output);
  BundleInfo info;
  {
    Unlocked unlocked;
    info = compileBundle(origin.path, path,
                         {settings.device(), settings.library, settings.options,
                          [&](uint32_t /*done*/, uint32_t /*total*/) { unlocked.poll(); }});
  }
  return toPython(Value::Map{{"files", info.files},
                             {"solutions", info.solutions},
                             {"bytes", info.bytes},
                             {"source_digest", info.sourceDigest},
                             {"fallback", info.fallback}});
}

}  // namespace

WorkloadSource::WorkloadSource(py::handle workload, const py::dict& options) {
  if (const Value bytes = toValue(pop(options, "workspace")); !bytes.isNull())
    read_.arguments.emplace_back(workload::Key::Workspace, bytes.plain());
  if (const Value fields = toValue(pop(options, "fields")); !fields.isNull()) {
    for (const auto& [name, value] : fields.asMap()) read_.fields.emplace_back(name, value.plain());
  }
  read_.rowMajor = py::bool_(pop(options, "row_major"));
  skipBadLines_ = py::bool_(pop(options, "skip_bad_lines"));
  if (workload.is_none()) return;

  const py::tuple held = py::module_::import("predjit._streams").attr("hold")(workload);
  name_ = pathOf(held[0]);
  if (!held[1].is_none()) text_ = toValue(held[1]).asString();
}

workload::Workload WorkloadSource::open(workload::ReadOptions read) const {
  return text_ ? workload::Workload::ofText(name_, *text_, std::move(read))
               : workload::Workload::open(name_, std::move(read));
}

const workload::Entry* WorkloadSource::next(workload::Workload& reading) {
  for (;;) {
    try {
      return reading.next();
    } catch (const Error& error) {
      if (!skipBadLines_ || error.place().line == 0) throw;
      badLines_.try_emplace(error.place().line, error.what());
    }
  }
}

void WorkloadSource::report(const workload::Workload& reading) const {
  const py::object log = py::module_::import("logging").attr("getLogger")("predjit");
  for (const auto& [line, text] : badLines_) log.attr("warning")("%s", toText(text));
  for (const std::string& note : reading.tally().notes) log.attr("info")("%s", toText(printable(note)));
  analysis::requireProblems(reading, badLines_.size());
}

void bindAnalysis(py::module_& module) {
  module.def("read_workload", readWorkload, py::arg("workload"), py::arg("library") = py::none(),
             cat("The calls of a log, tuning file, table of shapes or case file, as a list of dictionaries.\n\n"
                 "Each has 'problem' (or a group's 'problems'), 'hardware', 'line', 'calls', 'query' and 'count'.\n"
                 "Problems are filled as the BLAS library would that reads `library`: a path, Library or Selector.\n",
                 kWorkloadKeywords, "The other keywords are those of open().")
                 .c_str());
  module.def("check", check, py::arg("library"), py::kw_only(), py::arg("coverage") = true,
             py::arg("baseline") = py::none(), py::arg("solver_timeout") = analysis::CheckOptions().solverMilliseconds,
             py::arg("solver_steps") = 0,
             "A library's faults: a dictionary for each line of `predjit check --format jsonl`.\n\n"
             "Each has 'code', 'severity' and 'message'. `solver_timeout` is in milliseconds. The other keywords are\n"
             "those of open(); without a device, each one that the library names is checked.");
  module.def("compile_bundle", writeBundle, py::arg("library"), py::arg("output"),
             "Compiles a library ahead of time into one file, as `predjit compile` does, and returns its figures.\n\n"
             "The keywords are those of open().");
  bindDiff(module);
}

}  // namespace predjit::python
