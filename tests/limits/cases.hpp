// What the tables of bad files share: ways to write a file, and one check of how the command refuses it.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "tests/support/paths.hpp"

namespace predjit::test {

/// Makes the file at the path that it is given, and any that belong beside it.
using Maker = std::function<void(const std::filesystem::path&)>;

Maker holding(std::string contents);
/// Zeros follow `start`, and take no room on the disk.
Maker sparse(std::string start, uint64_t size);

struct Case {
  const char* file;
  Maker make;
  const char* cause;       ///< Part of the message.
  const char* place = "";  ///< Likewise.
};

/// A command line, in which FILE stands for the case's file. ok.yaml, tree.json and input.jsonl are sound files.
using Use = std::string;

/// Expects status 2 and a short message in UTF-8 with the file, the place and the cause, for each case in each use.
void expectRefused(std::initializer_list<Use> uses, const std::vector<Case>& cases);

inline constexpr const char* kProblem = " --arch gfx942 --cu-count 64 -m 8 -n 8 -k 8 --trans NN --type f32";

std::string repeated(std::string_view part, size_t count);
/// `part(0)`, `part(1)` and so on.
std::string numbered(size_t count, const std::function<std::string(size_t)>& part);
/// A library as YAML that is also JSON, with one solution.
std::string library(const std::string& predicate = R"({"type": "TruePred"})",
                    const std::string& root = R"({"type": "Single", "index": 1})");
std::string packed(const std::string& yaml);

}  // namespace predjit::test
