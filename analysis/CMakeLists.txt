# check, diff and remap. The command and the Python module link them; a dispatcher does not.
predjit_sources(sources .)
predjit_sources(smt_sources smt)
list(REMOVE_ITEM sources ${smt_sources})
add_library(predjit_analysis STATIC ${sources})
target_link_libraries(predjit_analysis PUBLIC predjit_core predjit_workload)
