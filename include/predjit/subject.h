/* Predicates, properties and selectors over any struct, for C. They behave as predjit/subject.hpp and predjit/rows.hpp
   say: a subject and its rows are for one thread at a time, and what is compiled from them is for any number. */
#pragma once

#include "predjit/common.h"

PREDJIT_BEGIN_C

typedef struct predjit_schema predjit_schema;
typedef struct predjit_subject predjit_subject;
typedef struct predjit_function predjit_function;
typedef struct predjit_rows predjit_rows;
typedef struct predjit_row_selector predjit_row_selector;

enum predjit_storage {
  PREDJIT_BOOL,
  PREDJIT_U8,
  PREDJIT_U16,
  PREDJIT_U32,
  PREDJIT_U64,
  PREDJIT_I8,
  PREDJIT_I16,
  PREDJIT_I32,
  PREDJIT_I64,
  PREDJIT_F32,
  PREDJIT_F64
};

typedef struct predjit_enumerator {
  const char* name;
  int64_t value;
} predjit_enumerator;

/* `size` is the struct's, in bytes. */
PREDJIT_API predjit_status predjit_schema_create(size_t size, predjit_schema** schema);
PREDJIT_API void predjit_schema_free(predjit_schema* schema);
/* Nested members and array elements have names like `tile.size[1]`. `size` is the member's, and must suit `storage`. */
PREDJIT_API predjit_status predjit_schema_add(predjit_schema* schema, const char* name, size_t offset, size_t size,
                                              int32_t storage);
PREDJIT_API predjit_status predjit_schema_add_enum(predjit_schema* schema, const char* name, size_t offset, size_t size,
                                                   int32_t storage, const char* enum_name,
                                                   const predjit_enumerator* values, size_t count);
/* The name, offset and size of a member, for the two functions above. */
#define PREDJIT_MEMBER(type, member) #member, offsetof(type, member), sizeof(((type*)0)->member)

/* It takes a copy of the schema. */
PREDJIT_API predjit_status predjit_subject_create(const predjit_schema* schema, predjit_subject** subject);
/* predjit_problem, with the built-in types of a profile such as "tensile" or "tensilelite". `device` may be NULL. */
PREDJIT_API predjit_status predjit_subject_gemm_sized(size_t problem_size, const char* profile,
                                                      const predjit_device* device, const predjit_options* options,
                                                      predjit_subject** subject);
#define predjit_subject_gemm(...) PREDJIT_SIZED(predjit_subject_gemm, __VA_ARGS__)
PREDJIT_API void predjit_subject_free(predjit_subject* subject);

/* Writes the expression that a node of some type means, and returns its length, both as snprintf does. To refuse the
   node, it writes the reason and returns a negative number. An operand that the node lacks is NULL. */
typedef int (*predjit_lower)(void* user, const predjit_value* index, const predjit_value* value, char* text,
                             size_t capacity);
/* Defines a predicate or property type. `user` must stay valid while the subject or any of its rows lives. */
PREDJIT_API predjit_status predjit_subject_define(predjit_subject* subject, const char* name, predjit_lower lower,
                                                  void* user);

/* What a `source` string holds. */
enum predjit_form {
  PREDJIT_EXPRESSION, /* m % 16 == 0 && k >= 64 */
  PREDJIT_TREE,       /* A serialized tree, in JSON or YAML. */
  PREDJIT_TREE_FILE   /* The path of a file that holds one. */
};

/* `result` is PREDJIT_BOOL for a predicate; and PREDJIT_U64, PREDJIT_I64, PREDJIT_F32 or PREDJIT_F64 for a property. */
PREDJIT_API predjit_status predjit_compile(predjit_subject* subject, int32_t form, const char* source, int32_t result,
                                           const predjit_options* options, predjit_function** function);
PREDJIT_API void predjit_function_free(predjit_function* function);
PREDJIT_API predjit_status predjit_function_tiers(const predjit_function* function, predjit_tiers* tiers);
/* For a predicate. It checks neither pointer, and cannot fail. */
PREDJIT_API bool predjit_holds(const predjit_function* predicate, const void* subject);
/* Evaluates an array of subjects. `results` is an array of bool, uint64_t, int64_t, float or double, as compiled. */
PREDJIT_API predjit_status predjit_evaluate(const predjit_function* function, const void* subjects, size_t count,
                                            void* results);

PREDJIT_API predjit_status predjit_rows_create(predjit_subject* subject, predjit_rows** rows);
PREDJIT_API void predjit_rows_free(predjit_rows* rows);
PREDJIT_API predjit_status predjit_rows_add(predjit_rows* rows, int32_t form, const char* when, int32_t solution);
PREDJIT_API predjit_status predjit_rows_add_nested(predjit_rows* rows, int32_t form, const char* when,
                                                   const predjit_rows* nested);
PREDJIT_API predjit_status predjit_rows_merge(predjit_rows* rows, const predjit_rows* other);
/* The rows as text IR. */
PREDJIT_API predjit_status predjit_rows_text(const predjit_rows* rows, char** text);

PREDJIT_API predjit_status predjit_row_selector_create(const predjit_rows* rows, const predjit_options* options,
                                                       predjit_row_selector** selector);
PREDJIT_API void predjit_row_selector_free(predjit_row_selector* selector);
PREDJIT_API predjit_status predjit_row_selector_tiers(const predjit_row_selector* selector, predjit_tiers* tiers);
PREDJIT_API predjit_status predjit_row_pick(const predjit_row_selector* selector, const void* subject,
                                            predjit_solution* solution);
PREDJIT_API predjit_status predjit_row_pick_many(const predjit_row_selector* selector, const void* subjects,
                                                 size_t count, predjit_solution* solutions);
/* These two take the queries BEST, TOP and ALL. The first is like predjit_select. */
PREDJIT_API predjit_status predjit_row_select(const predjit_row_selector* selector, int32_t query, const void* subject,
                                              predjit_solution* solutions, size_t capacity, size_t* found);
PREDJIT_API predjit_status predjit_row_warm_up(const predjit_row_selector* selector, int32_t query);

PREDJIT_END_C
