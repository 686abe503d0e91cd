"""The pictures that train a copy of a model: boundaries, loss_surface and animation."""

import copy
import random
from xml.etree import ElementTree

import pytest
from helpers import AND_Y, GRID, LI_HANG, XOR_Y, may_not_converge

import minineuron as mn
from minineuron import plot

pytestmark = may_not_converge

THREE = [[0, 0], [5, 0], [0, 5]], ["a", "b", "c"]


def panels(figure):
    board = figure.panel
    return [chart for row in board.rows for chart in row] if hasattr(board, "rows") else [board]


@pytest.mark.parametrize("kind", [mn.Perceptron, mn.DualPerceptron])
def test_each_update_of_the_textbook_run_has_a_panel_with_its_row_and_line(kind):
    charts = panels(plot.boundaries(kind(), *LI_HANG))
    rows = [1, 3, 3, 3, 1, 3, 3]
    assert [c.title for c in charts] == [f"Update {n}, for row {r}" for n, r in enumerate(rows, 1)]
    marked = [point for chart in charts for dots in chart.dots for point in dots.marked]
    assert marked == [(3, 3) if row == 1 else (1, 1) for row in rows]
    # (w1, w2, b) goes (3,3,1) (2,2,0) (1,1,-1) (0,0,-2) (3,3,-1) (2,2,-2) (1,1,-3), so (1, 1)
    # scores 7, 4, 1, -2, 5, 2 and -1. The last line is x1 + x2 = 3.
    assert [chart.shading.at([(1, 1)])[0][0] for chart in charts] == [1, 1, 1, 0, 1, 1, 0]
    assert list(map(sum, charts[6].lines[0].points)) == pytest.approx([3, 3])
    assert charts[3].notes == ["There is no boundary: every weight is 0."]


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (mn.Perceptron(classes=[1, 0]), AND_Y),
        (mn.Perceptron(tie="negative"), AND_Y),
        (mn.Perceptron(weights=[-1, -1]), ["+"] * 4),
    ],
)
def test_the_last_panel_has_the_fitted_models_own_answers(model, y):
    chart = panels(plot.boundaries(model, GRID, y))[-1]
    shaded = [chart.dots[index].label for index, _ in chart.shading.at(GRID)]
    assert shaded == list(map(str, model.fit(GRID, y).predict(GRID)))


def test_xor_has_four_panels_although_its_epoch_ends_where_it_began():
    assert len(panels(plot.boundaries(mn.Perceptron(), GRID, XOR_Y))) == 4


@pytest.mark.parametrize("kind", [mn.Perceptron, mn.DualPerceptron, mn.Adaline, mn.Hebb])
def test_the_bold_line_is_the_fitted_models_in_the_users_units(kind):
    iris = mn.datasets.iris()
    X, y = [row[:2] for row in iris.X[:100]], iris.y[:100]
    last = panels(plot.boundaries(kind(standardize=True), X, y))[-1]
    [bold] = [line for line in last.lines if "bold" in line]
    scores = kind(standardize=True).fit(X, y).decision_function(bold.points)
    assert scores == pytest.approx([0, 0], abs=1e-9)


def test_several_classes_get_a_chart_for_each_line():
    def titles(model):
        return [chart.title for row in plot.boundaries(model, *THREE).panel.rows for chart in row]

    assert titles(mn.MulticlassPerceptron()) == ["a against b", "a against c", "b against c"]
    assert titles(mn.OneVsRest(mn.Perceptron())) == [f"{c} against the rest" for c in "abc"]


def test_the_surface_is_the_loss_and_the_path_is_the_updates():
    chart = plot.loss_surface(mn.Adaline(0.1, max_epochs=1), [[0], [1], [2]], [1, 3, 5]).panel
    [path] = chart.lines
    # The errors are 1, then 3 - 0.1 = 2.9, then 5 - (2 * 0.29 + 0.39) = 4.03.
    expected = [(0, 0), (0, 0.1), (0.29, 0.39), (1.096, 0.793)]
    assert path.points == [pytest.approx(point) for point in expected]
    # At w = 1, b = 0 the errors are 1, 2 and 3.
    assert chart.shading.at([(1, 0)])[0][1] == pytest.approx((1 + 4 + 9) / 2 / 3)


@pytest.mark.parametrize("wild", [1.1, 100, 1e200])
def test_a_diverging_path_leaves_a_window_that_still_shows_the_others(wild):
    models = {"calm": mn.Adaline(0.1, max_epochs=10), "wild": mn.Adaline(wild, max_epochs=10)}
    figure = plot.loss_surface(models, [[-1], [0.5], [1], [2]], [-1, -1, 1, 1])
    assert "Diverged: wild." in figure.text()
    assert figure.panel.x.end - figure.panel.x.start < 10
    assert "nan" not in figure.svg()


def shown_at(svg, share):
    """Return the titles that an SVG shows, that share of the way through its animation."""
    titles = []
    for group in ElementTree.fromstring(svg).iterfind(".//{*}g[@display]"):
        times, values = (group[0].get(name).split(";") for name in ("keyTimes", "values"))
        state = [value for time, value in zip(times, values) if float(time) <= (share or 0)][-1]
        if (group.get("display") if share is None else state) == "inline":
            titles += [words for words in group.itertext() if " of " in words]
    return titles


