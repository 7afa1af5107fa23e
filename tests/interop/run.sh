#!/usr/bin/env bash
# Has real ArviZ, old and new, read the examples' files by the recipes in docs/host.md.
# Needs python3 with venv. ArviZ 1.x needs Python 3.12, which uv finds or fetches.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$PWD/target/interop
examples=(calibrate pumps)

for example in "${examples[@]}"; do
    cargo run --quiet --example "$example" -- --out "$work/$example/out" --overwrite >/dev/null
done

python3 -m venv "$work/uv"
"$work/uv/bin/pip" install --quiet --disable-pip-version-check uv
uv=$work/uv/bin/uv

for version in 0.23 1; do
    venv=$work/arviz-$version
    # Under pyenv, python3.12 runs only if it is selected.
    PYENV_VERSION=3.12 "$uv" venv --quiet --allow-existing --python 3.12 "$venv"
    "$uv" pip install --quiet --python "$venv" "arviz==$version.*"
    "$venv/bin/python" tests/interop/compare.py docs/host.md "${examples[@]/#/$work/}"
done
