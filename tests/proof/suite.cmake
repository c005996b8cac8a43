if(TARGET predjit_encoder)
  target_link_libraries(proof_tests PRIVATE predjit_encoder)
  # It replays the simplifier on the whole corpus.
  set_source_files_properties(proof/equivalence.cpp PROPERTIES COMPILE_OPTIONS -O1)
else()
  set_target_properties(proof_tests PROPERTIES EXCLUDE_FROM_ALL ON)
  set_tests_properties(proof PROPERTIES DISABLED ON)
endif()
