"""Checking a whole program, just as its author wrote it: observe, recognise, explain.

instrument, recorder, running   run it once, and log its arithmetic
networks, targets               find the layers, and what they should have answered
rules, fitting, explaining      find the rule, right or wrong, that gives their updates
judging, feedback               decide what that shows, and say so in the program's own names
"""

import ast
import os
import re
import time
from dataclasses import replace
from importlib.util import decode_source

from minineuron.practice.diagnosis import Verdict
from minineuron.practice.scripts.judging import MAY_TRAIN, belief, judge
from minineuron.practice.scripts.networks import MOST_STEPS, Log, Network, find_networks
from minineuron.practice.scripts.recorder import Recorder, Stop
from minineuron.practice.scripts.running import FAILED, TEXT, Program
from minineuron.quick_forms import entries
from minineuron.support.files import read_bytes

# Work is counted in operations, not seconds, so that a slow machine gives the same verdict.
FIRST_LOOK = 1_500
LONG_LOG = 30_000  # from here on, a few updates will do
LONGEST_LOG = 300_000
MOST_WORK = 2_000_000
MOST_SECONDS = 10  # only for a program that spends its time inside other packages
NOT_FOUND = (
    "I cannot judge it. I saw no network learn. Does your program train one when it runs?\n"
    "I look for sums of weights times inputs, in lists or NumPy arrays, and for targets."
)
UNKNOWN = (
    "I cannot judge it. I saw weights change, but I did not recognise the activation or the "
    "targets.\nCheck the activation's formula. The first sum of weights times inputs is at "
)
APART = "I cannot judge it. It trains weights that I could not place in its layers, at "

Found = list[tuple[Network, Verdict]]


def check_script(source: str) -> Verdict:
    """Run a program's text, and judge how it trains. Check only programs that you trust."""
    if not isinstance(source, str) or re.fullmatch(r"\S+\.py", source):
        raise ValueError(f"{source!r:.60} is not a program. Give its text, and not its name.")
    try:
        ast.parse(source)
    except (SyntaxError, ValueError):  # a notebook's own commands, such as %matplotlib and !pip
        source = re.sub(r"(?m)^([ \t]*)(%+|!)[A-Za-z].*", r"\1pass", source)
    return _Check(source, TEXT, os.getcwd()).verdict()


def check_file(path: str) -> Verdict:
    """The same for a file, which is run in its own folder."""
    try:
        source = decode_source(read_bytes(path))
    except (SyntaxError, UnicodeError):
        raise ValueError(f"{path} is not Python text. Save it as a .py file, in UTF-8.") from None
    return _Check(source, os.path.abspath(path), os.path.dirname(os.path.abspath(path))).verdict()


class _Check:
    """Study the log from time to time, and stop the program once it has shown enough."""

    def __init__(self, source: str, file: str, folder: str) -> None:
        self.recorder = Recorder(self.look)
        self.program = Program(source, file, folder, self.recorder)
        self.found: dict[object, tuple[Network, Verdict]] = {}  # by the lines of the forward pass
        self.fallback = Verdict("cannot judge", NOT_FOUND)
        self.stopped, self.deadline = False, time.monotonic() + MOST_SECONDS

    def look(self) -> None:
        recorder = self.recorder
        spent = recorder.work > MOST_WORK or time.monotonic() > self.deadline
        logged, studied = recorder.work - recorder.started, recorder.studied - recorder.started
        due = logged >= min(max(FIRST_LOOK, 3 * studied), LONGEST_LOG)
        if not self.stopped and recorder.recording and (due or spent):
            self.stopped = True  # a fault in the checker must not reach the program
            self.stopped = self.study(last=spent or logged >= LONGEST_LOG)
        if self.stopped or spent:
            self.stopped, recorder.next_look = True, 0
            raise Stop
        recorder.next_look = recorder.work + 50

    def study(self, last: bool) -> bool:
        """Return whether there is nothing more to see."""
        recorder, log = self.recorder, Log(self.recorder.events)
        recorder.studied, logged = recorder.work, recorder.work - recorder.started

        def is_ready(network: Network) -> bool:
            steps, rows = network.steps, network.steps[-1].inputs(0)
            settled = len(steps[-1].passes) > 20 and len(rows) > 20 * len(set(map(tuple, rows)))
            return last or settled or len(steps) > (4 if logged > LONG_LOG else MOST_STEPS)

        networks = find_networks(log)
        likely = (n for n in networks if last or n.learns or n.steps[0].inputs(-1)[0][2:])
        found = _judged(networks, log, self.program) if any(map(is_ready, likely)) else []
        real = [network for network, v in found if v.mistake or v.correct or network.learns]
        least = 3 if last else 2 * MOST_STEPS
        learners = [n for n in networks if n.learns and n.updates > least]
        if learners and not real and (last or logged > LONG_LOG):
            place = min(learners, key=lambda network: network.times[0]).product.stack[0]
            self.fallback = self.program.doubt(UNKNOWN, place)
            found, real = [], learners
        elif not real and logged > 2 * LONG_LOG:
            # Layers that have changed this often, with no sign of a rule, will not show one later.
            real = [n for n in networks if len(n.steps) > 2 * MOST_STEPS]
        if not (last or (real and is_ready(max(real, key=lambda network: network.times[-1])))):
            return False
        for network, verdict in found:
            old = self.found.get(_lines(network))
            if not old or (len(old[0].steps) < 4 and not old[1].correct):
                self.found[_lines(network)] = network, verdict
        recorder.start_afresh()
        recorder.recording = not real  # go on without a log, until some new code runs
        mistakes = {verdict.mistake for _, verdict in found if verdict.verdict == "wrong"}
        if mistakes or not real:
            return bool(mistakes - {"not_updated"})
        unreached = (s for s in recorder.sites if s.accumulates and s not in recorder.reached)
        return not any(re.search(MAY_TRAIN, site.text) for site in unreached)

    def verdict(self) -> Verdict:
        error = self.program.run()
        if self.recorder.events and (not self.stopped or isinstance(error, Stop)):
            try:
                self.study(last=True)
            except (ArithmeticError, LookupError, ValueError) as fault:
                return Verdict("cannot judge", FAILED.format(fault))
        best = _overall(list(self.found.values()))
        if not error or isinstance(error, SystemExit):
            return self.fallback if best is None else best
        trouble = self.program.trouble(error)
        if isinstance(error, Stop) and (best is not None or self.fallback.line):
            return self.fallback if best is None else best
        if best is None or (best.verdict != "wrong" and (trouble.mistake or not best.correct)):
            return trouble
        later = trouble.message.partition(". ")[2]
        return replace(best, message=f"{best.message}\nAfter that, {later[0].lower()}{later[1:]}")


