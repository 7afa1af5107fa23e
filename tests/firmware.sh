#!/usr/bin/env bash
# Builds the firmware, runs it under QEMU and checks it. docs/budgets.md describes the checks.
#
# usage: tests/firmware.sh [--record] [NAME...]
set -euo pipefail
cd "$(dirname "$0")/.."

missing=()
need() { command -v "$1" >/dev/null || missing+=("$1: $2"); }
need qemu-system-arm "apt-get install qemu-system-arm"
need qemu-system-riscv32 "apt-get install qemu-system-misc"
need arm-none-eabi-gcc "apt-get install gcc-arm-none-eabi libnewlib-arm-none-eabi"
need cmake "apt-get install cmake"
need make "apt-get install make"
need defmt-print "cargo install defmt-print"
for target in thumbv7em-none-eabihf thumbv7em-none-eabi thumbv6m-none-eabi riscv32imac-unknown-none-elf; do
    [ -d "$(rustc --print target-libdir --target $target)" ] || missing+=("$target: rustup target add $target")
done
if [ ${#missing[@]} -gt 0 ]; then
    printf 'missing %s\n' "${missing[@]}" >&2
    exit 1
fi

# The suite and the examples share one folder, so that what they have in common is built once.
export CARGO_TARGET_DIR=$PWD/target/firmware
exec cargo run --quiet --manifest-path tests/firmware/Cargo.toml --package suite -- "$@"
