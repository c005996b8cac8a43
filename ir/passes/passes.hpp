// The simplifier. No pass changes an answer. A new pass is one file in this folder and a row in pass_list.hpp.
#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "ir/module.hpp"

namespace predjit::ir {

/// For each field of the context, its value, or nothing if it stays a run-time input. It may be shorter than the
/// schema.
using Bindings = std::vector<std::optional<Bits>>;

struct Pass {
  enum class When : uint8_t {
    First,     ///< Once, at the start.
    Repeated,  ///< Until nothing changes.
    OnPaths,   ///< Likewise, but only with SimplifyOptions::oneSubject, as it moves tests between a path and its rows.
    Last,      ///< Once, at the end.
  };

  std::string_view name;
  std::string_view summary;
  When when = When::Repeated;
  /// A local pass has a rule, which replaces one node whose operands it has already seen. The others have `run`.
  ExprId (*rule)(Pool& pool, ExprId id) = nullptr;
  void (*run)(Module& module, const Bindings& bindings) = nullptr;
};

std::span<const Pass> allPasses();
/// Throws an Error that suggests the nearest name.
const Pass& passNamed(std::string_view name);

/// Passes add to the module's pool, so they need a module that no other thread adds to: see `detached`.
void runPass(const Pass& pass, Module& module, const Bindings& bindings = {});

struct SimplifyOptions {
  Bindings bindings{};
  /// False if a node's rows are tested on other subjects than the path to it, as they are for a group of problems.
  bool oneSubject = true;
  /// Called after each pass.
  std::function<void(const Pass&, const Module&, std::chrono::nanoseconds)> observer{};
};

/// Runs the passes until nothing changes. Simplifying the result again leaves it as it is.
void simplify(Module& module, const SimplifyOptions& options = {});

/// The same for loose expressions.
void simplify(const std::shared_ptr<Pool>& pool, std::span<ExprId> exprs, const Bindings& bindings = {});

}  // namespace predjit::ir
