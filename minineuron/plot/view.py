"""A flat view of labelled rows: which two features to show, and where the others are held."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from minineuron.data.scaling import Standardizer
from minineuron.models.inputs import Inputs
from minineuron.plot.axis import Axis, axis_over
from minineuron.plot.shapes import MOST_MARKS, Dots, Point
from minineuron.support import text
from minineuron.support.checks import Rows, Values, check_rows, column_names, listed
from minineuron.support.labels import Label, check_alike, check_labels, labels_for, rows_by_class
from minineuron.vectors import Matrix, Vector, dot, mean, transpose


def name_features(X: Rows, names: Sequence[str] | None, features: int) -> list[str]:
    if names is None:
        return column_names(X) or [f"x{place + 1}" for place in range(features)]
    given = [str(name) for name in listed(names, "names")]
    if len(given) != features:
        raise ValueError(f"There are {len(given)} names for {features} features. Give one each.")
    return given


def group(
    points: Sequence[Point],
    labels: Sequence[Label],
    classes: Sequence[Label],
    marked: Sequence[tuple[Point, Label]] = (),
) -> list[Dots]:
    """Sort points by class."""
    if len(classes) > MOST_MARKS:
        raise ValueError(
            f"A picture can tell {MOST_MARKS} classes apart, but there are {len(classes)}. "
            "Draw some of them or, for amounts, use plot.fit."
        )
    return [
        Dots(
            str(chosen),
            [point for point, label in zip(points, labels) if label == chosen],
            [point for point, label in marked if label == chosen],
        )
        for chosen in classes
    ]


def most_telling(rows: Matrix, labels: Sequence[Label]) -> list[int]:
    """Return the two features whose class means lie furthest apart for their spread."""
    columns = transpose(Standardizer.of(rows).scale(rows))
    members = rows_by_class(labels, range(len(labels)))
    # Every column now has mean 0 and spread 1, so the spread of its class means is the measure.
    apart = [
        sum(len(group) * mean([column[i] for i in group]) ** 2 for group in members.values())
        for column in columns
    ]
    first, *rest = sorted(range(len(columns)), key=lambda feature: -round(apart[feature], 9))
    # A copy of the first, such as the other half of a one-hot pair, would show nothing new.
    fresh = (f for f in rest if abs(dot(columns[first], columns[f])) < len(rows) * (1 - 1e-9))
    return sorted([first, next(fresh, rest[0])])


@dataclass(frozen=True)
class View:
    """With one feature, each class gets a level of its own to sit on."""

    rows: Matrix
    labels: list[Label]
    classes: list[Label]
    names: list[str]
    shown: list[int]
    held: list[float]  # every feature's mean

    def including(self, predicted: Values) -> "View":
        """Return this view with room for the classes that a model predicts, which y may lack."""
        others = check_labels(predicted, "The predictions")
        check_alike(self.classes, others, "y", "the model predicts")
        return replace(self, classes=sorted({*self.classes, *others}))

    def flatten(self, row: Vector, label: Label) -> Point:
        up = row[self.shown[1]] if len(self.shown) > 1 else self.classes.index(label) + 1
        return row[self.shown[0]], up

    def lift(self, point: Point) -> list[float]:
        """Return the whole row that a point of the picture stands for."""
        row = self.held.copy()
        for feature, value in zip(self.shown, point):
            row[feature] = value
        return row

    def dots(self, marked: Sequence[tuple[Vector, Label]] = ()) -> list[Dots]:
        points = list(map(self.flatten, self.rows, self.labels))
        special = [(self.flatten(row, label), label) for row, label in marked]
        return group(points, self.labels, self.classes, special)

    def axes(self, dots: Sequence[Dots]) -> tuple[Axis, Axis]:
        across, up = zip(*(point for some in dots for point in (*some.points, *some.marked)))
        x = axis_over(self.names[self.shown[0]], across)
        if len(self.shown) == 1:
            return x, Axis("class, in the legend's order", 0.5, len(self.classes) + 0.5, "whole")
        return x, axis_over(self.names[self.shown[1]], up)

    def notes(self, holding: bool) -> list[str]:
        others = [f for f in range(len(self.names)) if f not in self.shown]
        if not others:
            return []
        note = f"Showing the 2 of {len(self.names)} features that best part the classes."
        values = text.some((f"{self.names[f]}={text.number(self.held[f], 3)}" for f in others), 6)
        return [f"{note} The others are held at their means: {values}." if holding else note]


def view_of(X: Rows, y: Values | None, names: Sequence[str] | None, model: object = None) -> View:
    """Choose a view of the rows. If a fitted model is given, they must suit it."""
    rows = check_rows(X)
    labels = labels_for(rows, [""] * len(rows) if y is None else y)
    features = len(rows[0])
    if isinstance(inputs := getattr(model, "inputs_", None), Inputs):
        inputs.check(features, column_names(X))
    shown = most_telling(rows, labels) if features > 2 else list(range(features))
    held = [mean(column) for column in transpose(rows)]
    view = View(rows, labels, sorted(set(labels)), name_features(X, names, features), shown, held)
    return view.including(getattr(model, "classes_", []))
