"""What every classifier promises."""

import copy
import math
import pickle

import pytest
from helpers import AND_Y, GRID, may_not_converge
from hypothesis import given
from hypothesis import strategies as st

import minineuron as mn
from minineuron.models.shared.scores import accuracy

NAN = float("nan")


@pytest.fixture(
    params=[
        mn.Perceptron(),
        mn.DualPerceptron(),
        mn.OneVsRest(mn.Perceptron()),
        mn.MulticlassPerceptron(),
        mn.Adaline(),
        mn.MLPClassifier(),
        mn.LVQ(),
    ],
    ids=lambda model: type(model).__name__,
)
def model(request):
    return copy.deepcopy(request.param)


@pytest.mark.parametrize(
    "pair", [(0, 1), (-1, 1), (2, 4), (False, True), ("no", "yes"), (0.5, 1.5)]
)
def test_labels_come_back_as_given(model, pair):
    y = [pair[bit] for bit in AND_Y]
    assert repr(model.fit(GRID, y).predict(GRID)) == repr(y)
    assert model.classes_ == list(pair)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0], [1]], [1, 1], "only one class"),
        ([], [], "no rows"),
        ([[0, 1], [1]], [0, 1], "Row 1 of X has 1 columns, but row 0 has 2"),
        ([[0], [1]], [0], "2 rows but y has 1"),
        ([[0, 1], [NAN, 1]], [0, 1], r"row 1, column 0\) is nan"),
        ([[0, math.inf], [0, 1]], [0, 1], r"row 0, column 1\) is inf"),
        ([[0], ["1"]], [0, 1], r"row 1, column 0\) is '1'"),
        ([[0], [None]], [0, 1], "is None"),
        ([[0], [10**400]], [0, 1], "row 1"),
        (["01", "10"], [0, 1], "must be a list"),
        ([[0], [1]], [0, NAN], r"y\[1\]"),
        ([[0], [1]], [0, "a"], "all numbers or all text"),
        ([[0], [1]], [0, [1]], "one label"),
    ],
)
def test_bad_training_data_is_named(model, X, y, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, y)


def test_bad_rows_to_predict_are_named(model):
    with pytest.raises(ValueError, match="not fitted"):
        model.predict(GRID)
    model.fit(GRID, AND_Y)
    with pytest.raises(ValueError, match="3 features, but the model was fitted on 2"):
        model.predict([[1, 1, 1]])
    with pytest.raises(ValueError, match=r"write \[\[1, 1\]\]"):
        model.predict([1, 1])


def test_other_names_for_the_classes_are_an_error_but_a_rare_class_is_just_wrong(model):
    model.fit(GRID, AND_Y)
    with pytest.raises(ValueError, match="labels do not fit"):
        model.score(GRID, [-1, -1, -1, 1])
    assert model.score(GRID, [0, 0, 7, 1]) == 0.75


def test_one_rare_class_in_place_of_another_is_just_wrong():
    assert accuracy([*"aaaabbbbd"], [*"aaaabbbbc"], classes=[*"abc"]) == 8 / 9


def test_a_constant_column_is_harmless(model):
    X = [[*row, 0.1] for row in GRID]
    assert model.fit(X, AND_Y).predict(X) == AND_Y


@may_not_converge
def test_huge_values_give_a_result_or_a_clear_error(model):
    X = [[1e200 * value for value in row] for row in GRID]
    if isinstance(model, (mn.MLPClassifier, mn.LVQ)):
        assert model.fit(X, AND_Y).predict(X) == AND_Y
    else:
        with pytest.raises(ValueError, match="overflow"):
            model.fit(X, AND_Y)


def test_a_second_fit_starts_afresh_and_a_pickle_keeps_it(model):
    first = copy.deepcopy(model).fit(GRID, AND_Y)
    second = pickle.loads(pickle.dumps(model.fit([[5], [9]], ["a", "b"]).fit(GRID, AND_Y)))
    assert (second.training_, second.predict(GRID)) == (first.training_, AND_Y)
    assert repr(second) == repr(first)


