import pytest

import minineuron as mn


class Recorder:
    """Scores 1 only if it is never tested on a row that it was fitted on."""

    def fit(self, X, y):
        self.seen = X

    def score(self, X, y):
        return float(len(X) == 2 and not any(row in self.seen for row in X))


def test_cross_validation_never_tests_on_training_rows_or_fits_the_original():
    model = Recorder()
    assert mn.cross_validate(model, [[n] for n in range(10)], [0, 1] * 5) == [1.0] * 5
    assert not hasattr(model, "seen")


def test_a_class_with_one_row_only_counts_as_wrong():
    X, y = [[0], [1], [10], [11], [50]], ["a", "a", "b", "b", "c"]
    assert sorted(mn.cross_validate(mn.LVQ(), X, y)) == [0, 1, 1, 1, 1]


def test_too_many_folds_are_an_error():
    with pytest.raises(ValueError, match="2 rows cannot fill 5 folds"):
        mn.cross_validate(mn.LVQ(), [[0], [1]], [0, 1])


def test_a_confusion_matrix_has_true_classes_as_rows():
    matrix = mn.confusion_matrix([0, 0, 0, 1], [0, 1, 1, 2])
    assert (matrix.labels, matrix.counts) == ([0, 1, 2], [[1, 2, 0], [0, 0, 1], [0, 0, 0]])


def test_a_chinese_label_is_two_columns_for_each_character():
    lines = str(mn.confusion_matrix(["山鸢尾", "a"], ["山鸢尾", "a"])).splitlines()
    assert lines[1] == "a" + " " * 17 + "1" + " " * 7 + "0"
    assert lines[2] == "山鸢尾" + " " * 12 + "0" + " " * 7 + "1"


def test_copies_of_a_row_share_a_fold():
    X = [[n, n * n] for n in range(10)] * 2
    assert mn.cross_validate(Recorder(), X, [0, 1] * 10, folds=10) == [1.0] * 10


def test_a_regressor_cannot_be_scored_on_one_row():
    with pytest.raises(ValueError, match=r"two different values of y.*Use fewer folds"):
        mn.cross_validate(mn.MLPRegressor(), [[n] for n in range(9)], range(9))


def test_each_fold_keeps_a_frames_names_and_rows_of_targets():
    class Frame(list):
        columns = ("a",)

    class Looker(Recorder):
        def score(self, X, y):
            return X.columns == self.seen.columns == ["a"] and y == [[n, -n] for [n] in X]

    X = Frame([n] for n in range(6))
    assert mn.cross_validate(Looker(), X, [[n, -n] for n in range(6)], 3) == [True] * 3
