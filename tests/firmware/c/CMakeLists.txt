# A C project of its own, which uses the library with another dimension than the example's.
cmake_minimum_required(VERSION 3.21)
set(example ${CMAKE_CURRENT_LIST_DIR}/../../../examples/c-firmware)
set(CMAKE_TOOLCHAIN_FILE ${example}/board/toolchain.cmake)
project(interface C)

set(CHAINLESS_DIMENSION 3)
add_subdirectory(${example}/library library)
add_subdirectory(${example}/board board)

add_executable(interface interface.c)
target_link_libraries(interface PRIVATE m chainless board)
add_run_target(interface)
