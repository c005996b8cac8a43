predjit_sources(target_sources fuzz/targets)
add_library(predjit_fuzz_targets STATIC ${target_sources})
target_link_libraries(predjit_fuzz_targets PUBLIC predjit_test_support predjit_analysis)
target_compile_definitions(predjit_fuzz_targets PRIVATE PREDJIT_HAS_JIT=$<TARGET_EXISTS:predjit_jit>)
target_link_libraries(fuzz_tests PRIVATE predjit_fuzz_targets)

# Every build knows the fuzzer, so that it can be linted, but only one can link it.
add_executable(predjit_fuzz EXCLUDE_FROM_ALL fuzz/driver/main.cpp)
target_link_libraries(predjit_fuzz PRIVATE predjit_fuzz_targets)
target_link_options(predjit_fuzz PRIVATE -fsanitize=fuzzer)
if(TARGET predjit_jit)
  add_dependencies(predjit_fuzz predjit_jit)
endif()
if(PREDJIT_SANITIZE)
  # The linker keeps the first copy of an inline function, so these must be as fast as the library's.
  target_compile_options(predjit_fuzz_targets PRIVATE -O1)
  target_compile_options(predjit_fuzz PRIVATE -O1)
endif()
