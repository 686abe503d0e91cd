"""Running a program as `python mine.py` would, and then putting everything back as it was.

This is no sandbox: the program can do whatever Python can.
"""

import io
import os
import random
import re
import sys
import traceback
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source
from types import ModuleType
from typing import Any

from minineuron.practice.diagnosis import Verdict
from minineuron.practice.run_learner_code import system_with, what_happened
from minineuron.practice.scripts.instrument import RECORDER, Place, instrument
from minineuron.practice.scripts.recorder import Recorder, Stop

TEXT = "<program>"  # stands for the file of a program that has none, such as a notebook's cell
SEED = 8  # its first numbers are low and high in turn, so no start solves AND or OR by luck
FAILED = "I cannot judge it. The checker itself failed, with {!r}."
ITS_OWN_FAULT = (
    SyntaxError, NameError, LookupError, TypeError, ValueError, AttributeError, ZeroDivisionError
)  # fmt: skip
# Signs of a program that would run with an older Python or NumPy, or with arguments.
RUNS_ELSEWHERE = r"Missing parentheses|'(xrange|raw_input)'|module '|NumPy \d|\bargv\b"


class Program:
    """A program and the modules beside it. It is the import system's finder of those modules."""

    def __init__(self, source: str, file: str, folder: str, recorder: Recorder) -> None:
        self.file, self.folder, self.recorder = file, folder, recorder
        self.sources, self.undo, self.has_numpy = {file: source}, ExitStack(), False
        recorder.imported = self.seed_numpy

    @property
    def text(self) -> str:
        return "\n".join(self.sources.values())

    def run(self) -> BaseException | None:
        """Return whatever ended the program early."""
        main = ModuleType("__main__")
        main.__file__ = self.file
        with self.undo:
            self._set_the_scene(main)
            try:
                self.exec_module(main)
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                return error
        return None

    def _set_the_scene(self, main: ModuleType) -> None:
        undo, nowhere = self.undo, io.TextIOWrapper(io.BytesIO(), "utf-8", "replace")
        undo.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        undo.callback(os.chdir, os.getcwd())
        os.chdir(self.folder)
        undo.callback(random.setstate, random.getstate())
        random.seed(SEED)
        finders: list[Any] = list(sys.meta_path)
        finders.insert(finders.index(PathFinder) if PathFinder in finders else 0, self)
        scene = {"argv": [self.file], "path": [self.folder, *sys.path], "meta_path": finders}
        undo.enter_context(system_with(stdout=nowhere, stderr=nowhere, **scene))
        for name, module in list(sys.modules.items()):  # a module beside it is run afresh
            file = getattr(module, "__dict__", {}).get("__file__")
            if name == "__main__" or file == os.path.join(self.folder, f"{name}.py"):
                undo.callback(sys.modules.__setitem__, name, sys.modules.pop(name))
        sys.modules["__main__"] = main
        self.seed_numpy()

    def seed_numpy(self) -> None:
        """Seed NumPy as soon as it is there, so that every run starts from the same weights."""
        numpy = sys.modules.get("numpy")
        if numpy and not self.has_numpy:
            self.has_numpy = True
            self.undo.callback(numpy.random.set_state, numpy.random.get_state())
            self.undo.callback(numpy.seterr, **numpy.geterr())
            self.undo.enter_context(numpy.printoptions())
            numpy.random.seed(0)

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> Any:
        spec, top = PathFinder.find_spec(name, path), name.partition(".")[0]
        if not spec or not isinstance(spec.loader, SourceFileLoader) or top == "minineuron":
            return None
        if not spec.loader.path.startswith(os.path.join(self.folder, top)):
            return None
        self.sources[spec.loader.path] = decode_source(spec.loader.get_data(spec.loader.path))
        self.undo.callback(sys.modules.pop, name, None)
        spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        file, scope = str(module.__file__), vars(module)
        scope[RECORDER] = self.recorder
        exec(instrument(self.sources[file], file, self.recorder.sites, self.recorder.twins), scope)

    def quote(self, place: Place) -> str:
        """Return "line 3:", and that line beneath it."""
        file, line = place
        where = "" if file == self.file else f" of {os.path.basename(file)}"
        code = "".join(self.sources[file].split("\n")[line - 1 : line]).strip()
        return f"line {line}{where}:\n    {code:.200}"

    def trouble(self, error: BaseException) -> Verdict:
        """Say how the program ended, with its own line and the line that called that."""
        codes = {frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)}
        words, own = what_happened(error, self.sources)
        if isinstance(error, Stop):
            words = "ran for a long time, and I saw no network learn. I stopped it"
        elif codes & {Recorder.log.__code__, Recorder.tick.__code__}:
            return Verdict("cannot judge", FAILED.format(error))
        where = "\nThat was called from ".join(map(self.quote, own[:2]))
        message = f"Your program {words} at {where}" if own else f"Your program {words}."
        line = own[0][1] if own else None
        if isinstance(error, NameError) and self.file == TEXT:
            message += "\nIt is run by itself, so it must have its own imports and its own data."
        elif isinstance(error, ITS_OWN_FAULT) and not re.search(RUNS_ELSEWHERE, message):
            return Verdict("wrong", f"Wrong. {message}", "crash", line)
        return Verdict("cannot judge", f"I cannot judge it. {message}", None, line)
