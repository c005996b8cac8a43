# A project that uses predjit: installed, or from the git repository that PREDJIT_URL names.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)

if(PREDJIT_URL)
  include(FetchContent)
  FetchContent_Declare(predjit GIT_REPOSITORY ${PREDJIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(predjit)
else()
  find_package(predjit 0.1 REQUIRED)
endif()

add_executable(pick_shared pick.cpp)
target_link_libraries(pick_shared PRIVATE predjit::predjit)

add_executable(pick_static pick.cpp)
target_link_libraries(pick_static PRIVATE predjit::static)

add_executable(pick_c pick.c)
target_link_libraries(pick_c PRIVATE predjit::static)
