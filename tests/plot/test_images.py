import xml.etree.ElementTree as ET

import pytest

import minineuron as mn
from minineuron import plot

ROWS = [[9, 0, 0, 9], [0, 9, 9, 0], [9, 9, 0, 0]]


class Always:
    def predict(self, X):
        return ["a"] * len(X)


def tiles(figure):
    return {tile.title: tile.values for row in figure.panel.rows for tile in row}


def test_rows_are_folded_line_by_line_on_one_scale():
    figure = plot.images([[7, 0, 0, 0, 0, 7], [0, 3, 0, 0, 0, 0]], ["a", "b"], width=3)
    assert figure.text().split("\n") == [
        "a       b",
        "##....  ..==..",
        "....##  ......",
        "0 .:-=+*%# 7",
    ]


def test_only_the_wrong_rows_are_drawn_with_both_labels():
    figure = plot.mistakes(Always(), ROWS, ["a", "<b>", "a"])
    assert tiles(figure) == {"<b>, read as a": [[0, 9], [9, 0]]}
    assert "<b>, read as a" in " ".join(ET.fromstring(figure.svg()).itertext())
    perfect = plot.mistakes(Always(), ROWS, ["a"] * 3)
    assert perfect.text() == "0 mistakes in 3 rows" and "0 mistakes" in perfect.svg()


@pytest.mark.parametrize(
    "model",
    [
        lambda row: "b" if row[0] else "a",
        mn.Network([mn.Layer([[1, 0, 0, 0]], [-1], "sigmoid")]),
        mn.Neuron([1, 0, 0, 0], -1),
    ],
)
def test_a_function_or_a_network_has_mistakes_too(model):
    # Each one says b where the first pixel is dark, as it is in the first row and the last.
    assert tiles(plot.mistakes(model, ROWS, ["b", "a", "a"])) == {"a, read as b": [[9, 9], [0, 0]]}


def test_each_first_layer_unit_has_its_weights_in_the_pixels_places():
    net = mn.Network([mn.Layer([[1, 2, 3, 4], [0, 0, -4, 0]], [0, 0]), mn.Layer([[1, 1]], [0])])
    assert tiles(plot.weights(net)) == {"h1": [[1, 2], [3, 4]], "h2": [[0, 0], [-4, 0]]}
    assert "-4 @=-.+*# 4" in plot.weights(net).text()
    assert list(tiles(plot.weights(mn.MulticlassPerceptron().fit(ROWS, list("abc"))))) == [*"abc"]


def test_it_says_when_some_are_left_out():
    figure = plot.images(ROWS, [1, 2, 3], most=2)
    assert list(tiles(figure)) == ["1", "2"] and "first 2 of 3" in figure.text()


@pytest.mark.parametrize("width", [9, 30, 78])
def test_large_images_fit_any_width(width):
    drawn = plot.images([list(range(784))] * 3, [1, 2, 3]).text(width)
    assert max(map(len, drawn.split("\n"))) <= width and "#" in drawn


@pytest.mark.parametrize(
    ("labels", "marks"), [("AB", "BA"), ([3, 7], "73"), ([-1, 1], "xo"), (["?", "a"], "xo")]
)
def test_a_class_of_one_character_is_drawn_as_itself_if_nothing_else_looks_like_it(labels, marks):
    lines = plot.scatter([[0, 0], [1, 1]], list(labels)).text().split("\n")[1:-4]
    assert "".join(line[6:].strip() for line in lines) == marks


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: plot.images([[1, 2, 3]]), "3 pixels do not fold into a square"),
        (lambda: plot.images(ROWS, width=3), "lines of 3"),
        (lambda: plot.mistakes(mn.MLPRegressor(), ROWS, [1, 2, 3]), "not a classifier"),
        (lambda: plot.mistakes(Always(), ROWS, [1, 2, 3]), "the model predicts"),
        (lambda: plot.weights(mn.LVQ()), "no layers of weights"),
    ],
)
def test_what_makes_no_image_is_an_error(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
