find_package(CLI11 2.1 REQUIRED)

predjit_sources(sources .)
add_executable(predjit_cli ${sources})
set_target_properties(predjit_cli PROPERTIES OUTPUT_NAME predjit)
target_link_libraries(predjit_cli PRIVATE predjit_analysis predjit_core predjit_workload CLI11::CLI11)
# It runs once, and optimizing it takes longer than any other file.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O0)
if(TARGET predjit_jit)
  add_dependencies(predjit_cli predjit_jit)
endif()
