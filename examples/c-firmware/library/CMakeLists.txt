# Defines the library `chainless`. Set these two before `add_subdirectory`:
#   CHAINLESS_DIMENSION    the number of parameters
#   CHAINLESS_RUST_TARGET  the Rust target that matches your compiler's flags
if(NOT CHAINLESS_DIMENSION MATCHES "^[1-9][0-9]*$" OR NOT CHAINLESS_RUST_TARGET)
    message(FATAL_ERROR "set CHAINLESS_DIMENSION to the number of parameters, and "
        "CHAINLESS_RUST_TARGET to a target such as thumbv7em-none-eabihf")
endif()
find_program(CARGO cargo REQUIRED)

set(archive ${CMAKE_CURRENT_BINARY_DIR}/${CHAINLESS_RUST_TARGET}/release/libchainless_c.a)
# This runs on every build, since Cargo knows best whether anything has changed.
add_custom_target(chainless_archive VERBATIM
    COMMAND ${CMAKE_COMMAND} -E env CHAINLESS_DIMENSION=${CHAINLESS_DIMENSION}
        ${CARGO} build --release --target ${CHAINLESS_RUST_TARGET} --target-dir ${CMAKE_CURRENT_BINARY_DIR}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    BYPRODUCTS ${archive})

add_library(chainless STATIC IMPORTED GLOBAL)
add_dependencies(chainless chainless_archive)
set_target_properties(chainless PROPERTIES IMPORTED_LOCATION ${archive})
target_include_directories(chainless INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(chainless INTERFACE CHAINLESS_DIMENSION=${CHAINLESS_DIMENSION})
target_link_options(chainless INTERFACE LINKER:--gc-sections LINKER:-z,noexecstack)
