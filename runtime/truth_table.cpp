#include "runtime/truth_table.hpp"

#include "ir/evaluate.hpp"
#include "runtime/context.hpp"
#include "runtime/native/planner.hpp"

namespace predjit::runtime {

std::vector<std::string> truthTable(const ir::Module& predicates, std::span<const TruthInput> inputs,
                                    frontend::Profile profile, const Options& options, Status& status) {
  for (const ir::Definition& definition : predicates.definitions) {
    if ((*predicates.pool)[definition.body].type != Type::Bool)
      throw Error("type-mismatch", cat("'", definition.name, "' is not a predicate"));
  }
  std::shared_ptr<const Code> code;
  status = {.interpretedParts = 1, .reason = "compiling was not asked for, or would not pay"};
  // For the tiered engine, compiling must be likely to repay its milliseconds.
  constexpr size_t kInputsWorthCompiling = 20000;
  if (options.engine == Engine::Jit || (options.engine == Engine::Tiered && inputs.size() >= kInputsWorthCompiling)) {
    try {
      ir::Module simplified = ir::detached(predicates);
      ir::simplify(simplified);
      code = compileCode(programOf(simplified), codeOptionsFrom(options), "eval");
      status = {.nativeParts = 1};
    } catch (const Error& error) {
      status.reason = error.message();
    }
  }

  std::vector<std::string> table(predicates.definitions.size());
  for (const auto& [device, problem] : inputs) {
    const frontend::Context context = looseContextFor(profile, device, options);
    ir::Evaluator evaluator(*predicates.pool, &problem, &context);
    for (size_t i = 0; i < table.size(); ++i) {
      const bool holds = code ? code->functions()[i](&problem, &context, nullptr, nullptr) != 0
                              : evaluator.holds(predicates.definitions[i].body);
      table[i] += holds ? '1' : '0';
    }
  }
  return table;
}

}  // namespace predjit::runtime
