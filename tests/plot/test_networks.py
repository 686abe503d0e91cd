from xml.etree import ElementTree

import pytest
from helpers import AND_Y, GRID, MAZUR, XOR_Y, may_not_converge

import minineuron as mn
from minineuron import plot

XOR = mn.Network(  # OR, and not AND
    [mn.Layer([[1, 1], [1, 1]], [-0.5, -1.5], "step"), mn.Layer([[1, -2]], [-0.5], "step")]
)


def test_the_values_that_flow_are_the_textbooks():
    figure = plot.network(MAZUR, [0.05, 0.1])
    for drawing in figure.text(), figure.svg():
        for number in "0.15", "0.55", "0.35", "0.378", "0.593", "0.597", "0.751", "0.773":
            assert number in drawing


def test_the_names_may_be_an_array():
    names = pytest.importorskip("numpy").array(["sun", "rain"])
    assert plot.network(mn.gates.AND, names=names).panel.columns[0].names == ["sun", "rain"]


def test_a_wire_shows_its_weights_sign_and_size():
    root = ElementTree.fromstring(plot.network(mn.Neuron([1, -4], 0)).svg())
    weak, strong, *_ = root.findall(".//{*}path[@stroke-width][@opacity]")
    assert (weak.get("stroke-dasharray"), strong.get("stroke-dasharray")) == (None, "9 4")
    assert weak.get("stroke") != strong.get("stroke")
    assert float(strong.get("stroke-width")) > 2 * float(weak.get("stroke-width"))


def test_an_mlp_is_given_the_row_as_it_standardises_it():
    model = mn.MLPClassifier(max_epochs=3).fit([[10], [30]], ["low", "high"])
    inputs, _, output = plot.network(model, [40]).panel.columns
    assert (inputs.names, inputs.outputs) == (["x1 = 40"], [2])  # (40 - 20) / 10
    assert (output.names, output.outputs) == (["low"], [model.predict_proba([[40]])[0][1]])


@may_not_converge
@pytest.mark.parametrize(
    "model",
    [mn.Hebb(), mn.DualPerceptron(), mn.MulticlassPerceptron(), mn.OneVsRest(mn.Perceptron())],
)
def test_a_linear_model_is_one_layer_that_gives_its_scores(model):
    [score] = model.fit(GRID, AND_Y).decision_function([[2, 3]])
    outputs = plot.network(model, [2, 3]).panel.columns[1].outputs
    # With a unit for each of two classes, the score is how far the second is ahead.
    assert score == pytest.approx(outputs[0] if len(outputs) == 1 else outputs[1] - outputs[0])


def test_each_hidden_unit_has_a_panel_and_xor_is_separable_in_their_space():
    (either, both), [space] = plot.hidden_units(XOR, GRID, XOR_Y).panel.rows
    corners = [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert [value for _, value in either.shading.at(corners)] == [0, 1, 1, 1]
    assert [value for _, value in both.shading.at(corners)] == [0, 0, 0, 1]
    assert [dots.points for dots in space.dots] == [[(0, 0), (1, 1)], [(1, 0), (1, 0)]]
    assert [h1 - 2 * h2 for h1, h2 in space.lines[0].points] == pytest.approx([0.5, 0.5])
    assert "(0, 1) (1, 0)" in [words for _, words in space.captions]


def test_with_one_feature_a_hidden_unit_is_a_curve():
    net = mn.Network([mn.Layer([[2]], [-1], "relu"), mn.Layer([[1]], [0], "identity")])
    [[panel]] = plot.hidden_units(net, [[0], [1]], [0.5, 1.5]).panel.rows
    assert all(y == pytest.approx(max(0, 2 * x - 1)) for x, y in panel.lines[0].points)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: plot.network(mn.MLPClassifier()), "not fitted"),
        (lambda: plot.network(mn.Perceptron()), "not fitted"),
        (lambda: plot.network(mn.LVQ().fit(GRID, AND_Y)), "no layers"),
        (lambda: plot.network(MAZUR, [1]), "must have 2"),
        (lambda: plot.hidden_units(mn.Perceptron(), GRID, AND_Y), "no hidden units"),
        (lambda: plot.hidden_units(XOR, [[1]], [0]), "must have 2"),
    ],
)
def test_what_has_no_network_is_an_error(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


@pytest.mark.parametrize("standardize", [True, False])
def test_a_regressors_line_is_mentioned_if_it_has_one(standardize):
    model = mn.MLPRegressor(max_epochs=2, standardize=standardize).fit([[0], [1], [2]], [0, 1, 2])
    assert ("straight line" in " ".join(plot.network(model).panel.notes)) == standardize
