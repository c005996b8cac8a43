/* Bundles, for C. See predjit/bundle.hpp. predjit_library_open takes one in the place of a library.
   A bundle holds machine code. Trust it as you would a shared library. */
#pragma once

#include "predjit/selector.h"

PREDJIT_BEGIN_C

/* Each field, and the struct itself, may be NULL. */
typedef struct predjit_bundle_options {
  size_t struct_size;
  /* What is set here is compiled in. A field of 0, or an `arch` of NULL, stays a run-time input. */
  const predjit_device* device;
  const predjit_library_options* library;
  const int32_t* isa; /* The instructions that the code may use. NULL for PREDJIT_ISA_AVX2. */
  const predjit_switch* switches;
  size_t switch_count;
  const char* overrides; /* A tuning override file to compile in. */
  /* Called before each of the library's files, and at the end. False stops the compile, with the code "cancelled". */
  bool (*progress)(void* user, uint32_t done, uint32_t total);
  void* user;
} predjit_bundle_options;
#define PREDJIT_BUNDLE_OPTIONS_INIT {.struct_size = sizeof(predjit_bundle_options)}

/* Its strings are cut to fit. */
typedef struct predjit_bundle_info {
  size_t struct_size;
  uint32_t format_version, files;
  uint64_t solutions, bytes;
  char release[32], source_digest[40];
  /* The device, as it was given. What was left open is empty or 0. */
  char arch[32];
  uint32_t cu_count, is_apu, chip_id, xcc_count, lds_bytes, l2_bytes, clock_khz, memory_clock_khz;
  bool has_current_code;
  char fallback[512]; /* Why some or all of it must run from its IR in this process. Empty if its code serves. */
} predjit_bundle_info;
#define PREDJIT_BUNDLE_INFO_INIT {.struct_size = sizeof(predjit_bundle_info)}

/* Replaces the file `bundle` atomically. Without the JIT module it gets no code, and its `fallback` says so. */
PREDJIT_API predjit_status predjit_bundle_compile(const char* library, const char* bundle,
                                                  const predjit_bundle_options* options);
/* Reads only its directory. Any other file fails with the code "not-a-bundle". */
PREDJIT_API predjit_status predjit_bundle_inspect(const char* bundle, predjit_bundle_info* info);
/* Reads all of it, and fails if any byte is damaged. */
PREDJIT_API predjit_status predjit_bundle_verify(const char* bundle);
/* Whether it was compiled from anything but the library's files as they are now. */
PREDJIT_API predjit_status predjit_bundle_is_stale(const char* bundle, const predjit_library* sources, bool* stale);

PREDJIT_END_C
