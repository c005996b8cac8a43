# Each folder here that holds *_test.cpp files is one GoogleTest program, such as build/bin/ir_tests.
# A suite.cmake in the folder adds what else it needs.
find_package(GTest REQUIRED)

predjit_sources(support_sources support)
add_library(predjit_test_support STATIC ${support_sources})
target_link_libraries(predjit_test_support PUBLIC predjit_core predjit_workload GTest::gmock GTest::gtest)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "PREDJIT_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";PREDJIT_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

# Tests spend their time in the library, and optimizing them would double the build.
add_compile_options(-O0)

file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE suites)
list(REMOVE_DUPLICATES suites)
if(PREDJIT_SANITIZE)
  # Their time goes into compilers, Z3 and the manual's commands.
  list(REMOVE_ITEM suites docs package proof)
endif()
foreach(suite IN LISTS suites)
  file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.cpp)
  add_executable(${suite}_tests ${sources})
  target_link_libraries(${suite}_tests PRIVATE predjit_test_support GTest::gtest_main)
  if(PREDJIT_SANITIZE)
    target_compile_options(${suite}_tests PRIVATE -fno-sanitize=fuzzer-no-link)
  endif()
  foreach(needed IN ITEMS predjit_jit predjit_cli)
    if(TARGET ${needed} AND NOT suite MATCHES "^(ir|frontend|search)$")
      add_dependencies(${suite}_tests ${needed})
    endif()
  endforeach()
  add_test(NAME ${suite} COMMAND ${suite}_tests --gtest_brief=1)
  include(${suite}/suite.cmake OPTIONAL)
endforeach()
