"""With NumPy, pandas, scikit-learn and IPython. These run when the `peers` extra is installed."""

from dataclasses import replace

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
    assert list(mn.load(tmp_path / "m.json").predict(X)) == list(y)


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


MOONS = mn.datasets.moons(rows=60, noise=0.1)
ROWS, WORDS = np.array(MOONS.X), np.array(["no", "yes"])[MOONS.y]
TABLE = pd.DataFrame(ROWS, columns=["a", "b"])
SHORT = {"order": "shuffle", "max_epochs": 10}
SCORERS = [  # the classifiers that give a score or a probability
    mn.Perceptron(**SHORT),
    mn.DualPerceptron("rbf", **SHORT),
    mn.Hebb(standardize=True),
    mn.Adaline(**SHORT),
    mn.MulticlassPerceptron(**SHORT),
    mn.OneVsRest(mn.Perceptron(**SHORT)),
    mn.MLPClassifier(),
]
CLASSIFIERS = [*SCORERS, mn.LVQ()]
each_classifier = pytest.mark.parametrize("model", CLASSIFIERS, ids=lambda m: type(m).__name__)
each_scorer = pytest.mark.parametrize("model", SCORERS, ids=lambda m: type(m).__name__)


def sklearn(module):
    return pytest.importorskip(f"sklearn.{module}")


@may_not_converge
@each_classifier
@pytest.mark.parametrize("X", [ROWS, TABLE], ids=["array", "frame"])
def test_arrays_give_arrays_and_lists_give_lists(model, X):
    model = replace(model).fit(X, WORDS.tolist())
    assert (model.classes_ == "yes").tolist() == [False, True]
    assert model.n_features_in_ == 2
    assert np.mean(model.predict(X) == WORDS.tolist()) == model.score(X, WORDS) > 0.7
    assert type(model.score(X, WORDS)) is float
    assert set(map(type, model.predict(MOONS.X))) == {str}
    for name in "predict", "predict_proba", "decision_function":
        if method := getattr(model, name, None):
            assert type(method(MOONS.X)) is list
            assert method(X).tolist() == method(MOONS.X)
    assert model.fit(MOONS.X, WORDS).classes_ == ["no", "yes"]


def test_the_other_models_give_arrays_too():
    assert mn.MLPRegressor().fit(TABLE, ROWS).predict(TABLE).shape == (60, 2)
    assert mn.SOM(2, 2).fit(ROWS).predict(ROWS).shape == (60, 2)
    recalled = mn.Hopfield().fit([[1, 1, 1, 0, 0, 0]]).recall(np.array([0, 1, 1, 0, 0, 0]))
    assert recalled.tolist() == [1, 1, 1, 0, 0, 0]


@may_not_converge
@each_classifier
@pytest.mark.parametrize("y", [WORDS.tolist(), MOONS.y], ids=["words", "numbers"])
def test_the_library_treats_arrays_as_it_treats_lists(model, y, tmp_path):
    def everything(X, y):
        fitted = replace(model).fit(X, y)
        mn.save(fitted, tmp_path / "m.json")
        found = [(tmp_path / "m.json").read_text(), mn.cross_validate(model, X, y, folds=2)]
        found += [mn.confusion_matrix(y, fitted.predict(X)), mn.plot.regions(fitted, X, y).svg()]
        found += [mn.plot.mistakes(fitted, X, y, width=2).svg()]
        if not isinstance(model, mn.LVQ):
            found += [mn.to_python(fitted)]
        if isinstance(model, mn.MLPClassifier):
            found += [mn.diagnose(fitted, X, y, (X, y)), mn.plot.network(fitted, X[0]).svg()]
            found += [str(mn.explain.backprop(fitted, X[0], y[0]))]
        return repr(found)

    assert everything(ROWS, np.array(y)) == everything(MOONS.X, y)


def test_a_map_and_a_regression_are_drawn_from_arrays():
    som, line = mn.SOM(2, 2).fit(ROWS), mn.MLPRegressor().fit(TABLE, ROWS[:, 0])
    for draw, model, y in (mn.plot.map_labels, som, WORDS), (mn.plot.fit, line, ROWS[:, 0]):
        assert draw(model, ROWS, y).svg() == draw(model, MOONS.X, y.tolist()).svg()


@may_not_converge
@each_scorer
def test_scores_rank_the_rows_for_scikit_learn(model):
    grid = {"model__seed": [0, 1]} if hasattr(model, "model") else {"standardize": [False, True]}
    tools = sklearn("model_selection")
    folds = tools.StratifiedKFold(2, shuffle=True, random_state=0)
    search = tools.GridSearchCV(model, grid, scoring="roc_auc", cv=folds)
    assert min(search.fit(ROWS, WORDS).cv_results_["mean_test_score"]) > 0.8
    stack = sklearn("ensemble").StackingClassifier([("ours", model)], cv=folds)
    assert stack.fit(ROWS, WORDS).score(ROWS, WORDS) > 0.7


