"""The causes of a poor result. Each function returns a Diagnosis if it finds the evidence.

`parts` is the training rows and then, if there are any, the rows held back.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from minineuron.models.diagnosis.clues import Outlier, Scored, by_neighbours, lie_beyond, outliers
from minineuron.models.diagnosis.trials import THOROUGH, Settings, Trials, Underfit, remedies
from minineuron.models.shared import mlp_defaults as usual
from minineuron.models.shared.outputs import as_rows
from minineuron.support.text import as_printed, count, number, some

Cause = Literal[
    Underfit, "underfitting", "overfitting", "extrapolation", "outlier", "rare class", "no pattern"
]

UNDERFIT: dict[Underfit, str] = {
    "setting": "A setting holds it back: it cannot fit even its training rows.",
    "local minimum": "It is stuck in a local minimum: the same network does better from another "
    "random start. More hidden units make that rarer.",
    "stopped early": "It stopped too soon, or weight decay held it back: the same network can fit "
    "its training rows better.",
    "too few units": "It has too few hidden units: it cannot fit even its training rows, and "
    "other random starts do not cure that.",
}


@dataclass(frozen=True)
class Diagnosis:
    """`cause` is None if nothing was found. `settings` can be given to the model's `set_params`."""

    cause: Cause | None
    finding: str
    settings: Settings = field(default_factory=dict)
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


def outlier(trials: Trials, parts: Sequence[Scored]) -> Diagnosis | None:
    model = trials.model
    if not (found := outliers(parts, targets_too=model.role == "regressor")):
        return None
    rows = [{o.row for o in found if o.held_back == bool(n)} for n in range(len(parts))]
    after = trials.run({}, [part.without(model, lost) for part, lost in zip(parts, rows)])
    # Without a trial, an outlier is blamed only for a result that is no better than the baseline.
    if not (_better(after, parts) if after else worst_skill(parts) < usual.CLEAR_GAIN):
        return None
    first, features = found[0], model.inputs_.features
    finding = (
        f"is {number(first.value)}, where the rest of its column is from {number(first.low)} to "
        f"{number(first.high)}. Beside it, those all look alike."
    )
    if len(found) > 1:
        finding += f" There are {len(found):,} such values."
    them = "them" if len(found) > 1 else "it"
    finding += f" Correct {them}, or leave {them} out" + (f": {_outcome(after)}." if after else ".")
    cell = f"X{'_val' * first.held_back}[{first.row}][{first.column}]"
    if first.column >= features:
        output = f"[{first.column - features}]" * isinstance(parts[0].y[0], list)
        cell = f"y{'_val' * first.held_back}[{first.row}]{output}"
    return Diagnosis("outlier", finding, outlier=first, cell=cell)


def rare_class(trials: Trials, parts: Sequence[Scored]) -> Diagnosis | None:
    model, train = trials.model, parts[0]
    if model.role == "regressor" or isinstance(train.y[0], list):
        return None
    sizes, predicted = Counter(train.y), set(train.predicted)
    average = len(train.y) / len(sizes)
    rare = sorted(c for c in sizes if c not in predicted and sizes[c] < average / 2)
    if not rare:
        return None
    rows = [row for row, label in enumerate(train.y) if label in rare]
    finding = (
        f"A rare class is never predicted: {some(map(repr, rare))} "
        f"({len(rows):,} of {count(len(train.y), 'training row')})."
    )
    if by_neighbours(model, train, rows) < 1 / 2:
        advice = "Its rows lie among those of other classes, so it needs more rows or new features."
        return Diagnosis("rare class", f"{finding} {advice}")
    if after := trials.run(THOROUGH, parts):
        right = sum(after[0].predicted[row] == train.y[row] for row in rows)
        if right >= len(rows) / 2:
            outcome = f"that gets {right:,} of them right"
            return Diagnosis("rare class", finding, dict(THOROUGH), outcome)
    return Diagnosis("rare class", f"{finding} It needs more rows.")


