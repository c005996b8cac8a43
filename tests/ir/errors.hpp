#pragma once

#include <string>

#include "predjit/error.hpp"

namespace predjit {

/// The whole message of the Error that `work` throws.
template <class Work>
std::string errorOf(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace predjit
