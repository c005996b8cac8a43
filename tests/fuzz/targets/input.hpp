// An input of several files: a heading, and for each file a line `==> NAME` and its contents.
#pragma once

#include "predjit/library.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/paths.hpp"

namespace predjit::fuzz {

struct Part {
  std::string name, contents;
};

struct Input {
  /// The heading is `SEED PROFILE`. The seed chooses the device, the options and the problems.
  uint64_t seed = 0;
  std::string profile{};  ///< If empty, the files decide.
  std::vector<Part> parts{};

  /// Any bytes are an input.
  static Input of(std::string_view bytes);
  [[nodiscard]] std::string bytes() const;

  /// Writes the files and returns the path of the first. A .zlib file is compressed unless it already starts as one.
  [[nodiscard]] std::string writeTo(const test::Scratch& scratch) const;
};

/// `toMsgpack`, but the values of the keys that hold bytes in a library are binary data and not strings.
std::string packedLibrary(const Value& library);

}  // namespace predjit::fuzz
