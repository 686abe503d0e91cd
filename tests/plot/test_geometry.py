"""What is drawn lies where the model's own answers say that it should."""

import math
from itertools import combinations

import pytest
from helpers import GRID, LI_HANG, may_not_converge, python

import minineuron as mn
from minineuron import plot

pytestmark = may_not_converge

IRIS = mn.datasets.iris()
PETALS, SPECIES = [row[2:] for row in IRIS.X[::3]], IRIS.y[::3]
TWO = PETALS[17:], SPECIES[17:]
UNITS = [
    mn.Perceptron(0.3, 7, [1, -2], 0.5, standardize=True),
    mn.DualPerceptron(max_epochs=7, standardize=True),
    mn.Adaline(0.05, 7, activation="sigmoid", standardize=True),
    mn.Hebb(standardize=True),
]


def fitted(model, X, y, **settings):
    return type(model)(**model.get_params(deep=False) | settings).fit(X, y)


def bold(chart):
    [ends] = [line.points for line in chart.lines if line.kind == "bold"]
    return ends


def charts(figure):
    return [chart for row in figure.panel.rows for chart in row]


def test_the_perceptrons_surface_is_how_far_the_wrong_rows_are_on_the_wrong_side():
    chart = plot.loss_surface(mn.Perceptron(), [[1], [3]], [-1, 1]).panel
    x, y = chart.x, chart.y
    for w, b in ((x.value(i / 4), y.value(j / 4)) for i in range(5) for j in range(5)):
        expected = (max(0, w + b) + max(0, -(3 * w + b))) / 2
        assert chart.shading.at([(w, b)])[0][1] == pytest.approx(expected)
    [path] = chart.lines
    steps = mn.Perceptron().steps([[1], [3]], [-1, 1])
    assert path.points == [(0, 0), *((*step.weights, step.bias) for step in steps)]
    assert path.label == "path, to loss 0"


def test_an_mlps_path_runs_from_its_start_to_its_fitted_weights():
    X, y = [[-1], [0], [1], [2]], [0, 0, 1, 1]
    model = mn.MLPClassifier(hidden=(), max_epochs=30, standardize=False)
    [path] = plot.loss_surface(model, X, y).panel.lines
    [first] = next(model.events(X, y)).state.layers
    [last] = model.fit(X, y).network_.layers
    ends = [(layer.weights[0][0], layer.biases[0]) for layer in (first, last)]
    assert [path.points[0], path.points[-1]] == ends
    loss = sum(-math.log(chances[label]) for chances, label in zip(model.predict_proba(X), y)) / 4
    assert float(path.label.split()[-1]) == pytest.approx(loss, rel=0.01)


def test_two_classes_meet_where_their_scores_are_equal():
    model = mn.MulticlassPerceptron(0.5, 20, bias=[3, -1, 2], standardize=True)
    drawn = charts(plot.boundaries(model, PETALS, SPECIES))
    last = fitted(model, PETALS, SPECIES, keep="last")
    for chart, (a, b) in zip(drawn, combinations(range(3), 2), strict=True):
        for scores in last.decision_function(bold(chart)):
            assert scores[a] == pytest.approx(scores[b])


def test_each_class_meets_the_rest_where_its_score_is_0():
    model = mn.OneVsRest(mn.Adaline(max_epochs=5, standardize=True))
    drawn, last = charts(plot.boundaries(model, PETALS, SPECIES)), fitted(model, PETALS, SPECIES)
    for unit in 0, 2:
        scores = [row[unit] for row in last.decision_function(bold(drawn[unit]))]
        assert scores == pytest.approx([0, 0], abs=1e-9)
    # No line cuts off the middle species, and this one has left the rows altogether.
    corners = [drawn[1].point(place) for place in GRID]
    assert all(row[1] < 0 for row in last.decision_function(corners))
    assert "Epoch 5: The boundary lies outside the window." in drawn[1].notes


