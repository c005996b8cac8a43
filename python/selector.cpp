// open, Library, Selector, Solution and Explanation.
#include <unordered_map>

#include "frontend/workload/case_writer.hpp"
#include "frontend/workload/describe.hpp"
#include "frontend/workload/devices.hpp"
#include "ir/strings.hpp"
#include "predjit/explain.hpp"
#include "python/fields.hpp"

namespace predjit::python {
namespace {

struct PySolution {
  Library library;
  Solution solution;

  [[nodiscard]] const SolutionInfo& info() const { return library.info(solution); }
};

struct PyLibrary {
  Library library;
  LibraryOptions options;
  // Making an object costs more than a query does, so each solution has just one.
  std::unordered_map<uint64_t, py::object> solutions{};

  py::object wrap(Solution solution) {
    if (!solution) return py::none();
    py::object& known = solutions[std::bit_cast<uint64_t>(solution)];
    if (!known) known = py::cast(PySolution{library, solution});
    return known;
  }

  py::object wrap(std::span<const Solution> found) {
    py::list list(found.size());
    for (size_t i = 0; i < found.size(); ++i) list[i] = wrap(found[i]);
    return list;
  }

  [[nodiscard]] Solution find(int32_t index) const {
    const Unlocked unlocked;
    return library.find(index);
  }
};

struct PySelector {
  std::shared_ptr<PyLibrary> library;
  analysis::Settings settings;
  Selector selector;
};

struct PyExplanation {
  Explanation explanation;
  py::object solution;
};

std::shared_ptr<PyLibrary> openLibrary(const Origin& origin) {
  std::optional<Library> library;
  {
    const Unlocked unlocked;
    library = analysis::Session(origin.path, origin.settings).library();
  }
  return std::make_shared<PyLibrary>(PyLibrary{*library, origin.settings.library});
}

PySelector openSelector(py::handle path, py::handle arch, py::handle cuCount, const py::kwargs& options) {
  Origin origin = originOf(path);
  analysis::Settings& settings = origin.settings;
  options["arch"] = arch;
  options["cu_count"] = cuCount;
  settings.take(toValue(options).asMap());
  std::shared_ptr<PyLibrary> library = py::isinstance<PyLibrary>(path)    ? path.cast<std::shared_ptr<PyLibrary>>()
                                       : py::isinstance<PySelector>(path) ? path.cast<PySelector&>().library
                                                                          : nullptr;
  if (!library || library->options.profile != settings.library.profile ||
      library->options.distance != settings.library.distance) {
    library = openLibrary(origin);
  }
  Device device = analysis::impliedDevice(library->library);
  workload::overlay(device, settings.device());
  if (device.arch.empty())
    throw Error("missing-device", "the device is missing", "give device, such as \"mi300x\"; or arch and cu_count");
  return {library, settings, Selector(library->library, device, settings.options)};
}

// Starts with little room, as `most` may be far more than there are.
py::object ask(const PySelector& self, Query query, std::span<const Problem> problems, uint64_t most = UINT64_MAX) {
  constexpr uint64_t kFirstRoom = 512;
  std::vector<Solution> room(std::min(most, kFirstRoom));
  for (;;) {
    const size_t found = self.selector.query(query, problems, room);
    if (lists(query) ? found <= room.size() : found < room.size() || found == most)
      return self.library->wrap(std::span(room).first(found));
    room.resize(lists(query) ? found : std::min<uint64_t>(most, room.size() * 16));
  }
}

template <Storage kStorage = Storage::U64>
uint64_t numberOf(const char* name, py::handle number) {
  return frontend::encodeField({name, kStorage}, toValue(number));
}

std::vector<Problem> groupOf(const py::iterable& members) {
  std::vector<Problem> group;
  for (const py::handle member : members) group.push_back(problemOf(py::reinterpret_borrow<py::object>(member)));
  return group;
}

// pybind11's own dispatch, which gathers keywords in a dictionary, takes longer than all the rest of such a call.
template <Solution (Selector::*kQuery)(const Problem&) const>
PyObject* askOne(PyObject* object, PyObject* const* values, Py_ssize_t positional, PyObject* names) try {
  if (positional != 0) throw py::type_error("give the problem's fields as keywords, such as m=128 or **problem");
  const auto& self = py::handle(object).cast<const PySelector&>();
  return self.library->wrap((self.selector.*kQuery)(problemOf(values, names))).release().ptr();
} catch (const std::exception&) {
  raiseCurrent();
  return nullptr;
}

template <Solution (Selector::*kQuery)(const Problem&) const>
void addFast(const py::object& type, const char* name, const char* doc) {
  static PyMethodDef method{name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(askOne<kQuery>)),
                            METH_FASTCALL | METH_KEYWORDS, doc};
  type.attr(name) =
      py::reinterpret_steal<py::object>(PyDescr_NewMethod(reinterpret_cast<PyTypeObject*>(type.ptr()), &method));
}

template <Solution (Selector::*kQuery)(const Problem&) const>
py::object askMany(const PySelector& self, py::handle rows, const py::kwargs& columns) {
  const Table table(rows, columns);
  const Array indices(table.size(), "int32");
  table.forEach([&](std::span<const Problem> problems, size_t first) {
    int32_t* out = reinterpret_cast<int32_t*>(indices.data) + first;
    for (const Problem& problem : problems) *out++ = (self.selector.*kQuery)(problem).index;
  });
  return indices.object;
}

Query queryNamed(const Selector& selector, const std::string& name) {
  const int64_t position = EnumType::dense("query", {"best", "top", "all", "all_of_type", "pick"}).valueOf(name);
  return name == "pick" ? selector.pickQuery() : static_cast<Query>(position);
}

int32_t indexOf(py::handle solution) {
  return py::isinstance<PySolution>(solution) ? solution.cast<const PySolution&>().solution.index
                                              : static_cast<int32_t>(numberOf<Storage::I32>("solution", solution));
}

PyExplanation explainProblem(const PySelector& self, py::handle solution, const std::string& query,
                             uint32_t suggestions, const py::kwargs& fields) {
  const Problem problem = problemOf(fields);
  ExplainOptions options{.query = queryNamed(self.selector, query), .suggestions = suggestions};
  if (!solution.is_none()) options.solution = indexOf(solution);
  Explanation why;
  {
    const Unlocked unlocked;
    why = explain(self.selector, problem, options);
  }
  py::object found = self.library->wrap(why.kernel.solution);
  return {std::move(why), std::move(found)};
}

bool accepts(const PySelector& self, py::handle solution, const py::kwargs& fields) {
  const auto* given = py::isinstance<PySolution>(solution) ? solution.cast<const PySolution*>() : nullptr;
  const bool own = given != nullptr && given->library.store() == self.library->library.store();
  const Solution found = own ? given->solution : self.library->find(indexOf(solution));
  if (!found) throw Error("bad-argument", cat("the library has no solution ", indexOf(solution)));
  return self.selector.accepts(found, problemOf(fields));
}

void bindSolution(py::module_& module) {
  using Self = const PySolution&;
  py::class_<PySolution>(module, "Solution", "A kernel of a library.", py::is_final())
      .def_property_readonly(
          "index", [](Self self) { return self.solution.index; }, "Upstream's solution index.")
      .def_property_readonly(
          "name", [](Self self) { return toText(self.info().name); }, "The record's name.")
      .def_property_readonly(
          "kernel_name", [](Self self) { return toText(self.info().kernelName); },
          "The record's kernelName or, if it has none, its name.")
      .def_property_readonly(
          "file", [](Self self) { return toText(self.info().file); },
          "The library file that holds it, without folder or suffix.")
      .def_property_readonly(
          "record", [](Self self) { return toPython(self.library.record(self.solution)); },
          "The whole record as plain data, read anew each time.")
      .def(
          "__eq__",
          [](Self a, Self b) { return a.solution.index == b.solution.index && a.info().name == b.info().name; },
          py::is_operator())
      .def("__hash__", [](Self self) { return self.solution.index; })
      .def("__repr__", [](Self self) {
        return py::str("Solution(index={}, name={!r})").format(self.solution.index, toText(self.info().name));
      });
}

void bindLibrary(py::module_& module) {
  using Self = PyLibrary&;
  py::class_<PyLibrary, std::shared_ptr<PyLibrary>>(
      module, "Library", "A parsed library. Selectors for any number of devices share one: give it to open().",
      py::is_final())
      .def(py::init([](py::handle path, const py::kwargs& options) {
             Origin origin = originOf(path);
             origin.settings.take(toValue(options).asMap());
             return openLibrary(origin);
           }),
           py::arg("path"), "Opens a master file, its folder, or a bundle. Takes arch, profile and distance.")
      .def_property_readonly(
          "path", [](Self self) { return toText(self.library.path()); }, "The file that was opened.")
      .def_property_readonly(
          "profile", [](Self self) { return toText(self.library.profile()); },
          "The rules that it follows, such as 'tensile' or 'tensilelite'.")
      .def_property_readonly(
          "architectures",
          [](Self self) {
            return toPython(Value::List(self.library.architectures().begin(), self.library.architectures().end()));
          },
          "The processors that the master names.")
      .def(
          "find", [](Self self, int32_t index) { return self.wrap(self.find(index)); }, py::arg("index"),
          "The solution with that index, or None.")
      .def("__repr__", [](Self self) { return py::str("Library({!r})").format(toText(self.library.path())); });
}

void bindExplanation(py::module_& module) {
  using Self = const PyExplanation&;
  const auto text = [](Self self) { return toText(self.explanation.text()); };
  py::class_<PyExplanation>(module, "Explanation", "Why a query gave its solution, or none. Print it.", py::is_final())
      .def_readonly("solution", &PyExplanation::solution, "The query's answer, or None.")
      .def_property_readonly(
          "index", [](Self self) { return py::getattr(self.solution, "index", py::none()); },
          "The answer's index, or None.")
      .def_property_readonly(
          "name", [](Self self) { return py::getattr(self.solution, "name", py::none()); },
          "The answer's name, or None.")
      .def_property_readonly(
          "match", [](Self self) { return self.explanation.match; },
          "'exact', 'nearest', 'predicted', 'fallback' or 'none'.")
      .def(
          "text", [](Self self, bool verbose) { return toText(self.explanation.text(verbose)); },
          py::arg("verbose") = false, "What `predjit explain` prints.")
      .def(
          "to_dict", [](Self self, bool verbose) { return toPython(self.explanation.value(verbose)); },
          py::arg("verbose") = false, "The same as plain data, as `predjit explain --format jsonl` has it.")
      .def("__str__", text)
      .def("__repr__", text);
}

}  // namespace

