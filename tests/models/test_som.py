import math

import pytest
from helpers import flat

import minineuron as mn
from minineuron.models.som import batch_step, online_step, pulls


def test_an_online_pass_worked_by_hand():
    prototypes = [[0.2, 0.6, 0.5, 0.9], [0.8, 0.4, 0.7, 0.3]]
    for row in [1, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 1]:
        prototypes = online_step(prototypes, row, pulls(1, 2, radius=0), rate=0.6)
    assert flat(prototypes) == pytest.approx(
        [0.032, 0.096, 0.68, 0.984, 0.968, 0.304, 0.112, 0.048]
    )


def test_a_neighbour_learns_by_its_pull():
    assert online_step([[0], [10]], [2], [[1, 0.5], [0.5, 1]], rate=0.5) == [[1], [8]]


def test_the_pull_is_a_gaussian_of_the_distance_on_the_grid():
    squares = [0, 1, 4, 1, 2, 5]  # from the corner of a 2 x 3 grid
    assert pulls(2, 3, radius=2)[0] == pytest.approx([math.exp(-square / 8) for square in squares])


def test_a_batch_step_worked_by_hand():
    moved = batch_step([[0], [10]], [[1], [3], [12]], [0, 0, 1], [[1, 0.5], [0.5, 1]])
    assert flat(moved) == pytest.approx([(1 + 3 + 6) / 2.5, (0.5 + 1.5 + 12) / 2])


def test_a_unit_that_nothing_pulls_stays_put():
    assert batch_step([[0], [10]], [[1], [3]], [0, 0], pulls(1, 2, radius=0)) == [[2], [10]]


@pytest.mark.parametrize("method", ["batch", "online"])
@pytest.mark.parametrize("seed", range(10))
def test_a_line_of_units_puts_itself_in_order(method, seed):
    som = mn.SOM(1, 10, method, seed=seed).fit([[n / 10] for n in range(11)])
    values = flat(som.prototypes_[0])
    assert values in (sorted(values), sorted(values, reverse=True))
    assert min(values) < 0.2 < 0.8 < max(values)


@pytest.mark.parametrize("method", ["batch", "online"])
def test_iris_is_mapped_as_closely_as_minisom_maps_it(method):
    X = mn.datasets.iris().X
    som = mn.SOM(method=method).fit(X)
    assert som.quantization_error(X) == som.training_.history[-1] <= 0.34
    assert som.topographic_error(X) < 0.1


def test_the_errors_and_the_u_matrix_worked_by_hand():
    som = mn.SOM(2, 3, standardize=False).fit([[0], [1]])
    som.points_ = [[0], [10], [1], [20], [30], [21]]
    assert som.predict([[0.25], [31]]) == [(0, 0), (1, 1)]
    assert som.quantization_error([[0.25], [31]]) == (0.25 + 1) / 2
    # 0.25 lies between two units that are two columns apart; 15 between two that meet at a corner.
    assert som.topographic_error([[0.25], [15]]) == 0.5
    assert som.u_matrix()[0][0] == (10 + 20 + 30) / 3


def test_a_map_of_one_unit_is_the_mean():
    som = mn.SOM(1, 1).fit([[0], [10]])
    assert (som.prototypes_, som.topographic_error([[3]]), som.u_matrix()) == ([[[5]]], 0, [[0]])


@pytest.mark.parametrize(
    ("settings", "radii"),
    [
        ({"columns": 4}, [2, 1, 0.5]),  # from half the longer side to an eighth of it
        ({"columns": 20, "radius": 3.2}, [3.2, 1.6, 0.8]),
        ({"radius": 0}, [0, 0, 0]),
    ],
)
def test_the_radius_follows_the_grid_and_shrinks(monkeypatch, settings, radii):
    used = []
    monkeypatch.setattr("minineuron.models.som.pulls", lambda *a: used.append(a[-1]) or pulls(*a))
    mn.SOM(rows=2, max_epochs=3, **settings).fit([[0], [1]])
    assert used == pytest.approx(radii)


@pytest.mark.parametrize(("method", "updates"), [("batch", 2), ("online", 6)])
def test_the_record_and_the_callback(method, updates):
    heard = []
    run = mn.SOM(2, 2, method, 2).fit([[0], [1], [5]], lambda *news: heard.append(news)).training_
    assert (run.stop, run.updates) == ("max_epochs", updates)
    assert heard == list(enumerate(run.history, start=1))
