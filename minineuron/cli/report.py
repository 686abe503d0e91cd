"""What `train` has to say about a fitted model."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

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


@dataclass(frozen=True)
class Result:
    problem: Problem
    train: Part  # this also has the model
    test: Part  # if no row is held back, this is `train`
    width: int | None = None  # of the rows, if they are images

    @cached_property
    def advice(self) -> dict[str, str] | None:
        return _advice(self)

    @property
    def other_rows(self) -> str:
        """What the second learning curve is of: the test rows, or else any set aside to stop on."""
        # A class that training never sees has no output, and so no loss.
        known = self.problem.task == "regress" or set(self.test.y) <= set(self.train.y)
        return "test" if self.test.held_back and known else "validation"


def what_was_read(problem: Problem) -> str:
    data = problem.data
    facts = [text.count(len(data.X), "row")]
    if problem.task == "classify":
        facts.append(text.count(len(set(data.y)), "class", "classes"))
    facts.append(text.count(len(data.feature_names), "feature"))
    return f"Read {', '.join(facts)} ({text.some(data.feature_names, 4)})."


def as_json(result: Result) -> dict[str, object]:
    model, data = result.train.model, result.problem.data
    facts: dict[str, object] = {
        "target": data.target_name,
        "task": "map" if isinstance(model, mn.SOM) else result.problem.task,
        "model": type(model).__name__,
        "rows": len(data.X),
        "features": data.feature_names,
        "notes": data.notes,
        "stop": model.training_.stop,
        "epochs": model.training_.epochs,
    }
    facts |= dict.fromkeys(["train_score", "train_baseline", "test_score", "test_baseline"])
    facts |= {"recall": None, "diagnosis": result.advice}
    if isinstance(model, mn.SOM):
        facts["quantization_error"] = model.quantization_error(data.X)
        facts["topographic_error"] = model.topographic_error(data.X)
        return facts
    for name, scores in _scores(result).items():
        facts[f"{name}_score"], facts[f"{name}_baseline"] = (score for score, _ in scores)
    facts["recall"] = {label: a / b for label, (a, b) in _recalls(result).items()} or None
    return facts


def as_text(result: Result) -> str:
    model, training = result.train.model, result.train.model.training_
    lines = [_describe(result), str(training)]
    if training.measure == "mistakes" and training.stop != "converged":
        lines += _why_unconverged(result.train)
    if isinstance(model, MLPRegressor) and model.line_ and not model.curved_ and model.init != 0:
        lines.append("It found no curve that noise could not explain, so it uses the line alone.")
    if training.best_epoch is not None and result.test.held_back:
        lines.append("Those are some of the training rows. The test rows had no part in it.")
    parts = ["\n".join(map(text.printable, lines))]
    if isinstance(model, mn.SOM):
        parts.append(
            f"quantization error  {model.quantization_error(result.train.X):.3f}\n"
            f"topographic error   {model.topographic_error(result.train.X):.3f}"
        )
    else:
        parts += _tables(result)
        if result.advice:
            parts.append(text.printable(result.advice["advice"]))
    return "\n\n".join(parts)


def score_line(result: Result) -> str:
    model = result.train.model
    if isinstance(model, mn.SOM):
        return f"The quantization error is {model.quantization_error(result.train.X):.3f}."
    scores = [f"{name} {written}" for name, [(_, written), _] in _scores(result).items()]
    return f"Score: {', '.join(scores)}{'. Scroll up for advice.' if result.advice else ''}"


def pictures(result: Result) -> list[plot.Figure]:
    """Return the learning curve, and then the model's pictures, with the main one last."""
    model, data = result.train.model, result.problem.data
    X, y, names, width = data.X, data.y, data.feature_names, result.width
    figures = [learning_curve(model.training_, model.role == "regressor", result.other_rows)]
    figures += [plot.images(X, y or None, width, "The rows", most=4)] if width else []
    if isinstance(model, mn.SOM):
        labelled = [plot.map_labels(model, X, y)] if has_few_classes(result.problem) else []
        return [*figures, plot.u_matrix(model), *labelled]
    if model.role == "regressor":
        return [*figures, plot.fit(model, X, y, names, str(data.target_name))]
    if not width:
        return figures + (
            [plot.regions(model, X, y, names)] if has_few_classes(result.problem) else []
        )
    with suppress(ValueError):  # LVQ and the nonlinear kernels have no weights
        figures.append(plot.weights(model, width, "Weights", most=4))
    return [*figures, plot.mistakes(model, result.test.X, result.test.y, width, most=8)]


