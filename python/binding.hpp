// What the files of the extension share: conversions, and long work without the GIL.
#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <functional>

#include "analysis/session.hpp"

namespace predjit::python {

namespace py = pybind11;

void bindSelector(py::module_& module);
void bindPredicate(py::module_& module);
void bindAnalysis(py::module_& module);

/// Takes plain data, NumPy's scalars and arrays, paths, and any object with a state() method.
Value toValue(py::handle object);
py::object toPython(const Value& value);
/// Bytes that are not UTF-8 survive, as they do in file names.
py::str toText(std::string_view text);
std::string_view typeNameOf(py::handle object);
std::string pathOf(py::handle path);
py::object toPython(const Status& status);

/// Removes a keyword argument, and returns it or None.
py::object pop(const py::dict& keywords, const char* name);

/// A library as the user names it: by its path, or as a Library or Selector that brings its settings along.
struct Origin {
  std::string path;
  analysis::Settings settings{};
};
Origin originOf(py::handle library);

/// Sets the Python exception for the C++ one that is being handled.
void raiseCurrent();

/// Releases the GIL while it lives.
class Unlocked {
 public:
  Unlocked() : thread_(PyEval_SaveThread()) {}
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  // Python ends a daemon thread by unwinding it from here.
  ~Unlocked() noexcept(false) { PyEval_RestoreThread(thread_); }

  /// Call it often. Now and then it runs the signal handlers, and throws what they raise, such as KeyboardInterrupt.
  void poll();

 private:
  PyThreadState* thread_;
  std::chrono::steady_clock::time_point polled_ = std::chrono::steady_clock::now();
};

/// Waits for `work`, which has no way to stop. After Ctrl-C it goes on in the background, so it must own what it uses.
void waitFor(std::function<void()> work);

}  // namespace predjit::python