def underfitting(trials: Trials, parts: Sequence[Scored]) -> Diagnosis | None:
    train, puzzle = parts[0], fails_a_puzzle(parts[0]) and len(parts) == 1
    possible = 1.0 if puzzle else by_neighbours(trials.model, train, range(len(train.y)))
    enough = min(usual.CLEAR_GAIN, usual.CURE * (1 - train.skill()))
    missed = puzzle or train.skill(possible) > train.skill() + enough  # a pattern, surely
    goal = possible if puzzle else train.score + usual.CURE * (possible - train.score)
    for cause, settings in remedies(trials.model, puzzle, explore=missed):
        if not (after := trials.run(settings, parts)):
            continue
        if missed:
            cured = after[0].score >= goal and after[-1].score > parts[-1].score
        else:
            cured = _better(after, parts) and _better(after[:1], parts[:1])
        if cured:
            return Diagnosis(cause, UNDERFIT[cause], settings, _outcome(after))
    if not missed:
        return None
    return Diagnosis(
        "underfitting",
        f"It is underfitting: a score of about {possible:.2f} is possible on its training rows. "
        "No quick trial reached that; it may take more hidden units, or more patience.",
    )


def extrapolation(trials: Trials, parts: Sequence[Scored]) -> Diagnosis | None:
    if not lie_beyond(parts[0], parts[-1]):
        return None
    finding = "Most of the rows held back lie beyond the training rows, where it can only guess."
    settings = {"activation": "relu"}  # a relu carries a straight line on
    if (after := trials.run(settings, parts)) and _better(after, parts):
        return Diagnosis("extrapolation", finding, settings, _outcome(after))
    return Diagnosis("extrapolation", f"{finding} Train on rows from the whole range.")


def overfitting(trials: Trials, parts: Sequence[Scored]) -> Diagnosis | None:
    train, test = parts[0], parts[-1]
    luck = 1 / math.sqrt(len(test.y))  # two standard errors of a share, at most
    if train.score - test.score < luck or train.skill() - test.skill() < 2 * usual.CLEAR_GAIN:
        return None
    finding = (
        f"It is overfitting: it scores {train.score:.3f} on its training rows, and only "
        f"{test.score:.3f} on new ones."
    )
    tried = [(trials.run({"weight_decay": d}, parts), d) for d in usual.TRIAL_DECAYS]
    after, decay = max(tried, key=lambda pair: pair[0][-1].score if pair[0] else -math.inf)
    if after and _better(after, parts):
        return Diagnosis("overfitting", finding, {"weight_decay": decay}, _outcome(after))
    if test.skill() >= usual.CLEAR_GAIN:
        return Diagnosis("overfitting", f"{finding} More rows would help.")
    if train.skill() >= usual.GOOD_SKILL:
        memorised = "It has only memorised them: there are too few rows, or no pattern to find."
        return Diagnosis("overfitting", f"{finding} {memorised}")
    return None


def no_pattern(_: Trials, parts: Sequence[Scored]) -> Diagnosis | None:
    if parts[-1].skill() >= usual.CLEAR_GAIN:
        return None
    rows = "the rows held back" if parts[1:] else "the training rows"
    return Diagnosis(
        "no pattern",
        f"On {rows} it does no better than the baseline, or barely. The features may say little "
        "about the target, or there may be too few rows to show a pattern.",
    )


# An outlier or a rare class would look like the later ones too, so they are ruled out first.
IN_ORDER = outlier, rare_class, underfitting, extrapolation, overfitting, no_pattern


def fails_a_puzzle(train: Scored) -> bool:
    """Say whether the rows are a truth table, free of contradictions, and some are wrong."""
    if train.score > usual.SOLVED or len(set(map(tuple, train.X))) < len(train.X):
        return False
    return usual.is_puzzle(train.X, as_rows(train.y))


def worst_skill(parts: Sequence[Scored]) -> float:
    return min(part.skill() for part in parts)


def _better(after: Sequence[Scored], before: Sequence[Scored]) -> bool:
    """Say whether a trial clearly beats both the model and the baseline."""
    return worst_skill(after) >= max(0, worst_skill(before)) + usual.CLEAR_GAIN


def _outcome(after: Sequence[Scored]) -> str:
    rows = "the rows held back" if after[1:] else "the training rows"
    return f"that scores {after[-1].score:.3f} on {rows}"
