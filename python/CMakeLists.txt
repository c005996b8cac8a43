# The package, importable from build/python. The system's Python is the one that Debian's NumPy and pytest are for, so
# it wins over whichever comes first on PATH. -DPython3_EXECUTABLE names another.
if(NOT Python3_EXECUTABLE AND NOT Python3_ROOT_DIR AND EXISTS /usr/bin/python3)
  set(Python3_EXECUTABLE /usr/bin/python3)
endif()
find_package(Python3 3.9 COMPONENTS Interpreter Development.Module)
find_path(PREDJIT_PYBIND11_INCLUDE_DIR pybind11/pybind11.h)
if(NOT Python3_FOUND OR NOT PREDJIT_PYBIND11_INCLUDE_DIR)
  set(level STATUS)
  if(PREDJIT_PYTHON STREQUAL REQUIRED)
    set(level FATAL_ERROR)
  endif()
  message(${level} "The Python module needs the headers of Python and pybind11 (Debian: python3-dev, pybind11-dev)")
  return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/predjit)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
Python3_add_library(predjit_python MODULE WITH_SOABI ${sources})
set_target_properties(predjit_python PROPERTIES OUTPUT_NAME _predjit LIBRARY_OUTPUT_DIRECTORY ${package}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(predjit_python SYSTEM PRIVATE ${PREDJIT_PYBIND11_INCLUDE_DIR})
target_link_libraries(predjit_python PRIVATE predjit_analysis)
# The background thread may still be running when Python exits.
target_link_options(predjit_python PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:-z,nodelete)
# pybind11's templates are slow to optimize, and only fields.cpp has loops over rows.
target_compile_options(predjit_python PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(fields.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/predjit predjit/*.py predjit/*.pyi predjit/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/predjit/${file} ${package}/${file} COPY_ON_ERROR SYMBOLIC)
endforeach()

# The modules that are loaded on demand go beside the extension, where runtime/modules.cpp looks.
set(binaries predjit_python)
foreach(module IN ITEMS predjit_jit predjit_smt)
  if(TARGET ${module})
    list(APPEND binaries ${module})
    add_dependencies(predjit_python ${module})
    add_custom_command(TARGET predjit_python POST_BUILD VERBATIM
      COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:${module}> ${package}/$<TARGET_FILE_NAME:${module}>)
  endif()
endforeach()
# Only setup.py asks for this component.
install(TARGETS ${binaries} DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)

if(PREDJIT_TESTS)
  set(pytest ${Python3_EXECUTABLE} -B -m pytest -q -rs -p no:cacheprovider)
  set(tests ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  add_test(NAME python COMMAND ${pytest} --ignore test_install.py WORKING_DIRECTORY ${tests})
  add_test(NAME python_install COMMAND ${pytest} test_install.py WORKING_DIRECTORY ${tests})
  set_tests_properties(python PROPERTIES ENVIRONMENT
    "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR};PREDJIT_BUILD_DIR=${PROJECT_BINARY_DIR}")
  # With this build's flags, pip's build finds its objects in ccache.
  set_tests_properties(python_install PROPERTIES LABELS slow ENVIRONMENT
    "CMAKE_ARGS=-DPREDJIT_WERROR=${PREDJIT_WERROR} -DPREDJIT_JIT=${PREDJIT_JIT} \
-DPREDJIT_Z3=${PREDJIT_Z3} -DPREDJIT_UNITY=${PREDJIT_UNITY}")
endif()
