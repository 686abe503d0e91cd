from xml.etree import ElementTree

import pytest
from helpers import GRID, XOR_Y, may_not_converge
from hypothesis import given
from hypothesis import strategies as st

import minineuron as mn
from minineuron import plot

PLAIN_TAGS = {"svg", "title", "rect", "g", "path", "text", "animate"}


def parse(figure):
    elements = list(ElementTree.fromstring(figure.svg().encode()).iter())
    assert {element.tag.split("}")[1] for element in elements} <= PLAIN_TAGS
    return elements


def test_a_label_stays_text():
    label = '</text><script>alert("&")</script>'
    assert label in [element.text for element in parse(plot.scatter([[0, 0]], [label]))]


@given(st.text(st.characters()))
def test_any_text_makes_valid_svg(words):
    assert parse(plot.scatter([[0, 0]], [words], [words, words], words))
    assert parse(plot.network(mn.gates.AND, [0, 1], [words, words], words))


@may_not_converge
@pytest.mark.parametrize("features", [1, 2, 3, 4])
def test_every_kind_of_figure_draws_both_ways(features):
    iris = mn.datasets.iris()
    X, y = [row[-features:] for row in iris.X[40:60]], iris.y[40:60]
    dual, som = mn.DualPerceptron(standardize=True).fit(X, y), mn.SOM(3, 4).fit(X)
    mlp = mn.MLPClassifier(hidden=(3, 2), max_epochs=2).fit(X, y)
    figures = [
        plot.scatter(X),
        plot.regions(dual, X, y),
        plot.boundaries(dual, X, y),
        plot.plane(dual, X, y),
        plot.network(mlp, X[0]),
        plot.hidden_units(mlp, X, y),
        plot.loss_surface(mlp, X, y),
        plot.animation(mlp, X, y, validation=(X, y)),
        plot.animation(mn.MLPRegressor(max_epochs=2), X, range(20)),
        plot.animation(mn.SOM(3, 4, max_epochs=2), X, y),
        plot.fit(mn.MLPRegressor(max_epochs=2).fit(X, range(20)), X, range(20)),
        plot.curve([1, float("nan"), 3, 4], log=True),
        plot.heatmap([[float("nan")]]),
        plot.u_matrix(som),
        plot.map_labels(som, X, y),
    ]
    for figure in figures:
        assert parse(figure)
        assert "nan" not in figure.svg() + figure.text()
        for width in 1, 30, 200:
            assert max(map(len, figure.text(width).split("\n"))) <= width


def test_a_figure_saves_and_shows_in_a_notebook(tmp_path):
    figure = plot.scatter(GRID, XOR_Y)
    figure.save(tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text() == figure._repr_svg_()
