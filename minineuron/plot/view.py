"""Labelled rows, and the plane that they are drawn on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from minineuron.models.shared.base import Model
from minineuron.models.shared.outputs import as_given, as_rows
from minineuron.plot import projection
from minineuron.plot.replay import evenly
from minineuron.plot.shapes import FEW_DOTS, MOST_MARKS, Axis, Dots, Point, axis_over
from minineuron.support import checks
from minineuron.support.checks import Rows, Values, check_rows, listed
from minineuron.support.labels import Label, check_alike, check_labels, labels_for
from minineuron.vectors import Matrix, Vector

Marked = Sequence[tuple[Vector, Label]]


def name_features(X: Rows, names: Sequence[str] | None, features: int) -> list[str]:
    if names is None:
        return checks.column_names(X) or [f"x{index + 1}" for index in range(features)]
    given = [str(name) for name in listed(names, "names")]
    checks.check_count("names", given, features, "feature", noun="name")
    return given


@dataclass(frozen=True)
class View:
    """With one feature, each class gets a level of its own to sit on."""

    rows: Matrix
    labels: list[Label]
    classes: list[Label]
    names: list[str]
    plane: projection.Plane

    def including(self, others: Sequence[Label]) -> "View":
        """Return this view with room for the classes that a model predicts, which y may lack."""
        check_alike(self.classes, others, "y", "the model predicts")
        known = {*self.classes, *others}
        return self if len(known) == len(self.classes) else replace(self, classes=sorted(known))

    def sample(self, most: int) -> "View":
        """Return this view with no more than so many rows, taken evenly."""
        # In order of class, so that no pattern in the order of the rows can leave a class out.
        order = sorted(range(len(self.rows)), key=self.labels.__getitem__)
        return self.only(sorted(order[n] for n in evenly(len(order), most)))

    def only(self, kept: Sequence[int]) -> "View":
        rows, labels = [self.rows[i] for i in kept], [self.labels[i] for i in kept]
        return replace(self, rows=rows, labels=labels)

    def flatten(self, row: Vector, label: Label) -> Point:
        x, y = self.plane.flatten(row)
        return x, y if len(self.plane.names) > 1 else self.classes.index(label) + 1

    def points(self) -> list[Point]:
        return list(map(self.flatten, self.rows, self.labels))

    def dots(self, marked: Marked = (), answers: Sequence[Label] = ()) -> list[Dots]:
        """Sort the rows by class. Those whose label is not the model's answer are wrong."""
        advice = "Draw some of them or, for a regression, use plot.fit."
        checks.check_limit(len(self.classes), MOST_MARKS, "classes to tell apart", advice)
        rows = list(zip(self.rows, self.labels))
        wrong = [(row, label) for (row, label), answer in zip(rows, answers) if answer != label]

        def of(chosen: Label, kind: Marked) -> list[Point]:
            return [self.flatten(row, label) for row, label in kind if label == chosen]

        return [Dots(str(c), of(c, rows), of(c, marked), of(c, wrong)) for c in self.classes]

    def axes(self, also: Sequence[Point] = ()) -> tuple[Axis, Axis]:
        """Return a window that holds the rows, and these points too."""
        across, up = zip(*self.points(), *also)
        pad = 0.15 if len(self.rows) <= FEW_DOTS else 0.05
        x = axis_over(self.plane.names[0], across, pad=pad)
        if len(self.plane.names) == 1:
            levels = list(map(str, self.classes))
            return x, Axis("class", 0.5, len(levels) + 0.5, names=levels)
        return x, axis_over(self.plane.names[1], up, pad=pad)


def view_of(X: Rows, y: Values | None, names: Sequence[str] | None, model: object = None) -> View:
    """Choose a view of the rows. If a fitted model is given, they must suit it."""
    rows = check_rows(X)
    given = as_rows([""] * len(rows) if y is None else y)
    if y is not None and (any(row[1:] for row in given) or getattr(model, "multilabel_", False)):
        raise ValueError(
            "This picture needs one label for each row, not several outputs. Draw one of them: "
            "give its column as y, and as the model, lambda x: model.predict_proba([x])[0][column]."
        )
    labels = labels_for(rows, as_given(given))
    if isinstance(model, Model):
        model.inputs_.check(len(rows[0]), checks.column_names(X))
    named = name_features(X, names, len(rows[0]))
    classes = ["-", "+"] if set(labels) == {"-", "+"} else sorted(set(labels))  # as a unit has them
    view = View(rows, labels, list(classes), named, projection.of_features(rows, labels, named))
    own = check_labels(getattr(model, "classes_", []) if y is not None else [])
    view = view.including(own)
    return replace(view, classes=own) if len(own) == len(view.classes) else view
