// The environment variables that change upstream's answers. Each is one row: variable, option, context field and flag.
#pragma once

#include <span>
#include <string>

#include "frontend/gemm/context.hpp"
#include "frontend/tensile/profile.hpp"
#include "predjit/options.hpp"

namespace predjit::runtime {

struct Switch {
  const char* variable;
  const char* flag;
  std::optional<int32_t> Options::* option;
  int32_t frontend::OptionContext::* field;
  frontend::Profiles profiles;  ///< The releases whose answers it changes.
  const char* help;
  /// Why the options cannot be honoured as this switch has them, or null if they can.
  const char* (*refusal)(const frontend::OptionContext& options, frontend::Profile profile) = nullptr;
  const char* tensileVariable = nullptr;  ///< Its name in Tensile, and in TensileLite before ROCm 6.4.
  int base = 0;                           ///< In which upstream reads the number; 0 is any of C's.
};

std::span<const Switch> switches();

/// The switch's variable or variables, for people.
std::string variablesOf(const Switch& each);

/// Reads the variables for the options that are unset. Throws an Error that names a switch that cannot be honoured.
frontend::OptionContext optionContextFor(frontend::Profile profile, const Options& options);

}  // namespace predjit::runtime
