"""Published worked examples, typed as their books give them, from Python and the command line."""

import math
import re
from pathlib import Path

import pytest
from helpers import AND_Y, GRID, MAZUR, XOR_Y, flat, may_not_converge

import minineuron as mn
from minineuron import explain
from minineuron.explain.layout import Table

BIPOLAR = [[1, 1], [1, -1], [-1, 1], [-1, -1]]
BY_HAND = {"order": "sweep", "standardize": False, "max_epochs": 1}


def column(working, name):
    """Return the numbers of a column: each vector, or the result at the end of each sum."""
    found = []
    for header, *rows in (block.rows for block in working.blocks if isinstance(block, Table)):
        for place in [i for i, words in enumerate(header) if str(words).split(" = ")[0] == name]:
            cells = [str(row[place]).rpartition("= ")[2] for row in rows]
            found += [float(n) for cell in cells for n in re.findall(r"[-+]?\d[\d.]*", cell)]
    return found


@pytest.fixture
def same(cli):
    """Check that `explain`, given these rows and options, prints the same working."""

    def check(working, X, y, options):
        rows = [[*x, *(t if isinstance(t, list) else [t])] for x, t in zip(X, y)] if y else X
        Path("rows.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
        status, output, errors = cli("explain", "rows.csv", *options.split())
        assert (status, output) == (0, f"{working}\n"), errors

    return check


@pytest.mark.parametrize("rate", [0.1, 0.2, 0.3, 1])
def test_and_at_any_rate(rate, same):
    working = explain.perceptron(mn.Perceptron(learning_rate=rate), GRID, AND_Y)
    assert column(working, "update")[-1] == 18
    end = [*column(working, "new w")[-2:], column(working, "new b")[-1]]
    assert end == pytest.approx([3 * rate, 2 * rate, -4 * rate])
    same(working, GRID, AND_Y, f"--learning-rate {rate}")


def test_a_net_input_of_zero_fires(same):
    model = mn.Perceptron(weights=[0.7, 0.1], bias=-0.8, tie="positive")
    working = explain.perceptron(model, [[1, 1]], [1], every_row=True)
    assert (column(working, "score"), column(working, "output")) == ([0], [1])
    same(working, [[1, 1]], [1], "--weights 0.7,0.1 --bias -0.8 --tie positive --every-row")


def test_negnevitsky(same):
    start = {"weights": [0.3, -0.1], "bias": -0.2, "learn_bias": False, "learning_rate": 0.1}
    model = mn.Perceptron(rule="error", tie="positive", **start)
    assert [(s.epoch, s.index + 1) for s in model.steps(GRID, AND_Y)] == [
        *[(1, 3), (1, 4), (2, 3), (3, 3), (3, 4), (4, 3)]
    ]
    changes = [0.2, -0.1, 0.3, 0, 0.2, 0, 0.1, 0, 0.2, 0.1, 0.1, 0.1]
    assert column(explain.perceptron(model, GRID, AND_Y), "new w") == changes
    working = explain.perceptron(model, GRID, AND_Y, every_row=True, threshold=True)
    assert column(working, "error") == [
        0,
        0,
        -1,
        1,
        0,
        0,
        -1,
        0,
        0,
        0,
        -1,
        1,
        0,
        0,
        -1,
        0,
        *[0] * 4,
    ]
    options = "--rule error --tie positive --weights 0.3,-0.1 --threshold 0.2 --fixed-bias"
    same(working, GRID, AND_Y, f"{options} --learning-rate 0.1 --every-row")


def test_fausetts_dead_zone(same):
    X, y = GRID[::-1], [1, -1, -1, -1]
    working = explain.perceptron(mn.Perceptron(margin=0.2), X, y, limit=0, every_row=True)
    nets, w, b = (column(working, name) for name in ("score", "new w", "new b"))
    assert (nets[:4], w[:8], b[:4]) == ([0, 2, 1, -1], [1, 1, 0, 1, 0, 0, 0, 0], [1, 0, -1, -1])
    assert (len(nets), nets[-4:], w[-2:], b[-1]) == (40, [1, -2, -1, -4], [2, 3], -4)
    same(working, X, y, "--margin 0.2 --every-row --limit 0")


def test_zurada(same):
    X, y = [[1, -2, 0, -1], [0, 1.5, -0.5, -1], [-1, 1, 0.5, -1]], [-1, -1, 1]
    start = {"weights": [1, -1, 0, 0.5], "learn_bias": False, "learning_rate": 0.1}
    working = explain.perceptron(mn.Perceptron(rule="error", max_epochs=1, **start), X, y)
    assert column(working, "error") == [-2, 2]
    assert column(working, "new w") == [0.8, -0.6, 0, 0.7, 0.6, -0.4, 0.1, 0.5]
    options = "--rule error --weights 1,-1,0,0.5 --fixed-bias --learning-rate 0.1 --max-epochs 1"
    same(working, X, y, options)


def test_cs188(same):
    X, y = [[1, 1], [3, 2], [2, 4], [3, 4], [2, 3]], [-1, 1, 1, 1, -1]
    working = explain.perceptron(mn.Perceptron(bias=-1, max_epochs=1), X, y, every_row=True)
    assert column(working, "score") == [-1, -1, 14, 17, 12]
    assert "It ends with w = (1, -1), b = -1." in str(working)
    same(working, X, y, "--bias -1 --max-epochs 1 --every-row")


@may_not_converge
@pytest.mark.parametrize("third", [2, 3])
def test_cs188_multiclass(third, same):
    start = [[-2, 2, 1], [0, 3, 4], [1, 4, -2]]
    model = mn.MulticlassPerceptron(weights=start, learn_bias=False, max_epochs=1)
    working = explain.perceptron(model, [[-2, 3, 1]], [third])
    assert column(working, "score") == [11, 13, 8]
    assert model.fit([[-2, 3, 1]], [third]).weights_ == [[-2, 2, 1], [2, 0, 3], [-1, 7, -1]]
    assert column(working, "new w") == flat(model.weights_)
    options = "--model multiclass --weights -2,2,1,0,3,4,1,4,-2 --fixed-bias --max-epochs 1"
    same(working, [[-2, 3, 1]], [third], options)


def test_the_hebb_net(same):
    X, y = BIPOLAR[::-1], [-1, -1, -1, 1]
    steps = [(*step.weights, step.bias) for step in mn.Hebb().steps(X, y)]
    assert steps == [(1, 1, -1), (2, 0, -2), (1, 1, -3), (2, 2, -2)]
    working = explain.hebb(mn.Hebb(), X, y)
    assert column(working, "new b") == [-1, -2, -3, -2]
    same(working, X, y, "--model hebb")


def test_adaline_on_or(same):
    y, model = [1, 1, 1, -1], mn.Adaline(0.1, 1, [0.1, 0.1], 0.1)
    working = explain.adaline(model, BIPOLAR, y)
    assert column(working, "new w") == [0.17, 0.17, 0.253, 0.087, 0.1617, 0.1783, 0.26213, 0.27873]
    assert column(working, "error^2") == pytest.approx([0.49, 0.6889, 0.83357, 1.00862], abs=1e-5)
    assert model.fit(BIPOLAR, y).bias_ == pytest.approx(0.24387)
    same(working, BIPOLAR, y, "--model adaline --weights 0.1,0.1 --bias 0.1 --learning-rate 0.1")


def test_the_delta_rule_with_a_bipolar_sigmoid(same):
    # The net input is 2.5, the output 0.8483 and its slope 0.1402, so w1 loses 0.1*1.8483*0.1402.
    X, start = [[1, -2, 0, -1]], [1, -1, 0, 0.5]
    working = explain.adaline(
        mn.Adaline(0.1, 1, start, 0, "bipolar_sigmoid", learn_bias=False), X, [-1]
    )
    assert column(working, "new w") == pytest.approx([0.974, -0.948, 0, 0.526], abs=5e-4)
    options = "--model adaline --activation bipolar_sigmoid --weights 1,-1,0,0.5 --fixed-bias"
    same(working, X, [-1], f"{options} --learning-rate 0.1")


def test_han_and_kamber(same):
    hidden = mn.Layer([[0.2, 0.4, -0.5], [-0.3, 0.1, 0.2]], [-0.4, 0.2])
    network = mn.Network([hidden, mn.Layer([[-0.3, -0.2]], [0.1])])
    working = explain.backprop(network, [1, 0, 1], 1, 0.9, delta="target-output")
    assert column(working, "output") == pytest.approx([0.332, 0.525, 0.474], abs=5e-4)
    assert column(working, "delta") == [0.1312, -0.0087, -0.0065]
    new = [-0.261, -0.138, 0.218, 0.192, 0.4, -0.508, -0.408, -0.306, 0.1, 0.194, 0.194]
    assert column(working, "new") == pytest.approx(new, abs=5e-4)
    options = "--model mlp --weights 0.2,0.4,-0.5,-0.3,0.1,0.2,-0.3,-0.2 --bias -0.4,0.2,0.1"
    same(working, [[1, 0, 1]], [1], f"{options} --learning-rate 0.9 --delta target-output")


def test_hagan(same):
    hidden = mn.Layer([[-0.27], [-0.41]], [-0.48, -0.13])
    network = mn.Network([hidden, mn.Layer([[0.09, -0.17]], [0.48], "identity")], "sum_of_squares")
    target = 1 + math.sin(math.pi / 4)
    working = explain.backprop(network, [1], target, 0.1)
    new = [0.171, -0.0772, 0.732, -0.265, -0.475, -0.420, -0.140]
    assert column(working, "new") == pytest.approx(new, abs=5e-4)
    options = "--model mlp --weights -0.27,-0.41,0.09,-0.17 --bias -0.48,-0.13,0.48"
    options += " --activation sigmoid,identity --loss sum_of_squares --learning-rate 0.1"
    same(working, [[1]], [target], options)


def test_mazur_with_his_biases_held_still(same):
    working = explain.backprop(MAZUR, [0.05, 0.1], [0.01, 0.99], learn_bias=False, digits=6)
    assert "The loss goes from 0.298371 to 0.291028." in str(working)
    options = "--model mlp --target c3,c4 --weights 0.15,0.2,0.25,0.3,0.4,0.45,0.5,0.55"
    options += " --bias 0.35,0.35,0.6,0.6 --fixed-bias --digits 6"
    same(working, [[0.05, 0.1]], [[0.01, 0.99]], options)


def test_momentum_over_two_steps(same):
    # w = 2, x = 1, target 0. The first change is -0.1*2; the second is -0.1*1.8 + 0.5*(-0.2).
    network = mn.Network([mn.Layer([[2]], [0], "identity")])
    working = explain.backprop(network, [1], 0, 0.1, epochs=2, momentum=0.5, learn_bias=False)
    assert (column(working, "change"), column(working, "new")) == ([-0.2, -0.28], [1.8, 1.52])
    options = "--model mlp --weights 2 --activation identity --fixed-bias --learning-rate 0.1"
    same(working, [[1]], [0], f"{options} --momentum 0.5 --max-epochs 2")


def test_xor_from_threshold_units(same):
    hidden = mn.Layer([[1, 1], [1, 1]], [-1.5, -0.5], "step")
    network = mn.Network([hidden, mn.Layer([[-2, 1]], [-0.5], "step")])
    assert [network.forward(x) for x in GRID] == [[0], [1], [1], [0]]
    assert network.activations([1, 1]) == [[1, 1], [0]]
    working = explain.backprop(network, GRID, XOR_Y, threshold=True)
    assert column(working, "output")[2::3] == XOR_Y
    options = "--model mlp --activation step --weights 1,1,1,1,-2,1 --threshold 1.5,0.5,0.5"
    same(working, GRID, XOR_Y, options)


def test_negnevitskys_hopfield_network(same):
    patterns, model = [[1, 1, 1], [-1, -1, -1]], mn.Hopfield(order=[0, 1, 2])
    assert model.fit(patterns).weights_ == [[0, 2, 2], [2, 0, 2], [2, 2, 0]]
    assert all(model.recall(cue) == [1, 1, 1] for cue in ([-1, 1, 1], [1, -1, 1], [1, 1, -1]))
    working = explain.hopfield(model, [-1, 1, 1], patterns=patterns)
    same(working, patterns, None, "--model hopfield --cue -1,1,1")


def test_uclas_hopfield_network(same):
    patterns = [[0, 1, 1, 0, 1], [1, 0, 1, 0, 1]]
    model = mn.Hopfield(order=[1, 3, 2, 4, 0], states="binary").fit(patterns)
    assert column(explain.hopfield(model, [1] * 5), "net input")[:7] == [-2, -4, 2, 2, 0, -2, -4]
    assert model.recall([1] * 5) == [1, 0, 1, 0, 1]
    options = "--model hopfield --states binary --cue 1,1,1,1,1 --unit-order 2,4,3,5,1"
    same(explain.hopfield(model, [1] * 5, patterns=patterns), patterns, None, options)


def test_fausetts_map(same):
    X = [[1, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 1]]
    start = {"prototypes": [[0.2, 0.6, 0.5, 0.9], [0.8, 0.4, 0.7, 0.3]], "learning_rate": 0.6}
    model = mn.SOM(1, 2, "online", radius=0, decay=0.5, **start, **BY_HAND)
    after = [0.032, 0.096, 0.68, 0.984, 0.968, 0.304, 0.112, 0.048]
    assert flat(model.fit(X).prototypes_[0]) == pytest.approx(after)
    working = explain.som(model.set_params(max_epochs=2), X)
    assert column(working, "squared distance")[:2] == [1.86, 0.98]
    assert column(working, "new p")[4:8] == [0.92, 0.76, 0.28, 0.12]
    assert column(working, "rate") == [0.6] * 4 + [0.3] * 4
    options = "--model som --weights 0.2,0.6,0.5,0.9,0.8,0.4,0.7,0.3 --learning-rate 0.6"
    same(working, X, None, f"{options} --decay 0.5 --max-epochs 2")


def test_a_pass_of_lvq(same):
    X, y = [[0, 0, 1, 1], [1, 0, 0, 0], [0, 1, 1, 0]], [2, 1, 2]
    start = {"prototypes": [[1, 1, 0, 0], [0, 0, 0, 1]], "prototype_labels": [1, 2]}
    working = explain.lvq(mn.LVQ(decay=1, **start, **BY_HAND), X, y)
    assert column(working, "new p")[-8:] == column(working, "p")[-8:]
    assert column(working, "p")[-8:] == [1.1, 0.89, -0.1, 0, 0, 0, 0.1, 1]
    same(working, X, y, "--model lvq --weights 1,1,0,0,0,0,0,1 --prototype-labels 1,2")


@pytest.mark.parametrize(
    "options",
    [
        "--row 2",
        "--seed 3",
        "--momentum 0.5",
        "--margin 1 --tie positive",
        "--markdown --latex",
        "--model dual --gamma 2",
        "--model dual --rule error",
        "--model hebb --max-epochs 2",
        "--model adaline --delta target-output",
        "--model multiclass --positive 1",
        "--model mlp --positive 1",
        "--model mlp --order shuffle",
        "--model hopfield --learning-rate 0.1",
        "--model hopfield --standardize",
        "--model som --threshold 1",
        "--model lvq --fixed-bias",
    ],
)
def test_an_option_that_the_table_does_not_use_is_an_error(options, cli):
    status, output, errors = cli("explain", "and", *options.split())
    assert (status, output) == (2, "")
    assert "is not used by" in errors


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--bias 1 --threshold 1", "not both"),
        ("--model hebb --target none", "needs a target"),
        ("--bias 1,2", "must have 1: one for each unit"),
        ("--model mlp --weights 1,2,3,4,5", "2-2-1 network has 6 weights"),
        ("--model mlp --activation tanh,tanh,tanh", "each of the 2 layers"),
        ("--model som --weights 1,2,3,4", "not 3 for each unit"),
        ("--model hopfield --unit-order 0,1,2", "units 1 to 3"),
        ("--model lvq --weights 0,0,1,1", "--prototype-labels"),
    ],
)
def test_a_start_that_does_not_fit_is_explained(options, message, cli):
    status, _, errors = cli("explain", "and", *options.split())
    assert status == 2 and message in errors


def test_one_bipolar_row_names_its_other_class(same):
    X, start = [[-1, 1, 0.5, -1]], {"weights": [0.8, -0.6, 0, 0.7], "learn_bias": False}
    model = mn.Perceptron(rule="error", learning_rate=0.1, max_epochs=1, **start)
    assert "--classes -1,1" in " ".join(str(explain.perceptron(model, X, [1])).split())
    working = explain.perceptron(model.set_params(classes=[-1, 1]), X, [1])
    assert column(working, "new w") == [0.6, -0.4, 0.1, 0.5]
    options = (
        "--rule error --weights 0.8,-0.6,0,0.7 --fixed-bias --learning-rate 0.1 --max-epochs 1"
    )
    same(working, X, [1], f"{options} --classes -1,1")


def test_plus_is_the_positive_class(same):
    X, y = [[1, 1], [3, 2], [2, 4]], ["+", "-", "+"]
    working = explain.perceptron(mn.Perceptron(max_epochs=1), X, y)
    assert "It ends with w = (0, 3), b = 1." in str(working)
    same(working, X, y, "--max-epochs 1")
