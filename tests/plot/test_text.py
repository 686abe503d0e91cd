import io
import math
import re
import sys
from types import SimpleNamespace

import pytest
from helpers import AND_Y, GRID, LI_HANG, XOR_Y, may_not_converge
from hypothesis import given
from hypothesis import strategies as st

import minineuron as mn
from minineuron import plot
from minineuron.plot.projection import of_features, segment
from minineuron.plot.shapes import Axis, Chart, Polyline, axis_over
from minineuron.support import text

values = st.floats(-1e250, 1e250)


def canvas(figure, **size):
    """Return the rows of the plotting area alone."""
    lines = figure.text(**size).splitlines()
    bottom = next(
        index
        for index, line in enumerate(lines)
        if line.lstrip().startswith("+-") or line.lstrip().startswith("++")
    )
    edge = lines[bottom].index("+")
    return [line[edge + 1 :] for line in lines[:bottom] if line[edge : edge + 1] in ("|", "+")]


def test_lines_are_clipped_to_the_window():
    window = of_features([], [], ["a", "b"]), Axis("a", 0, 100), Axis("b", 0, 100)
    assert segment(([1, 1], -150), *window) == [(50, 100), (100, 50)]
    assert segment(([2, 0], -1), *window) == [(0.5, 0), (0.5, 100)]
    assert segment(([1, 1], -500), *window) == segment(([0, 0], 1), *window) == []


def test_a_line_that_cannot_be_drawn_says_why_and_leaves_the_window_alone():
    flat, far, near = (
        plot.regions(mn.Neuron(w, -9), GRID, AND_Y) for w in ([0, 0], [1, 1], [6, 6])
    )
    assert "no boundary" in flat.text()
    assert "outside the window" in far.text()
    assert (far.panel.x, far.panel.y) == (near.panel.x, near.panel.y)


def test_points_land_in_their_corners_on_their_own_regions():
    rows = canvas(plot.regions(mn.gates.XOR, GRID, XOR_Y), width=20, height=16)
    assert "".join(filter(str.isdigit, "".join(rows))) == "1001"
    rows = canvas(plot.regions(mn.gates.AND, GRID, AND_Y), width=40, height=20)
    assert (rows[0][-1], rows[-1][0]) == (":", ".")


def test_a_network_has_regions_too():
    network = mn.Network([mn.Layer([[9, 9]], [-13], "sigmoid")])
    rows = canvas(plot.regions(network, GRID, ["no", "no", "no", "yes"]), width=40, height=20)
    assert (rows[0][-1], rows[-1][0]) == (":", ".")


def test_a_figure_is_not_changed_by_a_later_fit():
    model = mn.Perceptron().fit(GRID, AND_Y)
    figure = plot.regions(model, GRID, AND_Y)
    before = figure.text()
    model.fit(GRID, [1, 1, 1, 0])
    assert figure.text() == before


def test_odd_curves_are_drawn():
    assert [row for row in canvas(plot.curve([0, 0, 0]), width=20) if row] == ["*" * 16]
    assert "".join(canvas(plot.curve([5]))).strip() == "*"
    columns = {
        i
        for row in canvas(plot.curve([1, 2, math.nan, 2, 1]), width=43)
        for i, c in enumerate(row)
        if c == "*"
    }
    assert {0, 38} <= columns
    assert not columns & set(range(12, 27))


def test_epochs_get_whole_ticks_and_zero_has_no_sign():
    assert list(plot.curve([3, 2, 1]).panel.x.ticks(9).values()) == ["1", "2", "3"]
    assert "-0 " not in plot.curve([-0.004, 0, 0.004]).text()


def test_a_log_scale_spaces_powers_evenly_and_each_curve_has_a_mark():
    figure = plot.curve({"fast": [100, 1, 0.01], "slow": [100, 50, 0]}, log=True)
    assert figure.panel.y.place(1) == pytest.approx(0.5)
    assert figure.panel.y.name == "value (log scale)"
    assert "* fast   + slow" in figure.text()


@given(values, values, st.integers(2, 10))
def test_ticks_are_distinct_and_in_the_window(a, b, most):
    axis = axis_over("x", [a, b])
    ticks = axis.ticks(most)
    assert len(set(ticks.values())) == len(ticks) >= 2
    assert all(-0.01 <= axis.place(float(label)) <= 1.01 for label in ticks.values())


@given(
    st.lists(st.tuples(values, values, st.text(max_size=40)), min_size=1, max_size=9),
    st.integers(1, 120),
)
def test_a_plot_never_exceeds_its_width_or_holds_a_control_code(rows, width):
    X, y = [row[:2] for row in rows], [row[2] for row in rows]
    figures = plot.scatter(X, y, [y[0]] * 2, y[0]), plot.curve({y[0]: X[0]}), plot.heatmap(zip(*X))
    for figure in figures:
        for line in figure.text(width=width).split("\n"):
            assert text.width(line) <= width
            assert text.visible(line) == line
        for line in figure.text(width=width, colour=True).split("\n"):
            bare = re.sub(r"\x1b\[[\d;]+m", "", line)
            assert text.width(bare) <= width
            assert text.visible(bare) == bare


