"""Trying each function of a learner's workbook, and letting their backprop learn to read digits."""

import __future__

import ast
import linecache
import os
import random
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import starmap
from typing import Any

from minineuron import datasets, explain, hopfield
from minineuron.backprop import Layer
from minineuron.data.splitting import train_test_split
from minineuron.descent import random_layers
from minineuron.explain import unit_steps
from minineuron.explain.quantities import derive, given, products
from minineuron.models.adaline import Adaline
from minineuron.models.hopfield import Hopfield
from minineuron.models.network import Network
from minineuron.models.som import SOM
from minineuron.practice import own_code
from minineuron.practice.cases import Case, Function, attempt, reshape
from minineuron.practice.diagnosis import Verdict, judge
from minineuron.practice.run_learner_code import Run, Trouble, code_of, system_with
from minineuron.practice.variations import one
from minineuron.rounding import argmax, dot_on_paper
from minineuron.support import started
from minineuron.support.files import read_bytes
from minineuron.vectors import Matrix, Vector, scale

MOST_LINES = 10_000_000  # a few seconds' worth: the file may train something of its own
SIZES, RATE, EPOCHS = [64, 20, 10], 0.3, 10  # for the digits
MOST_SECONDS = 15  # of training: code that is right but slow gets fewer steps

DEFINITIONS = ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign, ast.Try

Check = Callable[[Function], Verdict]

NEURONS = [
    *(([2, -1], bias, [1, 3]) for bias in (2, -2, 1, 0.5, 1.125)),
    ([1, 1, 4], -3, [0, 0, 1]),
]
ADALINES = [([0.5, -0.2], 0.3, [2, 3], 1, 0.1), ([0.4, 0.1, -0.6], -0.2, [-1, 2, 0.5], -2.5, 0.2)]
MOVES = [  # each has a float, so that ^ for a power raises an error, and gives no wrong number
    ([[1, 1], [6, 4]], [5, 2.5], 0.25),
    ([[3, 0, 1], [2, 2, 1], [-4, 1, 0]], [0, 0, 0.5], 0.1),
    ([[9, 9], [1, 2], [4, 4]], [0, 1.5], 0.5),
]
RECALLS = [  # patterns and a cue
    ([[1, -1]], [-1, -1]),  # updating both units at once never settles
    ([[1, 1, -1], [1, 1, 1]], [1, 1, -1]),  # the last unit's net input is 0, and it stays off...
    ([[1, 1, -1], [1, 1, 1]], [1, 1, 1]),  # ...or on
    ([[1, 1, 1, 1, 1]], [1, 1, -1, -1, -1]),
    (  # the second sweep changes something too
        [[1, -1, 1, -1, -1, 1], [1, -1, -1, -1, 1, -1], [-1, -1, -1, 1, -1, 1]],
        [-1, 1, -1, -1, -1, 1],
    ),
]


def _dot(a: Vector, b: Vector) -> Case:
    x, y = list(map(given, a)), list(map(given, b))
    total = derive("", "sum", dot_on_paper, lambda a, b: products(a, b), a=x, b=y)
    return Case({"a": a, "b": b}, [total], {"the sum": total})


def _neuron(weights: Vector, bias: float, x: Vector) -> Case:
    net = unit_steps.Unit.of(weights, bias, False, True).score("net input", list(map(given, x)))
    output = unit_steps.output("output", net, "step")
    return Case({"weights": weights, "bias": bias, "x": x}, [net, output], {"the output": output})


def _gate(a: int, b: int, output: int) -> Case:
    return Case({"a": a, "b": b}, [], {"the output": given(output)})


def _adaline(weights: Vector, bias: float, x: Vector, target: float, rate: float) -> Case:
    chain = explain.adaline(Adaline(rate, 1, weights, bias), [x], [target]).quantities()
    arguments = {"weights": weights, "bias": bias, "x": x, "target": target, "learning_rate": rate}
    return Case(arguments, chain, {"weights": chain[-1 - len(x) : -1], "bias": chain[-1]})


def _sigmoid(z: float) -> Case:
    output = unit_steps.output("output", given(z), "sigmoid")
    return Case({"z": z}, [output], {"the output": output})


def _forward(*numbers: Any) -> Case:
    step = own_code.network_step(*numbers)
    arguments = {name: step.arguments[name] for name in ("weights", "biases", "x")}
    outputs = own_code.by_layer(step.chain, "output", arguments["biases"])
    return Case(arguments, step.chain, {"activations": [[*map(given, arguments["x"])], *outputs]})


