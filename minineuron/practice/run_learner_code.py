"""Running a learner's code, so that whatever goes wrong becomes a sentence with their own line.

A loop that never ends is stopped by counting lines, which needs no thread, signal or process.
This is no sandbox: the code can do whatever Python can.
"""

import ast
import bdb
import dis
import inspect
import io
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, TypeVar

T = TypeVar("T")

MOST_LINES = 300_000  # right code needs a few thousand for the largest case
MOST_PRINTED = 8
HINTS = {  # each for some words of a TypeError
    r"for \^=?: |'bitwise_xor'": "In Python, ^ is not a power. For a power, write **, as in x**2.",
    r"multiply sequence by": "Python cannot multiply a whole list, or text, in this way. For a "
    "list, multiply each number, as in [rate * v for v in x]. For text, use float() first.",
}


class Trouble(ValueError):
    """The code gave no result that can be used. The message goes on from "It"."""


class _OutOfLines(BaseException):
    """Tracing stops when a tracer raises. If a bare `except:` drops this, it starts again."""

    def __init__(self, run: "Run") -> None:
        self.run = run

    def __del__(self) -> None:
        if self.run.running:
            sys.settrace(self.run.trace)
            sys._getframe(1).f_trace = self.run.trace


class _Stream(io.StringIO):
    def reconfigure(self, **_: object) -> None:
        """On Windows, many programs begin by setting their streams' encoding."""


@contextmanager
def system_with(**values: object) -> Iterator[None]:
    """Set these attributes of `sys` for a while. Unless one is `stdin`, nothing can be typed."""
    values.setdefault("stdin", _Stream())
    before = {name: getattr(sys, name) for name in values}
    vars(sys).update(values)
    try:
        yield
    finally:
        vars(sys).update(before)


class Run:
    """One run of code from the file `home`. What it prints is kept, and not shown.

    With a `most_lines` of 0, lines are not counted, and the code runs at full speed.
    """

    def __init__(self, home: str, most_lines: int = MOST_LINES) -> None:
        self.home, self.most_lines = home, most_lines
        self.lines = self.last_line = 0
        self.running = False
        self.printed = _Stream()
        self.streams = {"stdin": sys.stdin, "stdout": sys.stdout, "stderr": sys.stderr}

    def call(self, action: Callable[[], T]) -> T:
        tracer = sys.gettrace()
        try:
            with system_with(stdout=self.printed, stderr=self.printed):
                self.running = True
                sys.settrace(self.trace if self.most_lines else None)
                try:
                    return action()
                finally:
                    self.running = False
                    sys.settrace(tracer)
        except KeyboardInterrupt:
            raise
        except bdb.BdbQuit:
            raise ValueError("You left the debugger, so the check was not finished.") from None
        except BaseException as error:
            raise Trouble(self._sentence(error)) from None

    def trace(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        if event == "call" and code.co_filename != self.home:
            if code.co_name == "set_trace":  # a debugger needs the keyboard and the screen
                vars(sys).update(self.streams)
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            installed = package == "minineuron" or "-packages" in code.co_filename
            if installed or package in sys.stdlib_module_names:
                return None  # importing NumPy alone would use up the count
        if event == "call":
            frame.f_trace_opcodes = _jumps_to_itself(code)
        elif code.co_filename == self.home:
            self.last_line = frame.f_lineno
        if event in ("line", "opcode"):
            self.lines += 1
            if self.lines > self.most_lines:
                raise _OutOfLines(self)
        return self.trace

    def at(self, line: int | None = None) -> str:
        """End a sentence with a line of the learner's: by default, the last that ran."""
        line = line or self.last_line
        source = linecache.getline(self.home, line).strip()
        return (f" at line {line}" + (f":\n    {source}" if source else ".")) if line else "."

    def printout(self) -> list[str]:
        """Return the start of what was printed, which may well be there to find the bug."""
        lines = [f"    {line:.200}" for line in self.printed.getvalue().splitlines()]
        if len(lines) > MOST_PRINTED:
            lines[MOST_PRINTED:] = ["    ..."]
        return ["It printed:", *lines] if lines else []

    def loops(self, line: int) -> list[ast.For | ast.While]:
        """Return the learner's loops that have this line in them, the outermost first."""
        try:
            nodes = ast.walk(ast.parse("".join(linecache.getlines(self.home))))
        except SyntaxError:  # a notebook's cell may hold more than Python
            return []
        loops = (node for node in nodes if isinstance(node, (ast.For, ast.While)))
        return [loop for loop in loops if loop.lineno <= line <= (loop.end_lineno or 0)]

    def returned_in_a_loop(self) -> bool:
        """Did the code end at a `return` that leaves its loop no way to go round a second time?"""
        return any(
            isinstance(step, ast.Return)
            and step.lineno <= self.last_line <= (step.end_lineno or 0)
            and not any(isinstance(node, ast.Continue) for node in ast.walk(loop))
            for loop in self.loops(self.last_line)
            for step in loop.body
        )

    def _sentence(self, error: BaseException) -> str:
        words, places = what_happened(error, [self.home])
        lines = [line for _, line in places]
        if isinstance(error, _OutOfLines):
            kind = "that never ends" if self.most_lines == MOST_LINES else "that runs very long"
            words = f"was stopped after {self.most_lines:,} lines, in a loop {kind}"
            heads = (loop for line in lines[::-1] for loop in self.loops(line))
            lines = [loop.lineno for loop in heads if isinstance(loop, ast.While)] or lines
        return words + self.at(lines[0] if lines else None)


def what_happened(error: BaseException, files: Container[str]) -> tuple[str, list[tuple[str, int]]]:
    """Return words to follow "It", and the learner's own lines that led there, the last first."""
    steps = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)][::-1]
    own = [(code.co_filename, line) for code, line in steps if code.co_filename in files]
    if isinstance(error, SyntaxError) and error.filename in files:
        return f"has a syntax error ({error.msg})", [(str(error.filename), error.lineno or 1), *own]
    known = {
        NotImplementedError: f"needs `{steps[0][0].co_name}`, which is not written yet,",
        ModuleNotFoundError: f"needs the package {getattr(error, 'name', '')}, which is missing,",
        RecursionError: "calls itself without end",
        SystemExit: "tries to end the whole program",
        EOFError: "waits for typed input. Write a value in place of input()",
    }
    if isinstance(error, RecursionError):
        own = own[len(own) // 2 :]  # the last frame may have stopped anywhere
    raised = f"raised {type(error).__name__} ({error!s:.200})".removesuffix(" ()")
    for sign, hint in HINTS.items():
        if isinstance(error, TypeError) and re.search(sign, str(error)):
            raised += f". {hint} The error is"
    return known.get(type(error), raised), list(dict.fromkeys(own))


@lru_cache(256)
def _jumps_to_itself(code: CodeType) -> bool:
    """Before Python 3.12, `while True: pass` is one instruction, and never starts a new line."""
    return any("JUMP" in op.opname and op.argval == op.offset for op in dis.get_instructions(code))


def code_of(function: Any) -> CodeType | None:
    """Look through decorators, `functools.partial`, and objects that can be called."""
    inner = inspect.unwrap(function)
    inner = inspect.unwrap(getattr(inner, "func", inner))
    return getattr(inner if inspect.isroutine(inner) else type(inner).__call__, "__code__", None)
