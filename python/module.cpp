// The extension's entry point, its exception, and its conversions.
#include <future>

#include "ir/limits.hpp"
#include "python/binding.hpp"
#include "runtime/process.hpp"

namespace predjit::python {
namespace {

// Taking the GIL from a busy thread costs 5 ms.
constexpr auto kPollPeriod = std::chrono::milliseconds(100);

py::object checked(PyObject* made) {
  if (made == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(made);
}

std::string bytesOf(py::handle bytes) { return py::reinterpret_borrow<py::bytes>(bytes); }

Value integerOf(py::handle number) {
  int overflow = 0;
  const int64_t small = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
  if (overflow == 0) return small;
  const uint64_t large = PyLong_AsUnsignedLongLong(number.ptr());
  if (PyErr_Occurred() == nullptr) return large;
  PyErr_Clear();
  throw Error("bad-value", "the integer does not fit in 64 bits");
}

// The limits also stop an object that holds itself.
Value valueOf(py::handle object, uint32_t depth, uint64_t& elements) {
  limits::check(depth, limits::kNesting, "levels of nesting");
  limits::check(++elements, limits::kValueElements, "elements in a value");
  const auto inner = [&](py::handle each) { return valueOf(each, depth + 1, elements); };
  // A state takes its object's place, so it is a level deeper only if it is such an object again.
  const auto stateOf = [&](py::handle state) {
    return valueOf(state, PyDict_Check(state.ptr()) ? depth : depth + 1, elements);
  };
  PyObject* const raw = object.ptr();
  if (object.is_none()) return {};
  if (PyBool_Check(raw)) return raw == Py_True;
  if (PyLong_Check(raw)) return integerOf(object);
  if (PyFloat_Check(raw)) return PyFloat_AsDouble(raw);
  if (PyUnicode_Check(raw)) return bytesOf(checked(PyUnicode_AsEncodedString(raw, "utf-8", "surrogateescape")));
  if (PyBytes_Check(raw)) return bytesOf(object);
  if (PyList_Check(raw) || PyTuple_Check(raw)) {
    Value::List list;
    for (const py::handle each : object) list.push_back(inner(each));
    return list;
  }
  if (!PyDict_Check(raw)) {
    if (py::hasattr(object, "state")) return stateOf(object.attr("state")());
    if (py::hasattr(object, "tolist")) return inner(object.attr("tolist")());
    if (py::hasattr(object, "__fspath__")) return pathOf(object);
    if (PyIndex_Check(raw) != 0) return integerOf(checked(PyNumber_Index(raw)));
    if (typeNameOf(object).ends_with("NAType")) return {};
    if (!py::hasattr(object, "items"))
      throw Error("bad-value", cat("expected plain data or a state() method, found a ", typeNameOf(object)));
  }
  Value::Map map;
  for (const py::handle item : py::list(object.attr("items")()))
    map.emplace_back(inner(item[py::int_(0)]).asString(), inner(item[py::int_(1)]));
  return map;
}

py::object exceptionOf(const Error& error) {
  const auto known = [](const auto& value, bool isKnown) { return isKnown ? Value(value) : Value(); };
  const Place& place = error.place();
  const py::object type = py::module_::import("predjit._error").attr("Error");
  // The text is for printing, so it must hold no lone surrogate.
  const std::string_view what = error.what();
  py::object raised = type(checked(PyUnicode_DecodeUTF8(what.data(), what.size(), "backslashreplace")));
  raised.attr("__dict__")
      .attr("update")(toPython(Value::Map{{"code", error.code()},
                                          {"message", error.message()},
                                          {"help", error.help()},
                                          {"file", known(place.file, !place.file.empty())},
                                          {"line", known(place.line, place.line != 0)},
                                          {"column", known(place.column, place.column != 0)}}));
  return raised;
}

// For the package's Python half, whose errors must read like the rest.
py::object makeError(const std::string& code, py::handle message, const std::string& help, py::handle near,
                     py::handle among) {
  const Value known = toValue(among);
  std::vector<std::string_view> names;
  for (const Value& name : known.asList()) names.emplace_back(name.asString());
  return exceptionOf(
      Error(code, toValue(message).asString(), names.empty() ? help : didYouMean(toValue(near).asString(), names)));
}

}  // namespace

Value toValue(py::handle object) {
  uint64_t elements = 0;
  return valueOf(object, 0, elements);
}

py::object toPython(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::Null: return py::none();
    case Value::Kind::Bool: return py::bool_(value.asBool());
    case Value::Kind::Negative: return py::int_(value.asInt());
    case Value::Kind::Unsigned: return py::int_(value.asUnsigned());
    case Value::Kind::Float: return py::float_(value.asDouble());
    case Value::Kind::String: return toText(value.asString());
    case Value::Kind::List: {
      py::list list;
      for (const Value& element : value.asList()) list.append(toPython(element));
      return list;
    }
    case Value::Kind::Map: break;
  }
  py::dict map;
  for (const auto& [key, element] : value.asMap()) {
    // A long list of problems shares its keys, and `best(**problem)` finds them by address.
    PyObject* name = toText(key).release().ptr();
    PyUnicode_InternInPlace(&name);
    map[checked(name)] = toPython(element);
  }
  return map;
}

py::object toPython(const Status& status) {
  return toPython(Value::Map{{"native", status.native()},
                             {"native_parts", status.nativeParts},
                             {"interpreted_parts", status.interpretedParts},
                             {"reason", status.reason},
                             {"compile_seconds", static_cast<double>(status.compileNanoseconds) / 1e9}});
}

py::str toText(std::string_view text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), text.size(), "surrogateescape"));
}

