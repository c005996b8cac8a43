// Reads the files of IR that are not upstream's libraries: bare predicate trees, and text IR.
#pragma once

#include "frontend/tensile/profile.hpp"
#include "ir/module.hpp"
#include "predjit/tree.hpp"

namespace predjit::frontend {

struct LooseIr {
  ir::Module module;
  Profile profile;
  std::vector<Tree> trees{};  ///< What the module's definitions were lowered from, if they were.
};

/// The file is text IR, JSON Lines of trees, or a document that is a tree or a list of trees. "-" is standard input.
/// If `profile` is empty, the contents decide. Nothing if the file is none of these, and so may be a library.
std::optional<LooseIr> readLooseIr(const std::string& path, const std::string& profile);

/// The rules for one tree that stands alone. If `profile` is empty, its contents decide.
Profile profileOfTree(const Value& tree, const std::string& profile = {});

/// Throws unless the module reads the GEMM problem, as against a struct that its text declares.
void requireGemmFields(const ir::Module& module, const std::string& path);

}  // namespace predjit::frontend
