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
from functools import cached_property
from itertools import pairwise
from statistics import NormalDist, mode
from typing import Any

from minineuron.data.scaling import Standardizer
from minineuron.data.splitting import split_indexes
from minineuron.models.mlp import MLP
from minineuron.models.shared.mlp_base import Validation, check_pair
from minineuron.models.shared.mlp_defaults import is_truth_table
from minineuron.models.shared.outputs import Answers, Targets, as_given, as_rows
from minineuron.models.shared.scores import recalls
from minineuron.quick_forms import column_means
from minineuron.support.checks import Rows, check_rows, column_names, with_names
from minineuron.support.text import as_printed, number
from minineuron.vectors import Matrix, Vector, distance, mean, subtract

GOOD_SKILL = 0.85  # from here up, nothing needs explaining
CLEAR_GAIN = 0.1  # in skill: a smaller gain is not worth a message, however sure it is
WIDE_GAP = 0.3  # in skill; a smaller gap between training rows and new ones is usual
LUCK = 0.05  # how often luck may pass for a gain, in all the trials for one cause together
FAR = 6  # a value this many times the range of most others beyond them squashes them together
FEW_CASES = 2  # so few rows say nothing about a class or a column
NEIGHBOURS = 500  # rows: enough to show a clear gain, in a moment
STARTS = 12  # a tiny network can fail on most of its starts
PATIENCE, DECAYS = 20, (0.1, 1, 3)  # well above the usual patience; from mild to severe
TRIAL_WORK, ROW_WORK = 50_000_000, 100  # a few seconds' weights; a row costs 100 more than it has
FEWEST_EPOCHS = 5  # a shorter trial shows nothing


@dataclass(frozen=True)
class Outlier:
    held_back: bool  # whether it is among the validation rows
    row: int
    column: int  # the features are counted first, and then the target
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


@dataclass(frozen=True)
class Part:
    """The training rows or the rows held back, and how well a model answers them."""

    model: Any
    X: Matrix
    y: Answers
    held_back: bool = False

    @property
    def name(self) -> str:
        return "the rows held back" if self.held_back else "the training rows"

    @cached_property
    def predicted(self) -> Answers:
        return list(self.model.predict(self.X))

    @cached_property
    def guess(self) -> Any:
        """The best single answer for every row: the baseline that a model has to beat."""
        if self.model.role == "regressor":
            return as_given([column_means(as_rows(self.y))])[0]
        return as_given([mode(sorted(map(tuple, as_rows(self.y))))])[0]

    def errors(self, answers: Answers) -> Vector:
        """Return each row's error, if it is given these answers."""
        Y, given = as_rows(self.y), as_rows(answers)
        if self.model.role == "regressor":
            scaler = Standardizer.of(Y)
            return [gap * gap for gap in map(distance, scaler.scale(Y), scaler.scale(given))]
        costs = [1.0] * len(Y)
        if self.model.class_weight:  # each class then counts the same
            sizes = Counter(map(tuple, Y))
            costs = [len(Y) / len(sizes) / sizes[tuple(row)] for row in Y]
        return [cost if row != answer else 0 for row, answer, cost in zip(Y, given, costs)]

    @cached_property
    def baseline(self) -> Vector:
        return self.errors([self.guess] * len(self.y))

    def skill(self, answers: Answers | None = None) -> float:
        """Return the share of the baseline's error that the model, or other answers, avoid."""
        return 1 - sum(self.errors(answers or self.predicted)) / (sum(self.baseline) or 1)

    def only(self, rows: Sequence[int]) -> "Part":
        return replace(self, X=[self.X[row] for row in rows], y=[self.y[row] for row in rows])

    def __str__(self) -> str:
        score = f"{round(self.model.score(self.X, self.y), 3) + 0.0:.3f}"
        if self.model.get_params().get("class_weight"):
            score += f" (with a mean recall of {1 - mean(self.errors(self.predicted)):.3f})"
        return f"{score} on {self.name}"


def diagnose(model: MLP, X: Rows, y: Targets, validation: Validation | None = None) -> Diagnosis:
    """Examine a fitted MLP on its training rows and, to see overfitting, on rows held back.

    The model is not changed. After a poor result, copies of it are trained for a few seconds.
    """
    if not isinstance(model, MLP):
        raise ValueError(f"{model!r:.60} is not an MLP. Give an MLPClassifier or an MLPRegressor.")
    parts: list[Part] = []
    for given, targets in [(X, y)] if validation is None else [(X, y), check_pair(validation)]:
        rows, answers = with_names(check_rows(given), column_names(given)), as_rows(targets)
        model.score(rows, answers)  # this checks them
        parts.append(Part(model, rows, as_given(answers), held_back=bool(parts)))
    return examine(parts[0], parts[-1])