def has_few_classes(problem: Problem) -> bool:
    """Say whether there are classes, and few enough to draw."""
    return problem.task == "classify" and len(set(problem.data.y)) <= plot.MOST_MARKS


def _describe(result: Result) -> str:
    model, rows = result.train.model, text.count(len(result.train.X), "row")
    name = type(model).__name__
    if isinstance(model, mn.SOM):
        return f"Trained a {model.rows} x {model.columns} self-organising map on {rows}."
    if hasattr(model, "model"):
        name = f"one {type(model.model).__name__} for each class"
    elif isinstance(model, MLP):
        shape = "-".join(map(str, model.network_.sizes))
        if isinstance(model, MLPRegressor) and model.line_:
            shape += ", plus a straight line"
        name = f"an {name} ({shape})"
    else:
        name = f"{'an' if name in ('LVQ', 'Adaline') else 'a'} {name}"
    if result.test.held_back:
        return f"Trained {name} on {rows}, holding {len(result.test.X):,} back to test it."
    return f"Trained {name} on all {rows}. None is held back, so there is no test score."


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


def _advice(result: Result) -> dict[str, str] | None:
    """Return the cause of an MLP's poor result, in `train`'s own options and the file's lines."""
    model, problem, data = result.train.model, result.problem, result.problem.data
    if not isinstance(model, MLP):
        return None
    found = examine(result.train, result.test)
    cell = ""
    if outlier := found.outlier:
        row = (problem.test if outlier.held_back else problem.train)[outlier.row]
        column = [*data.feature_names, data.target_name][outlier.column]
        cell = f"{column!r} on line {data.lines[row]}"
    given = [
        (flag(name), ",".join(map(str, value)) if isinstance(value, tuple) else value)
        for name, value in found.settings.items()
    ]
    options = [f"{name} {value}" for name, value in given if value is not None]
    if left_out := [name for name, value in given if value is None]:
        options.append(f"without {' and '.join(left_out)}")
    advice = found.worded(" ".join(options), cell)
    return {"cause": found.cause, "advice": advice} if found.cause else None


def _recalls(result: Result) -> dict[Label, tuple[int, int]]:
    """Return each class's recall on the last part of the rows, if the classes are uneven."""
    sizes = Counter(result.problem.data.y).values()
    if result.problem.task == "regress" or max(sizes) < UNEVEN * min(sizes):
        return {}
    return recalls(result.test.y, result.test.predicted)


def _scores(result: Result) -> dict[str, list[tuple[float | None, str]]]:
    """Return the model's score and the baseline's, for each part of the rows."""
    scores = {}
    for part in result.train, result.test:
        both = part.predicted, [result.train.guess] * len(part.y)
        scores["test" if part.held_back else "train"] = [_score(part, each) for each in both]
    return scores


def _score(part: Part, predicted: Answers) -> tuple[float | None, str]:
    if part.model.role == "regressor":
        if len(set(part.y)) == 1:
            return None, "no R squared: one value"
        score = r_squared(part.y, predicted)
        return score, f"R squared = {round(score, 3) + 0.0:.3f}"
    right, rows = count_right(part.y, predicted), len(part.y)
    return right / rows, f"{right}/{rows} = {right / rows:.3f}"


def _tables(result: Result) -> Iterator[str]:
    guess, test, regress = result.train.guess, result.test, result.problem.task == "regress"
    always = f"the mean, {text.number(guess, 4)}" if regress else guess
    rows = [["", "this model", f"baseline: always {always}"]]
    for name, scores in _scores(result).items():
        rows.append([name, *(written for _, written in scores)])
    yield text.table(rows, align="<>>")
    if has_few_classes(result.problem):
        yield f"Confusion matrix of the {name} rows\n{mn.confusion_matrix(test.y, test.predicted)}"
    if found := _recalls(result):
        rows = [[str(label), f"{a}/{b} = {a / b:.3f}"] for label, (a, b) in found.items()]
        title = f"Recall: the share of each class's {name} rows that the model finds"
        yield f"{title}\n{text.table(rows, align='<>')}"
    if not regress and (untested := set(result.train.y) - set(test.y)):
        listing = text.printable(text.some(sorted(untested)))
        yield f"Not tested, because none of their rows was held back: {listing}."
