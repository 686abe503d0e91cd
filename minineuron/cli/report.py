"""What `train` has to say about a fitted model."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import minineuron as mn  # a run imports only the models that it needs
from minineuron import plot
from minineuron.cli.settings import flag
from minineuron.cli.target import Problem
from minineuron.models.diagnosis import Part, examine
from minineuron.models.mlp import MLP, MLPRegressor
from minineuron.models.shared.outputs import Answers
from minineuron.models.shared.scores import count_right, r_squared, recalls
from minineuron.plot.curves import learning_curve
from minineuron.support import text
from minineuron.support.labels import Label

QUICK_PROOF = 2_000_000  # rows * features^2 that `separability` settles in about a second
UNEVEN = 2  # with one class this many times the size of another, accuracy can hide a failure

Score = tuple[float | None, str]  # the number, if there is one, and how it is written


class Report:
    """A model and its rows. Nothing is measured until it is asked for, which is after the fit."""

    def __init__(self, model: Any, problem: Problem, width: int | None) -> None:
        self.model, self.problem, self.data = model, problem, problem.data
        self.width = width  # of the rows, if they are images
        self.train = self.test = Part(model, self.data.X, self.data.y)
        if problem.test:
            self.test = replace(self.test.only(problem.test), held_back=True)
            self.train = self.train.only(problem.train)
        self.can_draw_classes = 0 < problem.classes <= plot.MOST_MARKS
        # The second learning curve is of the test rows, or else of any set aside to stop on.
        # A class that training never sees has no output, and so no loss.
        known = problem.task == "regress" or set(self.test.y) <= set(self.train.y)
        self.other_rows = "test" if self.test.held_back and known else "validation"

    @cached_property
    def map_errors(self) -> dict[str, float]:
        """What a map has in place of scores."""
        names = [] if self.model.role else ["quantization_error", "topographic_error"]
        return {name: getattr(self.model, name)(self.data.X) for name in names}

    @cached_property
    def scores(self) -> dict[str, list[Score]]:
        """The model's score and the baseline's, for each part of the rows."""
        scores = {}
        for part in (self.train, self.test) if self.model.role else ():
            both = part.predicted, [self.train.guess] * len(part.y)
            scores["test" if part.held_back else "train"] = [_score(part, each) for each in both]
        return scores

    @cached_property
    def recalls(self) -> dict[Label, tuple[int, int]]:
        """Each class's recall on the last part of the rows, if the classes are uneven."""
        sizes = Counter(self.data.y).values()
        if self.model.role != "classifier" or max(sizes) < UNEVEN * min(sizes):
            return {}
        return recalls(self.test.y, self.test.predicted)

    @cached_property
    def advice(self) -> dict[str, str] | None:
        """The cause of an MLP's poor result, in `train`'s own options and the file's lines."""
        if not isinstance(self.model, MLP) or not (found := examine(self.train, self.test)).cause:
            return None
        cell = ""
        if outlier := found.outlier:
            row = (self.problem.test if outlier.held_back else self.problem.train)[outlier.row]
            column = [*self.data.feature_names, self.data.target_name][outlier.column]
            cell = f"{column!r} on line {self.data.lines[row]}"
        options = []
        for name, value in found.settings.items():
            if value is not None:
                typed = ",".join(map(str, value)) if isinstance(value, tuple) else value
                options.append(f"{flag(name)} {typed}")
        if left_out := [flag(name) for name, value in found.settings.items() if value is None]:
            options.append(f"without {' and '.join(left_out)}")
        return {"cause": found.cause, "advice": found.worded(" ".join(options), cell)}

    def as_json(self) -> dict[str, object]:
        facts: dict[str, object] = {
            "target": self.data.target_name,
            "task": self.problem.task if self.model.role else "map",
            "model": type(self.model).__name__,
            "rows": len(self.data.X),
            "features": self.data.feature_names,
            "notes": self.data.notes,
            "stop": self.model.training_.stop,
            "epochs": self.model.training_.epochs,
        }
        facts |= dict.fromkeys(["train_score", "train_baseline", "test_score", "test_baseline"])
        for name, scores in self.scores.items():
            facts[f"{name}_score"], facts[f"{name}_baseline"] = (score for score, _ in scores)
        facts["recall"] = {label: a / b for label, (a, b) in self.recalls.items()} or None
        return facts | {"diagnosis": self.advice} | self.map_errors

    def as_text(self) -> str:
        return "\n\n".join(["\n".join(map(text.printable, self._story())), *self._tables()])

    def score_line(self) -> str:
        if self.map_errors:
            return f"The quantization error is {self.map_errors['quantization_error']:.3f}."
        scores = [f"{name} {written}" for name, [(_, written), _] in self.scores.items()]
        return f"Score: {', '.join(scores)}{'. Scroll up for advice.' if self.advice else ''}"

    def pictures(self) -> Iterator[plot.Figure]:
        """Yield the learning curve, and then the model's pictures, with the main one last."""
        model, X, y, width = self.model, self.data.X, self.data.y, self.width
        yield learning_curve(model.training_, model.role == "regressor", self.other_rows)
        if width:
            yield plot.images(X, y or None, width, "The rows", most=4)
        if not model.role:
            yield plot.u_matrix(model)
            if self.can_draw_classes:
                yield plot.map_labels(model, X, y)
        elif model.role == "regressor":
            yield plot.fit(model, X, y, self.data.feature_names, str(self.data.target_name))
        elif width:
            with suppress(ValueError):  # LVQ and the nonlinear kernels have no weights
                yield plot.weights(model, width, "Weights", most=4)
            yield plot.mistakes(model, self.test.X, self.test.y, width, most=8)
        elif self.can_draw_classes:
            yield plot.regions(model, X, y, self.data.feature_names)

    def _story(self) -> Iterator[str]:
        """Say what was trained, and how the run went."""
        model, training = self.model, self.model.training_
        name, rows = _name(model), text.count(len(self.train.X), "row")
        if not model.role:
            yield f"Trained {name} on {rows}."
        elif self.test.held_back:
            yield f"Trained {name} on {rows}, holding {len(self.test.X):,} back to test it."
        else:
            yield f"Trained {name} on all {rows}. None is held back, so there is no test score."
        yield str(training)
        if training.measure == "mistakes" and training.stop != "converged":
            yield from _why_unconverged(self.train)
        if (
            isinstance(model, MLPRegressor)
            and model.line_
            and not model.curved_
            and model.init != 0
        ):
            yield "It found no curve that noise could not explain, so it uses the line alone."
        if training.best_epoch is not None and self.test.held_back:
            yield "Those are some of the training rows. The test rows had no part in it."

    def _tables(self) -> Iterator[str]:
        if errors := self.map_errors.items():
            yield "\n".join(f"{name.replace('_', ' '):20}{error:.3f}" for name, error in errors)
            return
        guess, test, regress = self.train.guess, self.test, self.problem.task == "regress"
        always = f"the mean, {text.number(guess, 4)}" if regress else guess
        rows = [["", "this model", f"baseline: always {always}"]]
        for name, scores in self.scores.items():
            rows.append([name, *(written for _, written in scores)])
        yield text.table(rows, align="<>>")
        if self.can_draw_classes:
            matrix = mn.confusion_matrix(test.y, test.predicted)
            yield f"Confusion matrix of the {name} rows\n{matrix}"
        if found := self.recalls:
            rows = [[str(label), f"{a}/{b} = {a / b:.3f}"] for label, (a, b) in found.items()]
            title = f"Recall: the share of each class's {name} rows that the model finds"
            yield f"{title}\n{text.table(rows, align='<>')}"
        if not regress and (untested := set(self.train.y) - set(test.y)):
            listing = text.printable(text.some(sorted(untested)))
            yield f"Not tested, because none of their rows was held back: {listing}."
        if self.advice:
            yield text.printable(self.advice["advice"])


