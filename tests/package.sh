#!/usr/bin/env bash
# Uses chainless as a stranger would. A crate outside the checkout runs the quick start of
# core/README.md, first from a git URL and then from the output of `cargo package`, and compiles it
# for a Cortex-M0. The git URL gives the last commit, not the working tree.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$work/target

mkdir -p "$work/user/src"
cat >"$work/user/src/lib.rs" <<RUST
#![no_std]

pub fn quick_start() -> Result<chainless::Estimate<f32>, chainless::Error> {
$(sed -n '/^```rust$/,/^```$/{/^```/!p}' "$root/core/README.md")
Ok(x0)
}
RUST
cat >"$work/user/src/main.rs" <<'RUST'
fn main() -> Result<(), chainless::Error> {
    let x0 = user::quick_start()?;
    println!("{x0}");
    assert!(x0.mean.abs() < 4.0 * x0.mcse && (x0.sd - 1.0).abs() < 0.05);
    Ok(())
}
RUST

try_dependency() {
    echo "chainless = { $1 }"
    cat >"$work/user/Cargo.toml" <<TOML
[package]
name = "user"
edition = "2024"

[dependencies]
chainless = { $1 }
TOML
    (cd "$work/user" && cargo run --quiet && cargo build --quiet --lib --target thumbv6m-none-eabi)
}

try_dependency "git = \"file://$root\", rev = \"$(git -C "$root" rev-parse HEAD)\""

cargo package --quiet --manifest-path "$root/core/Cargo.toml" --allow-dirty --no-verify
mkdir "$work/unpacked"
tar -xzf "$CARGO_TARGET_DIR"/package/chainless-*.crate -C "$work/unpacked" --strip-components=1
for file in LICENSE-MIT LICENSE-APACHE; do
    cmp "$root/$file" "$work/unpacked/$file"
done
try_dependency "path = \"$work/unpacked\""
