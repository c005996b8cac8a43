# The library that a dispatcher links: ir/, frontend/, search/ and runtime/. It has no LLVM in it.
find_package(Boost 1.74 REQUIRED)
find_package(msgpack CONFIG NAMES msgpack-cxx msgpackc-cxx CONFIGS msgpack-cxx-config.cmake msgpack-config.cmake REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(XXHASH REQUIRED libxxhash)

# The JIT module holds its own copy of ir/.
predjit_sources(ir_sources ${PROJECT_SOURCE_DIR}/ir)
add_library(predjit_ir OBJECT ${ir_sources})
target_include_directories(predjit_ir PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(predjit_ir PUBLIC Boost::headers)

predjit_sources(core_sources ${PROJECT_SOURCE_DIR}/frontend ${PROJECT_SOURCE_DIR}/search ${PROJECT_SOURCE_DIR}/runtime)
predjit_sources(workload_sources ${PROJECT_SOURCE_DIR}/frontend/workload)
# A selector reads override files, so the reader of tables stays in.
list(FILTER workload_sources EXCLUDE REGEX "/(call|lines|names|reading|table|text)\\.cpp$")
list(REMOVE_ITEM core_sources ${workload_sources})

# Whatever may decide how a plan is laid out or what its code does goes into the build stamp.
set(stamped ir search jit runtime frontend/gemm include)
list(TRANSFORM stamped REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*.?pp")
file(GLOB_RECURSE stamped CONFIGURE_DEPENDS ${stamped})
list(JOIN stamped "\n" stamped_lines)
set(stamp ${PROJECT_BINARY_DIR}/build_stamp)
file(CONFIGURE OUTPUT ${stamp}.txt CONTENT "${stamped_lines}\n")
add_custom_command(OUTPUT ${stamp}.cpp DEPENDS ${stamped} ${stamp}.txt ${CMAKE_CURRENT_LIST_DIR}/build_stamp.cmake
  COMMAND ${CMAKE_COMMAND} -DLIST=${stamp}.txt -DOUTPUT=${stamp}.cpp -DPREFIX=${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}
    -P ${CMAKE_CURRENT_LIST_DIR}/build_stamp.cmake
  VERBATIM)
set_source_files_properties(${PROJECT_SOURCE_DIR}/runtime/bundle/hash.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${XXHASH_INCLUDE_DIRS}")

# Queries spend their time in these files, and -O3 takes an eighth off hipBLASLt's. It does not help the searches.
set_source_files_properties(${PROJECT_SOURCE_DIR}/runtime/native/picking.cpp
  ${PROJECT_SOURCE_DIR}/runtime/native/ranking.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release,RelWithDebInfo>:-O3>)
add_library(predjit_core STATIC ${core_sources} ${stamp}.cpp)
target_compile_definitions(predjit_core PUBLIC PREDJIT_VERSION="${PROJECT_VERSION}" PRIVATE MSGPACK_NO_BOOST)
target_link_libraries(predjit_core
  PUBLIC predjit_ir Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::YAML ZLIB::ZLIB ${CMAKE_DL_LIBS})

# The readers of users' logs and tables stand apart, so that a dispatcher links neither them nor simdjson.
if(PREDJIT_TOOLS OR PREDJIT_TESTS OR PREDJIT_PYTHON)
  find_package(simdjson REQUIRED)
  add_library(predjit_workload STATIC ${workload_sources})
  target_link_libraries(predjit_workload PUBLIC predjit_core PRIVATE simdjson::simdjson PkgConfig::YAML)
endif()
set_source_files_properties(${PROJECT_SOURCE_DIR}/runtime/modules.cpp PROPERTIES
  COMPILE_DEFINITIONS PREDJIT_LIBDIR="${CMAKE_INSTALL_LIBDIR}")
