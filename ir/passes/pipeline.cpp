// Runs the passes of pass_list.hpp.
#include <algorithm>

#include "ir/passes/rules.hpp"
#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::ir {
namespace {

constexpr Pass kPasses[] = {
#define PREDJIT_RULE(when, function, name, summary) {name, summary, Pass::When::when, function, nullptr},
#define PREDJIT_WALK(when, function, name, summary) {name, summary, Pass::When::when, nullptr, function},
#include "ir/passes/pass_list.hpp"
};

}  // namespace

std::span<const Pass> allPasses() { return kPasses; }

const Pass& passNamed(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Pass& pass : kPasses) {
    if (pass.name == name) return pass;
    names.push_back(pass.name);
  }
  throw Error("unknown-pass", cat("no pass is named '", name, "'"), didYouMean(name, names));
}

void runPass(const Pass& pass, Module& module, const Bindings& bindings) {
  if (pass.run != nullptr) return pass.run(module, bindings);
  Pool& pool = *module.pool;
  Rewriter rewrite(pool, [&](ExprId id) { return pass.rule(pool, id); });
  forEachRoot(module, [&](ExprId& id) { id = rewrite(id); });
}

void simplify(Module& module, const SimplifyOptions& options) {
  using enum Pass::When;
  const auto run = [&](Pass::When stage) {
    for (const Pass& pass : kPasses) {
      if ((pass.when == OnPaths && options.oneSubject ? Repeated : pass.when) != stage) continue;
      const auto start = std::chrono::steady_clock::now();
      runPass(pass, module, options.bindings);
      if (options.observer) options.observer(pass, module, std::chrono::steady_clock::now() - start);
    }
  };
  run(First);
  std::vector<ExprId> before, after = rootsOf(module);
  for (; before != after; before = std::exchange(after, rootsOf(module))) run(Repeated);
  run(Last);
}

void simplify(const std::shared_ptr<Pool>& pool, std::span<ExprId> exprs, const Bindings& bindings) {
  Module module{pool};
  for (const ExprId expr : exprs) module.definitions.push_back({"", expr});
  simplify(module, {.bindings = bindings});
  std::ranges::transform(module.definitions, exprs.begin(), &Definition::body);
}

}  // namespace predjit::ir
