import math
import random
import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from helpers import AND_Y, GRID, XOR_Y, may_not_converge

import minineuron as mn
from minineuron import plot
from minineuron.plot.as_svg.outlines import outlines
from minineuron.plot.as_svg.primitives import COLOURS

pytestmark = may_not_converge


def noise(rows, features):
    rng = random.Random(0)
    return [[rng.gauss(0, 1) for _ in range(features)] for _ in range(rows)]


def area(loop):
    return abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise([*loop, loop[0]]))) / 2


def painted_class(svg, place, size):
    """Return the class whose colour the SVG paints at a point, by counting crossings."""
    x, y = place[0] * size[0], place[1] * size[1]
    for path in ElementTree.fromstring(svg).iterfind(".//{*}path[@opacity][@fill]"):
        crossings = 0
        for loop in path.get("d").split("z")[:-1]:
            numbers = list(map(float, re.findall(r"[-\d.]+", loop)))
            corners = list(zip(numbers[::2], numbers[1::2]))
            for (x0, y0), (x1, y1) in pairwise([*corners, corners[0]]):
                crossings += (y0 > y) != (y1 > y) and x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)
        if crossings % 2:
            return COLOURS.index(path.get("fill"))
    return None


def share_on_the_models_answer(figure, model, X, y):
    chart, svg, classes = figure.panel, figure.svg(), sorted(set(y))
    points = {label: iter(dots.points) for label, dots in zip(classes, chart.dots)}
    colours = [painted_class(svg, chart.place(next(points[label])), chart.size) for label in y]
    return sum(classes[c] == a for c, a in zip(colours, model.predict(X)) if c is not None) / len(X)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "model", [mn.MulticlassPerceptron(), mn.MLPClassifier(activation="identity")]
)
def test_the_colour_under_a_row_is_the_models_answer(model, classes):
    X = noise(120, 9)  # every feature counts, so no two of them will do
    y = [max(range(classes), key=lambda c: sum(row[c::classes])) for row in X]
    model.set_params(max_epochs=15).fit(X, y)
    figure = plot.regions(model, X, y)
    assert "weighted sums" in figure.panel.notes[0]
    assert share_on_the_models_answer(figure, model, X, y) >= 0.95


def test_where_no_plane_will_do_there_are_no_regions_but_still_rings():
    X = noise(100, 5)
    y = [math.prod(row) > 0 for row in X]
    figure = plot.regions(lambda row: math.prod(row) > 0, X, [not y[0], *y[1:]])
    assert figure.panel.shading is None
    assert "No regions are drawn" in figure.panel.notes[0]
    assert sum(len(dots.wrong) for dots in figure.panel.dots) == 1


def test_a_circle_is_drawn_round_but_unlike_units_fill_the_chart():
    chart = plot.regions(mn.gates.AND, [[0, 0], [6, 5]], [0, 1]).panel
    assert chart.size == (408, 340)  # 6 to 5
    assert plot.regions(mn.gates.AND, [[0, 0], [600, 5]], [0, 1]).panel.size == (480, 340)


def test_a_network_of_steps_has_its_first_layers_lines():
    net = mn.Network(
        [mn.Layer([[1, 1], [1, 1]], [-0.5, -1.5], "step"), mn.Layer([[1, -2]], [-0.5], "step")]
    )
    sums = [sum(end) for line in plot.regions(net, GRID, XOR_Y).panel.lines for end in line.points]
    assert sums == pytest.approx([0.5, 0.5, 1.5, 1.5])


def test_the_axes_pass_over_one_hot_columns():
    # "sex" separates the classes best, but has only two values.
    X = [[0, 1, 5], [0, 2, 9], [0, 4, 1], [1, 3, 6], [1, 5, 2], [1, 6, 8]]
    chart = plot.scatter(X, [0, 0, 0, 1, 1, 1], ["sex", "age", "fare"]).panel
    assert (chart.x.name, chart.y.name) == ("age", "fare")


def test_wrong_rows_are_ringed_in_both_drawings():
    figure = plot.regions(mn.gates.OR, GRID, XOR_Y)  # OR differs from XOR only at (1, 1)
    assert [dots.wrong for dots in figure.panel.dots] == [[(1, 1)], []]
    assert figure.text().count("(0)") == 1
    assert ">wrong<" in figure.svg()
    assert "wrong" not in plot.regions(mn.gates.AND, GRID, AND_Y).svg()


@pytest.mark.parametrize(
    "model",
    [
        lambda row: 1 / (1 + math.exp(-row[0])),
        lambda row: [1 / (1 + math.exp(row[0])), 1 / (1 + math.exp(-row[0]))],
        mn.Network([mn.Layer([[1, 0]], [0], "sigmoid")]),
    ],
)
def test_the_shade_deepens_with_the_probability(model):
    chart = plot.regions(model, [[-3, 0], [3, 1]], ["no", "yes"]).panel
    # The sigmoid of 0.2, 1, 2 and 3 is 0.55, 0.73, 0.88 and 0.95; the edges are 0.6, 0.75 and 0.9.
    places = [chart.place((x, 0.5)) for x in (-3, 0.2, 1, 2, 3)]
    assert chart.shades(places) == [(0, 3), (1, 0), (1, 1), (1, 2), (1, 3)]


def test_a_function_that_gives_neither_labels_nor_probabilities_is_refused():
    with pytest.raises(ValueError, match=r"2\.5, which is neither a label"):
        plot.regions(lambda row: 2.5 * row[0], GRID, AND_Y)


def test_a_tanh_output_changes_class_at_0():
    net = mn.Network([mn.Layer([[0.1, 0.1]], [-0.15], "tanh")])  # only 0.05 at (1, 1)
    assert not any(dots.wrong for dots in plot.regions(net, GRID, AND_Y).panel.dots)


def test_a_neuron_fires_for_the_plus_class():
    assert "wrong" not in plot.regions(mn.gates.AND, GRID, [*"---+"]).text()


def test_with_one_feature_the_classes_name_their_own_levels():
    assert plot.scatter([[1], [2]], ["no", "yes"]).panel.y.ticks(8) == {1: "no", 2: "yes"}


def test_classes_at_the_same_point_do_not_hide_each_other():
    svg = plot.scatter([[0, 0], [0, 0]], ["a", "b"]).svg()
    assert re.findall(r'd="M([\d.]+) 170m', svg) == ["234.5", "245.5"]  # 240, less and plus 5.5


def test_every_class_has_a_colour_of_its_own():
    assert len(set(COLOURS)) == plot.MOST_MARKS


def test_an_outline_follows_a_disc_and_the_hole_that_it_leaves():
    regions = outlines(lambda ps: [(math.dist(p, (0.5, 0.5)) < 0.25, 0) for p in ps], 400, 400)
    found = {(index, level): loops for index, level, loops in regions}
    disc = math.pi * 100**2
    assert list(map(area, found[1, 0])) == pytest.approx([disc], rel=0.01)
    assert sorted(map(area, found[0, 0])) == pytest.approx([disc, 400**2], rel=0.01)
