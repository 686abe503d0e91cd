"""The log of a program's arithmetic: each operation's numbers, and where they came from.

NumPy is never imported here. If the program has imported it, its arrays are copied and read.
"""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import permutations
from types import FrameType
from typing import Any

from minineuron.practice.scripts.instrument import ARITHMETIC, RECORDER, SEEDS, WAITS, Place, Site

NUMBERS_PER_EVENT = 40  # an array of so many numbers is as much work as one more operation
MOST_PLACES = 30  # at which one number is looked for, in one array
MOST_SPLIT = 2_000  # a smaller array of sums, such as w * x + b, is studied one number at a time
SPLIT_WORK = 8  # for each of those numbers
LARGEST_ARRAY = 1_000_000
ORDERINGS = ("lt", "le", "gt", "ge")
TRACED = ("add", "sub", "mul", "matmul", "sum")  # what a weighted sum is made of

Sources = list["Event | None"]


class Stop(BaseException):
    """Enough has been seen."""


class _Whole(int):
    """Python has just one 3. This one is an object of its own, so it can be traced back."""

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return int, (int(self),)


@dataclass(slots=True, eq=False)
class Event:
    """One operation. Its values are numbers, or copies of arrays."""

    time: int
    site: Site
    op: str
    operands: list[Any]
    sources: Sources  # the event that made each operand
    result: Any
    stack: tuple[Place, ...]  # its line, and then the lines that called that
    whole: bool  # its first operand is of NumPy's whole numbers
    partners: set[int] = field(default_factory=set)  # what the result was later combined with

    @property
    def formula(self) -> str:
        """o1 - t1 and o2 - t2 are one subtraction, written out for each output."""
        name, numbers = re.subn(r"\B\d+|\[\d+]", "", self.site.text)
        return name if numbers else f"{name} {self.site.place}"

    def columns(self) -> list[list[float]]:
        """Return each operand's numbers, lined up with those of the result."""
        return [flat(operand, self.result) for operand in self.operands]

    def find(self, value: float, tolerance: float = 0) -> list[int]:
        """Return where the result has this number, or its negative: a threshold is minus a bias."""
        found, slack = abs(self.result), tolerance * abs(value)
        near = (abs(value) - slack <= found) & (found <= abs(value) + slack)
        if hasattr(near, "shape"):
            return list(near.ravel().nonzero()[0][:MOST_PLACES])
        return [0] if near else []


def flat(value: Any, like: Any = None) -> list[float]:
    """Return an array's numbers in a list, after broadcasting it to the shape of `like`."""
    if hasattr(like, "shape"):
        value = value + sys.modules["numpy"].zeros(like.shape)
    return value.ravel().tolist() if hasattr(value, "shape") else [value]


def size(value: Any) -> int:
    return getattr(value, "size", 1)


def _from_numpy(value: object) -> bool:
    return type(value).__module__.startswith(("numpy", "pandas"))


def _as_matrices(einsum: tuple[Any, ...]) -> list[Any]:
    """Return the two arrays of an einsum, ordered and turned so that `@` gives the same result."""
    *axes, result = re.split(",|->", str(einsum[0]).replace(" ", ""))
    arrays = zip(axes, filter(_from_numpy, einsum[1:]))
    turns = [[(names, array), (names[::-1], array.T)] for names, array in arrays]
    for first, second in permutations(turns) if len(turns) == len(axes) == 2 else ():
        for left, a in first:
            for right, b in second:
                if left[-1:] == right[:1] and left[:-1] + right[1:] == result:
                    return [a, b]
    return []


