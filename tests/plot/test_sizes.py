"""Heatmaps, and the limits that keep every figure to a size that can be drawn."""

import math
import random
import re

import pytest

import minineuron as mn
from minineuron import plot


def test_a_scale_with_both_signs_has_0_in_its_middle():
    assert plot.heatmap([[-1, 0, 4]]).panel.shares() == [[3 / 8, 1 / 2, 1]]
    assert plot.heatmap([[1, 2, 5]]).panel.shares() == [[0, 1 / 4, 1]]


def test_values_are_written_unless_they_are_turned_off():
    grid = [[1, 3.25], [math.nan, 9]]
    for draw in plot.Figure.text, plot.Figure.svg:
        assert "3.25" in draw(plot.heatmap(grid))
        assert "3.25" not in draw(plot.heatmap(grid, values=False))


def test_a_confusion_matrix_brings_its_own_names():
    figure = plot.heatmap(mn.confusion_matrix(["cat", "cat", "dog"], ["cat", "dog", "dog"]))
    assert figure.text().splitlines()[:3] == [
        "                 predicted cat  predicted dog",
        "####   true cat              1              1",
        "..##   true dog              0              1",
    ]
    assert ">true dog<" in figure.svg()


def test_a_large_heatmap_is_averaged_in_blocks():
    figure = plot.heatmap([[0, 1] * 140] * 420)
    assert figure.panel.values == [[pytest.approx(0.5)] * 140] * 140
    assert "420 x 280, shown as means of 3 x 2" in figure.text()


def test_a_wide_network_shows_its_first_units():
    figure = plot.network(mn.Network([mn.Layer([[1] * 500] * 300, [0] * 300)]), [0] * 500)
    assert [len(units.names) for units in figure.panel.columns] == [24, 24]
    assert "Network 500-300" in figure.text()
    assert "first 24" in figure.svg()


def test_weights_that_do_not_fit_the_width_go_on_below():
    drawn = plot.network(mn.Neuron(list(range(101, 121)), 121)).text(width=40)
    assert re.findall(r"\+(\d+)", drawn) == [str(weight) for weight in range(101, 122)]


def test_a_heatmap_that_is_wider_than_the_text_is_averaged_too():
    drawn = plot.heatmap([[0, 2] * 30 + [4] * 60] * 2).text(width=60)
    assert drawn.splitlines()[:2] == ["." * 30 + "#" * 30, "1 .:-=+*%# 4"]
    assert "means of 2 x 2" in drawn


def test_a_long_curve_keeps_its_spike():
    values = [0.0] * 50_000
    values[12_345] = 7
    points = plot.curve(values).panel.lines[0].points
    assert len(points) <= 2000
    assert {(1, 0), (12_346, 7), (50_000, 0)} <= set(points)


def test_marks_are_large_when_few_and_hidden_ones_are_left_out():
    def radii(rows):
        rng = random.Random(0)
        X = [[rng.randrange(30), rng.randrange(30)] for _ in range(rows)]
        return list(map(float, re.findall(r" 0a([\d.]+)", plot.scatter(X).svg())))

    assert min(radii(4)) >= 8
    many = radii(5000)
    assert max(many) < 3
    assert len(many) <= 30 * 30


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: plot.curve([1]).text(width=10**9), "width is 1000000000.*500"),
        (lambda: plot.curve([1]).text(height=10**9), "height is 1000000000.*200"),
        (lambda: plot.heatmap([[0] * 10**5] * 10**5), "10,000,000,000 cells"),
        (lambda: plot.heatmap([[0, "1"]]), r"grid\[0\]\[1\] is '1'"),
        (
            lambda: plot.network(mn.Network([mn.Layer([[1]], [0])] * 11)),
            "11 layers to draw, and the limit is 10",
        ),
    ],
)
def test_too_large_a_figure_is_an_error(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
