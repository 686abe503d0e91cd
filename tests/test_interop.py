"""With NumPy, pandas, scikit-learn and IPython. These run when the `peers` extra is installed."""

import pytest
from helpers import AND_Y, GRID, may_not_converge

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


@may_not_converge
@pytest.mark.parametrize(
    ("model", "setting"),
    [
        (mn.OneVsRest(mn.Perceptron(order="shuffle", max_epochs=20)), "model__seed"),
        (mn.OneVsRest(mn.DualPerceptron("rbf", max_epochs=20)), "model__seed"),
        (mn.OneVsRest(mn.Adaline(max_epochs=20)), "model__seed"),
        (mn.MulticlassPerceptron(order="shuffle", max_epochs=20), "seed"),
        (mn.MLPClassifier(), "seed"),
        (mn.MLPRegressor(), "seed"),
        (mn.LVQ(), "seed"),
    ],
)
def test_scikit_learn_can_clone_pipe_cross_validate_and_search(model, setting):
    pytest.importorskip("sklearn")
    from sklearn.base import clone, is_classifier
    from sklearn.model_selection import GridSearchCV, cross_val_score
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    X, y = np.array(mn.datasets.iris().X), np.repeat([0, 1, 2], 50)
    assert repr(clone(model)) == repr(model)
    assert is_classifier(model) != isinstance(model, mn.MLPRegressor)
    pipeline = Pipeline([("scale", StandardScaler()), ("net", model)])
    folds = 3 if is_classifier(model) else [(np.arange(0, 150, 2), np.arange(1, 150, 2))]
    assert min(cross_val_score(pipeline, X, y, cv=folds, error_score="raise")) > 0.7
    search = GridSearchCV(pipeline, {f"net__{setting}": [1, 2]}, cv=folds, error_score="raise")
    assert search.fit(X, y).score(X, y) > 0.7
    assert len(search.predict(X)) == 150


@pytest.mark.parametrize("kind", [mn.Perceptron, mn.MulticlassPerceptron, mn.MLPClassifier, mn.LVQ])
def test_scikit_learns_named_scorers_work(kind):
    cross_val_score = pytest.importorskip("sklearn.model_selection").cross_val_score
    X, y = [[-2], [2], [-1], [1]] * 2, [0, 1] * 4
    assert cross_val_score(kind(), X, y, scoring="f1", cv=2).tolist() == [1, 1]


def test_a_map_can_end_a_pipeline():
    pipeline = pytest.importorskip("sklearn.pipeline").make_pipeline(mn.SOM(2, 2))
    assert len(set(pipeline.fit(GRID, AND_Y).predict(GRID))) == 4


@pytest.mark.parametrize(
    "shown",
    [
        mn.gates.truth_table(mn.gates.AND),
        mn.Perceptron().fit(GRID, AND_Y).training_,
        mn.separability(GRID, AND_Y),
        mn.confusion_matrix(AND_Y, AND_Y),
    ],
)
def test_a_notebook_shows_what_print_would(shown):
    formatter = pytest.importorskip("IPython.core.formatters").DisplayFormatter()
    assert formatter.format(shown)[0] == {"text/plain": str(shown)}
