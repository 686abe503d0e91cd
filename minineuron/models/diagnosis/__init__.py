"""Why an MLP scores poorly. It says only what it has measured, and chance cannot explain.

>>> from minineuron import MLPClassifier
>>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
>>> found = diagnose(MLPClassifier(hidden=1).fit(X, y), X, y)
>>> found.cause, found.settings
('too few units', {'hidden': (16,)})
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from minineuron.models.diagnosis import trials
from minineuron.models.diagnosis.trials import CLEAR_GAIN, Parts, Scored, fails_a_truth_table
from minineuron.models.mlp import MLP
from minineuron.models.shared.mlp_base import Validation, check_pair
from minineuron.models.shared.outputs import Targets, as_given, as_rows
from minineuron.models.shared.scores import recalls
from minineuron.support.checks import Rows, check_rows, column_names, with_names
from minineuron.support.text import as_printed, number

GOOD_SKILL = 0.85  # from here up, nothing needs explaining
WIDE_GAP = 0.3  # in skill; a smaller gap between training rows and new ones is usual
FAR = 6  # a value this many times the range of most others beyond them squashes them together
FEW_CASES = 2  # so few rows say nothing about a class or a column
STARTS = 12  # a tiny network can fail on most of its starts
PATIENCE, DECAYS = 20, (0.1, 1, 3)  # well above the usual patience; from mild to severe


@dataclass(frozen=True)
class Outlier:
    held_back: bool  # whether it is among the validation rows
    row: int
    column: int  # the features are counted first, and then the targets
    value: float


@dataclass(frozen=True)
class Diagnosis:
    """`cause` is None if nothing was found. `settings` can be given to the model's `set_params`."""

    cause: str | None
    finding: str
    settings: dict[str, Any] = field(default_factory=dict)
    outcome: str = ""  # of training with those settings
    outlier: Outlier | None = None
    cell: str = ""  # where the outlier is

    _repr_pretty_ = as_printed

    def worded(self, settings: str, cell: str) -> str:
        """Return the sentences, given how to write the settings and the outlier's place."""
        finding = f"An outlier: {cell} {self.finding}" if self.outlier else self.finding
        return f"{finding} Try {settings}: {self.outcome}." if self.settings else finding

    def __str__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return self.worded(settings, self.cell)


def diagnose(model: MLP, X: Rows, y: Targets, validation: Validation | None = None) -> Diagnosis:
    """Examine a fitted MLP on its training rows and, to see overfitting, on rows held back.

    The model is not changed. After a poor result, copies of it are trained for a few seconds.
    """
    if not isinstance(model, MLP):
        raise ValueError(f"{model!r:.60} is not an MLP. Give an MLPClassifier or an MLPRegressor.")
    parts: list[Scored] = []
    for given, targets in [(X, y)] if validation is None else [(X, y), check_pair(validation)]:
        rows = with_names(check_rows(given), column_names(given))
        answers = as_given(as_rows(targets))
        parts.append(Scored(model, rows, answers, model.predict(rows), held_back=bool(parts)))
        model.score_of(parts[-1].predicted, answers)  # this checks the targets
    return examine(parts)


def examine(parts: Parts) -> Diagnosis:
    """`diagnose`, for rows that already have the model's answers."""
    train, last = parts[0], parts[-1]
    if min(train.skill, last.skill) >= GOOD_SKILL and not fails_a_truth_table(parts):
        return _rare_class(parts) or Diagnosis(None, "The result is good.")
    for seen, new in zip(zip(*train.X), zip(*last.X)):
        low, high = min(seen), max(seen)
        if sum(not low <= value <= high for value in new) > max(FEW_CASES, len(new) / 2):
            return Diagnosis(None, "The rows held back are too unlike the training rows to tell.")
    if found := _outlier(parts) or _best_of(parts, list(_remedies(parts))) or _rare_class(parts):
        return found
    no_better = ""
    if last.skill < CLEAR_GAIN and not last.beats(last.errors[1]):
        no_better = f"On {last.name}, it does not beat the baseline by more than chance could."
    if overfitting := _overfitting(parts):
        return Diagnosis("overfitting", f"{overfitting} {no_better}".strip())
    if no_better and max(train.skill, train.by_neighbours().skill) < WIDE_GAP:
        return Diagnosis("no pattern", no_better)
    return Diagnosis(None, "No fault was found.")


