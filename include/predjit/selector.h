/* Libraries and selectors, for C. They behave as predjit/library.hpp and predjit/selector.hpp say: any number of
   threads may use one, and a warm query takes no lock and allocates nothing. */
#pragma once

#include "predjit/problem.h"

PREDJIT_BEGIN_C

typedef struct predjit_library predjit_library;
typedef struct predjit_selector predjit_selector;
typedef struct predjit_acceptor predjit_acceptor;

/* Each field, and the struct itself, may be NULL. */
typedef struct predjit_library_options {
  size_t struct_size;
  const char* arch;     /* Picks the master in a folder that has several. */
  const char* profile;  /* Whose rules to follow. */
  const char* distance; /* Replaces every table's own. */
} predjit_library_options;
#define PREDJIT_LIBRARY_OPTIONS_INIT {.struct_size = sizeof(predjit_library_options)}

/* The strings of these two are valid as long as the library. */
typedef struct predjit_library_info {
  size_t struct_size;
  const char *path, *profile;
  const char* const* architectures;
  size_t architecture_count;
  bool is_tensilelite;
} predjit_library_info;
#define PREDJIT_LIBRARY_INFO_INIT {.struct_size = sizeof(predjit_library_info)}

typedef struct predjit_solution_info {
  size_t struct_size;
  const char *name, *kernel_name, *file;
} predjit_solution_info;
#define PREDJIT_SOLUTION_INFO_INIT {.struct_size = sizeof(predjit_solution_info)}

/* `path` is a master file, its folder, or a bundle. */
PREDJIT_API predjit_status predjit_library_open(const char* path, const predjit_library_options* options,
                                                predjit_library** library);
PREDJIT_API void predjit_library_free(predjit_library* library);
PREDJIT_API predjit_status predjit_library_describe(const predjit_library* library, predjit_library_info* info);
PREDJIT_API predjit_status predjit_library_load_all(const predjit_library* library);
/* The solution with that index, or none. */
PREDJIT_API predjit_status predjit_library_find(const predjit_library* library, int32_t index,
                                                predjit_solution* solution);
PREDJIT_API predjit_status predjit_solution_describe(const predjit_library* library, predjit_solution solution,
                                                     predjit_solution_info* info);
PREDJIT_API predjit_status predjit_solution_record(const predjit_library* library, predjit_solution solution,
                                                   predjit_value** record);

PREDJIT_API predjit_status predjit_selector_create(const predjit_library* library, const predjit_device* device,
                                                   const predjit_options* options, predjit_selector** selector);
/* Opens the library too. */
PREDJIT_API predjit_status predjit_selector_open(const char* path, const predjit_device* device,
                                                 const predjit_options* options, predjit_selector** selector);
PREDJIT_API void predjit_selector_free(predjit_selector* selector);
/* The selector owns it. */
PREDJIT_API const predjit_library* predjit_selector_library(const predjit_selector* selector);
PREDJIT_API predjit_status predjit_selector_tiers(const predjit_selector* selector, predjit_tiers* tiers);

/* The query that the BLAS library makes: best for rocBLAS, and the first of top for hipBLASLt. */
PREDJIT_API predjit_status predjit_pick_sized(size_t problem_size, const predjit_selector* selector,
                                              const predjit_problem* problem, predjit_solution* solution);
#define predjit_pick(...) PREDJIT_SIZED(predjit_pick, __VA_ARGS__)
PREDJIT_API predjit_status predjit_pick_many_sized(size_t problem_size, const predjit_selector* selector,
                                                   const predjit_problem* problems, size_t count,
                                                   predjit_solution* solutions);
#define predjit_pick_many(...) PREDJIT_SIZED(predjit_pick_many, __VA_ARGS__)

/* Any predjit_query but ACCEPTS. Only the grouped ones read more than the first problem. BEST and the TOP queries give
   at most `capacity` solutions. The ALL queries give PREDJIT_NO_ROOM if there are more: call again with `*found`. */
PREDJIT_API predjit_status predjit_select_sized(size_t problem_size, const predjit_selector* selector, int32_t query,
                                                const predjit_problem* problems, size_t count,
                                                predjit_solution* solutions, size_t capacity, size_t* found);
#define predjit_select(...) PREDJIT_SIZED(predjit_select, __VA_ARGS__)

PREDJIT_API predjit_status predjit_group_workspace_sized(size_t problem_size, const predjit_selector* selector,
                                                         predjit_solution solution, const predjit_problem* group,
                                                         size_t count, uint64_t* bytes);
#define predjit_group_workspace(...) PREDJIT_SIZED(predjit_group_workspace, __VA_ARGS__)

/* Whether the solution's own predicates pass. */
PREDJIT_API predjit_status predjit_accepts_sized(size_t problem_size, const predjit_selector* selector,
                                                 predjit_solution solution, const predjit_problem* problem,
                                                 bool* accepts);
#define predjit_accepts(...) PREDJIT_SIZED(predjit_accepts, __VA_ARGS__)

/* The same, looked up and compiled once. */
PREDJIT_API predjit_status predjit_acceptor_create(const predjit_selector* selector, predjit_solution solution,
                                                   predjit_acceptor** acceptor);
PREDJIT_API void predjit_acceptor_free(predjit_acceptor* acceptor);
PREDJIT_API predjit_status predjit_acceptor_test_sized(size_t problem_size, const predjit_acceptor* acceptor,
                                                       const predjit_problem* problem, bool* accepts);
#define predjit_acceptor_test(...) PREDJIT_SIZED(predjit_acceptor_test, __VA_ARGS__)

/* Reads and compiles, now, the files that these problems reach with `query`. With NULL for them, it is every file that
   the device can reach. */
PREDJIT_API predjit_status predjit_warm_up_sized(size_t problem_size, const predjit_selector* selector, int32_t query,
                                                 const predjit_problem* problems, size_t count);
#define predjit_warm_up(...) PREDJIT_SIZED(predjit_warm_up, __VA_ARGS__)
/* The predjit_query that predjit_pick makes, or -1 for NULL. */
PREDJIT_API int32_t predjit_pick_query(const predjit_selector* selector);

PREDJIT_END_C
