// Checks a library against one of the corpus's case files.
#pragma once

#include <string>
#include <vector>

#include "predjit/library.hpp"
#include "predjit/options.hpp"

namespace predjit::test {

/// Each as <dialect>/<library>[.<variant>].
const std::vector<std::string>& caseFiles();
/// The folder of the library that a case file is for.
std::string libraryOf(const std::string& cases);

/// Compares every answer that the cases have. With Engine::Jit, everything must also have run as native code.
void expectUpstreamAnswers(const Library& library, const std::string& cases, Options options);

}  // namespace predjit::test
