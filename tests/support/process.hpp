// Runs a program as a user would.
#pragma once

#include <string>
#include <vector>

namespace predjit::test {

struct Outcome {
  int status;  ///< 128 + the signal, if one ended it.
  std::string out, err;
};

/// No shell is involved. To set a variable, start with "env".
Outcome run(const std::vector<std::string>& command, const std::string& input = "");

/// Runs the predjit command of this build.
Outcome predjit(std::vector<std::string> arguments, const std::string& input = "");
std::string predjitPath();

}  // namespace predjit::test
