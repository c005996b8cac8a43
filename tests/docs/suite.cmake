# Debian's packages are for the system's Python, so it wins over whichever comes first on PATH.
find_program(PREDJIT_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

# The manual's C and C++ blocks are built as a user's program is, against the shared library.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/*.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(language IN ITEMS c cpp)
  set(program docs_examples_${language})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/docs_examples.${language})
  add_custom_command(OUTPUT ${source} DEPENDS ${pages} ${CMAKE_CURRENT_LIST_DIR}/pages.py VERBATIM
    COMMAND ${PREDJIT_TEST_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/pages.py ${language} ${source})
  add_executable(${program} ${source})
  set_target_properties(${program} PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  # Each main gets another name, and so no longer returns 0 unless it says so.
  target_compile_options(${program} PRIVATE -Werror=return-type $<$<COMPILE_LANGUAGE:C>:-pedantic-errors>)
  target_link_libraries(${program} PRIVATE predjit::predjit)
  add_dependencies(docs_tests ${program})
endforeach()

add_test(NAME docs_pages COMMAND ${PREDJIT_TEST_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_LIST_DIR})
set_tests_properties(docs_pages PROPERTIES ENVIRONMENT PREDJIT_BUILD_DIR=${PROJECT_BINARY_DIR})
# The pages show what the whole command prints.
if(NOT TARGET predjit_cli OR NOT TARGET predjit_jit)
  set_tests_properties(docs_pages PROPERTIES DISABLED ON)
endif()
