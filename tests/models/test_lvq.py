import pytest
from helpers import flat

import minineuron as mn
from minineuron import lvq


def test_a_pass_worked_by_hand():
    prototypes = [[1, 1, 0, 0], [0, 0, 0, 1]]
    for row, label in ([0, 0, 1, 1], 2), ([1, 0, 0, 0], 1), ([0, 1, 1, 0], 2):
        prototypes, _ = lvq.update(prototypes, [1, 2], row, label, rate=0.1)
    assert flat(prototypes) == pytest.approx([1.1, 0.89, -0.1, 0, 0, 0, 0.1, 1])


def test_the_rate_falls_evenly(monkeypatch):
    rates, real = [], lvq.update
    monkeypatch.setattr("minineuron.models.lvq.update", lambda *a: rates.append(a[-1]) or real(*a))
    mn.LVQ(learning_rate=0.4, max_epochs=2).fit([[0], [1]], [0, 1])
    assert rates == pytest.approx([0.4, 0.3, 0.2, 0.1])


def test_a_class_has_no_more_prototypes_than_rows_and_they_are_in_the_users_units():
    model = mn.LVQ().fit([[100], [101], [102], [103], [500]], ["a"] * 4 + ["b"])
    assert model.prototype_labels_ == ["a", "a", "a", "b"]
    assert model.prototypes_[-1] == pytest.approx([500])
    assert model.training_.history == [0] * 30


def test_training_moves_a_lone_prototype_to_the_middle_of_its_class():
    model = mn.LVQ(prototypes_per_class=1).fit([[0], [2], [100], [102]], [0, 0, 1, 1])
    assert flat(model.prototypes_) == pytest.approx([1, 101], abs=0.1)


def test_five_fold_accuracy_on_iris():
    iris = mn.datasets.iris()
    assert sum(mn.cross_validate(mn.LVQ(), iris.X, iris.y)) / 5 >= 0.93


def test_the_history_is_the_share_of_rows_met_by_the_wrong_prototype():
    # Both prototypes stand on the same spot, so the first always wins: the one "b" is wrong.
    assert mn.LVQ(1, max_epochs=2).fit([[0]] * 4, [*"aaab"]).training_.history == [0.25, 0.25]