def test_the_callback_hears_of_each_epoch(model):
    heard = []
    model.fit(GRID, AND_Y, on_epoch=lambda *news: heard.append(news))
    assert heard == list(enumerate(model.training_.history, start=1))


@may_not_converge
def test_inside_the_callback_the_model_is_as_that_epoch_left_it(model):
    iris = mn.datasets.iris()
    X, y, seen = iris.X[50:], iris.y[50:], []
    unit = getattr(model, "model", model)
    if hasattr(unit, "keep"):
        unit.keep = "last"
    unit.max_epochs = 3
    model.fit(GRID, AND_Y).fit(
        X, y, on_epoch=lambda *_: seen.append((model.score(X, y), copy.copy(model)))
    )
    assert (len(seen), seen[-1][0]) == (3, model.score(X, y))
    assert seen[0][1].training_.updates < model.training_.updates
    assert all(snapshot.score(X, y) == score for score, snapshot in seen)


def test_a_fit_that_fails_leaves_the_last_one_whole(model):
    def interrupt(*_):
        raise KeyboardInterrupt

    model.fit(GRID, AND_Y)
    with pytest.raises(KeyboardInterrupt):
        model.fit([[0], [1]], ["a", "b"], on_epoch=interrupt)
    assert model.predict(GRID) == AND_Y


def test_settings_can_be_read_and_changed(model):
    name = "model__seed" if isinstance(model, mn.OneVsRest) else "seed"
    assert model.set_params(**{name: 7}).get_params()[name] == 7
    assert repr(type(model)(**model.get_params(deep=False))) == repr(model)
    with pytest.raises(ValueError, match=r"no setting 'sead'.*seed"):
        model.set_params(sead=7)


@pytest.mark.parametrize("names", [["a", "b", "c"], [0, 1, 2]])
def test_fitted_on_two_species_and_scored_on_the_last_two(names):
    X, y = mn.datasets.iris().X, [name for name in names for _ in range(50)]
    assert mn.Perceptron().fit(X[:100], y[:100]).score(X[50:], y[50:]) == 0.5


@may_not_converge
@given(st.lists(st.lists(st.floats(-9, 9), min_size=2, max_size=2), min_size=4, max_size=4))
def test_inputs_are_never_changed(X):
    y, before = list(AND_Y), copy.deepcopy(X)
    for kind in mn.Perceptron, mn.DualPerceptron, mn.MLPClassifier, mn.MLPRegressor, mn.LVQ:
        kind(max_epochs=3, standardize=False).fit(X, y).predict(X)
    mn.SOM(2, 2, "online", max_epochs=2, standardize=False).fit(X)
    mn.train_test_split(X, y)
    mn.separability(X, y)
    assert (X, y) == (before, AND_Y)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (mn.Perceptron(order="random"), "one of 'sweep', 'restart', 'shuffle'"),
        (mn.Perceptron(learning_rate=0), "learning_rate is 0"),
        (mn.Perceptron(max_epochs=2.5), "whole number"),
        (mn.Perceptron(weights=[1]), "1 number, but it must have 2: one for each feature"),
        (mn.DualPerceptron("gauss"), "kernel is 'gauss'"),
        (mn.MLPClassifier(hidden=(0,)), "hidden size is 0"),
        (mn.MLPClassifier(hidden=(9999, 9999)), "fewer units"),
        (mn.MLPClassifier(learning_rate=NAN), "finite"),
        (mn.LVQ(learning_rate=2), "1 or less"),
        (mn.OneVsRest(mn.Perceptron), r"takes Perceptron\(\)"),
    ],
)
def test_bad_settings_are_named(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(GRID, AND_Y)


def test_ids_are_not_taken_for_classes(model):
    with pytest.raises(ValueError, match="1,001 classes"):
        model.fit([[0]] * 1001, [f"id {n}" for n in range(1001)])
