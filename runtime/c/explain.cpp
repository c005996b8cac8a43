// Explanations from C.
#include "predjit/explain.hpp"

#include <variant>

#include "runtime/c/handles.hpp"
#include "runtime/c/problems.hpp"

using namespace predjit;
using namespace predjit::c;

struct predjit_explanation {
  std::variant<Explanation, PredicateExplanation> why;
};

namespace {

ExplainOptions explainOptionsOf(const predjit_explain_options* given) {
  ExplainOptions options;
  if (given == nullptr) return options;
  const predjit_explain_options in = readStruct(given, "options");
  if (in.query != nullptr) options.query = queryOf(*in.query);
  if (in.solution != nullptr) options.solution = *in.solution;
  if (in.suggestions != nullptr) options.suggestions = *in.suggestions;
  return options;
}

}  // namespace

predjit_status predjit_explain_sized(size_t problem_size, const predjit_selector* selector,
                                     const predjit_problem* problem, const predjit_explain_options* options,
                                     predjit_explanation** explanation) {
  return create(explanation, [&] {
    return withProblems(problem_size, problem, 1, [&](Problems one) {
      return explain(need(selector, "selector").selector, one[0], explainOptionsOf(options));
    });
  });
}

predjit_status predjit_explain_group_sized(size_t problem_size, const predjit_selector* selector,
                                           const predjit_problem* group, size_t count,
                                           const predjit_explain_options* options, predjit_explanation** explanation) {
  return create(explanation, [&] {
    return withProblems(problem_size, group, count, [&](Problems all) {
      return explainGroup(need(selector, "selector").selector, all, explainOptionsOf(options));
    });
  });
}

predjit_status predjit_row_explain(const predjit_row_selector* selector, const void* subject,
                                   const predjit_explain_options* options, predjit_explanation** explanation) {
  return create(explanation, [&] {
    return explain(need(selector, "selector").selector, subjectsAt(subject, 1), explainOptionsOf(options));
  });
}

predjit_status predjit_explain_predicate(const predjit_function* predicate, const void* subject,
                                         predjit_explanation** explanation) {
  return create(explanation, [&] { return explain(need(predicate, "predicate").function, subjectsAt(subject, 1)); });
}

predjit_status predjit_explanation_text(const predjit_explanation* explanation, bool verbose, char** text) {
  return createText(text, [&] {
    const auto& why = need(explanation, "explanation").why;
    return why.index() == 0 ? std::get<0>(why).text(verbose) : std::get<1>(why).text();
  });
}

predjit_status predjit_explanation_value(const predjit_explanation* explanation, bool verbose, predjit_value** value) {
  return guarded([&] {
    need(value, "value") = nullptr;
    const auto& why = need(explanation, "explanation").why;
    *value = reinterpret_cast<predjit_value*>(
        new Value(why.index() == 0 ? std::get<0>(why).value(verbose) : std::get<1>(why).value()));
  });
}

void predjit_explanation_free(predjit_explanation* explanation) { delete explanation; }
