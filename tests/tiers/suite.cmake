# These tests compile, so they need the JIT module.
if(NOT PREDJIT_JIT)
  set_tests_properties(tiers PROPERTIES DISABLED ON)
endif()
