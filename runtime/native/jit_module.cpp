// Loads the JIT module, the first time that something is compiled.
#include "ir/limits.hpp"
#include "ir/rewrite.hpp"
#include "runtime/modules.hpp"
#include "runtime/native/code.hpp"
#include "runtime/process.hpp"

namespace predjit::runtime {
namespace {

constexpr OptionalModule kJit{"libpredjit_jit.so", "PREDJIT_JIT_MODULE", jit::kApiSymbol, "the JIT module",
                              "jit-unavailable"};

const jit::Api& jitApi() {
  static const jit::Api* api = nullptr;  // Guarded by the compiling lock.
  if (api == nullptr) api = &apiOf<jit::Api>(kJit);
  return *api;
}

// LLVM's time grows faster than a function does. Real functions have a few hundred operations.
constexpr size_t kMaxOperationsInFunction = 1 << 13, kMaxOperations = 1 << 17;

struct Roots {
  template <class Body>
  void operator()(const Body& body) {
    exprs.push_back(body.expr);
  }
  void operator()(const jit::Test& body) { exprs.push_back(body.rest); }
  void operator()(const jit::Several& body) { exprs = body.exprs; }
  void operator()(const jit::Sieve& body) { std::ranges::for_each(body.families, std::ref(*this)); }
  void operator()(const jit::Router& body) {
    std::ranges::for_each(body.tests, std::ref(*this));
    for (const jit::Router::Lookup& lookup : body.lookups) exprs.push_back(lookup.value);
  }
  std::vector<ir::ExprId> exprs;
};

void checkSize(const jit::Program& program) {
  size_t total = 0;
  for (const jit::Function& function : program.functions) {
    Roots roots;
    std::visit(roots, function.body);
    const size_t operations = std::ranges::count_if(ir::reachable(*program.pool, roots.exprs),
                                                    [&](ir::ExprId id) { return (*program.pool)[id].count != 0; });
    limits::check(operations, kMaxOperationsInFunction, "operations in a function that is to be compiled");
    limits::check(total += operations, kMaxOperations, "operations in a file that is to be compiled");
  }
}

}  // namespace

jit::Result runJit(const jit::Program& program, jit::Cpu cpu, jit::Output output) {
  checkSize(program);
  const auto lock = lockCompiling();
  jit::Result result;
  const jit::Api& api = jitApi();
  if (!program.functions.empty()) api.compile(program, cpu, output, result);
  if (!result.error.empty()) throw Error("jit-failed", "LLVM could not compile it: " + result.error);
  return result;
}

}  // namespace predjit::runtime
