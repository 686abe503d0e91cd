"""What every model shares: settings that scikit-learn can read, an all-or-nothing fit, and a
memory of its inputs, so that new rows are treated as the old ones were."""

import math
import sys
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import wraps
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar, cast, get_args, get_origin

from minineuron.data.scaling import Standardizer
from minineuron.gates import Neuron
from minineuron.models.shared import training
from minineuron.models.shared.scores import accuracy
from minineuron.models.shared.training import Detail, EpochEnd, Event, OnEpoch, Training
from minineuron.quick_forms import sumprod
from minineuron.support import checks
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import Label, labels_for
from minineuron.support.text import some
from minineuron.vectors import Matrix, Vector, dot

Self = TypeVar("Self", bound="Model")
Fitted = TypeVar("Fitted", bound="Classifier")
Method = TypeVar("Method", bound=Callable[..., Any])


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`. As in scikit-learn, `hasattr` treats it as a plain no."""


class Classes(list[Label]):
    """A list that also has the one method of an array that scikit-learn's scorers call on it."""

    def tolist(self) -> list[Label]:
        return list(self)


def arrays_out(method: Method) -> Method:
    """Make a method that works on lists give an array when X is an array or a frame."""

    @wraps(method)
    def answer(model: "Model", X: Rows) -> Any:
        # scikit-learn takes scores to be for the classes in sorted order, whatever `classes_` says.
        is_scorer = sys._getframe(1).f_globals.get("__name__") == "sklearn.utils._response"
        if is_scorer and method.__name__ != "predict" and model.labels != sorted(model.labels):
            raise ValueError(f"scikit-learn would misread {model.labels}. Label them 0, 1, ...")
        return checks.like(X, method(model, checks.as_lists(X)))

    return cast(Method, answer)


@dataclass(frozen=True)
class Inputs:
    """How many features there are, their names if a frame gave any, their scaling and ranges."""

    features: int
    names: list[str] | None
    scaler: Standardizer | None
    ranges: list[list[float]] | None = None  # each feature's least, greatest and mean

    def points(self, X: Rows) -> list[list[float]]:
        """Check new rows, and return them in the units trained on."""
        rows = checks.check_rows(X)
        self.check(len(rows[0]), checks.column_names(X))
        return self.scale(rows)

    def scale(self, rows: list[list[float]]) -> list[list[float]]:
        return self.scaler.scale(rows) if self.scaler else rows

    def check(self, features: int, names: list[str] | None) -> None:
        checks.check_columns(features, names, self.features, self.names)

    def restore(self, points: Matrix) -> list[list[float]]:
        """Return points in the user's units."""
        return self.scaler.unscale(points) if self.scaler else [list(point) for point in points]

    def restore_line(self, neuron: Neuron) -> tuple[list[float], float]:
        """Return the weights and bias that give the same scores in the user's units."""
        if not self.scaler:
            return list(neuron.weights), neuron.bias
        # With a standard deviation s:  w * (x - mean) / s + b  =  (w / s) * x + (b - w / s * mean)
        raw = [weight / s for weight, s in zip(neuron.weights, self.scaler.spreads)]
        return raw, neuron.bias - dot(raw, self.scaler.means)


def learn_inputs(X: Rows, standardize: bool) -> tuple[Inputs, list[list[float]]]:
    """Check training rows. Return what to remember, and the points to train on."""
    rows = checks.check_rows(X)
    scaler = Standardizer.of(rows) if standardize else None
    shares = [1 / len(rows)] * len(rows)  # a plain sum could overflow
    ranges = [[min(column), max(column), sumprod(column, shares)] for column in zip(*rows)]
    inputs = Inputs(len(rows[0]), checks.column_names(X), scaler, ranges)
    return inputs, inputs.scale(rows)


def check_results(results: list[float]) -> list[float]:
    """Return one result for each row, unless the arithmetic overflowed on the way."""
    for index, result in enumerate(results):
        if not math.isfinite(result):
            raise ValueError(
                f"The numbers in row {index} are too large: the model's sums overflow. "
                "Check their units against those of the training rows."
            )
    return results


def finite(value: float) -> float:
    """Return a number from training, unless it overflowed."""
    if not math.isfinite(value):
        raise ValueError(
            "The model's sums overflowed: the numbers are too large. "
            "Standardise them (standardize=True), or lower the learning rate."
        )
    return value


@dataclass(eq=False)
class Model:
    """Settings are given when a model is made, by name or in order, and are checked by `fit`.

    What `fit` learns has a name that ends in "_".
    """

    role: ClassVar[Literal["classifier", "regressor", None]] = "classifier"
    binary: ClassVar[bool] = False  # whether it is limited to two classes
    several: ClassVar[bool] = False  # whether it can learn several outputs

    inputs_: Inputs = field(init=False, repr=False)

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """Return the settings. With `deep`, a model inside this one adds its own, as "outer__x"."""
        settings = {item.name: getattr(self, item.name) for item in fields(self) if item.init}
        for name, value in list(settings.items()):
            if deep and isinstance(value, Model):
                settings |= {f"{name}__{key}": inner for key, inner in value.get_params().items()}
        return settings

    def set_params(self: Self, **settings: object) -> Self:
        """Change settings, for the next `fit`."""
        for key in sorted(settings):  # so a new inner model comes before its own settings
            if key not in self.get_params():
                raise ValueError(
                    f"{type(self).__name__} has no setting {key!r}. "
                    f"Choose from {some(self.get_params(), most=30)}."
                )
            outer, _, name = key.rpartition("__")
            setattr(getattr(self, outer) if outer else self, name, settings[key])
        return self

    def check_settings(self) -> None:
        """Check each setting that is a choice, a flag or a whole number, by its annotation."""
        for item in filter(lambda item: item.init, fields(self)):
            name, value = item.name, getattr(self, item.name)
            kind = item.type
            if value is not None and get_args(kind)[1:] == (type(None),):  # such as int | None
                kind = get_args(kind)[0]
            if get_origin(kind) is Literal:
                checks.check_choice(name, value, kind)
            elif kind is bool:
                checks.check_flag(name, value)
            elif kind is int:  # one of NumPy's is replaced, since `random` would refuse it
                least = 0 if name == "seed" else 1
                setattr(self, name, checks.check_whole(name, value, least))

    def begin(self, X: Rows, standardize: bool) -> list[list[float]]:
        """Check the settings and the rows, and return the points to train on."""
        self.check_settings()
        self.inputs_, points = learn_inputs(X, standardize)
        return points

    def fitted_on(self: Self, X: Rows) -> Self:
        """End a fit. After one on an array or a frame, `classes_` is an array too."""
        if self.role == "classifier":
            vars(self)["classes_"] = checks.like(X, Classes(self.labels))
        return self

    @property
    def labels(self) -> list[Any]:
        """A classifier's `classes_`, always as a plain list."""
        return checks.listed(getattr(self, "classes_", []), "classes_")

    @property
    def n_features_in_(self) -> int:
        return self.inputs_.features

    def __sklearn_tags__(self) -> Any:
        """Tell scikit-learn what kind of model this is. Only it asks, so it is already imported."""
        utils = sys.modules["sklearn.utils"]
        tags = utils.Tags(self.role, utils.TargetTags(bool(self.role), multi_output=self.several))
        if self.role == "classifier":
            tags.classifier_tags = utils.ClassifierTags(False, not self.binary, self.several)
        elif self.role == "regressor":
            tags.regressor_tags = utils.RegressorTags()
        return tags

    def events(self, X: Rows, y: Values, detail: Detail = "epochs") -> Iterator[Event]:
        """Fit, and pause at each event: see training.py."""
        raise ValueError(f"A {type(self).__name__} does not learn epoch by epoch.")

    def end_epoch(self, run: Training) -> EpochEnd:
        """Keep the record so far in `training_`. A run that has reached max_epochs is over."""
        if run.stop == "running" and run.epochs == vars(self)["max_epochs"]:
            run = replace(run, stop="max_epochs")
        vars(self)["training_"] = run
        return EpochEnd(run.epochs, run)

    def copy_for(self: Self, y: Values) -> Self:
        """Return an unfitted model with these settings, to watch as it learns these targets."""
        return replace(self)

    def follow(self, events: Iterator[Event], on_epoch: OnEpoch | None) -> None:
        """Read this model's events to their end. If the run fails, put back the previous fit."""
        before = dict(vars(self))
        try:
            for event in events:
                if isinstance(event, training.Diverged):
                    raise ValueError(event.message)
                if on_epoch and isinstance(event, EpochEnd):
                    on_epoch(event.epoch, event.training.history[-1])
        except BaseException:
            self.__dict__ = before
            raise

    if not TYPE_CHECKING:  # a type checker that saw this would allow any misspelt name

        def __getattr__(self, name: str) -> object:
            if name.endswith("_") and not name.startswith("_") and "inputs_" not in vars(self):
                kind = type(self).__name__
                raise NotFittedError(f"This {kind} is not fitted yet. Call fit first.")
            return object.__getattribute__(self, name)


@dataclass(eq=False)
class Classifier(Model, ABC):
    """A model that gives one label for each row."""

    classes_: list[Label] = field(init=False, repr=False)

    def fit(self: Fitted, X: Rows, y: Values, on_epoch: OnEpoch | None = None) -> Fitted:
        self.follow(self.events(X, y, "epochs" if on_epoch else "result"), on_epoch)
        if message := self.warning():
            warnings.warn(message, training.ConvergenceWarning, stacklevel=2)
        return self.fitted_on(X)

    def each_update(self, X: Rows, y: Values) -> Iterator[tuple[training.Visit[Any], Vector]]:
        """Fit a copy, and yield each update with its row, in the units trained on."""
        rows = checks.check_rows(X)
        labels = labels_for(rows, y)
        trial = self.copy_for(labels)
        for visit in training.visits(trial.events(rows, labels, "updates")):
            yield visit, trial.inputs_.scale([rows[visit.index]])[0]

    def warning(self) -> str:
        """Say what went wrong and what to try, if training ended badly."""
        return ""

    @abstractmethod
    def predict(self, X: Rows) -> list[Label]: ...

    def score(self, X: Rows, y: Values) -> float:
        """Return the share of rows predicted right."""
        return accuracy(y, self.predict(checks.as_lists(X)), self.labels)
