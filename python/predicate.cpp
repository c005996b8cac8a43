// Predicate, compile and Function.
#include "analysis/trees.hpp"
#include "frontend/tensile/loose_ir.hpp"
#include "ir/arithmetic.hpp"
#include "ir/strings.hpp"
#include "predjit/explain.hpp"
#include "python/fields.hpp"

namespace predjit::python {
namespace {

Tree treeOf(py::handle predicate) { return Tree::fromState(toValue(predicate)); }

bool isPredicate(py::handle object) { return PyDict_Check(object.ptr()) || py::hasattr(object, "state"); }

// Tensile passes one iterable. The operands themselves will do too.
std::vector<Tree> operandsOf(const py::args& given) {
  const bool listed = given.size() == 1 && !isPredicate(given[0]);
  std::vector<Tree> operands;
  for (const py::handle each : listed ? py::object(given[0]) : py::object(given)) operands.push_back(treeOf(each));
  return operands;
}

Source sourceOf(const Value& value) {
  if (value.kind() == Value::Kind::Bool) return value.asBool();
  return value.isString() ? Source(value.asString()) : Source(value);
}

struct PyFunction {
  AnyFunction function;
  py::object dtype;  // None for the GEMM problem.

  [[nodiscard]] py::object result(uint64_t bits) const {
    if (function.type() == Type::Bool) return py::bool_(bits != 0);
    return toPython(ir::withValue(function.type(), bits, [](auto number) { return Value(number); }));
  }

  [[nodiscard]] Array results(size_t count) const {
    constexpr const char* kDtypes[] = {"bool", "uint64", "int64", "float32", "float64"};
    return {count, kDtypes[static_cast<int>(function.type())]};
  }

  [[nodiscard]] size_t resultSize() const {
    return function.type() == Type::Bool ? 1 : function.type() == Type::F32 ? 4 : 8;
  }

  /// The bytes of one subject.
  [[nodiscard]] std::string subjectOf(const py::kwargs& fields) const {
    if (!dtype.is_none()) return py::bytes(tables().attr("record_of")(dtype, fields));
    const Problem problem = problemOf(fields);
    return {reinterpret_cast<const char*>(&problem), sizeof problem};
  }

  [[nodiscard]] py::object many(py::handle rows, const py::kwargs& columns) const {
    if (!dtype.is_none()) return overRecords(tables().attr("records_of")(dtype, rows, columns));
    const Table table(rows, columns);
    const Array out = results(table.size());
    table.forEach([&](std::span<const Problem> problems, size_t first) {
      function.many(problems.data(), problems.size(), out.data + first * resultSize());
    });
    return out.object;
  }

  [[nodiscard]] py::object overRecords(const py::object& records) const {
    constexpr size_t kChunk = 1U << 14;
    const auto count = records.attr("size").cast<size_t>(), size = dtype.attr("itemsize").cast<size_t>();
    const auto* const first =
        static_cast<const char*>(PyLong_AsVoidPtr(py::object(records.attr("ctypes").attr("data")).ptr()));
    const Array out = results(count);
    {
      Unlocked unlocked;
      for (size_t done = 0; done < count; done += kChunk, unlocked.poll())
        function.many(first + done * size, std::min(kChunk, count - done), out.data + done * resultSize());
    }
    return out.object.attr("reshape")(records.attr("shape"))[py::tuple()];
  }

