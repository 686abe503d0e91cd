import pytest
from helpers import may_not_converge
from hypothesis import given
from hypothesis import strategies as st

import minineuron as mn


@pytest.mark.parametrize("off", [-1, 0])
def test_a_recall_worked_by_hand(off):
    pattern, cue = [1, 1, 1, off, off, off], [off, 1, 1, off, off, off]
    memory = mn.Hopfield().fit([pattern])
    assert memory.weights_[0] == [0, 1, 1, -1, -1, -1]
    assert (memory.energy(cue), memory.energy(pattern)) == (-5, -15)
    assert [(f.unit, f.state, f.energy) for f in memory.steps(cue)] == [(0, pattern, -15)]
    assert memory.recall(cue) == pattern


def test_hebbs_sums_are_not_divided():
    assert mn.Hopfield().fit([[1, 1], [-1, -1], [1, 1]]).weights_ == [[0, 3], [3, 0]]


@pytest.mark.parametrize("cue", [[1, 1], [-1, 1], [-1, -1]])
def test_a_unit_with_no_net_input_keeps_its_state(cue):
    assert mn.Hopfield().fit([[1, 1], [1, -1]]).recall(cue) == cue


def test_the_seed_decides_which_unit_gives_way():
    ends = {tuple(mn.Hopfield(seed).fit([[1, 1]]).recall([1, -1])) for seed in range(10)}
    assert ends == {(1, 1), (-1, -1)}


states = st.lists(st.sampled_from([-1, 1]), min_size=14, max_size=14)


@may_not_converge
@given(st.lists(states, min_size=1, max_size=6), states, st.integers(0, 99))
def test_energy_only_falls_and_recall_ends_at_a_fixed_point(patterns, cue, seed):
    memory = mn.Hopfield(seed).fit(patterns)
    assert memory.weights_ == [list(column) for column in zip(*memory.weights_)]
    level = memory.energy(cue)
    for flip in memory.steps(cue):
        assert memory.energy(flip.state) == flip.energy < level
        level = flip.energy
    end = memory.recall(cue)
    assert all(
        sum(w * s for w, s in zip(row, end)) * own >= 0 for row, own in zip(memory.weights_, end)
    )


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: mn.Hopfield().fit([[1, 0], [1, -1]]), "Row 1, column 1"),
        (lambda: mn.Hopfield().fit([[1, 0.5]]), "only 0 and 1"),
        (lambda: mn.Hopfield().fit([[1] * 2501]), "2,501 units .* the limit is 2,500"),
        (lambda: mn.Hopfield().fit([[1, 0]]).recall([1]), "1 number, but it must have 2"),
        (lambda: mn.Hopfield().recall([1]), "not fitted"),
    ],
)
def test_bad_patterns_are_an_error(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def test_a_flip_knows_its_sweep():
    assert [flip.sweep for flip in mn.Hopfield().fit([[1] * 5]).steps([0, 0, 1, 1, 1])] == [1, 1]


LETTERS = [
    "..####..",
    "######..",
    "..####..",
    "#####...",
    ".#....#.",
    "#.....#.",
    ".#....#.",
    "#....#..",
    "#......#",
    "#.....#.",
    "#.......",
    "#.....#.",
    "#......#",
    "######..",
    "#.......",
    "#.....#.",
    "########",
    "#.....#.",
    "#.......",
    "#.....#.",
    "#......#",
    "#.....#.",
    "#.......",
    "#.....#.",
    "#......#",
    "#.....#.",
    ".#....#.",
    "#....#..",
    "#......#",
    "######..",
    "..####..",
    "#####...",
]
A_TO_D = [[int(dot == "#") for row in LETTERS[letter::4] for dot in row] for letter in range(4)]


def test_letters_are_too_alike_for_hebbs_rule_and_the_warning_names_the_one_that_can():
    with pytest.warns(mn.ConvergenceWarning, match='of the 4 patterns.*rule="projection"'):
        mn.Hopfield().fit(A_TO_D)
    memory = mn.Hopfield(rule="projection").fit(A_TO_D)
    for letter in A_TO_D:
        assert memory.recall([1 - bit for bit in letter[:3]] + letter[3:]) == letter


@given(st.lists(states, min_size=1, max_size=16))
def test_the_projection_rule_keeps_every_pattern(patterns):
    memory = mn.Hopfield(rule="projection").fit(patterns)
    assert [memory.recall(pattern) for pattern in patterns] == patterns


def test_the_order_decides_which_unit_gives_way():
    ends = [mn.Hopfield(order=order).fit([[1, 1]]).recall([1, -1]) for order in ([0, 1], [1, 0])]
    assert ends == [[-1, -1], [1, 1]]
    with pytest.raises(ValueError, match="units 0 to 1, once"):
        mn.Hopfield(order=[1, 2]).fit([[1, 1]])
