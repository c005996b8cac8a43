# Consumers are built as this tree is, so that they can link it whatever its compiler and sanitizers.
target_compile_definitions(package_tests PRIVATE
  PREDJIT_CC="${CMAKE_C_COMPILER}" PREDJIT_CXX="${CMAKE_CXX_COMPILER}" PREDJIT_CXX_FLAGS="${CMAKE_CXX_FLAGS}"
  PREDJIT_LIBDIR="${CMAKE_INSTALL_LIBDIR}")
add_dependencies(package_tests predjit predjit_static)

# `ctest -LE slow` leaves out the tests that build predjit a second time or pack it.
set_tests_properties(package PROPERTIES ENVIRONMENT GTEST_FILTER=-Slow*)
add_test(NAME package_slow COMMAND package_tests --gtest_brief=1 --gtest_filter=Slow*)
set_tests_properties(package_slow PROPERTIES LABELS slow TIMEOUT 1800)

# They compile a bundle and look for the JIT module.
if(NOT PREDJIT_JIT)
  set_tests_properties(package package_slow PROPERTIES DISABLED ON)
endif()
