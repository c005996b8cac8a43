// Turns a file's IR into a plan's data and the program for its functions. It needs no LLVM.
#pragma once

#include "frontend/gemm/context.hpp"
#include "ir/passes/passes.hpp"
#include "runtime/native/plan.hpp"

namespace predjit::runtime {

/// The values in `context` of the fields that the module reads. The others stay unbound, so that contexts which
/// differ only in those give equal bindings.
ir::Bindings bindingsOf(const ir::Module& module, const void* context);

search::Variants variantsFor(const frontend::OptionContext& options);
/// A module with a table that they could change counts as reading those switches.
search::Variants variantsIn(const ir::Module& module, const ir::Bindings& bindings);

/// Equal for the queries and bindings that give the same plan.
std::string viewKey(Query query, const ir::Bindings& bindings);

/// The module as one kind of query sees it, simplified, in a pool of its own.
ir::Module viewOf(const ir::Module& module, Query query, ir::SimplifyOptions options);

struct Planned {
  search::Blob data;
  jit::Program program;
};

/// `children` gives the file for each of the module's children. Throws an Error if the module is too large.
Planned planFor(const ir::Module& module, std::span<const uint32_t> children, Query query,
                const ir::Bindings& bindings);

/// A jit::Single for each of the module's definitions, in order.
jit::Program programOf(const ir::Module& module);

/// The files that a plan can lead to.
std::vector<uint32_t> childrenOf(const PlanData& plan);
/// The same without a plan.
std::vector<uint32_t> reachableChildren(const ir::Module& module, std::span<const uint32_t> children,
                                        const void* context);

}  // namespace predjit::runtime
