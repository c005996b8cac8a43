find_package(benchmark REQUIRED)

predjit_sources(sources .)
add_executable(predjit_benchmarks ${sources})
target_link_libraries(predjit_benchmarks PRIVATE predjit_workload benchmark::benchmark)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS PREDJIT_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
if(TARGET predjit_jit)
  add_dependencies(predjit_benchmarks predjit_jit)
endif()

# That they run, not how fast.
add_test(NAME benchmarks COMMAND predjit_benchmarks --benchmark_min_time=0.001)
