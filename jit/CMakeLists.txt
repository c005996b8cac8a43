# The JIT module. LLVM is linked statically and hidden: a ROCm process already holds another LLVM, and with visible
# symbols the two abort at load.
find_program(PREDJIT_LLVM_CONFIG NAMES llvm-config-19 llvm-config DOC "LLVM 19's llvm-config")
function(predjit_ask_llvm variable)
  execute_process(COMMAND ${PREDJIT_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE)
  separate_arguments(answer UNIX_COMMAND "${answer}")
  set(${variable} ${answer} PARENT_SCOPE)
endfunction()

predjit_ask_llvm(llvm_version --version)
if(NOT llvm_version MATCHES "^19\\.")
  message(FATAL_ERROR "The JIT needs LLVM 19 (Debian: llvm-19-dev). To build without it, pass -DPREDJIT_JIT=OFF.")
endif()
predjit_ask_llvm(llvm_includes --includedir)
predjit_ask_llvm(llvm_archives --link-static --libfiles orcjit orcdebugging native passes)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

predjit_sources(sources .)
add_library(predjit_jit MODULE ${sources})
target_include_directories(predjit_jit SYSTEM PRIVATE ${llvm_includes})
target_compile_definitions(predjit_jit PRIVATE PREDJIT_VERSION="${PROJECT_VERSION}")
# Compile time is spent inside LLVM, so optimizing these few files would only slow the build.
target_compile_options(predjit_jit PRIVATE -O1)
target_link_libraries(predjit_jit PRIVATE predjit_ir ${llvm_archives} ZLIB::ZLIB PkgConfig::ZSTD Threads::Threads)
target_link_options(predjit_jit PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--exclude-libs,ALL
  LINKER:--wrap=__cxa_atexit LINKER:-z,nodelete)
set_target_properties(predjit_jit PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