@may_not_converge
@each_classifier
def test_scikit_learn_can_draw_a_model(model):
    pytest.importorskip("matplotlib").use("agg")
    model = replace(model).fit(TABLE, WORDS)
    display = sklearn("inspection").DecisionBoundaryDisplay
    assert display.from_estimator(model, TABLE, grid_resolution=5).response.shape == (5, 5)
    if not isinstance(model, mn.LVQ):
        assert sklearn("metrics").RocCurveDisplay.from_estimator(model, TABLE, WORDS).roc_auc > 0.8
    pytest.importorskip("matplotlib.pyplot").close("all")


def test_probabilities_can_be_cross_validated():
    tools, iris = sklearn("model_selection"), mn.datasets.iris()
    X, y, model = np.array(iris.X), np.array(iris.y), mn.MLPClassifier()
    chances = tools.cross_val_predict(model, X, y, cv=2, method="predict_proba")
    assert np.mean(np.unique(y)[chances.argmax(axis=1)] == y) > 0.9
    assert np.mean(tools.cross_val_predict(model, X, y, cv=2) == y) > 0.9
    loss = -np.log(chances[np.arange(150), np.repeat([0, 1, 2], 50)]).mean()
    scores = tools.cross_val_score(model, X, y, cv=2, scoring="neg_log_loss")
    assert scores.mean() == pytest.approx(-loss)


def test_a_regressor_can_be_wrapped_and_stacked():
    y = np.exp(ROWS[:, 0])
    wrap = sklearn("compose").TransformedTargetRegressor
    model = wrap(mn.MLPRegressor(), func=np.log, inverse_func=np.exp).fit(ROWS, y)
    assert model.predict(ROWS) == pytest.approx(y, rel=0.02)
    stack = sklearn("ensemble").StackingRegressor([("ours", mn.MLPRegressor())], cv=2)
    assert stack.fit(ROWS, ROWS[:, 0]).score(ROWS, ROWS[:, 0]) > 0.95


@pytest.mark.parametrize("model", [mn.MulticlassPerceptron(), mn.OneVsRest(mn.Perceptron())])
def test_scikit_learns_one_vs_rest_takes_our_many_class_models(model):
    X, y = np.array([[0, 0], [5, 0], [0, 5]]), ["a", "b", "c"]
    assert sklearn("multiclass").OneVsRestClassifier(model).fit(X, y).predict(X).tolist() == y


def test_a_sparse_matrix_is_refused_with_advice():
    sparse = pytest.importorskip("scipy.sparse").csr_matrix(ROWS)
    with pytest.raises(ValueError, match=r"Give X.toarray\(\)"):
        mn.Perceptron().fit(sparse, WORDS)


# docs/library.md says why these fail. Every other check must pass.
OTHER_WORDING = """n_features_in_after_fitting complex_data dtype_object estimators_unfitted
    estimators_empty_data_messages estimators_nan_inf fit2d_predict1d requires_y_none
    classifier_not_supporting_multiclass"""
NOT_TAKEN = "supervised_y_2d class_weight_classifiers"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model", [*CLASSIFIERS, mn.MLPRegressor(), mn.SOM(3, 3)], ids=lambda m: type(m).__name__
)
def test_scikit_learns_own_checks(model):
    results = sklearn("utils.estimator_checks").check_estimator(model, on_fail=None)
    failed = {each["check_name"] for each in results if each["status"] == "failed"}
    assert failed <= {f"check_{name}" for name in f"{OTHER_WORDING} {NOT_TAKEN}".split()}
    assert sum(each["status"] == "passed" for each in results) >= 30


@pytest.mark.parametrize("X", [np.array([[n, n % 3] for n in range(20)]), None])
def test_our_own_split_keeps_a_comparison_with_the_labels_right(X):
    X = pd.DataFrame({"a": range(20), "b": [0, 1] * 10}) if X is None else X
    y = ["low"] * 10 + ["high"] * 10
    X_train, X_test, y_train, y_test = mn.train_test_split(X, y)
    model = mn.LVQ().fit(X_train, y_train)
    assert np.mean(model.predict(X_test) == y_test) == model.score(X_test, y_test) > 0.5
    assert hasattr(mn.Standardizer.fit(X).transform(X), "shape") == isinstance(X, np.ndarray)


def test_rows_that_were_split_or_scaled_from_a_frame_are_answered_with_arrays():
    frame, y = pd.DataFrame({"size": [0, 1, 2, 3, 10, 11, 12, 13]}), [0] * 4 + [1] * 4
    scaled = mn.Standardizer.fit(frame).transform(frame)
    assert np.mean(mn.LVQ().fit(scaled, y).predict(scaled) == y) == 1
    X, X_test, y, _ = mn.train_test_split(frame, y, test_size=0.5)
    assert np.sum(mn.LVQ().fit(X, y).predict(X_test) == 1) == 2 and X[0] in frame.values.tolist()


def test_a_score_that_scikit_learn_would_turn_upside_down_is_refused():
    metrics = pytest.importorskip("sklearn.metrics")
    X, y = np.array([[-2], [-1], [1], [2]]), np.array(["-", "-", "+", "+"])  # "+" sorts first
    model = mn.Perceptron().fit(X, y)
    assert metrics.get_scorer("accuracy")(model, X, y) == 1
    with pytest.raises(ValueError, match="would misread"):
        metrics.get_scorer("roc_auc")(model, X, y)