def _judged(networks: list[Network], log: Log, program: Program) -> Found:
    """Much looks like a network: a backward pass, a test, or a few layers of a deeper one."""
    found: Found = []
    for network in networks:
        if any(_overlap(other, network) and _replaces(other, v, network) for other, v in found):
            continue
        verdict = judge(network, log, program)
        for other in networks if verdict is not None and verdict.correct else ():
            if _is_apart(other, network, log):
                verdict = program.doubt(APART, other.product.stack[0])
        if verdict is not None and (verdict.correct or not _is_a_test(network, networks)):
            found.append((network, verdict))
    # A square makes the arrays grow, and what goes on after that can look right.
    grown = {_lines(n): verdict for n, verdict in found if verdict.mistake == "broadcast_to_square"}
    kept: Found = []
    for network, verdict in sorted(found, key=lambda pair: belief(pair[1])):
        if not any(_overlap(network, other) for other, _ in kept):
            kept.append((network, grown.get(_lines(network), verdict)))
    return kept


def _overall(found: Found) -> Verdict | None:
    """Of several networks, one that is not right matters most, unless it is only being tested."""
    rights = dict.fromkeys(verdict.message for _, verdict in found if verdict.correct)
    in_a_test = [None, "not_updated", "broadcast_to_square"] if rights else [None, "not_updated"]
    others = [(network, verdict) for network, verdict in found if not verdict.correct]
    if rights or any(network.learns for network, _ in others):
        least = 3 if rights else 1
        others = [(n, v) for n, v in others if v.mistake not in in_a_test or n.updates >= least]
    right = Verdict("right", "\n".join(rights)) if rights else None
    return min((verdict for _, verdict in others), key=belief, default=right)


def _lines(network: Network) -> object:
    return tuple(sums.product.stack for sums in network.steps[0].layers)


def _overlap(a: Network, b: Network) -> bool:
    return a.times[0] <= b.times[-1] and b.times[0] <= a.times[-1]


def _replaces(other: Network, verdict: Verdict, network: Network) -> bool:
    """`other` has been judged, and is as deep or deeper."""
    shared = len(set(network.times) & set(other.times)) > 0.9 * len(set(network.times))
    return verdict.correct or (len(other.links) > len(network.links) if shared else other.learns)


def _is_a_test(network: Network, networks: list[Network]) -> bool:
    """A pass that only measures the error, once an epoch, misses the updates in between."""
    shape = [sums.key[2] for sums in network.steps[0].layers]
    twins = (n for n in networks if [sums.key[2] for sums in n.steps[0].layers] == shape)
    if not network.steps[1:]:
        return any(n.updates and n.times[0] != network.times[0] for n in twins)
    return any(n.learns and n.updates > network.updates and _overlap(n, network) for n in twins)


def _is_apart(other: Network, network: Network, log: Log) -> bool:
    """Is `other` a layer that learns along with this network, and yet is no part of it?"""
    if other.links or not other.learns or len(other.steps) < 4:
        return False
    sums, ours = other.steps[1].layers[0], [s for step in network.steps for s in step.layers]
    is_update = len(sums.weights[0]) == 2 and log.events[sums.time].site.accumulates
    if is_update or not ours[0].time < sums.time < ours[-1].time or sums.time in network.times:
        return False
    return not set(entries(sums.weights)) & set(entries([w for s in ours for w in s.weights])) - {0}
