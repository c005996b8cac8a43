# What `cmake --install` and CPack deliver. No installed file holds the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS predjit predjit_static EXPORT predjit-targets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/predjit TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC FILES_MATCHING PATTERN *.md PATTERN *.svg)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
if(TARGET predjit_cli)
  install(TARGETS predjit_cli)
  set(share ${PROJECT_BINARY_DIR}/share)
  install(DIRECTORY ${share}/man/ TYPE MAN)
  install(DIRECTORY ${share}/bash-completion ${share}/fish ${share}/zsh TYPE DATA)
  # Under /usr, Debian's zsh looks only here.
  install(DIRECTORY ${share}/zsh/site-functions/ DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
endif()

# The modules that are loaded on demand go beside the library, where runtime/modules.cpp looks.
get_property(folders DIRECTORY PROPERTY SUBDIRECTORIES)
list(FILTER folders INCLUDE REGEX "/(jit|analysis)$")
foreach(folder IN LISTS folders)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL MODULE_LIBRARY)
      install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBDIR})
    endif()
  endforeach()
endforeach()

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/predjit)
install(EXPORT predjit-targets NAMESPACE predjit:: DESTINATION ${config_folder})
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/predjit-config.cmake.in package/predjit-config.cmake
  INSTALL_DESTINATION ${config_folder} PATH_VARS CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(package/predjit-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/predjit-config.cmake ${PROJECT_BINARY_DIR}/package/predjit-config-version.cmake
  DESTINATION ${config_folder})

file(RELATIVE_PATH includes_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM static_needs PREPEND -l OUTPUT_VARIABLE static_flags)
list(JOIN static_flags " " static_flags)
configure_file(${CMAKE_CURRENT_LIST_DIR}/predjit.pc.in package/predjit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/predjit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  # Nothing is stripped: gdb finds compiled functions through two local symbols of the JIT module.
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The predjit maintainers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libboost-dev, libyaml-dev, zlib1g-dev")
  set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
  set(CPACK_PACKAGE_DESCRIPTION "Compiles the kernel-selection trees of rocBLAS and hipBLASLt to native code.")
  include(CPack)
endif()
