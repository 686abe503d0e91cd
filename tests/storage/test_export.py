import ast
import enum

import pytest
from helpers import GRID, load, may_not_converge

import minineuron as mn

IRIS = mn.datasets.iris()
TWO = [label == "virginica" for label in IRIS.y]
FEW = {"max_epochs": 5}


def predictor(source):
    imports = [
        n for n in ast.walk(ast.parse(source)) if isinstance(n, (ast.Import, ast.ImportFrom))
    ]
    assert [ast.unparse(node) for node in imports] == ["import math"]
    assert source.isascii()
    scope = {}
    exec(source, scope)
    return scope["predict"]


@may_not_converge
@pytest.mark.parametrize(
    ("model", "y"),
    [
        (mn.Perceptron(**FEW), TWO),
        (mn.DualPerceptron(standardize=True, **FEW), TWO),
        (mn.DualPerceptron("rbf", **FEW), TWO),
        (mn.OneVsRest(mn.Perceptron(standardize=True, **FEW)), IRIS.y),
        (mn.OneVsRest(mn.DualPerceptron("polynomial", **FEW)), TWO),
        (mn.Hebb(standardize=True), TWO),
        (mn.Adaline(standardize=True, **FEW), list(map(int, TWO))),
        (mn.OneVsRest(mn.Adaline(activation="sigmoid", standardize=True, **FEW)), IRIS.y),
        (mn.MulticlassPerceptron(standardize=True, **FEW), IRIS.y),
        (mn.MLPClassifier(activation="bipolar_sigmoid", **FEW), IRIS.y),
        (mn.MLPClassifier(**FEW), IRIS.y),
        (mn.MLPClassifier((), **FEW), IRIS.y),
        (mn.MLPClassifier((4, 3), "sigmoid", **FEW), TWO),
        (mn.MLPRegressor(activation="tanh", **FEW), [sum(row) for row in IRIS.X]),
    ],
)
def test_an_exported_model_makes_the_same_predictions(model, y):
    predict = predictor(mn.to_python(model.fit(IRIS.X, y)))
    rows = [*IRIS.X, [1e6, -1e6, 0, 0]]
    assert [predict(row) for row in rows] == pytest.approx(model.predict(rows))


def test_a_tie_is_positive_there_too():
    model = mn.Perceptron().fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    assert predictor(mn.to_python(model))([1, 2]) == 1


def test_enum_labels_are_written_as_their_values():
    light = enum.IntEnum("Light", "OFF ON")
    predict = predictor(mn.to_python(mn.Perceptron().fit([[0], [1]], list(light))))
    assert [predict([0]), predict([1])] == [light.OFF, light.ON]


def test_labels_stay_text():
    y = ['"""\nimport os', "'); x = ('", "\\", "山"]
    predict = predictor(mn.to_python(mn.MLPClassifier().fit(GRID, y)))
    assert [predict(row) for row in GRID] == y


def test_with_a_coding_a_row_holds_the_files_own_values():
    data = load("size,colour,ripe\n1,red,yes\n1,green,no\n2,red,yes\n2,green,no")
    predict = predictor(mn.to_python(mn.Perceptron().fit(data.X, data.y), data.coding))
    assert [predict([1, "red"]), predict(["2", "green"])] == ["yes", "no"]
    for row, message in ([1, "blue"], "one of"), ([1], "Give 2 values"), (["nan", "red"], "finite"):
        with pytest.raises(ValueError, match=message):
            predict(row)


def test_other_models_are_refused():
    with pytest.raises(ValueError, match="cannot be exported"):
        mn.to_python(mn.SOM())
