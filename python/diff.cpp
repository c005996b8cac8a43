// diff and diff_solutions.
#include "analysis/diff/records.hpp"
#include "analysis/diff/sides.hpp"
#include "ir/strings.hpp"
#include "python/workloads.hpp"

namespace predjit::python {
namespace {

// The keywords for one side alone, such as old_cu_count, without their prefix.
Value::Map takePrefixed(Value::Map& named, std::string_view prefix) {
  Value::Map own;
  for (const auto& [name, value] : named) {
    if (name.starts_with(prefix)) own.emplace_back(name.substr(prefix.size()), value);
  }
  std::erase_if(named, [&](const auto& each) { return each.first.starts_with(prefix); });
  return own;
}

analysis::Side sideOf(py::handle library, const Value::Map& shared, const Value::Map& own) {
  Origin origin = originOf(library);
  analysis::Settings alone = origin.settings;
  alone.take(own);
  origin.settings.take(shared, WorkloadSource::keywords());
  origin.settings.take(own);
  return {origin.path, origin.settings, alone.deviceFields};
}

struct Sides {
  Sides(py::handle before, py::handle after, const py::dict& options)
      : shared(toValue(options).asMap()),
        oldOnly(takePrefixed(shared, "old_")),
        newOnly(takePrefixed(shared, "new_")),
        old(sideOf(before, shared, oldOnly)),
        now(sideOf(after, shared, newOnly)) {}

  Value::Map shared, oldOnly, newOnly;
  analysis::Side old, now;
};

py::list diff(py::handle before, py::handle after, py::handle workload, const py::kwargs& options) {
  WorkloadSource source(workload, options);
  Sides sides(before, after, options);
  std::optional<workload::Workload> first, second;
  analysis::Diff found;
  {
    Unlocked unlocked;
    const auto askedOf = [&](analysis::Side& side, std::optional<workload::Workload>& reading) -> analysis::Source {
      reading = source.open(side.session.reading(source.options()));
      return [&]() -> analysis::Asked {
        unlocked.poll();
        const workload::Entry* entry = source.next(*reading);
        try {
          return {entry, entry != nullptr ? &side.selectorFor(*entry) : nullptr};
        } catch (const Error& error) {
          throw reading->locate(error);
        }
      };
    };
    found = workload.is_none() ? diffTunedSizes(sides.old, sides.now, source.options(),
                                                [&](uint64_t /*done*/, uint64_t /*total*/) { unlocked.poll(); })
                               : analysis::diffWorkload(askedOf(sides.old, first), askedOf(sides.now, second));
  }
  if (first) source.report(*first);
  py::list records;
  for (const analysis::Diff::Entry& entry : found.entries) {
    records.append(toPython(recordOf(found, entry)));
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
  return records;
}

py::list diffSolutions(py::handle before, py::handle after, const py::kwargs& options) {
  Sides sides(before, after, options);
  analysis::SolutionDiff found;
  {
    Unlocked unlocked;
    found = analysis::diffSolutions(sides.old.session.library(), sides.now.session.library(),
                                    [&](uint64_t /*done*/, uint64_t /*total*/) { unlocked.poll(); });
  }
  py::list records;
  for (const analysis::SolutionDifference& each : found.differences) records.append(toPython(recordOf(each)));
  return records;
}

}  // namespace

void bindDiff(py::module_& module) {
  module.def("diff", diff, py::arg("old"), py::arg("new"), py::arg("workload") = py::none(),
             cat("The problems whose kernel differs: a dictionary for each line of `predjit diff --format jsonl`.\n\n"
                 "Each side is a path, Library or Selector. Without a workload, it compares their tuned sizes.\n",
                 kWorkloadKeywords, "The other keywords are those of open(). With old_ or new_, one is for that side.")
                 .c_str());
  module.def("diff_solutions", diffSolutions, py::arg("old"), py::arg("new"),
             "The kernels that are added, removed or changed in predicate, as `predjit diff --solutions` lists them.");
}

}  // namespace predjit::python