  static py::object tables() { return py::module_::import("predjit._tables"); }
};

Schema schemaOf(const py::object& dtype) {
  Schema schema(dtype.attr("itemsize").cast<uint32_t>());
  const Value members = toValue(PyFunction::tables().attr("members_of")(dtype));
  for (const Value& member : members.asList()) {
    schema.add({member.at("name").asString(), *storageOf(member.at("char").asString(), member.at("size").asUnsigned()),
                static_cast<uint32_t>(member.at("offset").asUnsigned())});
  }
  return schema;
}

// `definition` is a predicate in any form, or makes one from a node's index and value.
AnyTypeDef typeOf(py::handle name, py::handle definition) {
  return {toValue(name).asString(), [definition](const AnySubject& fields, const Operands& in) {
            const bool makes = PyCallable_Check(definition.ptr()) != 0;
            const Tree& node = in.node();
            return fields.lower(sourceOf(makes ? toValue(definition(toPython(node.index()), toPython(node.value())))
                                               : toValue(definition)));
          }};
}

PyFunction compile(py::handle predicate, py::handle layout, const py::object& types, const py::kwargs& options) {
  const Value source = toValue(predicate);
  analysis::Settings settings;
  settings.take(toValue(options).asMap(), {"dtype", "types"});
  const std::string_view profile = nameOf(frontend::profileOfTree(source, settings.library.profile));
  const AnySubject gemm = AnySubject::gemm(
      profile, settings.deviceFields.empty() ? std::nullopt : std::optional(settings.device()), settings.options);

  const py::object dtype = layout.is_none() ? py::none() : py::module_::import("numpy").attr("dtype")(layout);
  AnySubject subject = dtype.is_none() ? gemm : AnySubject(schemaOf(dtype));
  const py::dict definitions = types.is_none() ? py::dict() : py::dict(types).attr("copy")();
  for (const auto& [name, definition] : definitions) subject.define(typeOf(name, definition));
  if (!dtype.is_none()) analysis::borrowGemmTypes(subject, gemm);
  const Expr expr = subject.lower(sourceOf(source));

  std::optional<AnyFunction> function;
  {
    const Unlocked unlocked;
    function = subject.compile(expr, {}, settings.options);
  }
  return {*function, dtype};
}

void bindFunction(py::module_& module) {
  using Self = const PyFunction&;
  py::class_<PyFunction>(module, "Function", "A compiled predicate or property. See compile().", py::is_final())
      .def(
          "__call__",
          [](Self self, py::handle table, const py::kwargs& fields) {
            return table.is_none() ? self.result(self.function(self.subjectOf(fields).data()))
                                   : self.many(table, fields);
          },
          py::arg("table") = py::none(), "The result for the fields that the keywords give; with a table, many().")
      .def("many", &PyFunction::many, py::arg("table") = py::none(),
           "An array with the result for each row, computed without the GIL.\n\n"
           "It takes what Selector.best_many() does. Over a dtype, an array of that dtype is read in place.")
      .def(
          "explain",
          [](Self self, const py::kwargs& fields) {
            return toPython(explain(self.function, self.subjectOf(fields).data()).value());
          },
          "Whether it holds for these fields, which tests fail, and what would make it hold, as plain data.")
      .def(
          "status", [](Self self) { return toPython(self.function.status()); },
          "Whether native code serves and, if not, why.")
      .def_readonly("dtype", &PyFunction::dtype, "What it was compiled for, or None for the GEMM problem.")
      .def("__str__", [](Self self) { return toText(self.function.text()); });
}

constexpr const char* kCompileDoc =
    "A Function over the GEMM problem or, with `dtype`, over a NumPy structured dtype.\n\n"
    "`types` maps further predicate types to an expression such as 'm % 16 == 0', or to a function that makes one\n"
    "from a node's index and value. Over a dtype, Tensile's types read the fields that have the problem's names.\n"
    "The other keywords are those of open(): a device for the predicates that read one, profile, and engine.";

}  // namespace

void bindPredicate(py::module_& module) {
  bindFunction(module);

  using Self = const Tree&;
  py::class_<Tree> type(module, "Predicate",
                        "A tree of {type, index, value} nodes. It never changes, and sorts with TruePred last.",
                        py::is_final());
  // Every tree is made from plain data, which bounds its depth.
  const auto combining = [](Tree (*combine)(const std::vector<Tree>&)) {
    return [combine](const py::args& operands) { return combine(operandsOf(operands)); };
  };
  const auto negation = [](py::handle operand) { return Tree::negation(treeOf(operand)); };
  type.def(py::init([](py::handle name, py::handle index, py::handle value) {
             return Tree::fromState(Tree(toValue(name).asString(), toValue(index), toValue(value)).state());
           }),
           py::arg("type"), py::arg("index") = py::none(), py::arg("value") = py::none())
      .def_static("from_state", treeOf, py::arg("state"),
                  "From a {type, index, value} dictionary, or any object whose state() gives one.")
      .def(
          "state", [](Self self) { return toPython(self.state()); }, "The dictionary, as Tensile writes it.")
      .def_property_readonly(
          "type", [](Self self) { return toText(self.type()); }, "Such as 'Free0SizeMultiple'.")
      .def_property_readonly(
          "index", [](Self self) { return toPython(self.index()); }, "The index, or None.")
      .def_property_readonly(
          "value", [](Self self) { return toPython(self.value()); }, "The value as plain data, or None.")
      .def_static("And", combining(Tree::allOf),
                  "Takes predicates, or one iterable of them. None gives TruePred, and one gives itself.")
      .def_static("Or", combining(Tree::anyOf), "Like And(). As in Tensile's Python, no operands give TruePred.")
      .def_static("Not", negation, py::arg("predicate"), "The negation.")
      .def("__and__", [](py::handle a, py::handle b) { return Tree::allOf({treeOf(a), treeOf(b)}); })
      .def("__or__", [](py::handle a, py::handle b) { return Tree::anyOf({treeOf(a), treeOf(b)}); })
      .def("__invert__", negation)
      .def("simplify", analysis::simplified,
           "An equivalent Predicate: flat, in TruePred order, and without constant, repeated or implied operands.")
      .def("compile", compile, py::arg("dtype") = py::none(), py::arg("types") = py::none(), kCompileDoc)
      .def("__str__", [](Self self) { return toText(self.text()); })
      .def("__repr__", [](Self self) { return toText(self.text()); })
      .def(py::pickle([](Self self) { return toPython(self.state()); },
                      [](const py::object& state) { return treeOf(state); }));

  using Test = bool (*)(std::partial_ordering);
  for (const auto& [name, test] : std::initializer_list<std::pair<const char*, Test>>{
           {"__eq__", [](std::partial_ordering order) { return order == 0; }},
           {"__lt__", [](std::partial_ordering order) { return order < 0; }},
           {"__le__", [](std::partial_ordering order) { return order <= 0; }},
           {"__gt__", [](std::partial_ordering order) { return order > 0; }},
           {"__ge__", [](std::partial_ordering order) { return order >= 0; }}}) {
    type.def(name, [test](Self a, Self b) { return test(a <=> b); }, py::is_operator());
  }
  type.def("__hash__", [](Self self) { return static_cast<Py_ssize_t>(analysis::hashOf(self)); });

  module.def(
      "compile", compile, py::arg("predicate"), py::arg("dtype") = py::none(), py::arg("types") = py::none(),
      cat("Predicate.compile() for a predicate in any form, or an expression such as 'm * n > 4096'.\n\n", kCompileDoc)
          .c_str());
}

}  // namespace predjit::python
