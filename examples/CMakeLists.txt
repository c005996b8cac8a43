add_executable(predjit_dispatcher dispatcher/main.cpp dispatcher/kernels.cpp)
target_link_libraries(predjit_dispatcher PRIVATE predjit::predjit)
