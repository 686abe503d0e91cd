"""A case to try a learner's function on, and the reading of whatever that function returns."""

import copy
import inspect
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, SupportsFloat

from minineuron.explain.quantities import Quantities, Quantity
from minineuron.practice.run_learner_code import Run, Trouble, code_of

Function = Callable[..., object]
Nested = Quantity | Sequence["Nested"]

NOT_FOR_LISTS = re.compile(r"'list' object has no attribute '(T|[a-z]*shape|dot|size)'|for @")


@dataclass(frozen=True)
class Case:
    """`result` has the quantities of the `chain` that should be returned, by name and in shape.

    For a run of epochs, `earlier` and `later` have the results at its other moments.
    """

    arguments: Mapping[str, Any]
    chain: Quantities
    result: Mapping[str, Nested]
    earlier: tuple[Quantities, ...] = ()
    later: tuple[Quantities, ...] = ()

    @cached_property
    def places(self) -> dict[Quantity, str]:
        """The result, flat, and what each number is called there: "weights[1][0]"."""
        return dict(pair for name, part in self.result.items() for pair in _places(name, part))

    def with_labels(self, recode: Callable[[float], float]) -> "Case":
        """Give the function another `y`, and expect the same result."""
        return replace(self, arguments={**self.arguments, "y": [*map(recode, self.arguments["y"])]})

    def __str__(self) -> str:
        return ", ".join(f"{name}={value!r}" for name, value in self.arguments.items())


def _places(name: str, part: Nested) -> Iterator[tuple[Quantity, str]]:
    if isinstance(part, Quantity):
        yield part, name
    else:
        for index, inner in enumerate(part):
            yield from _places(f"{name}[{index}]", inner)


@dataclass(frozen=True)
class Outcome:
    """`value` has the shape that was asked for, in plain lists, and `numbers` is the same, flat."""

    value: Any
    numbers: list[float]
    run: Run
    trouble: str = ""
    convert: Callable[[object], object] = lambda value: value  # what was done to each argument
    reshaped: bool = False  # it was returned with spare brackets


def attempt(function: Function, arguments: Iterable[object], like: Mapping[str, Any]) -> Outcome:
    """Call a function on copies of the arguments. Code that needs NumPy arrays is given those."""
    outcome = _attempt(function, copy.deepcopy(list(arguments)), like)
    not_for_lists = NOT_FOR_LISTS.search(outcome.trouble)
    if outcome.trouble and "numpy" in sys.modules and (not_for_lists or _uses_numpy(function)):
        second = _attempt(function, list(map(_as_array, arguments)), like)
        if not_for_lists or not second.trouble or second.run.lines > outcome.run.lines:
            return replace(second, convert=_as_array)
    return outcome


def _uses_numpy(function: Function) -> bool:
    if not inspect.isfunction(function := inspect.unwrap(function)):
        return False
    nonlocals, named, _, _ = inspect.getclosurevars(function)
    modules = map(inspect.getmodule, [*nonlocals.values(), *named.values()])
    return "numpy" in [*function.__code__.co_names, *(m.__name__ for m in modules if m)]


def _as_array(value: object) -> object:
    if not isinstance(value, list):
        return value
    try:
        return sys.modules["numpy"].array(value, float)
    except ValueError:  # layers of different sizes
        return list(map(_as_array, value))


def _attempt(function: Function, arguments: list[object], like: Mapping[str, Any]) -> Outcome:
    code = code_of(function)
    run = Run(code.co_filename if code else "")
    numbers: list[float] = []
    parts, wanted = list(like.values()), ", ".join(like)
    try:
        value = run.call(lambda: _plain(function(*arguments)))
        shaped = _shaped(value, parts if len(parts) > 1 else parts[0], numbers)
    except Trouble as trouble:
        return Outcome(None, [], run, str(trouble))
    except TypeError:
        shape = ", ".join(map(_sketch, parts))
        fault = f"{value!r:.200}, but {wanted} should have the shape {shape}."
        if value is None:
            fault = f"None, not {wanted}. Is a `return` missing?"
        return Outcome(None, [], run, f"returned {fault} It ended{run.at()}")
    return Outcome(shaped, numbers, run, reshaped=shaped != value)


def reshape(value: object, like: object) -> Any:
    return _shaped(_plain(value), like, [])


def _plain(value: Any) -> object:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping)):
        return [_plain(item) for item in value]
    return float(value) if isinstance(value, SupportsFloat) else value


def _shaped(value: object, like: object, numbers: list[float]) -> Any:
    """Spare brackets do no harm: NumPy code often has a column, or an array of one number."""
    if isinstance(value, list) and isinstance(like, Sequence) and len(value) == len(like):
        return [_shaped(item, part, numbers) for item, part in zip(value, like)]
    if isinstance(value, list) and len(value) == 1:
        return _shaped(value[0], like, numbers)
    if isinstance(like, Sequence) or not isinstance(value, float):
        raise TypeError
    numbers.append(value)
    return value


def _sketch(like: object) -> str:
    return f"[{', '.join(map(_sketch, like))}]" if isinstance(like, Sequence) else "number"
