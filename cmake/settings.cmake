# How every target of the project is compiled.
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  find_program(PREDJIT_CCACHE ccache)
  if(PREDJIT_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    # With a base directory, checkouts in different places share their cache entries.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${PREDJIT_CCACHE})
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# A fused multiply-add rounds differently from upstream, and that changes answers.
add_compile_options(-ffp-contract=off -fno-semantic-interposition -ffunction-sections -fdata-sections -Wall -Wextra)
add_link_options(LINKER:--gc-sections)
find_program(PREDJIT_LLD ld.lld-19)
if(PROJECT_IS_TOP_LEVEL AND PREDJIT_LLD)
  # It links LLVM's archives several times faster than the default linker.
  file(REAL_PATH ${PREDJIT_LLD} lld)
  cmake_path(GET lld PARENT_PATH lld_folder)
  add_link_options(-B${lld_folder} -fuse-ld=lld)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 raises these on correct uses of std::string and of small vectors.
  add_compile_options(-Wno-restrict -Wno-stringop-overread -Wno-stringop-overflow -Wno-maybe-uninitialized)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND PREDJIT_UNITY)
  # It takes an included source for a header, whose private types other units could see.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()
if(PREDJIT_WERROR)
  add_compile_options(-Werror)
endif()

# Sets `variable` to the C++ sources under the given folders.
function(predjit_sources variable)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
