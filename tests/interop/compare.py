"""Runs the manual's recipe for the installed ArviZ, and compares what it read with summary.json.

Usage: compare.py MANUAL FOLDER...   where each FOLDER has an example's files in out/
"""

import contextlib
import json
import re
import sys
from pathlib import Path

import arviz as az
import numpy as np

# Means and sds are rounded to f32. R-hat comes from a digest of the draws.
RELATIVE_TOLERANCE = 1e-6
RHAT_TOLERANCE = 0.005


def recipe(manual):
    heading = "ArviZ 0.23" if az.__version__.startswith("0.") else "ArviZ 1.x"
    return re.search(rf"^### {heading}\n.*?```python\n(.*?)```", manual, re.S | re.M)[1]


def draws_of(posterior, column):
    """A column's draws by chain, whether the reader made a vector of theta.1, theta.2, … or not."""
    if column in posterior:
        return posterior[column].values
    variable, *indices = column.split(".")
    return posterior[variable].values[(..., *(int(i) - 1 for i in indices))]


def compare(code):
    names = {}
    exec(code, names)
    posterior = names["data"].posterior
    summary = json.loads(Path("out/summary.json").read_text())
    assert summary["problem"] is None and summary["parameters"], summary
    for ours in summary["parameters"]:
        draws = draws_of(posterior, ours["name"])
        assert [len(chain) for chain in draws] == summary["draws"], ours
        assert (draws.astype(np.float32) == draws).all(), f"{ours['name']} was not read exactly"
        for field, theirs, tolerance in [
            ("mean", draws.mean(), RELATIVE_TOLERANCE * abs(ours["mean"])),
            ("sd", draws.std(ddof=1), RELATIVE_TOLERANCE * ours["sd"]),
            ("rhat", float(az.rhat(draws)), RHAT_TOLERANCE),
        ]:
            assert abs(ours[field] - theirs) <= tolerance, f"ArviZ's {field} is {theirs}: {ours}"
    return len(summary["parameters"])


manual, *folders = sys.argv[1:]
code = recipe(Path(manual).read_text())
for folder in folders:
    with contextlib.chdir(folder):
        print(f"ArviZ {az.__version__} agrees on {compare(code)} parameters of {Path(folder).name}")
