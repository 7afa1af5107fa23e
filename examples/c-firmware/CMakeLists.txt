cmake_minimum_required(VERSION 3.21)
set(CMAKE_TOOLCHAIN_FILE ${CMAKE_CURRENT_LIST_DIR}/board/toolchain.cmake)
project(calibrate C)

set(CHAINLESS_DIMENSION 4)
add_subdirectory(library)
add_subdirectory(board)

add_executable(calibrate calibrate/main.c)
# Rust's archive has an expf of its own. Naming m first keeps the C library's.
target_link_libraries(calibrate PRIVATE m chainless board)
add_run_target(calibrate)