@pytest.mark.parametrize("unit", UNITS)
def test_the_regions_and_their_line_are_the_models(unit):
    model = fitted(unit, *TWO)
    chart = plot.regions(model, *TWO).panel
    assert model.decision_function(bold(chart)) == pytest.approx([0, 0], abs=1e-9)
    points = [chart.point((i / 6, j / 6)) for i in range(7) for j in range(7)]
    assert [model.classes_[index] for index, _ in chart.shading.at(points)] == model.predict(points)


@pytest.mark.parametrize("unit", UNITS)
def test_a_rows_height_over_the_plane_is_its_score_over_the_length_of_w(unit):
    model = fitted(unit, *TWO)
    heights = [up for dots in plot.plane(model, *TWO).panel.dots for _, up in dots.points]
    scores = model.decision_function(TWO[0])  # the rows are in order of class
    assert heights == pytest.approx([score / math.hypot(*model.weights_) for score in scores])


def test_with_one_feature_the_plane_still_shows_distances():
    chart = plot.plane(mn.Neuron([2], -4), [[-8], [5]], ["a", "b"]).panel
    assert [dots.points for dots in chart.dots] == [[(0, -10)], [(0, 3)]]
    assert chart.y.start < -10 < 3 < chart.y.end


def test_the_marked_rows_are_the_support_rows_and_the_prototypes():
    def marked(model):
        return sorted(p for dots in plot.regions(model, *LI_HANG).panel.dots for p in dots.marked)

    assert marked(mn.DualPerceptron().fit(*LI_HANG)) == [(1, 1), (3, 3)]
    model = mn.LVQ(1).fit(*LI_HANG)
    assert marked(model) == sorted(map(tuple, model.prototypes_))


def test_each_panel_and_frame_of_a_short_run_has_the_regions_of_its_update():
    model = mn.Adaline(0.5, 2, [0.5, 0.25], -0.1)
    drawn = charts(plot.boundaries(model, GRID, [-1, -1, -1, 1]))
    *frames, _ = plot.animation(model, GRID, [-1, -1, -1, 1]).frames
    steps = list(model.steps(GRID, [-1, -1, -1, 1]))
    for chart, step in zip(drawn + [charts(frame)[0] for frame in frames], 2 * steps, strict=True):
        neuron = mn.Neuron(step.weights, step.bias)
        assert [index for index, _ in chart.shading.at(GRID)] == list(map(neuron, GRID))
    assert list(map(neuron.net_input, bold(chart))) == pytest.approx([0, 0])


def test_a_fit_is_drawn_at_the_models_predictions():
    X, y = [[n] for n in range(12)], [n * n for n in range(12)]
    model = mn.MLPRegressor(max_epochs=5).fit(X, y)
    for chart in plot.fit(model, X, y).panel, charts(plot.animation(model, X, y))[0]:
        across, up = zip(*chart.lines[0].points)
        assert up == pytest.approx(model.predict([[value] for value in across]))
    wide = [[n, n % 3] for n in range(12)]
    [dots] = plot.fit(model.fit(wide, y), wide, y).panel.dots
    assert dots.points == list(zip(y, model.predict(wide)))


def test_a_map_is_drawn_at_its_prototypes_and_its_winners():
    som = mn.SOM(2, 3, max_epochs=3).fit(PETALS)
    [net] = charts(plot.animation(som, PETALS))[0].lines
    knots = {point for point in net.points if not math.isnan(point[0])}
    assert knots == {tuple(prototype) for row in som.prototypes_ for prototype in row}
    setosa = plot.map_labels(som, PETALS, SPECIES).panel.dots[0]
    assert {(row, column) for column, row in setosa.points} == set(som.predict(PETALS[:17]))
    assert plot.u_matrix(som).panel.values == som.u_matrix()


@pytest.mark.parametrize("first", ["import minineuron.plot.{}", "mn.plot.{}", "pass"])
def test_a_picture_is_its_function_whatever_was_imported_first(first):
    lines = ["import minineuron as mn"]
    for name in "animation", "boundaries":
        lines += [first.format(name), f"from minineuron.plot.{name} import {name} as function"]
        lines += [
            f"from minineuron.plot import {name}",
            f"print({name} is mn.plot.{name} is function)",
        ]
    assert python("-c", "\n".join(lines)).stdout.split() == ["True"] * 2