def examine(train: Part, test: Part) -> Diagnosis:
    """`diagnose`, for checked rows. If none is held back, `test` is `train`."""
    if min(train.skill(), test.skill()) >= GOOD_SKILL and not _fails_a_truth_table(test):
        return _rare_class(train, test) or Diagnosis(None, "The result is good.")
    for seen, new in zip(zip(*train.X), zip(*test.X)):
        low, high = min(seen), max(seen)
        if sum(not low <= value <= high for value in new) > max(FEW_CASES, len(new) / 2):
            return Diagnosis(None, "The rows held back are too unlike the training rows to tell.")
    found = _outlier(train, test) or _first_to_help(train, test, list(_remedies(train, test)))
    if found := found or _rare_class(train, test):
        return found
    no_better = ""
    if test.skill() < CLEAR_GAIN and not surely_lower(test.errors(test.predicted), test.baseline):
        no_better = f"On {test.name}, it does not beat the baseline by more than chance could."
    if overfitting := _overfitting(train, test):
        return Diagnosis("overfitting", f"{overfitting} {no_better}".strip())
    if no_better and max(train.skill(), _skill_of_neighbours(train)) < WIDE_GAP:
        return Diagnosis("no pattern", no_better)
    return Diagnosis(None, "No fault was found.")


def _outlier(train: Part, test: Part) -> Diagnosis | None:
    parts, features = [train, test] if test.held_back else [train], len(train.X[0])
    places = [(part.held_back, row) for part in parts for row in range(len(part.y))]
    columns = list(zip(*(x for part in parts for x in part.X)))
    if train.model.role == "regressor" and not isinstance(train.y[0], list):
        columns.append(tuple(target for part in parts for target in part.y))
    found, tenth = {}, len(places) // 10 or 1
    for column, values in enumerate(columns):
        middle = sorted(values)[tenth:-tenth] or [0]
        low, high = middle[0], middle[-1]
        for place, value in zip(places, values):
            if low < high and (gap := max(low - value, value - high) / (high - low)) > FAR:
                found[Outlier(*place, column, value)] = gap, f"{number(low)} to {number(high)}"
    sound = sorted(set(places) - {(outlier.held_back, outlier.row) for outlier in found})
    kept = [[row for side, row in sound if side == part.held_back] for part in parts]
    rest = [part.only(rows) if rows else part for part, rows in zip(parts, kept)]
    # It may spoil only the test. If not, it must spoil what is learned about the other rows.
    spoils_test = test.held_back and rest[-1].skill() >= max(0, test.skill()) + CLEAR_GAIN
    if not found or not (spoils_test or _trial(rest[0], rest[-1], {}, tries=1)):
        return None
    worst = max(found, key=found.__getitem__)
    finding = f"is {number(worst.value)}, while most of its column is from {found[worst][1]}. "
    finding += "Check such values for mistakes: the score is better without their rows."
    row = f"_val[{worst.row}]" if worst.held_back else f"[{worst.row}]"
    cell = f"X{row}[{worst.column}]" if worst.column < features else f"y{row}"
    return Diagnosis("outlier", finding, outlier=worst, cell=cell)


def _remedies(train: Part, test: Part) -> Iterator[Diagnosis]:
    """Yield the changes to try, the smallest first, each with what its success would show."""
    model = train.model
    usual = type(model)(seed=model.seed)
    if overfitting := _overfitting(train, test):
        yield from (Diagnosis("overfitting", overfitting, {"weight_decay": d}) for d in DECAYS)
    changed = {name: v for name, v in usual.get_params().items() if v != getattr(model, name)}
    changed.pop("class_weight", None)
    if changed.keys() - {"hidden"}:
        yield Diagnosis("setting", "It does better with the default settings.", changed)
    # Only here is a seed a remedy: with rows held back, a better seed is mostly a luckier one.
    if (truth_table := _fails_a_truth_table(test)) and model.init is None:
        stuck = "It is stuck: the same network learns every row from another random start."
        for seed in range(model.seed + 1, model.seed + 1 + STARTS):
            yield Diagnosis("local minimum", stuck, {"seed": seed})
    features, *hidden, outputs = model.network_.sizes
    width, depth = max([*hidden, usual.layer_sizes(features, outputs)[1]]), max(2, len(hidden))
    larger: list[tuple[int, ...]] = [(width,)]
    # These trials are slow, so they need a sign that there is more to learn.
    if truth_table or _skill_of_neighbours(train) > train.skill() + CLEAR_GAIN:
        longer = "It does better when it trains for longer, with no weight decay."
        yield Diagnosis("stopped early", longer, {"patience": PATIENCE, "weight_decay": 0})
        larger += [(width,) * depth, (2 * width,) * depth]
    for sizes in larger:
        if sum(sizes) > sum(hidden):
            yield Diagnosis("too few units", "A larger network does better.", {"hidden": sizes})


