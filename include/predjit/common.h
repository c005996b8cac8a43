/* What all of the C API shares. Include predjit/predjit.h.

   - A function that can fail returns a predjit_status and gives its results through its last parameters. No exception
     leaves it. After a failure, a handle that it was to make is NULL.
   - A handle is opaque, and is released by its own _free function, which also takes NULL. Handles may be freed in any
     order: each keeps alive what it needs.
   - A struct that starts with `struct_size` can grow. Start it from its _INIT macro, and then set its fields.
   - Only the lowest bit of a bool in a struct counts. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "predjit/export.h"

#ifdef __cplusplus
#define PREDJIT_BEGIN_C extern "C" {
#define PREDJIT_END_C }
#else
#define PREDJIT_BEGIN_C
#define PREDJIT_END_C
#endif

PREDJIT_BEGIN_C

typedef enum predjit_status {
  PREDJIT_OK,           /* "No solution" is an answer, and gives this too. */
  PREDJIT_BAD_ARGUMENT, /* A null pointer, a wrong struct_size, or a number that means nothing. */
  PREDJIT_BAD_INPUT,    /* A file, device, text or tree was refused. */
  PREDJIT_NO_ROOM,      /* The results did not fit. The count says how much room is enough. */
  PREDJIT_OUT_OF_MEMORY,
  PREDJIT_INTERNAL_ERROR
} predjit_status;

/* The whole diagnostic of this thread's last failure, and its stable name, such as "unknown-predicate". Each is empty
   before the first failure, and valid until the thread's next. */
PREDJIT_API const char* predjit_last_error(void);
PREDJIT_API const char* predjit_last_error_code(void);

/* Such as "1.2.0". */
PREDJIT_API const char* predjit_version(void);

/* Releases a string that was given through a `char**`. */
PREDJIT_API void predjit_string_free(char* string);

/* Passed as an int32_t, like every enum that is a parameter or a field. */
enum predjit_engine { PREDJIT_ENGINE_TIERED, PREDJIT_ENGINE_JIT, PREDJIT_ENGINE_INTERPRETER };
enum predjit_isa { PREDJIT_ISA_HOST, PREDJIT_ISA_BASELINE, PREDJIT_ISA_AVX2, PREDJIT_ISA_AVX512 };

/* Takes the place of one of upstream's variables, such as TENSILE_SOLUTION_SELECTION_METHOD. */
typedef struct predjit_switch {
  const char* variable;
  int32_t value;
} predjit_switch;

/* See predjit/options.hpp. A NULL in place of the struct gives the defaults. */
typedef struct predjit_options {
  size_t struct_size;
  int32_t engine, isa;
  bool symbols;
  const predjit_switch* switches;
  size_t switch_count;
  const char* overrides; /* A tuning override file; "" for none; NULL for the one that upstream's variable names. */
  const struct predjit_ranker* ranker; /* See predjit/ranker.h. Each may be NULL. */
  const struct predjit_filter* filter;
} predjit_options;
#define PREDJIT_OPTIONS_INIT {.struct_size = sizeof(predjit_options)}

/* A field left at 0 after `cu_count` takes the architecture's nominal value, where one is known. */
typedef struct predjit_device {
  size_t struct_size;
  const char* arch;
  uint32_t cu_count, is_apu, chip_id, xcc_count, lds_bytes, l2_bytes, clock_khz, memory_clock_khz;
} predjit_device;
#define PREDJIT_DEVICE_INIT(name, cus) {.struct_size = sizeof(predjit_device), .arch = (name), .cu_count = (cus)}

/* Which tier is serving. A part is one file for one kind of query, once it has been used or warmed up. */
typedef struct predjit_tiers {
  size_t struct_size;
  uint32_t native_parts, interpreted_parts;
  uint64_t compile_nanoseconds;
  char reason[512]; /* Why some are interpreted, cut to fit. Empty if none is. */
} predjit_tiers;
#define PREDJIT_TIERS_INIT {.struct_size = sizeof(predjit_tiers)}

typedef struct predjit_solution {
  int32_t index; /* Upstream's solution index, or -1 for none. */
  uint32_t file; /* It means something only to the library that gave it. */
} predjit_solution;

enum predjit_query {
  PREDJIT_QUERY_BEST,
  PREDJIT_QUERY_TOP,
  PREDJIT_QUERY_ALL,
  PREDJIT_QUERY_ALL_OF_TYPE,
  PREDJIT_QUERY_GROUP_TOP,
  PREDJIT_QUERY_GROUP_ALL_OF_TYPE,
  PREDJIT_QUERY_ACCEPTS
};

/* A piece of a serialized document. A part of one is valid as long as the whole. */
typedef struct predjit_value predjit_value;
enum predjit_value_kind {
  PREDJIT_VALUE_NULL,
  PREDJIT_VALUE_BOOL,
  PREDJIT_VALUE_NEGATIVE,
  PREDJIT_VALUE_UNSIGNED,
  PREDJIT_VALUE_FLOAT,
  PREDJIT_VALUE_STRING,
  PREDJIT_VALUE_LIST,
  PREDJIT_VALUE_MAP
};

/* These five take NULL and values of any kind, and give 0 or NULL for what is not there. So calls can be chained. */
PREDJIT_API int32_t predjit_value_kind_of(const predjit_value* value);
PREDJIT_API const predjit_value* predjit_value_find(const predjit_value* map, const char* key);
PREDJIT_API size_t predjit_value_count(const predjit_value* list_or_map);
PREDJIT_API const predjit_value* predjit_value_at(const predjit_value* list_or_map, size_t position);
PREDJIT_API const char* predjit_value_key(const predjit_value* map, size_t position);

PREDJIT_API predjit_status predjit_value_bool(const predjit_value* value, bool* result);
PREDJIT_API predjit_status predjit_value_int(const predjit_value* value, int64_t* result);
PREDJIT_API predjit_status predjit_value_unsigned(const predjit_value* value, uint64_t* result);
PREDJIT_API predjit_status predjit_value_double(const predjit_value* value, double* result);
PREDJIT_API predjit_status predjit_value_string(const predjit_value* value, const char** result);
PREDJIT_API predjit_status predjit_value_json(const predjit_value* value, char** json);
/* Only for a whole that was given through a `predjit_value**`. */
PREDJIT_API void predjit_value_free(predjit_value* value);

PREDJIT_END_C
