# QEMU's MPS2 board, with standard output through semihosting. Your project has its own.
add_library(board OBJECT startup.c)
target_link_options(board INTERFACE
    -T${CMAKE_CURRENT_SOURCE_DIR}/link.ld -nostartfiles --specs=rdimon.specs)

# Adds the target `run`, which runs a program under QEMU.
function(add_run_target program)
    add_custom_target(run VERBATIM
        COMMAND qemu-system-arm -M mps2-an386 -display none -monitor none -serial none
            -semihosting-config enable=on,target=native -kernel $<TARGET_FILE:${program}>)
endfunction()
