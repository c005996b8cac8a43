# The builds that PREDJIT_SANITIZE names. Every report ends the program. Debian's LLVM and Z3 are not instrumented.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR NOT CMAKE_C_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "PREDJIT_SANITIZE needs Clang: set CC=clang-19 and CXX=clang++-19 for a new build folder.")
endif()

if(PREDJIT_SANITIZE STREQUAL address)
  # vptr compares type_info by address, and each module has its own hidden copies.
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=vptr)
  # The same objects serve the fuzzers, so they count edges. Tracing comparisons would slow every suite, and the depth of
  # the stack differs from run to run.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
elseif(PREDJIT_SANITIZE STREQUAL thread)
  set(sanitizers -fsanitize=thread)
  # Its tests are short, so optimizing would take longer than it saves.
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -DNDEBUG")
  # The tests that count allocations bring their own operator new, and so does TSan, whose comes first.
  add_link_options(LINKER:--allow-multiple-definition)
else()
  message(FATAL_ERROR "PREDJIT_SANITIZE is '${PREDJIT_SANITIZE}', but must be address, thread or empty.")
endif()

add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -gline-tables-only)
add_link_options(${sanitizers})
# libstdc++ 12's stable_sort calls a function that it has itself deprecated.
add_compile_options(-Wno-deprecated-declarations)