Origin originOf(py::handle library) {
  if (py::isinstance<PySelector>(library)) {
    const auto& self = library.cast<const PySelector&>();
    return {self.library->library.path(), self.settings};
  }
  if (py::isinstance<PyLibrary>(library)) {
    const auto& self = library.cast<const PyLibrary&>();
    return {self.library.path(), {.library = self.options}};
  }
  return {pathOf(library)};
}

void bindSelector(py::module_& module) {
  bindSolution(module);
  bindLibrary(module);
  bindExplanation(module);

  using Self = const PySelector&;
  const auto listing = [](Query query) {
    return [query](Self self, const py::kwargs& fields) { return ask(self, query, std::array{problemOf(fields)}); };
  };
  py::class_<PySelector> type(module, "Selector", "Picks kernels from a library for one device. See open().",
                              py::is_final());
  addFast<&Selector::best>(type, "best",
                           "best($self, /, **fields)\n--\n\n"
                           "Upstream's findBestSolution: the Solution for the problem with these fields, or None.");
  addFast<&Selector::pick>(type, "pick",
                           "pick($self, /, **fields)\n--\n\n"
                           "What the BLAS library asks: best() for rocBLAS, and the first of top(1) for hipBLASLt.");
  type.def(
          "top",
          [](Self self, py::handle count, const py::kwargs& fields) {
            return ask(self, Query::Top, std::array{problemOf(fields)}, numberOf("count", count));
          },
          py::arg("count"), "Upstream's findTopSolutions: a list of up to `count` solutions, the best first.")
      .def("all", listing(Query::All), "Upstream's findAllSolutions: each that accepts the problem, by rising index.")
      .def("all_of_type", listing(Query::AllOfType),
           "Every solution for the problem's GEMM type, whether or not it accepts the problem.")
      .def(
          "top_grouped",
          [](Self self, py::handle count, const py::iterable& problems) {
            return ask(self, Query::GroupTop, groupOf(problems), numberOf("count", count));
          },
          py::arg("count"), py::arg("problems"), "top() for a grouped GEMM. Each member is a dictionary of fields.")
      .def(
          "all_of_type_grouped",
          [](Self self, const py::iterable& problems) { return ask(self, Query::GroupAllOfType, groupOf(problems)); },
          py::arg("problems"), "all_of_type() for a grouped GEMM.")
      .def("accepts", accepts, py::arg("solution"),
           "Whether the predicates of a Solution, or of the one with that index, pass for the problem.")
      .def("explain", explainProblem, py::kw_only(), py::arg("solution") = py::none(), py::arg("query") = "best",
           py::arg("suggestions") = ExplainOptions().suggestions,
           "Why the problem gets its solution, or none. With `solution`, it also tells what became of that one.\n"
           "`query` is 'best', 'top' or 'pick'.")
      .def("best_many", askMany<&Selector::best>, py::arg("table") = py::none(),
           "best() for each row, without the GIL: an int32 array of indices, with -1 for no solution.\n\n"
           "`table` is a DataFrame, a structured array or a dictionary of columns. Keywords add to it or replace its\n"
           "columns, and a scalar holds for every row. None and NaN leave a field at its default.")
      .def("pick_many", askMany<&Selector::pick>, py::arg("table") = py::none(), "Like best_many(), for pick().")
      .def(
          "warm_up",
          [](Self self, const std::string& name) {
            waitFor([selector = self.selector, query = queryNamed(self.selector, name)] { selector.warmUp(query); });
          },
          py::arg("query") = "best",
          "Reads and compiles, now, every file that the device can reach with the method of that name.")
      .def(
          "status", [](Self self) { return toPython(self.selector.status()); },
          "Whether native code serves the files that have been used and, if not, why.")
      .def_readonly("library", &PySelector::library, "The Library, which open() takes for a second device.")
      .def_property_readonly(
          "device", [](Self self) { return toPython(workload::hardwareOf(self.selector.device())); },
          "The device's fields, as open() takes them.")
      .def("__repr__", [](Self self) {
        return toText(cat("<Selector for ", workload::describe(self.selector.device()), " in ",
                          self.library->library.path(), '>'));
      });

  module.def("open", openSelector, py::arg("path"), py::arg("arch") = py::none(), py::arg("cu_count") = py::none(),
             "A Selector for one device. `path` is a master file, its folder, a bundle, or a Library.\n\n"
             "The other keywords are the command's flags, with underscores: device='mi300x', is_apu, chip_id, engine,\n"
             "profile, overrides, selection_method and so on.");
}

}  // namespace predjit::python
