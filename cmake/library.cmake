# The library that a dispatcher links: ir/, frontend/, search/ and runtime/. It has no LLVM in it.
find_package(Boost 1.74 REQUIRED)
find_package(msgpack CONFIG NAMES msgpack-cxx msgpackc-cxx CONFIGS msgpack-cxx-config.cmake msgpack-config.cmake REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

# The JIT module holds its own copy of ir/.
predjit_sources(ir_sources ${PROJECT_SOURCE_DIR}/ir)
add_library(predjit_ir OBJECT ${ir_sources})
target_include_directories(predjit_ir PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(predjit_ir PUBLIC Boost::headers)

predjit_sources(core_sources ${PROJECT_SOURCE_DIR}/frontend ${PROJECT_SOURCE_DIR}/search ${PROJECT_SOURCE_DIR}/runtime)
predjit_sources(workload_sources ${PROJECT_SOURCE_DIR}/frontend/workload)
list(REMOVE_ITEM core_sources ${workload_sources})
add_library(predjit_core STATIC ${core_sources})
target_compile_definitions(predjit_core PUBLIC PREDJIT_VERSION="${PROJECT_VERSION}" PRIVATE MSGPACK_NO_BOOST)
target_link_libraries(predjit_core
  PUBLIC predjit_ir Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::YAML ZLIB::ZLIB ${CMAKE_DL_LIBS})

# The readers of users' logs and tables stand apart, so that a dispatcher links neither them nor simdjson.
if(PREDJIT_TOOLS OR PREDJIT_TESTS)
  find_package(simdjson REQUIRED)
  add_library(predjit_workload STATIC ${workload_sources})
  target_link_libraries(predjit_workload PUBLIC predjit_core PRIVATE simdjson::simdjson PkgConfig::YAML)
endif()
set_source_files_properties(${PROJECT_SOURCE_DIR}/runtime/native/jit_module.cpp PROPERTIES
  COMPILE_DEFINITIONS PREDJIT_LIBDIR="${CMAKE_INSTALL_LIBDIR}")