def _deltas(*numbers: Any) -> Case:
    step = own_code.network_step(*numbers)
    weights, biases, x, target, _ = step.arguments.values()
    outputs = own_code.by_layer(step.chain, "output", biases)
    delta = {one(q, "output"): q for q in step.chain if q.role.endswith("delta")}
    activations = [x, *([output.value for output in layer] for layer in outputs)]
    arguments = {"weights": weights, "activations": activations, "target": target}
    return Case(arguments, step.chain, {"deltas": [[delta[q] for q in row] for row in outputs]})


def _recall(patterns: Matrix, cue: Vector) -> Case:
    units = range(len(cue))
    chain = explain.hopfield(Hopfield(order=units), cue, patterns=patterns).quantities()
    weights = [list(map(round, row)) for row in hopfield.hebb(patterns)]
    states = [quantity for quantity in chain if quantity.role == "state"]
    return Case({"weights": weights, "cue": cue}, chain, {"state": states[-len(cue) :]})


def _move(prototypes: Matrix, x: Vector, rate: float) -> Case:
    start: dict[str, Any] = {"prototypes": prototypes, "standardize": False, "decay": 1.0}
    model = SOM(1, len(prototypes), "online", 1, 0, rate, **start)
    chain = explain.som(model, [x]).quantities()
    moved = own_code.by_layer(chain, "prototype", prototypes)
    return Case({"prototypes": prototypes, "x": x, "rate": rate}, chain, {"prototypes": moved})


def _on(make: Callable[..., Case], cases: Iterable[Iterable[Any]], conventions: str = "") -> Check:
    return lambda function: judge(function, list(starmap(make, cases)), conventions)


# Each function of the workbook, in order: the lesson that teaches it, and its check.
TASKS: dict[str, tuple[str, Check]] = {
    "dot": ("01-neuron", _on(_dot, [([2], [3]), ([1, 2], [3, 4]), ([0.5, -2, 3], [3, 1, -1.5])])),
    "neuron": ("01-neuron", _on(_neuron, NEURONS)),
    "nand_gate": ("02-gates", _on(_gate, [(0, 0, 1), (0, 1, 1), (1, 0, 1), (1, 1, 0)])),
    "train_perceptron": ("03-perceptron", _on(own_code.training_run, own_code.RUNS, "tie rule")),
    "adaline_step": ("04-adaline", _on(_adaline, ADALINES, conventions="half")),
    "xor_gate": ("05-xor", _on(_gate, [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)])),
    "sigmoid": ("06-backprop", _on(_sigmoid, [[0], [1], [-2.5], [8]])),
    "forward": ("06-backprop", _on(_forward, own_code.STEPS)),
    "deltas": ("06-backprop", _on(_deltas, own_code.STEPS, conventions="sign half")),
    "backprop_step": ("06-backprop", own_code.judge_step),
    "train_dual": ("08-dual", _on(partial(own_code.training_run, dual=True), own_code.RUNS, "tie")),
    "recall": ("09-hopfield", _on(_recall, RECALLS)),
    "move_winner": ("10-som", _on(_move, MOVES)),
}


def check(function: Function) -> Verdict:
    """Check any function of the workbook. Its name says which one it is."""
    name = getattr(function, "__name__", "")
    if name not in TASKS:
        raise ValueError(
            f"{name or function!r:.60} is not a function of the workbook. "
            f"Give one of these, with no brackets after it: {', '.join(TASKS)}."
        )
    return verdict_on(name, function)


def learn_digits(backprop_step: Function, drawing: str | None = None) -> Verdict:
    """Check the step. If it is right, train a network with it, which then reads the drawing."""
    verdict = verdict_on("backprop_step", backprop_step)
    if not verdict:
        return verdict
    return replace(verdict, message="\n".join(_learn_digits(backprop_step, drawing)).strip())


def verdict_on(name: str, function: object) -> Verdict:
    """The verdict is "cannot judge" only for a function that is not written."""
    if not callable(function):
        advice = "If you wrote one, does a later line use that name for something else?"
        return Verdict("cannot judge", f"There is no function called `{name}`. {advice}")
    if (code := code_of(function)) and code.co_names == ("NotImplementedError",):
        line, advice = code.co_firstlineno, "Put your code in place of its `raise` line."
        return Verdict("cannot judge", f"`{name}` is not written yet (line {line}). {advice}")
    verdict, scope = TASKS[name][1](function), getattr(function, "__globals__", {})
    parts = [code, *code.co_consts] if code and not verdict else []
    for helper in list(TASKS)[: list(TASKS).index(name)]:
        is_called = any(helper in getattr(part, "co_names", ()) for part in parts)
        if is_called and helper in scope and verdict_on(helper, scope[helper]).verdict == "wrong":
            words = f"`{name}` calls your `{helper}`, which fails its own check. Start there."
            return replace(verdict, message=f"{verdict.message}\n{words}")
    return verdict


