# The C test uses the API as a user's program would, through the shared library.
add_executable(api_c99 api/c99.c)
set_target_properties(api_c99 PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
target_compile_options(api_c99 PRIVATE -pedantic-errors)
target_link_libraries(api_c99 PRIVATE predjit::predjit)
add_dependencies(api_tests api_c99)
add_test(NAME api_c99 COMMAND api_c99 examples/library $<IF:$<TARGET_EXISTS:predjit_jit>,native,interpreted>
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

target_compile_definitions(api_tests PRIVATE PREDJIT_HAS_JIT=$<TARGET_EXISTS:predjit_jit>)
if(TARGET predjit_dispatcher)
  add_dependencies(api_tests predjit_dispatcher)
  add_test(NAME api_dispatcher COMMAND predjit_dispatcher)
  add_test(NAME api_dispatcher_without_jit COMMAND predjit_dispatcher)
  set_tests_properties(api_dispatcher_without_jit PROPERTIES ENVIRONMENT PREDJIT_JIT_MODULE=/nonexistent
    PASS_REGULAR_EXPRESSION "equal a plain multiply.\nServed by the interpreter: the JIT module cannot be loaded")
endif()
