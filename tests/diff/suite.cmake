# The API tests' support counts allocations.
target_sources(diff_tests PRIVATE api/support.cpp)
target_compile_definitions(diff_tests PRIVATE PREDJIT_HAS_JIT=$<TARGET_EXISTS:predjit_jit>)
if(TARGET predjit_analysis)
  target_link_libraries(diff_tests PRIVATE predjit_analysis)
endif()
