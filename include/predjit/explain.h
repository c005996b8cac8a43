/* Why a query gave this solution, or none. See predjit/explain.hpp. Include predjit/predjit.h. */
#pragma once

#include "predjit/selector.h"
#include "predjit/subject.h"

PREDJIT_BEGIN_C

typedef struct predjit_explanation predjit_explanation;

/* A NULL in place of the struct gives the defaults. */
typedef struct predjit_explain_options {
  size_t struct_size;
  const int32_t* query;        /* BEST, TOP or GROUP_TOP. NULL for the one that the BLAS library makes. */
  const int32_t* solution;     /* The index of a solution to answer for, or NULL. */
  const uint32_t* suggestions; /* The most changes to look for. NULL for 4. */
} predjit_explain_options;
#define PREDJIT_EXPLAIN_OPTIONS_INIT {.struct_size = sizeof(predjit_explain_options)}

PREDJIT_API predjit_status predjit_explain_sized(size_t problem_size, const predjit_selector* selector,
                                                 const predjit_problem* problem, const predjit_explain_options* options,
                                                 predjit_explanation** explanation);
#define predjit_explain(...) PREDJIT_SIZED(predjit_explain, __VA_ARGS__)
PREDJIT_API predjit_status predjit_explain_group_sized(size_t problem_size, const predjit_selector* selector,
                                                       const predjit_problem* group, size_t count,
                                                       const predjit_explain_options* options,
                                                       predjit_explanation** explanation);
#define predjit_explain_group(...) PREDJIT_SIZED(predjit_explain_group, __VA_ARGS__)

/* For any struct. */
PREDJIT_API predjit_status predjit_row_explain(const predjit_row_selector* selector, const void* subject,
                                               const predjit_explain_options* options,
                                               predjit_explanation** explanation);
PREDJIT_API predjit_status predjit_explain_predicate(const predjit_function* predicate, const void* subject,
                                                     predjit_explanation** explanation);

/* For people. Release it with predjit_string_free. */
PREDJIT_API predjit_status predjit_explanation_text(const predjit_explanation* explanation, bool verbose, char** text);
/* For programs, with the keys of `predjit explain --format jsonl`. Release it with predjit_value_free. */
PREDJIT_API predjit_status predjit_explanation_value(const predjit_explanation* explanation, bool verbose,
                                                     predjit_value** value);
PREDJIT_API void predjit_explanation_free(predjit_explanation* explanation);

PREDJIT_END_C