def _rare_class(train: Part, test: Part) -> Diagnosis | None:
    if train.model.role == "regressor" or train.model.multilabel_:
        return None
    sizes = Counter(train.y)
    for part in test, train:
        for label, (found, rows) in recalls(part.y, part.predicted).items():
            if sizes[label] < mean([*sizes.values()]) / 2 and rows - found > max(found, FEW_CASES):
                share = f"{found:,} of the {rows:,} in {part.name}"
                finding = f"The class {label!r} is rare, and the model finds {share}."
                remedy = Diagnosis("rare class", finding, {"class_weight": "balanced"})
                return _first_to_help(train, test, [remedy]) or Diagnosis("rare class", finding)
    return None


def _overfitting(train: Part, test: Part) -> str:
    """Describe the gap between the training rows and the rows held back, if it is wide and sure."""
    skill = train.skill()
    wide = skill - max(0, test.skill()) >= WIDE_GAP and sum(map(bool, test.baseline)) > FEW_CASES
    if wide and surely_lower([(1 - skill) * e for e in test.baseline], test.errors(test.predicted)):
        return f"It is overfitting: it scores {train}, but only {test}."
    return ""


def _fails_a_truth_table(part: Part) -> bool:
    """Say whether the rows are a truth table, with none held back, and some are wrong."""
    if part.held_back or part.skill() > 0.99 or len(set(map(tuple, part.X))) < len(part.X):
        return False
    return is_truth_table(part.X, as_rows(part.y))


def _skill_of_neighbours(part: Part) -> float:
    """Answer a sample of the rows as the nearest different row does: that needs no training."""
    sample = part.only(range(0, len(part.y), math.ceil(len(part.y) / NEIGHBOURS)))
    points, answers = part.model.inputs_.points(sample.X), []
    for point in points:
        gaps = [math.dist(point, other) or math.inf for other in points]
        answers.append(sample.y[gaps.index(min(gaps))])
    return sample.skill(answers)


def _first_to_help(train: Part, test: Part, remedies: Sequence[Diagnosis]) -> Diagnosis | None:
    """Try each remedy in turn, and return the first that really does better."""
    for remedy in remedies:
        if after := _trial(train, test, remedy.settings, tries=len(remedies)):
            return replace(remedy, outcome=f"that scores {after}")
    return None


def _trial(train: Part, test: Part, settings: dict[str, Any], tries: int) -> Part | None:
    """Train a copy with these settings, and return its result if that is really better.

    If the limit on the work cuts it short, the max_epochs that repeats it is added to `settings`.
    """
    copy = replace(train.model, **settings)
    share = 2 if "hidden" in settings else tries  # a larger network needs more of the work
    try:
        sizes = copy.layer_sizes(len(train.X[0]), train.model.network_.sizes[-1])
        weights = sum(inputs * units for inputs, units in pairwise(sizes))
        affordable = TRIAL_WORK // (share * len(train.y) * (weights + ROW_WORK))
        if affordable < (copy.epochs or min(FEWEST_EPOCHS, copy.max_epochs)):
            return None
        copy.set_params(max_epochs=min(copy.max_epochs, affordable)).fit(train.X, train.y)
        after = replace(test, model=copy)
        errors = after.errors(after.predicted)
    except ValueError:  # it is too large, or it diverges
        return None
    if copy.training_.epochs == affordable:
        settings["max_epochs"] = affordable
    if _fails_a_truth_table(test):  # there are no other rows, so there is no luck in the score
        return None if _fails_a_truth_table(after) else after
    # `after` judges both models, so that if one has balanced errors, both do.
    for rival in after.errors(test.predicted), after.baseline:
        clearly = sum(rival) - sum(errors) >= CLEAR_GAIN * sum(after.baseline)
        if not clearly or not surely_lower(errors, rival, tries):
            return None
    if test.held_back:
        return after
    # Even noise can be learned by heart, so the gain must also show on rows that a copy never saw.
    kept, held = map(train.only, split_indexes(train.X, train.y, test_size=1 / 3, seed=0))
    return after if _trial(kept, replace(held, held_back=True), dict(settings), tries) else None


def surely_lower(errors: Vector, others: Vector, tries: int = 1) -> bool:
    """Say whether errors are lower than others on the same rows by more than luck: a paired test.

    The more tries, the larger the gain has to be.
    """
    gains = subtract(others, errors)
    return sum(gains) > math.hypot(*gains) * NormalDist().inv_cdf(1 - LUCK / tries)
