"""Data and shortcuts that several test files use."""

import io
import os
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

import minineuron as mn

ROOT = Path(__file__).resolve().parent.parent

GRID = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND_Y, XOR_Y = [0, 0, 0, 1], [0, 1, 1, 0]
LI_HANG = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]  # Statistical Learning Methods, example 2.1
MAZUR = mn.Network(  # Matt Mazur, A Step by Step Backpropagation Example
    [
        mn.Layer([[0.15, 0.20], [0.25, 0.30]], [0.35, 0.35], "sigmoid"),
        mn.Layer([[0.40, 0.45], [0.50, 0.55]], [0.60, 0.60], "sigmoid"),
    ]
)

may_not_converge = pytest.mark.filterwarnings("ignore::minineuron.ConvergenceWarning")


def flat(rows):
    return [value for row in rows for value in row]


def load(text, **options):
    """Load text, or bytes, as if from a file. What was left out is in the notes."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", mn.DataWarning)
        return mn.load_csv(io.BytesIO(text.encode() if isinstance(text, str) else text), **options)


def python(*arguments, env=(), **options):
    """Run a fresh interpreter, and return the finished process."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8", **dict(env)}
    options = {"capture_output": True, "encoding": "utf-8", "env": environment, **options}
    return subprocess.run([sys.executable, *map(str, arguments)], timeout=120, **options)