@contextmanager
def loaded(path: str, most_lines: int, *earlier: str) -> Iterator[tuple[dict[str, Any], Run, str]]:
    """Run the file as `python` would. Give what it defines, the run, and its first trouble.

    It goes on past an error. After an exit, or an `earlier` run's trouble, only definitions run.
    """
    run, troubles = Run(os.path.abspath(path), most_lines), list(earlier)
    exits = list(earlier)
    source, scope = read_bytes(path), {"__name__": "__main__", "__file__": run.home}
    linecache.checkcache(run.home)

    def attempt_to(action: Callable[[], Any]) -> Any:
        try:
            run.lines = 0
            return run.call(action)
        except Trouble as error:
            troubles.append(str(error))
            exits.extend(troubles if isinstance(error.__context__, SystemExit) else [])

    # Its folder comes last, so that a classmate's file cannot stand in for a module.
    with system_with(path=[*sys.path, os.path.dirname(run.home)], argv=[path], stdin=sys.stdin):
        whole = attempt_to(lambda: compile(source, run.home, "exec"))
        for statement in ast.parse(source).body if whole else ():
            if not exits or isinstance(statement, DEFINITIONS):
                flags = whole.co_flags & __future__.annotations.compiler_flag
                part = compile(ast.Module([statement], []), run.home, "exec", flags)
                attempt_to(partial(exec, part, scope))
        yield scope, run, "".join(troubles[:1])


def check_file(path: str, names: list[str], say: Callable[[str], None]) -> bool:
    """Report on these functions, as far as the first that fails. Return whether all are right."""
    with loaded(path, MOST_LINES) as (scope, run, trouble):
        if trouble:
            say("\n".join([*run.printout(), f"{path} {trouble}\n"]))
            if not scope.keys() & set(names):
                return False
        elif printed := run.printed.getvalue():
            say(printed.removesuffix("\n"))
        for done, name in enumerate(names):
            if not (verdict := verdict_on(name, scope.get(name))):
                say(f"[ ] {name}\n\n{done} of {len(names)} done.\n\n{verdict}\n")
                say(f"The lesson to read is {started.lesson(TASKS[name][0])}.")
                return False
            say(f"[x] {name}: {verdict}")
            if name == "backprop_step":
                for line in _learn_digits(scope[name], scope.get("MY_DIGIT")):
                    say(line)
                say("\nTo try another digit, draw it in MY_DIGIT.\n")
    if len(names) > 1:
        say(f"\nAll {len(names)} done.")
    return True


def _learn_digits(step: Function, drawn: Any) -> Iterator[str]:
    """Train by `step` alone, and yield the report. `drawn` is the learner's own digit."""
    from minineuron import plot  # here, because a class's checks start many times and draw nothing

    data, due = datasets.digits(), time.monotonic() + MOST_SECONDS
    X, X_test, y, y_test = train_test_split([scale(1 / 16, row) for row in data.X], data.y)
    rows = [(x, [float(digit == label) for digit in range(10)]) for x, label in zip(X, y)]
    net, rng = Network(random_layers(SIZES)), random.Random(0)
    yield f"\nNow your backprop_step learns to read, from {len(X):,} handwritten digits."
    try:
        x = None if drawn is None else scale(1 / 16, datasets.drawing(drawn))
        for epoch in range(1, EPOCHS + 1):
            rng.shuffle(rows)
            with system_with(breakpointhook=lambda: None):  # it would stop at every row
                net = _epoch(step, net, rows, due)
            right = sum(argmax(out) == label for out, label in zip(net.outputs(X_test), y_test))
            yield f"Epoch {epoch}: {right} of {len(y_test)} held-back digits right"
            if time.monotonic() > due:
                yield f"Training was stopped there, after {MOST_SECONDS} seconds."
                break
        if x:
            outputs = net.forward(x)
            yield f"\n{plot.images([x], title='Your digit, as your network sees it')}"
            yield f"It reads this as {argmax(outputs)}, with an output of {max(outputs):.2f}."
    except ValueError as error:
        yield f"Your code {error}" if isinstance(error, Trouble) else str(error)


def _epoch(step: Function, net: Network, rows: list[Any], due: float) -> Network:
    """One row is watched, to see that the step can take this size. Watching all would be slow."""
    like = {"weights": [e.weights for e in net.layers], "biases": [e.biases for e in net.layers]}
    first = attempt(step, [*like.values(), *rows[0], RATE], like)
    if first.trouble:
        raise Trouble(first.trouble)

    def learn() -> Network:
        learned: Any = like.values()
        for x, target in rows:
            if time.monotonic() < due:
                learned = step(*map(first.convert, [*learned, list(x), list(target)]), RATE)
                learned = reshape(learned, first.value) if first.reshaped else learned
        return Network(list(map(Layer, *learned)))

    return Run(first.run.home, most_lines=0).call(learn)