std::string_view typeNameOf(py::handle object) { return Py_TYPE(object.ptr())->tp_name; }

std::string pathOf(py::handle path) {
  PyObject* bytes = nullptr;
  if (PyUnicode_FSConverter(path.ptr(), static_cast<void*>(&bytes)) == 0) throw py::error_already_set();
  return py::reinterpret_steal<py::bytes>(bytes);
}

py::object pop(const py::dict& keywords, const char* name) { return keywords.attr("pop")(name, py::none()); }

void raiseCurrent() try {
  try {
    throw;
  } catch (const Error& error) {
    const py::object raised = exceptionOf(error);
    PyErr_SetObject(py::type::handle_of(raised).ptr(), raised.ptr());
  }
} catch (py::error_already_set& error) {
  error.restore();
} catch (const py::builtin_exception& error) {
  error.set_error();
} catch (const std::bad_alloc&) {
  PyErr_NoMemory();
} catch (const std::exception& error) {
  PyErr_SetString(PyExc_RuntimeError, error.what());
}

void Unlocked::poll() {
  if (std::chrono::steady_clock::now() - polled_ < kPollPeriod) return;
  const py::gil_scoped_acquire locked;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  polled_ = std::chrono::steady_clock::now();
}

void waitFor(std::function<void()> work) {
  const auto task = std::make_shared<std::packaged_task<void()>>(std::move(work));
  std::future<void> done = task->get_future();
  Unlocked unlocked;
  runtime::runInBackground([task] { (*task)(); });
  while (done.wait_for(kPollPeriod) != std::future_status::ready) unlocked.poll();
  done.get();
}

}  // namespace predjit::python

PYBIND11_MODULE(_predjit, module) {
  using namespace predjit::python;
  module.doc() = "The native half of predjit. Import predjit itself.";
  module.attr("__version__") = PREDJIT_VERSION;
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const predjit::Error&) {
      raiseCurrent();
    }
  });
  module.def("_error", makeError, py::arg("code"), py::arg("message"), py::arg("help") = "", py::arg("near") = "",
             py::arg("among") = py::tuple());

  // What is defined meanwhile names the package as its home.
  const py::object name = module.attr("__name__");
  module.attr("__name__") = "predjit";
  bindSelector(module);
  bindPredicate(module);
  bindAnalysis(module);
  module.attr("__name__") = name;
}
