"""NumPy and pandas objects as X and y. These run when the `peers` extra is installed."""

import pytest
from helpers import AND_Y, GRID

import minineuron as mn

np, pd = pytest.importorskip("numpy"), pytest.importorskip("pandas")
FRAME = pd.DataFrame(GRID, columns=["a", "b"], index=[9, 3, 7, 1])


@pytest.mark.parametrize("kind", [mn.Perceptron, mn.MLPClassifier, mn.LVQ])
@pytest.mark.parametrize(
    ("X", "y"),
    [
        (np.array(GRID, dtype="float32"), np.array(AND_Y)),
        (list(np.array(GRID)), list(np.array(AND_Y, dtype=bool))),
        (FRAME, pd.Series([*"nnny"], index=FRAME.index, dtype="category")),
        (FRAME.astype({"a": "Int64", "b": bool}), pd.Series(AND_Y, dtype="Int64")),
    ],
)
def test_a_model_fitted_on_arrays_predicts_and_saves(kind, X, y, tmp_path):
    mn.save(kind(seed=np.int64(1)).fit(X, y), tmp_path / "m.json")
    assert mn.load(tmp_path / "m.json").predict(X) == list(y)


def test_reordered_columns_are_an_error():
    with pytest.raises(ValueError, match="columns b, a, but the model was fitted on a, b"):
        mn.Perceptron().fit(FRAME, AND_Y).predict(FRAME[["b", "a"]])


def test_a_missing_value_is_named():
    with pytest.raises(ValueError, match="row 1, column 0"):
        mn.Perceptron().fit(pd.DataFrame({"a": pd.array([1, None], dtype="Int64")}), [0, 1])


def test_a_frames_names_label_the_axes():
    assert mn.plot.scatter(FRAME, AND_Y).panel.y.name == "b"


def test_iris_is_scikit_learns():
    assert pytest.importorskip("sklearn.datasets").load_iris().data.tolist() == mn.datasets.iris().X
