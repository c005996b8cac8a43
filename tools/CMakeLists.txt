find_package(CLI11 2.1 REQUIRED)

predjit_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/parser\\.cpp$")
add_executable(predjit_cli ${sources})
set_target_properties(predjit_cli PROPERTIES OUTPUT_NAME predjit)
target_link_libraries(predjit_cli PRIVATE predjit_analysis predjit_core predjit_workload predjit_parser)

# The option parser runs once, and optimizing it takes longer than any other file. It is a library that is linked last,
# as the linker keeps the first copy of each inline function, and its unoptimized ones would slow everything else.
add_library(predjit_parser STATIC parser.cpp)
target_compile_options(predjit_parser PRIVATE -O0)
target_compile_definitions(predjit_parser PRIVATE $<TARGET_PROPERTY:predjit_core,INTERFACE_COMPILE_DEFINITIONS>)
target_include_directories(predjit_parser PRIVATE $<TARGET_PROPERTY:predjit_core,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(predjit_parser PRIVATE CLI11::CLI11)

# The page of `predjit map` is compiled in, as a raw string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS map_page.html)
file(READ map_page.html map_page)
file(CONFIGURE OUTPUT generated/map_page.inc CONTENT "R\"page(@map_page@)page\"\n" @ONLY)
set_source_files_properties(map.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)

# The command writes its own man page and completions, which are laid out here as they are in an install's share/.
function(predjit_write path)
  set(file ${PROJECT_BINARY_DIR}/share/${path})
  cmake_path(GET file PARENT_PATH folder)
  add_custom_command(TARGET predjit_cli POST_BUILD BYPRODUCTS ${file} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND predjit_cli ${ARGN} > ${file})
endfunction()
predjit_write(man/man1/predjit.1 manual)
predjit_write(bash-completion/completions/predjit completion bash)
predjit_write(zsh/site-functions/_predjit completion zsh)
predjit_write(fish/vendor_completions.d/predjit.fish completion fish)

if(TARGET predjit_jit)
  add_dependencies(predjit_cli predjit_jit)
endif()
