# The libraries that users link, predjit::predjit and predjit::static. Both are made of predjit_core's objects.
set(objects $<TARGET_OBJECTS:predjit_core> $<TARGET_OBJECTS:predjit_ir>)
add_library(predjit SHARED ${objects})
add_library(predjit_static STATIC ${objects})
add_library(predjit::predjit ALIAS predjit)
add_library(predjit::static ALIAS predjit_static)

foreach(library IN ITEMS predjit predjit_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME predjit LINKER_LANGUAGE CXX)
  target_compile_features(${library} INTERFACE cxx_std_20)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library}
    INTERFACE $<BUILD_INTERFACE:Boost::headers>
    PRIVATE $<BUILD_INTERFACE:PkgConfig::YAML> $<BUILD_INTERFACE:ZLIB::ZLIB> $<BUILD_INTERFACE:Threads::Threads>
      ${CMAKE_DL_LIBS})
  add_dependencies(${library} predjit_core)
  if(TARGET predjit_jit)
    add_dependencies(${library} predjit_jit)
  endif()
endforeach()

# Until 1.0, each minor release may change the binary interface.
set_target_properties(predjit PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)
set_target_properties(predjit_static PROPERTIES EXPORT_NAME static)

# The background thread may still be running when a host closes the object that holds our code.
target_link_options(predjit PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map LINKER:-z,nodelete)
target_link_options(predjit_static INTERFACE LINKER:-z,nodelete)
# The C API calls the C++ one, and need not go through the PLT to do so.
target_link_options(predjit PRIVATE LINKER:-Bsymbolic-functions)

# What the archive needs once installed. It names the C++ runtime for the sake of programs in C.
set(static_needs yaml z stdc++ m pthread)
target_link_libraries(predjit_static INTERFACE "$<INSTALL_INTERFACE:${static_needs}>")
if(TARGET predjit_jit)
  # A program that holds the archive may be anywhere, so its run path leads to the module.
  target_link_options(predjit_static INTERFACE "$<BUILD_INTERFACE:LINKER:-rpath=$<TARGET_FILE_DIR:predjit_jit>>")
endif()