def _name(model: Any) -> str:
    name = type(model).__name__
    if not model.role:
        return f"a {model.rows} x {model.columns} self-organising map"
    if hasattr(model, "model"):
        return f"one {type(model.model).__name__} for each class"
    if isinstance(model, MLP):
        line = ", plus a straight line" if isinstance(model, MLPRegressor) and model.line_ else ""
        return f"an {name} ({'-'.join(map(str, model.network_.sizes))}{line})"
    return f"{'an' if name in ('LVQ', 'Adaline') else 'a'} {name}"


def _why_unconverged(train: Part) -> Iterator[str]:
    """For a perceptron that stopped short, say whether it could ever have converged."""
    yield "It keeps the weights of its best epoch."
    model, X, y = train.model, train.X, train.y
    units = zip(model.classes_, model.models_) if hasattr(model, "model") else [(None, model)]
    stuck = [
        (chosen, unit)
        for chosen, unit in units
        if isinstance(unit, (mn.Perceptron, mn.DualPerceptron))
        and unit.is_linear()  # a nonlinear kernel is not bound by what a line can do
        and unit.training_.stop != "converged"
    ]
    if len(stuck) * max(len(X), 300) * (len(X[0]) + 5) ** 2 > QUICK_PROOF:
        return
    for chosen, unit in stuck:
        labels = y if chosen is None else [label == chosen for label in y]
        answer = mn.separability(unit.inputs_.points(X), labels)
        note = " The margin is measured on standardised features." if answer.separable else ""
        yield f"{answer}{note}" if chosen is None else f"{chosen} against the rest. {answer}{note}"


def _score(part: Part, predicted: Answers) -> Score:
    if part.model.role == "regressor":
        if len(set(part.y)) == 1:
            return None, "no R squared: one value"
        score = r_squared(part.y, predicted)
        return score, f"R squared = {round(score, 3) + 0.0:.3f}"
    right, rows = count_right(part.y, predicted), len(part.y)
    return right / rows, f"{right}/{rows} = {right / rows:.3f}"
