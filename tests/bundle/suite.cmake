# These tests compile, so they need the JIT module.
if(NOT PREDJIT_JIT)
  set_tests_properties(bundle PROPERTIES DISABLED ON)
endif()
