import json
import re

import pytest
from helpers import AND_Y, GRID, may_not_converge

import minineuron as mn

IRIS = mn.datasets.iris()


@pytest.mark.parametrize("order", ["sweep", "shuffle"])
@pytest.mark.parametrize("unit", [1, 1000, 1e9])
def test_the_default_rate_is_stable_on_sorted_unscaled_rows(unit, order):
    X = [[unit * value for value in row] for row in IRIS.X[:100]]
    model = mn.Adaline(max_epochs=60, order=order).fit(X, IRIS.y[:100])
    assert model.score(X, IRIS.y[:100]) == 1
    assert max(model.training_.history) < 0.5  # the loss of answering 0


def test_a_rate_that_diverges_gets_an_error_with_one_that_does_not():
    for epochs in 1, 1000:
        with pytest.raises(ValueError, match=r"diverged in epoch \d") as caught:
            mn.Adaline(0.1, epochs).fit(IRIS.X[:100], IRIS.y[:100])
    safe = float(re.search(r"Use (\S+) or less", str(caught.value))[1])
    assert safe == 0.01  # the longest row has x.x + 1 = 84.48
    assert mn.Adaline(safe).fit(IRIS.X[:100], IRIS.y[:100]).training_.history[-1] < 0.1


@pytest.mark.parametrize("activation", ["identity", "sigmoid", "bipolar_sigmoid", "tanh"])
@pytest.mark.parametrize("pair", [(0, 1), (-1, 1), (0.1, 0.9), (2019, 2020), ("no", "yes")])
def test_every_activation_learns_and_with_any_labels(activation, pair):
    y = [pair[bit] for bit in AND_Y]
    assert mn.Adaline(activation=activation, max_epochs=200).fit(GRID, y).predict(GRID) == y


def test_labels_of_0_and_1_are_the_targets_and_the_line_is_drawn_at_a_half():
    model = mn.Adaline().fit([[0], [1]], [0, 1])
    assert (model.training_.stop, model.predict([[0.49], [0.51]])) == ("converged", [0, 1])
    assert [*model.weights_, model.bias_] == pytest.approx([1, 0], abs=1e-4)
    assert model.boundary()[1] == pytest.approx(-0.5, abs=1e-4)


def test_it_warns_when_unscaled_features_cost_it_rows():
    X, y = [[1000 + n] for n in range(20)], [-1] * 10 + [1] * 10
    with pytest.warns(
        mn.ConvergenceWarning, match="50% of the rows.*standardize=True it gets 100%"
    ):
        mn.Adaline().fit(X, y)


def test_without_its_half_the_loss_takes_steps_twice_as_long():
    step = next(mn.Adaline(0.2, loss="sum_of_squares").steps([[1, -1], [1, 1]], [-1, 1]))
    assert (step.weights, step.bias) == ([-0.4, 0.4], -0.4)


def test_hebb_keeps_a_fixed_bias():
    model = mn.Hebb(0.5, [1], 3, learn_bias=False).fit([[2], [4]], [1, -1])
    assert (model.weights_, model.bias_) == ([1 + 0.5 * 2 - 0.5 * 4], 3)


def test_a_negative_tie_fires_only_above_zero_in_training_prediction_and_export():
    model = mn.Perceptron(tie="negative", weights=[1, 1], bias=-1).fit(GRID, AND_Y)
    scope = {}
    exec(mn.to_python(model), scope)
    assert (model.training_.updates, model.predict(GRID)) == (0, AND_Y)
    assert list(map(scope["predict"], GRID)) == AND_Y


def test_the_edge_of_a_dead_zone_is_inside_it_on_paper():
    model = mn.Perceptron(weights=[0.1, 0.2], margin=0.3)  # in floats, 0.1 + 0.2 is over 0.3
    assert len(list(model.steps([[1, 1]], [1]))) == 1


@may_not_converge
def test_the_multiclass_perceptron_on_iris():
    model = mn.MulticlassPerceptron(order="shuffle", standardize=True, max_epochs=30)
    assert model.fit(IRIS.X, IRIS.y).score(IRIS.X, IRIS.y) > 0.95
    first = [sum(w * x for w, x in zip(model.weights_[0], IRIS.X[0])) + model.bias_[0]]
    assert model.decision_function(IRIS.X[:1])[0][:1] == pytest.approx(first)


def test_classes_that_an_exercise_does_not_show_must_be_named():
    start = [[1], [2], [3]]
    with pytest.raises(ValueError, match="a row of weights for each class, or set classes"):
        mn.MulticlassPerceptron(weights=start).fit([[1]], ["tech"])
    model = mn.MulticlassPerceptron(weights=start, classes=["sport", "art", "tech"])
    assert model.fit([[1]], ["tech"]).predict([[-1]]) == ["sport"]


@pytest.mark.parametrize(("name", "least"), [("adaline", 0.75), ("multiclass", 0.85)])
def test_each_trains_saves_predicts_and_exports_from_the_command_line(name, least, cli):
    status, output, _ = cli("train", "iris", "--model", name, "--save", "m.json", "--json")
    assert status == 0 and json.loads(output)["test_score"] > least
    assert cli("predict", "m.json", "iris")[1].splitlines()[1] == "setosa"
    assert "def predict" in cli("export", "m.json")[1]
    assert "Decision regions" in cli("train", "planes", "--model", name)[1]
