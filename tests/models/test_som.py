import math
import random

import pytest
from helpers import flat

import minineuron as mn
from minineuron.som import batch_step, neighbourhood, online_step, train


def test_an_online_pass_worked_by_hand():
    prototypes = [[0.2, 0.6, 0.5, 0.9], [0.8, 0.4, 0.7, 0.3]]
    rows = [1, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 1]
    prototypes = train(prototypes, rows, neighbourhood(1, 2, radius=0), learning_rate=0.6, epochs=1)
    assert flat(prototypes) == pytest.approx(
        [0.032, 0.096, 0.68, 0.984, 0.968, 0.304, 0.112, 0.048]
    )


def test_a_neighbour_learns_by_its_share():
    assert online_step([[0], [10]], [2], [1, 0.5], rate=0.5) == [[1], [8]]


def test_the_neighbourhood_function_is_a_gaussian_of_the_distance_on_the_grid():
    squares = [0, 1, 4, 1, 2, 5]  # from the corner of a 2 x 3 grid
    assert neighbourhood(2, 3, radius=2)[0] == pytest.approx(
        [math.exp(-square / 8) for square in squares]
    )


def test_a_batch_step_worked_by_hand():
    moved = batch_step([[0], [10]], [[1], [3], [12]], [0, 0, 1], [[1, 0.5], [0.5, 1]])
    assert flat(moved) == pytest.approx([(1 + 3 + 6) / 2.5, (0.5 + 1.5 + 12) / 2])


def test_a_unit_with_no_rows_near_stays_put():
    assert batch_step([[0], [10]], [[1], [3]], [0, 0], neighbourhood(1, 2, radius=0)) == [[2], [10]]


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
        ({"rows": 5, "columns": 4}, [2.5, 1.25, 0.625]),  # from half the longer side to an eighth
        ({"columns": 4}, [0.6, 0.18**0.5, 0.3]),  # a small map
        ({"columns": 20, "radius": 3.2}, [3.2, 1.6, 0.8]),
        ({"radius": 0}, [0, 0, 0]),
    ],
)
def test_the_radius_follows_the_grid_and_shrinks(monkeypatch, settings, radii):
    used = []
    monkeypatch.setattr(mn.som, "neighbourhood", lambda *a: used.append(a[2]) or neighbourhood(*a))
    mn.SOM(max_epochs=3, **{"rows": 2} | settings).fit([[0], [1]])
    assert used == pytest.approx(radii)


@pytest.mark.parametrize(("method", "updates"), [("batch", 2), ("online", 6)])
def test_the_record_and_the_callback(method, updates):
    heard = []
    run = (
        mn.SOM(2, 2, method, 2)
        .fit([[0], [1], [5]], on_epoch=lambda *news: heard.append(news))
        .training_
    )
    assert (run.stop, run.updates) == ("max_epochs", updates)
    assert heard == list(enumerate(run.history, start=1))


def test_labels_are_ignored_and_a_callback_is_taken_by_name():
    X = [[0], [1], [5]]
    assert mn.SOM(1, 2).fit(X, ["a", "b", "c"]).points_ == mn.SOM(1, 2).fit(X).points_
    with pytest.raises(ValueError, match="on_epoch="):
        mn.SOM().fit(X, print)


def test_in_a_box_all_within_the_radius_learn_fully():
    # 6 is won by the unit at 10, which moves halfway there with its two neighbours.
    start = {"prototypes": [[0], [10], [20], [30]], "standardize": False, "decay": 1}
    som = mn.SOM(1, 4, "online", 1, radius=1, neighbourhood="box", **start).fit([[6]])
    assert som.prototypes_ == [[[3], [8], [13], [30]]]


def test_starting_prototypes_are_in_the_users_units_and_may_be_a_grid():
    som = mn.SOM(1, 2, "online", 1, 0, prototypes=[[[100], [300]]], decay=1).fit([[120], [280]])
    assert flat(som.prototypes_[0]) == pytest.approx([110, 290])


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"decay": 0.5}, 'method="online"'), ({"prototypes": [[0], [1]]}, "2 prototypes. Make rows")],
)
def test_settings_that_do_not_fit_are_an_error(settings, message):
    with pytest.raises(ValueError, match=message):
        mn.SOM(**settings).fit([[0], [1]])


@pytest.mark.parametrize("method", ["batch", "online"])
@pytest.mark.parametrize("shape", [(1, 3), (1, 6), (2, 2), (2, 3), (3, 3), (4, 4)])
def test_a_small_map_gives_each_clear_cluster_a_unit_of_its_own(shape, method):
    for seed in range(3):
        rng, count = random.Random(seed), math.prod(shape)
        centres = [[rng.gauss(0, 1) for _ in range(20)] for _ in range(count)]
        X = [[rng.gauss(value, 0.2) for value in centre] for centre in centres * 5]
        units = mn.SOM(*shape, method, seed=seed).fit(X).predict(X)
        assert len(set(units)) == count and units == units[:count] * 5


@pytest.mark.parametrize("method", ["batch", "online"])
@pytest.mark.parametrize(
    ("shape", "centres"),
    [((1, 3), [0, 1, 10]), ((2, 2), [0, 1, 2, 30]), ((2, 3), [0, 1, 9, 10, 11, 50])],
)
def test_clusters_with_uneven_gaps_each_keep_a_unit(shape, centres, method):
    X = [[centre + offset] for centre in centres for offset in (-0.1, 0, 0.1)]
    grid = mn.SOM(*shape, method).fit(X).prototypes_
    assert sorted(unit for row in grid for [unit] in row) == pytest.approx(centres, abs=0.05)


def test_a_small_map_without_clear_clusters_stays_in_order():
    X = mn.datasets.iris().X
    errors = [mn.SOM(4, 4, seed=seed).fit(X).topographic_error(X) for seed in range(5)]
    assert sum(errors) / 5 < 0.08  # MiniSom's mean on the same rows