def test_one_frame_shows_at_a_time_and_a_still_viewer_sees_the_last():
    film = plot.animation(mn.Perceptron(), *LI_HANG)
    svg, titles = film.svg(), [frame.panel.title for frame in film.frames]
    # w = (3, 3), b = 1 takes (1, 1) for positive; the run makes 7 updates in 6 epochs.
    assert (titles[0], titles[-1]) == ("Update 1 of 7: 1 row wrong", "Epoch 6 of 6: 0 rows wrong")
    seen = [shown_at(svg, step / 50) for step in range(50)]
    assert list(dict.fromkeys(title for [title] in seen)) == titles
    assert shown_at(svg, None) == titles[-1:]
    assert film.text() == film.frames[-1].text()
    assert not any(word in svg for word in ("<script", "<style", " id=", "href"))


def test_a_frame_shows_the_model_as_it_was_then():
    iris = mn.datasets.iris()
    X = [row[:2] for row in iris.X]
    first = plot.animation(mn.OneVsRest(mn.Adaline(max_epochs=9)), X, iris.y).frames[0]
    early = mn.OneVsRest(mn.Adaline(max_epochs=1)).fit(X, iris.y)
    assert first.panel.title.endswith(f" {round(150 * (1 - early.score(X, iris.y)))} rows wrong")


def test_a_run_that_never_settles_says_that_its_last_frame_is_not_its_last_epoch():
    assert "back to the best" in plot.animation(mn.Perceptron(), GRID, XOR_Y).panel.title
    assert "best" not in plot.animation(mn.Perceptron(keep="last"), GRID, XOR_Y).panel.title


def test_the_count_of_wrong_rows_is_of_them_all_and_not_of_those_shown():
    # Equal rows get one answer, so 250 of these 1,000 are wrong at best, and 750 at worst.
    film = plot.animation(mn.Hebb(), [[1]] * 1000, [1, 1, 1, 0] * 250)
    assert film.panel.title.endswith("250 rows wrong")


def test_an_mlp_is_shown_before_it_trains():
    first = plot.animation(mn.MLPClassifier(max_epochs=2), GRID, XOR_Y).frames[0]
    assert first.panel.title.startswith("Before training")
    assert first.panel.rows[0][1].lines[0].points == []


def test_adaline_can_be_watched_fitting_numbers_and_diverging():
    X, y = [[-1], [0], [1], [2]], [-1, 1, 3, 5]
    [line] = plot.animation(mn.Adaline(0.1), X, y).panel.rows[0][0].lines
    assert all(up == pytest.approx(2 * across + 1, abs=1e-3) for across, up in line.points)
    for draw in plot.animation, plot.boundaries:
        assert "diverge" in draw(mn.Adaline(1.1, max_epochs=10), X, [0, 0, 1, 1]).text()


def test_a_busy_animation_stays_under_500_kb():
    rng = random.Random(0)
    X = [[rng.random(), rng.random()] for _ in range(600)]
    film = plot.animation(mn.SOM(25, 25, max_epochs=36), X[:30])
    assert 300_000 < len(film.svg().encode()) < 500_000
    assert "Showing 400 of 600 rows." in plot.animation(mn.SOM(2, 2, max_epochs=1), X).text()


@pytest.mark.parametrize("draw", [plot.boundaries, plot.loss_surface, plot.animation])
def test_the_model_is_left_as_it_was(draw):
    for model in mn.Perceptron(), mn.Perceptron().fit(GRID, [1, 1, 1, 0]):
        before = copy.deepcopy(vars(model))
        draw(model, iter(GRID), iter(AND_Y))
        assert vars(model) == before


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: plot.boundaries(mn.Perceptron(), *THREE), r"OneVsRest\(Perceptron"),
        (lambda: plot.boundaries(mn.Perceptron(learning_rate=0), *LI_HANG), "above 0"),
        (lambda: plot.loss_surface(mn.LVQ(), GRID, AND_Y), "needs an Adaline"),
        (
            lambda: plot.loss_surface({1: mn.Adaline(), 2: mn.Perceptron()}, GRID, AND_Y),
            "different losses",
        ),
        (lambda: plot.loss_surface(dict.fromkeys("ab", mn.MLPClassifier()), GRID, AND_Y), "one by"),
        (lambda: plot.animation(mn.gates.AND, GRID, AND_Y), "does not learn"),
        (lambda: plot.animation(mn.Hopfield(), GRID), "does not learn"),
        (lambda: plot.animation(mn.LVQ(), GRID), "Give y"),
        (lambda: plot.animation(mn.MLPClassifier(), GRID, GRID), "one label for each row"),
        (lambda: plot.animation(mn.LVQ(), GRID, AND_Y, validation=(GRID, AND_Y)), "Only an MLP"),
    ],
)
def test_what_cannot_be_followed_is_an_error(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
