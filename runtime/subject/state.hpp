// What the handles of predjit/subject.hpp refer to.
#pragma once

#include <map>

#include "frontend/tensile/terms.hpp"
#include "ir/module.hpp"
#include "predjit/subject.hpp"
#include "runtime/native/code.hpp"

namespace predjit {

struct AnySubject::State {
  std::shared_ptr<ir::Pool> pool;
  std::map<std::string, decltype(AnyTypeDef::lower), std::less<>> types{};
  uint32_t openTrees = 0;  ///< A defined type may lower further trees.

  // Only for the GEMM problem.
  std::unique_ptr<const frontend::Terms> terms{};
  frontend::Context context{};
  bool hasDevice = false;
  /// The bytes of the caller's struct, which are fewer than the schema's for a C program of an earlier release.
  uint32_t size = pool->schema(ir::Space::Subject).size();

  /// A copy of `module`, which is in `pool`, over the caller's struct. The fields that it lacks are their defaults.
  [[nodiscard]] ir::Module detach(ir::Module module) const;
};

struct AnyFunction::State {
  ir::Module module;
  frontend::Context context;
  std::shared_ptr<const runtime::Code> code{};  ///< Null if the interpreter serves.
  Status status{};
};

}  // namespace predjit