def _outlier(parts: Parts) -> Diagnosis | None:
    train, features = parts[0], len(parts[0].X[0])
    places = [(part.held_back, row) for part in parts for row in range(len(part.y))]
    columns = list(zip(*(x for part in parts for x in part.X)))
    if train.model.role == "regressor":
        columns += zip(*(targets for part in parts for targets in as_rows(part.y)))
    found, tenth = {}, len(places) // 10 or 1
    for column, values in enumerate(columns):
        middle = sorted(values)[tenth:-tenth] or [0]
        low, high = middle[0], middle[-1]
        for place, value in zip(places, values):
            if low < high and (gap := max(low - value, value - high) / (high - low)) > FAR:
                found[Outlier(*place, column, value)] = gap, number(low), number(high)
    if not found:
        return None
    rows = [{o.row for o in found if o.held_back == part.held_back} for part in parts]
    # It may spoil only the test. If not, it must spoil what is learned about the other rows.
    spoils = parts[1:] and parts[1].without(rows[1]).skill >= max(0, parts[1].skill) + CLEAR_GAIN
    if not spoils and not trials.try_remedy(parts, {}, tries=1, left_out=rows):
        return None
    worst = max(found, key=found.__getitem__)
    _, least, most = found[worst]
    finding = f"is {number(worst.value)}, while most of its column is from {least} to {most}. "
    finding += "Check such values for mistakes: the score is better without their rows."
    name = "X" if worst.column < features else "y"
    cell = f"{name}_val[{worst.row}]" if worst.held_back else f"{name}[{worst.row}]"
    if name == "X" or isinstance(train.y[0], list):
        cell += f"[{worst.column if name == 'X' else worst.column - features}]"
    return Diagnosis("outlier", finding, outlier=worst, cell=cell)


def _best_of(parts: Parts, remedies: Sequence[Diagnosis]) -> Diagnosis | None:
    """Try each remedy. A later one, which changes more, must clearly beat an earlier one."""
    best, skill = None, 0.0
    for remedy in remedies:
        after = trials.try_remedy(parts, remedy.settings, tries=len(remedies))
        if after and after.skill >= skill + CLEAR_GAIN:
            outcome = f"that scores {after} on {after.name}"
            best, skill = replace(remedy, outcome=outcome), after.skill
            if skill >= GOOD_SKILL:
                break
    return best


def _remedies(parts: Parts) -> Iterator[Diagnosis]:
    """Yield the changes to try, the smallest first, each with what its success would show."""
    model = parts[0].model
    usual = type(model)()
    if overfitting := _overfitting(parts):
        yield from (Diagnosis("overfitting", overfitting, {"weight_decay": d}) for d in DECAYS)
    defaults = {name: v for name, v in usual.get_params().items() if v != getattr(model, name)}
    changed = {name: defaults[name] for name in defaults if name not in ("seed", "class_weight")}
    for name, value in changed.items():
        if name != "hidden":
            yield Diagnosis("setting", "One of its settings holds it back.", {name: value})
    # Only here is a seed a remedy: with rows held back, a better seed is mostly a luckier one.
    if truth_table := fails_a_truth_table(parts):
        stuck = "It is stuck: the same network learns every row from another random start."
        for seed in range(model.seed + 1, model.seed + 1 + STARTS):
            yield Diagnosis("local minimum", stuck, {"seed": seed})
    features, *hidden, outputs = model.network_.sizes
    width, depth = max([*hidden, usual.layer_sizes(features, outputs)[1]]), max(2, len(hidden))
    larger: list[tuple[int, ...]] = [(width,)]
    # These trials are slow, so they need a sign that there is more to learn.
    if truth_table or parts[0].by_neighbours().skill > parts[0].skill + CLEAR_GAIN:
        longer = "It does better when it trains for longer, with no weight decay."
        yield Diagnosis("stopped early", longer, {"patience": PATIENCE, "weight_decay": 0})
        larger += [(width,) * depth, (2 * width,) * depth]
    for sizes in larger:
        if sum(sizes) > sum(hidden):
            yield Diagnosis("too few units", "A larger network does better.", {"hidden": sizes})
    if len(changed) > 1:
        yield Diagnosis("setting", "Its settings hold it back.", changed)


def _rare_class(parts: Parts) -> Diagnosis | None:
    y = parts[0].y
    if parts[0].model.role == "regressor" or isinstance(y[0], list):
        return None
    sizes = Counter(y)
    for part in reversed(parts):
        for label, (found, rows) in recalls(part.y, part.predicted).items():
            if sizes[label] < len(y) / len(sizes) / 2 and rows - found > max(found, FEW_CASES):
                share = f"{found:,} of the {rows:,} in {part.name}"
                finding = f"The class {label!r} is rare, and the model finds {share}."
                remedy = Diagnosis("rare class", finding, {"class_weight": "balanced"})
                return _best_of(parts, [remedy]) or Diagnosis("rare class", finding)
    return None


def _overfitting(parts: Parts) -> str:
    """Describe the gap between the training rows and the rows held back, if it is wide and sure."""
    train, test = parts[0], parts[-1]
    if train.skill - max(0, test.skill) < WIDE_GAP or sum(map(bool, test.errors[1])) <= FEW_CASES:
        return ""
    if not trials.is_sure(train.skill - test.skill, math.hypot(train.luck, test.luck)):
        return ""
    return f"It is overfitting: it scores {train} on {train.name}, but only {test} on {test.name}."
