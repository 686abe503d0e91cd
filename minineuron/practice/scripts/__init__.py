"""Checking a whole program, just as its author wrote it: observe, recognise, explain.

instrument, recorder, running   run it once, and log its arithmetic
networks                        find the layers in that log
gradients, perceptrons          the rules, right and wrong, that they may be following
fitting, explaining             find the one that gives their updates
judging, feedback               decide what that shows, and say so in the program's own names
questions, slips                what may be meant, as its run shows it and as its text does
"""

import ast
import gc
import os
import re
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import decode_source

from minineuron.practice.diagnosis import Verdict
from minineuron.practice.scripts.judging import belief, judge, unreached
from minineuron.practice.scripts.networks import MOST_STEPS, Network, find_networks
from minineuron.practice.scripts.recorder import Recorder, Stop
from minineuron.practice.scripts.running import FAILED, TEXT, Program
from minineuron.practice.scripts.slips import with_slips
from minineuron.support.files import read_bytes

# Work is counted in operations, not seconds, so that a slow machine gives the same verdict.
FIRST_LOOK = 1_500
LONG_LOG = 30_000  # from here on, a few updates will do
LONGEST_LOG = 300_000
MOST_WORK = 2_000_000
MOST_SECONDS = 10  # only for a program that spends its time inside other packages
NOT_FOUND = (
    "I cannot judge it. I saw no network learn. Does your program train one when it runs?\n"
    "I look for sums of weights times inputs, in lists or NumPy arrays, and for targets.\n"
    "I need several updates. Does its test for the end of training stop it too soon?\n"
    "I cannot follow weights that are rounded or rescaled after each update.\n"
    "If a perceptron's first weights happen to be right, it has nothing to learn: start from 0."
)
NOTHING = Verdict("cannot judge", NOT_FOUND)
UNKNOWN = (
    "I cannot judge it. I saw weights change, but I did not recognise the activation or the "
    "targets.\nCheck the activation's formula. The first sum of weights times inputs is at "
)
TOO_LARGE = "I cannot judge it. Its arrays are too large to follow. Train it on 100 rows, say."

Found = list[tuple[Network, Verdict]]


def check_script(source: str) -> Verdict:
    """Run a program's text, and judge how it trains. Check only programs that you trust."""
    if not isinstance(source, str) or re.fullmatch(r"\S+\.py", source):
        raise ValueError(f"{source!r:.60} is not a program. Give its text, and not its name.")
    try:
        ast.parse(source)
    except (SyntaxError, ValueError):  # a notebook's own commands, such as %matplotlib and !pip
        source = re.sub(r"(?m)^([ \t]*)%time +", r"\1", source)
        source = re.sub(r"(?m)^([ \t]*)((%+|!|\?+)[A-Za-z].*|[\w.]+\?+ *$)", r"\1pass", source)
    return _check(source, TEXT, os.getcwd())


def check_file(path: str) -> Verdict:
    """The same for a file, which is run in its own folder."""
    try:
        source = decode_source(read_bytes(path))
    except (SyntaxError, UnicodeError):
        raise ValueError(f"{path} is not Python text. Save it as a .py file, in UTF-8.") from None
    return _check(source, os.path.abspath(path), os.path.dirname(os.path.abspath(path)))


def _check(source: str, file: str, folder: str) -> Verdict:
    check = _Check(source, file, folder)
    return with_slips(check.verdict(), check.program)


@contextmanager
def _undisturbed() -> Iterator[None]:
    """With a long log in memory, Python's search for garbage takes two thirds of the time.

    NumPy's warnings about the log's overflows would mean nothing to the user.
    """
    restore = gc.enable if gc.isenabled() else gc.disable
    gc.disable()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        restore()


