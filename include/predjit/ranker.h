/* A host's ranker and filter, for C. predjit/ranker.hpp says when each is called. Point predjit_options to them: the
   structs are copied, and `user` must outlive the selector. Any number of threads may call the functions at once. */
#pragma once

#include "predjit/selector.h"

PREDJIT_BEGIN_C

/* If `prepare` or `rank` returns false, the query fails with the code "bad-ranker". */
typedef struct predjit_ranker {
  size_t struct_size;
  void* user;
  /* Makes what `rank` needs for one table. `library` and `table` are valid only during the call. */
  bool (*prepare)(void* user, const predjit_library* library, const predjit_solution* table, size_t count,
                  void** state);
  /* Writes positions in the table to `order`, best first, and how many to `*count`. It has room for the whole table. */
  bool (*rank)(void* state, const predjit_problem* problem, uint32_t* order, size_t* count);
  /* Called once for each state, when the selector is gone. If a compile is running in the background then, that thread
     calls it afterwards. It may be NULL. */
  void (*release)(void* state);
} predjit_ranker;
#define PREDJIT_RANKER_INIT {.struct_size = sizeof(predjit_ranker)}

typedef struct predjit_filter {
  size_t struct_size;
  void* user;
  bool (*accepts)(void* user, const predjit_library* library, predjit_solution solution,
                  const predjit_problem* problem);
} predjit_filter;
#define PREDJIT_FILTER_INIT {.struct_size = sizeof(predjit_filter)}

PREDJIT_END_C