def test_a_plot_fits_the_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setenv("LINES", "20")
    lines = str(plot.scatter(GRID, XOR_Y)).splitlines()
    assert max(map(len, lines)) < 30
    assert len(lines) < 20


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "gbk"])
def test_any_console_can_print_a_plot(encoding, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    drawn = str(plot.scatter([[0, 0], [1, 1]], ["山鸢尾", "🌷"]))
    assert drawn.encode(encoding).decode(encoding) == drawn
    assert ("山鸢尾" in drawn) == (encoding == "gbk")


def test_the_plane_shows_each_rows_distance_from_it():
    figure = plot.plane(mn.Neuron([0, 3, 4], -5), [[9, 0, 0], [0, 1, 3], [4, 3, 4]], [0, 1, 1])
    heights = [[up for _, up in dots.points] for dots in figure.panel.dots]
    assert heights == [pytest.approx([-1]), pytest.approx([2, 4])]


def test_support_rows_and_prototypes_are_marked():
    dots = plot.regions(mn.DualPerceptron().fit(*LI_HANG), *LI_HANG).panel.dots
    assert [some.marked for some in dots] == [[(1, 1)], [(3, 3)]]
    drawn = "".join(canvas(plot.regions(mn.LVQ().fit(GRID, AND_Y), GRID, AND_Y)))
    assert (drawn.count("[0]"), drawn.count("[1]")) == (3, 1)


def test_a_fit_draws_the_models_curve_or_its_predictions():
    class Doubler:
        def predict(self, X):
            return [2 * row[0] for row in X]

    assert all(y == 2 * x for x, y in plot.fit(Doubler(), [[0], [1]], [0, 3]).panel.lines[0].points)
    assert plot.fit(Doubler(), [[1, 0], [2, 0]], [3, 5]).panel.dots[0].points == [(3, 2), (5, 4)]


def test_a_fit_with_several_outputs_has_a_mark_for_each():
    class Swapper:
        def predict(self, X):
            return [row[::-1] for row in X]

    dots = plot.fit(Swapper(), [[1, 2]], [[10, 20]]).panel.dots
    assert [some.points for some in dots] == [[(10, 2)], [(20, 1)]]


def test_patterns_are_folded_side_by_side():
    assert (
        plot.patterns([[1, 0, 0, 1], [1, 1, 0, 0]], 2).text().startswith("##..  ####\n..##  ....")
    )


def test_a_map_shows_each_units_commonest_label():
    som = mn.SOM(1, 2, standardize=False).fit([[0], [10]])
    som.points_ = [[0], [10]]
    dots = plot.map_labels(som, [[0], [1], [2], [10]], [*"abbc"]).panel.dots
    assert [some.points for some in dots] == [[], [(0, 0)], [(1, 0)]]


@may_not_converge
@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: plot.curve([]), "at least one value"),
        (lambda: plot.heatmap([[1, 2], [3]]), "Row 1 of grid"),
        (lambda: plot.scatter(GRID, AND_Y, names=["a"]), "1 name, but it must have 2"),
        (lambda: plot.regions(mn.Perceptron(), GRID, AND_Y), "not fitted"),
        (lambda: plot.regions(mn.LVQ().fit(GRID, AND_Y), [[1]], [0]), "fitted on 2"),
        (lambda: plot.regions(mn.MLPRegressor(), GRID, AND_Y), "plot.fit"),
        (lambda: plot.boundaries(mn.DualPerceptron("rbf"), GRID, XOR_Y), "no nonlinear kernel"),
        (lambda: plot.plane(mn.Perceptron().fit(GRID, XOR_Y), GRID, XOR_Y), "no boundary"),
        (lambda: plot.curve([1]).save("a.png"), ".svg or .txt"),
    ],
)
def test_what_cannot_be_drawn_is_an_error(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def test_show_prints_outside_a_notebook(capsys):
    figure = mn.plot.curve([3, 2, 1])
    figure.show()
    assert capsys.readouterr().out == f"{figure}\n"


def test_show_displays_the_picture_in_a_notebook(capsys, monkeypatch):
    ipython, shown, figure = pytest.importorskip("IPython"), [], mn.plot.curve([3, 2, 1])
    monkeypatch.setattr(ipython, "get_ipython", lambda: SimpleNamespace(kernel=None))
    monkeypatch.setattr("IPython.display.display", shown.append)
    figure.show()
    assert (shown, capsys.readouterr().out) == ([figure], "")


def test_wrong_rows_that_are_neighbours_share_their_brackets():
    # With 27 columns from -3 to 23, these wrong rows fall in columns 11, 13 and 14.
    X, y = [[0, 0], [20, 9], [8, 5], [10, 5], [11, 5]], [0, 0, 1, 1, 1]
    rows = canvas(plot.regions(lambda row: 0, X, y), width=31)
    assert [row.strip(".") for row in rows if "1" in row] == ["(1 11)"]


def test_in_colour_the_background_is_the_models_answer_and_a_wrong_row_is_red():
    drawn = plot.regions(mn.gates.OR, GRID, XOR_Y).text(colour=True).partition("+--")[0]
    blue, orange, red = (re.findall(f"48;5;{n}m([01])", drawn) for n in (111, 215, 124))
    assert (blue, orange, red) == (["0"], ["1", "1"], ["0"])
    assert "(" not in drawn


def test_a_line_to_a_distant_point_leaves_the_window_in_the_right_direction():
    line = Polyline("", [(0, 0), (2e200, 1e200)])  # half a step up for each step across
    chart = Chart("", Axis("x", 0, 8), Axis("y", 0, 8), lines=[line])
    rows = canvas(plot.Figure(chart), width=20, height=13)
    assert (rows[-1][0], rows[4][16], "".join(rows[:4])) == ("*", "*", "")  # 9 rows, 17 columns