class _Check:
    """Study the log from time to time, and stop the program once it has shown enough."""

    def __init__(self, source: str, file: str, folder: str) -> None:
        self.recorder = Recorder(self.look)
        self.program = Program(source, file, folder, self.recorder)
        self.found: dict[object, tuple[Network, Verdict]] = {}  # by the lines of the forward pass
        self.fallback = NOTHING
        self.stopped, self.due, self.deadline = False, FIRST_LOOK, time.monotonic() + MOST_SECONDS

    def look(self) -> None:
        recorder = self.recorder
        spent = recorder.work > MOST_WORK or time.monotonic() > self.deadline
        logged = recorder.work - recorder.started
        if not self.stopped and recorder.recording and (spent or logged >= self.due):
            self.stopped = True  # a fault in the checker must not reach the program
            self.due = min(3 * logged, LONGEST_LOG)
            self.stopped = self.study(last=spent or logged >= LONGEST_LOG)
        if self.stopped or spent:
            self.stopped, recorder.next_look = True, 0
            raise Stop
        recorder.next_look = recorder.work + 50

    @_undisturbed()
    def study(self, last: bool) -> bool:
        """Return whether there is nothing more to see."""
        recorder, networks = self.recorder, find_networks(self.recorder.events)
        is_long, later = recorder.work - recorder.started > LONG_LOG, unreached(self.program)
        # Rows may also come again within one large batch, whose update has not been reached.
        settled = [n for n in networks if n.has_settled and (n.steps[1:] or not later)]
        # Layers that have changed this often, with no sign of a rule, will not show one later.
        last = last or (is_long and any(n.updates > 2 * MOST_STEPS for n in networks))
        last = last or (is_long and 0 < len(settled) == len(networks))

        def is_ready(network: Network) -> bool:
            return last or network in settled or len(network.steps) > (4 if is_long else MOST_STEPS)

        found = _judged(networks, self.program) if any(map(is_ready, networks)) else []
        last = last or time.monotonic() > self.deadline  # there is no time to do all that again
        if not (last or (found and is_ready(max(found, key=lambda f: max(f[0].totals))[0]))):
            return False
        for network, verdict in found:
            lines = tuple(sums.product.stack for sums in network.steps[0].layers)
            old = self.found.get(lines)
            if not old or (len(old[0].steps) < 4 and old[1].verdict == "cannot judge"):
                self.found[lines] = network, verdict
        if learners := [n.steps[0].layers[0].product for n in networks if n.updates > 3]:
            place = min(learners, key=lambda product: product.time).stack[0]
            words = UNKNOWN + self.program.quote(place)
            self.fallback = Verdict("cannot judge", words, line=place[1])
        if recorder.gaps[1:]:
            self.fallback = Verdict("cannot judge", TOO_LARGE)
        recorder.start_afresh()
        recorder.recording, self.due = False, FIRST_LOOK  # go on without a log, until new code runs
        mistakes = {verdict.mistake for _, verdict in found if verdict.verdict == "wrong"}
        if mistakes or not (found or learners):
            return bool(mistakes - {"not_updated"})
        return not any(site.accumulates for site in later)

    def verdict(self) -> Verdict:
        error = self.program.run()
        if self.recorder.events and (not self.stopped or isinstance(error, Stop)):
            try:
                self.study(last=True)
            except (ArithmeticError, LookupError, ValueError) as fault:
                return Verdict("cannot judge", FAILED.format(fault))
        best = _overall(list(self.found.values()))
        is_stopped = isinstance(error, Stop) and (best is not None or self.fallback is not NOTHING)
        has_ended = isinstance(error, SystemExit) and (best is not None or not error.code)
        if not error or has_ended or is_stopped:
            return self.fallback if best is None else best
        trouble = self.program.trouble(error)
        if best is None or (best.verdict != "wrong" and (trouble.mistake or not best.correct)):
            return trouble
        later = trouble.message.partition(". ")[2]
        return replace(best, message=f"{best.message}\nAfter that, {later[0].lower()}{later[1:]}")


def _judged(networks: list[Network], program: Program) -> Found:
    """Much looks like a network: a backward pass, a test, or a few layers of a deeper one."""
    found: Found = []
    for network in networks:
        deeper = (other for other, _ in found if len(other.links) > len(network.links))
        is_part = any(9 * len(network.totals - n.totals) < len(network.totals) for n in deeper)
        is_settled = any(verdict.correct and _overlap(network, other) for other, verdict in found)
        if not (is_part or is_settled) and (verdict := judge(network, program)) is not None:
            found.append((network, verdict))
    # One line may be read in several ways. If its weights learn in any, they do not stand still.
    learning = {n.steps[0].layers[0].product.stack for n in networks if n.updates > 1}
    idle = [n for n in networks if not n.updates and n.steps[0].layers[0].product.stack in learning]
    found = [(n, v) for n, v in found if n not in idle or v.mistake != "not_updated"]
    # Of those that run at the same time, only one is the training.
    kept: Found = []
    for network, verdict in sorted(found, key=_rank):
        if not any(_overlap(network, other) for other, _ in kept):
            kept.append((network, verdict))
    return kept


def _overlap(a: Network, b: Network) -> bool:
    return min(a.totals) <= max(b.totals) and min(b.totals) <= max(a.totals)


def _rank(pair: tuple[Network, Verdict]) -> tuple[object, ...]:
    """After a square, what goes on can look right. Weights that never change may be the data."""
    network, verdict = pair
    is_idle = not network.updates and verdict.mistake in (None, "not_updated")
    start, end = (network.steps[n].layers[0].without_bias for n in (0, -1))
    is_square = verdict.mistake == "broadcast_to_square"
    begins = min(network.totals)  # the forward pass comes first
    return not is_square, is_idle, start == end, belief(verdict), -network.updates, begins


def _overall(found: Found) -> Verdict | None:
    """Of several networks, one that is not right matters most, unless it is only being tested."""
    rights = dict.fromkeys(verdict.message for _, verdict in found if verdict.correct)
    in_a_test = [None, "not_updated", "broadcast_to_square"] if rights else [None, "not_updated"]
    others = [(network, verdict) for network, verdict in found if not verdict.correct]
    if rights or any(network.updates for network, _ in others):
        least = 3 if rights else 1
        others = [(n, v) for n, v in others if v.mistake not in in_a_test or n.updates >= least]
    right = Verdict("right", "\n".join(rights)) if rights else None
    return min((verdict for _, verdict in others), key=belief, default=right)
