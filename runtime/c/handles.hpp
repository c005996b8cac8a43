// What the opaque handles of the C API hold.
#pragma once

#include "predjit/rows.hpp"
#include "predjit/selector.hpp"
#include "runtime/c/border.hpp"

struct predjit_library {
  explicit predjit_library(predjit::Library opened);

  predjit::Library library;
  std::string profile;
  std::vector<const char*> architectures;
};

struct predjit_selector {
  predjit::Selector selector;
  predjit_library library{selector.library()};
};

struct predjit_subject {
  predjit::AnySubject subject;
};

struct predjit_function {
  predjit::AnyFunction function;
};

struct predjit_row_selector {
  predjit::AnyRowSelector selector;
};
