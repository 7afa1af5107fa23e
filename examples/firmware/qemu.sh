#!/usr/bin/env bash
# Runs firmware on an emulated board and decodes its defmt stream.
#
# usage: qemu.sh BOARD ELF [QEMU OPTION...]
set -euo pipefail

qemu-system-arm -M "$1" -kernel "$2" "${@:3}" -display none -monitor none -serial none \
    -semihosting-config enable=on,target=native | defmt-print -e "$2" --log-format '{s}'
