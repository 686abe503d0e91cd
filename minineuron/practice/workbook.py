"""Checking a learner's workbook, and then letting its own functions learn something."""

import ast
import linecache
import os
import random
import sys
from collections.abc import Iterator
from typing import Any

from minineuron import datasets, plot
from minineuron.data.dataset import Dataset
from minineuron.data.scaling import Standardizer
from minineuron.descent import random_layers
from minineuron.practice.cases import attempt
from minineuron.practice.run_learner_code import Run, Trouble
from minineuron.practice.workbook_cases import TASKS
from minineuron.rounding import argmax
from minineuron.support import text
from minineuron.support.files import read_bytes
from minineuron.support.labels import Label
from minineuron.vectors import Vector

MOST_LINES = 10_000_000  # a few seconds' worth: the file may train something of its own
HIDDEN_UNITS = 4

Scope = dict[str, Any]


def check(path: str, only: str | None = None) -> Iterator[str]:
    """Run the file as `python` would, check its functions in order, and yield the report."""
    source, run = read_bytes(path), Run(os.path.abspath(path), MOST_LINES)
    scope: Scope = {"__name__": "__main__", "__file__": run.home}
    linecache.checkcache(run.home)
    before = sys.path, sys.argv
    sys.path, sys.argv = [os.path.dirname(run.home), *sys.path], [path]
    try:
        run.call(lambda: exec(compile(source, run.home, "exec"), scope))
    except Trouble as trouble:
        yield from run.printout()
        yield f"Nothing could be checked, because {path} {trouble}"
    else:
        yield from run.printed.getvalue().splitlines()
        yield from _in_order(scope, [only] if only else list(TASKS), _unwritten(source))
    finally:
        sys.path, sys.argv = before


def _unwritten(source: bytes) -> dict[str, int]:
    """Find the functions that still do nothing but raise an error, each with that line."""
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    starts = {
        f.name: f.body[-1 if ast.get_docstring(f) and not f.body[2:] else 0] for f in functions
    }
    return {name: start.lineno for name, start in starts.items() if isinstance(start, ast.Raise)}


def _in_order(scope: Scope, names: list[str], unwritten: dict[str, int]) -> Iterator[str]:
    for done, name in enumerate(names):
        lesson, judge = TASKS[name]
        verdict = judge(scope[name]) if callable(scope.get(name)) else None
        if verdict:
            yield f"[x] {name}: {verdict}"
            continue
        yield f"[ ] {name}"
        yield f"\n{done} of {len(names)} done.\n" if len(names) > 1 else ""
        if verdict is None:
            yield f"There is no function called {name}. A new workbook has its description."
        elif name in unwritten:
            yield f"Next, write {name}. Put your own code in place of line {unwritten[name]}."
        else:
            yield str(verdict)
        yield f"\nThe lesson to read is docs/lessons/{lesson}.md."
        return
    if len(names) > 1:
        yield f"\nAll {len(names)} done. Now your own backprop_step and forward go to work."
        try:
            yield _learn(scope, "XOR", datasets.xor(), epochs=300)
            yield _learn(scope, "iris", datasets.iris(), epochs=20)
        except Trouble as trouble:
            yield f"While learning, your code {trouble}"


def _learn(scope: Scope, title: str, data: Dataset, epochs: int) -> str:
    """Train a network on the last two features, by the learner's functions alone, and draw it."""
    X, names = [row[-2:] for row in data.X], data.feature_names[-2:]
    classes, rng, scaler = list(dict.fromkeys(data.y)), random.Random(0), Standardizer.of(X)
    layers = random_layers([2, HIDDEN_UNITS, len(classes)])
    net: Scope = {"weights": [x.weights for x in layers], "biases": [x.biases for x in layers]}

    def call(name: str, like: Scope, *arguments: object) -> Any:
        got = attempt(scope[name], [*net.values(), *arguments], like)
        if got.trouble:
            raise Trouble(got.trouble)
        return got.value

    def predict(row: Vector) -> Label:
        [x] = scaler.scale([row])
        return classes[argmax(call("forward", {"activations": [x, *net["biases"]]}, x)[-1])]

    rows = list(zip(scaler.scale(X), data.y))
    for _ in range(epochs):
        rng.shuffle(rows)
        for x, label in rows:
            target = [float(label == other) for other in classes]
            net.update(zip(net, call("backprop_step", net, x, target, 1.0)))
    right = sum(predict(row) == label for row, label in zip(X, data.y))
    title = f"{title}: {right} of {text.count(len(X), 'training row')} right"
    return "\n" + plot.regions(predict, X, data.y, names, title).text(height=18)
