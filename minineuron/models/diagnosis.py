"""Why an MLP scores poorly, and what to try. A setting is suggested only once it has worked.

>>> from minineuron import MLPClassifier
>>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
>>> found = diagnose(MLPClassifier(hidden=1).fit(X, y), X, y)
>>> found.cause, found.settings
('too few units', {'hidden': (16,)})
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from minineuron.models import mlp_defaults as usual
from minineuron.models.clues import Outlier, Scored, by_neighbours, outliers
from minineuron.models.mlp import MLP
from minineuron.models.mlp_base import Validation, check_pair
from minineuron.models.outputs import Targets, as_given, as_rows
from minineuron.models.trials import Settings, Trials, Underfit, remedies_for_underfitting
from minineuron.support.checks import Rows, check_rows, column_names
from minineuron.support.text import as_printed, count, number, some

Cause = Underfit | Literal["underfitting", "overfitting", "outlier", "rare class", "no pattern"]

UNDERFIT: dict[Underfit, str] = {
    "setting": "A setting holds it back: it cannot fit even its training rows.",
    "local minimum": "It is stuck in a local minimum: the same network does better from another "
    "random start. More hidden units make that rarer.",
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


def diagnose(model: MLP, X: Rows, y: Targets, validation: Validation | None = None) -> Diagnosis:
    """Examine a fitted MLP on its training rows and, to see overfitting, on rows held back.

    The model is not changed. A poor result is retrained in a few ways, for a few seconds at most.
    """
    if not isinstance(model, MLP):
        raise ValueError(f"{model!r:.60} is not an MLP. Give an MLPClassifier or an MLPRegressor.")
    parts = []
    for rows, targets in [(X, y)] if validation is None else [(X, y), check_pair(validation)]:
        checked = check_rows(rows)
        model.inputs_.check(len(checked[0]), column_names(rows))
        parts.append(Scored.of(model, checked, as_given(as_rows(targets))))
    return examine(model, parts)


def examine(model: MLP, parts: Sequence[Scored]) -> Diagnosis:
    """`diagnose`, for the training rows and any validation rows, once they have been scored."""
    trials = Trials(model)
    if min(part.skill() for part in parts) >= usual.GOOD_SKILL and not _fails_a_puzzle(parts[0]):
        return _rare_class(trials, parts) or Diagnosis(None, "The result is good.")
    for look in _outlier, _rare_class, _underfitting, _overfitting, _no_pattern:
        if found := look(trials, parts):
            return found
    return Diagnosis(None, "No fault was found. Noise in the targets may be all that is left.")


def _outlier(trials: Trials, parts: Sequence[Scored]) -> Diagnosis | None:
    model = trials.model
    if not (found := outliers(parts, targets_too=model.role == "regressor")):
        return None
    rows = [{o.row for o in found if o.held_back == bool(n)} for n in range(len(parts))]
    after = trials.run({}, [part.without(model, lost) for part, lost in zip(parts, rows)])
    worst = min(part.skill() for part in parts)
    if after and min(part.skill() for part in after) < worst + usual.CLEAR_GAIN:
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


def _rare_class(trials: Trials, parts: Sequence[Scored]) -> Diagnosis | None:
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
    settings = {"patience": usual.TRIAL_PATIENCE, "weight_decay": 0}
    if after := trials.run(settings, parts):
        right = sum(after[0].predicted[row] == train.y[row] for row in rows)
        if right >= len(rows) / 2:
            outcome = f"that gets {right:,} of them right"
            return Diagnosis("rare class", finding, settings, outcome)
    return Diagnosis("rare class", f"{finding} It needs more rows.")


def _underfitting(trials: Trials, parts: Sequence[Scored]) -> Diagnosis | None:
    train, puzzle = parts[0], _fails_a_puzzle(parts[0]) and len(parts) == 1
    possible = 1.0 if puzzle else by_neighbours(trials.model, train, range(len(train.y)))
    enough = min(usual.CLEAR_GAIN, usual.CURE * (1 - train.skill()))
    if not puzzle and train.skill(possible) <= train.skill() + enough:
        return None
    goal = possible if puzzle else train.score + usual.CURE * (possible - train.score)
    for cause, settings in remedies_for_underfitting(trials.model, puzzle):
        after = trials.run(settings, parts)
        if after and after[0].score >= goal and after[-1].score > parts[-1].score:
            return Diagnosis(cause, UNDERFIT[cause], settings, _outcome(after))
    return Diagnosis(
        "underfitting",
        f"It is underfitting: a score of about {possible:.2f} is possible on its training rows. "
        "No quick trial reached that; it may take more hidden units, or more patience.",
    )


def _overfitting(trials: Trials, parts: Sequence[Scored]) -> Diagnosis | None:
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
    if after and after[-1].skill() >= max(0, test.skill()) + usual.CLEAR_GAIN:
        return Diagnosis("overfitting", finding, {"weight_decay": decay}, _outcome(after))
    return Diagnosis("overfitting", f"{finding} It needs more rows, or fewer and better features.")


def _no_pattern(_: Trials, parts: Sequence[Scored]) -> Diagnosis | None:
    if parts[-1].skill() >= usual.CLEAR_GAIN or parts[0].skill() >= 2 * usual.CLEAR_GAIN:
        return None
    return Diagnosis(
        "no pattern",
        "It is hardly better than the baseline, and rows that are alike do not share their "
        "answers. These features may say little about the target.",
    )


def _fails_a_puzzle(train: Scored) -> bool:
    """Say whether the rows are a truth table, free of contradictions, and some are wrong."""
    if train.score > usual.SOLVED or len(set(map(tuple, train.X))) < len(train.X):
        return False
    return usual.is_puzzle(train.X, as_rows(train.y))


def _outcome(after: Sequence[Scored]) -> str:
    rows = "the rows held back" if after[1:] else "the training rows"
    return f"that scores {after[-1].score:.3f} on {rows}"