class Recorder:
    """A rewritten program calls `operate`, `stand_in`, `enter_loop`, `tick` and `imported`."""

    def __init__(self, look: Callable[[], None]) -> None:
        self.look = self.imported = look
        self.sites: list[Site] = []
        self.twins: dict[Place, Place] = {}
        self.reached: set[Site] = set()
        self.work = self.next_look = 0
        self.recording, self.float32 = True, False
        self.start_afresh()

    def start_afresh(self) -> None:
        self.events: list[Event] = []
        self.made: dict[int, tuple[object, Event]] = {}  # holding an object keeps its id its own
        self.started, self.loop_start = self.work, 0
        self.gaps: list[int] = []  # the times of products that were too large to log

    def enter_loop(self) -> None:
        self.loop_start = len(self.events)

    def tick(self) -> bool:
        self.work += 1
        if self.work >= self.next_look:
            self.look()
        return True

    def operate(self, number: int, a: Any, b: Any) -> Any:
        site = self.sites[number]
        if not self.recording and site in self.reached:
            self.tick()
            return site.function(a, b)
        values = [self.copy(a), self.copy(b)]  # first, since `+=` changes an array in place
        op = "matmul" if site.op == "mul" and type(a).__name__ == "matrix" else site.op
        return self.log(site, op, [a, b], values, site.function(a, b))

    def stand_in(self, number: int, function: Any) -> Any:
        """Return what to call in place of a function that has one of the names in `instrument`."""
        site, owner = self.sites[number], getattr(function, "__self__", None)
        home = str(getattr(function, "__module__", None) or type(owner).__module__)
        if site.op == "mul" and function is site.function:  # and not a `mul` of its own
            return partial(self.operate, number)
        if function is type:
            return lambda *given: int if type(given[0]) is _Whole else type(*given)
        if site.op in WAITS and home.startswith(("time", "matplotlib")):
            return lambda *_, **__: None
        if site.op in SEEDS and home.startswith(("random", "numpy")):
            return partial(self.seeded, function)
        known = home.startswith(("numpy", "pandas", "math", "minineuron")) or _from_numpy(function)
        if site.op in ARITHMETIC and (known or function is sum) and self.recording:
            return partial(self.call, site, function, [owner] if _from_numpy(owner) else [])
        return function

    def seeded(self, function: Any, *given: Any, **named: Any) -> Any:
        unseeded = all(value is None for value in [*given, *named.values()])
        return function(self.work) if unseeded else function(*given, **named)

    def call(self, site: Site, function: Any, owner: list[Any], *given: Any, **named: Any) -> Any:
        given = tuple(list(part) if isinstance(part, Iterator) else part for part in given)
        result, op, parts = function(*given, **named), ARITHMETIC[site.op], [*owner, *given][:2]
        product = self.source(parts[0]) if parts else None
        if op == "sum" and parts and isinstance(parts[0], (list, tuple)):
            parts = [*parts[1:], *parts[0]] if function is sum else list(parts[0])
        elif site.op in ("dot", "sumprod") and parts[1:] and not _from_numpy(result):
            op, parts = "sum", [self.log(site, "mul", [*p], [*p], p[0] * p[1]) for p in zip(*parts)]
        elif op == "sum" and product and product.op == "mul":
            pair, op = product.operands, ""
            a, b = pair if size(result) == 1 else sorted(pair, key=size)[::-1]
            if size(b) > 1 and size(a) == size(result) * size(b):  # the sum of w * x is w . x
                values = [a.reshape(-1, size(b)), b.ravel()]
                return self.log(product.site, "matmul", parts, values, result)
        elif site.op == "einsum" and (factors := _as_matrices(given)):
            return self.log(site, "matmul", factors, list(map(self.copy, factors)), result)
        elif op == "sum" or len(parts) < 2:
            op = ""
        return self.log(site, op, parts, list(map(self.copy, parts)), result)

    def log(self, site: Site, op: str, parts: list[Any], values: list[Any], result: Any) -> Any:
        self.reached.add(site)
        if not self.recording:  # new code has begun to run, and may be another network
            self.recording = True
            self.start_afresh()
        if type(result) is int and op in TRACED:
            result = _Whole(result)
        kept = None if isinstance(result, (list, tuple)) else self.copy(result)
        if op == "matmul" and not all(hasattr(value, "shape") for value in values):
            op = "mul"  # one of them is a single number
            self.gaps += [len(self.events) for part in parts if size(part) > LARGEST_ARRAY]
        if kept is not None and values and all(v is not None for v in values):
            sources, stack = self.sources(site, op, parts, values), self.stack(site)
            whole = getattr(getattr(parts[0], "dtype", None), "kind", "") == "i"
            event = Event(len(self.events), site, op, values, sources, kept, stack, whole)
            self.events.append(event)
            self.made[id(result)] = result, event
            adds_a_product = op == "add" and any(s and s.op == "mul" for s in sources)
            if adds_a_product and 1 < size(kept) < MOST_SPLIT:
                self.work += SPLIT_WORK * size(kept)
        self.tick()
        return result

    def source(self, value: object) -> Event | None:
        event = self.made.get(id(value), (None, None))[1]
        return event if event and event.op in TRACED else None

    def sources(self, site: Site, op: str, parts: list[Any], values: list[Any]) -> Sources:
        sources = [*map(self.source, parts), None][: len(values)]
        if op == "add" and not sources[0] and _from_numpy(parts[0]):
            # NumPy makes a new object when it reshapes a product, or reads z[j] in `z[j] += ...`.
            for last in self.events[max(self.loop_start, len(self.events) - 2) :]:
                is_sum = last.op == "add" or (last.op == "matmul" and not site.accumulates)
                if is_sum and last not in sources and flat(values[0]) == flat(last.result):
                    sources[0] = last
        for source, partner in zip(sources, reversed(parts)):
            if source:
                source.partners.add(id(partner))
        return sources

    def copy(self, value: Any) -> Any:
        """Return a number, or a copy of an array of numbers. Anything else gives None."""
        if type(value) in (float, int, bool, _Whole):
            return value
        if type(value).__name__ == "Fraction":
            return float(value)
        numpy = sys.modules.get("numpy")
        if not numpy or not (_from_numpy(value) or isinstance(value, (list, tuple))):
            return None
        try:
            self.float32 |= getattr(value, "dtype", None) == numpy.float32
            array = numpy.array(value, float) if size(value) <= LARGEST_ARRAY else None
            self.work += size(value if array is None else array) // NUMBERS_PER_EVENT
        except (TypeError, ValueError):
            return None
        return array if array is None or array.ndim else float(array)

    def stack(self, site: Site) -> tuple[Place, ...]:
        frame: FrameType | None = sys._getframe(3)
        lines: list[Place] = []
        while frame and (frame.f_code.co_name != "exec_module" or not lines):
            if RECORDER in frame.f_globals:
                lines.append((frame.f_code.co_filename, frame.f_lineno))
            frame = frame.f_back
        return site.place, *(self.twins.get(line, line) for line in lines[1:])
