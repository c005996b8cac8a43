// The list of passes, and the order in which they run.
#include <algorithm>

#include "ir/passes/rules.hpp"
#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::ir {
namespace {

constexpr Pass kPasses[] = {
    {"strip-names", "drop the labels that name serialized predicates", stripNames},
    {"fold-device", "replace the device, the options and the query by constants", nullptr, foldDevice},
    {"prune-rows", "remove rows and nodes that can yield nothing", nullptr, pruneRows},
    {"fold-constants", "compute what is constant, and apply the laws of integers", foldConstants},
    {"push-not", "push Not down to the comparisons", pushNot},
    {"identities", "remove TruePred and FalsePred from And and Or", applyIdentities},
    {"flatten", "merge nested And and nested Or", flatten},
    {"factor-tables", "move what all rows of a table share into its guard", nullptr, factorTables},
    {"drop-proved", "drop tests that the path to a node has proved", nullptr, dropProvedTests},
    {"propagate", "use the fields that an And fixes in its other operands", propagateFacts},
    {"duplicates", "remove repeated and absorbed operands, and find complements", dropDuplicates},
    {"merge-ranges", "merge comparisons of one value with constants", mergeRanges},
    {"merge-multiples", "merge tests that one value is a multiple of constants", mergeMultiples},
    {"order", "sort operands by (type, index, value), TruePred last", orderOperands},
    {"order-by-cost", "put cheap operands first", orderByCost},
};

// Those before run once at the start, and the last one once at the end. The rest repeat until nothing changes.
constexpr size_t kFirstRepeated = 2;

std::vector<ExprId> rootsOf(const Module& module) {
  std::vector<ExprId> roots;
  forEachRoot(module, [&](ExprId id) { roots.push_back(id); });
  return roots;
}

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
  const auto run = [&](const Pass& pass) {
    if (!options.oneSubject && (pass.run == factorTables || pass.run == dropProvedTests)) return;
    const auto start = std::chrono::steady_clock::now();
    runPass(pass, module, options.bindings);
    if (options.observer) options.observer(pass, module, std::chrono::steady_clock::now() - start);
  };
  const std::span<const Pass> passes = kPasses;
  std::ranges::for_each(passes.first(kFirstRepeated), run);
  for (std::vector<ExprId> before, after = rootsOf(module); before != after;
       before = std::exchange(after, rootsOf(module))) {
    std::ranges::for_each(passes.first(passes.size() - 1).subspan(kFirstRepeated), run);
  }
  run(passes.back());
}

void simplify(const std::shared_ptr<Pool>& pool, std::span<ExprId> exprs, const Bindings& bindings) {
  Module module{pool};
  for (const ExprId expr : exprs) module.definitions.push_back({"", expr});
  simplify(module, {.bindings = bindings});
  std::ranges::transform(module.definitions, exprs.begin(), &Definition::body);
}

}  // namespace predjit::ir
