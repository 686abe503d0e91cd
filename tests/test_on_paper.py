"""On decimals that a person would type, every answer is the one that exact fractions give."""

import ast
import struct
from fractions import Fraction

import pytest
from helpers import AND_Y, GRID, XOR_Y, may_not_converge
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import minineuron as mn
from minineuron.gates import truth_table

tenths = st.integers(-9, 9).map(lambda n: Fraction(n, 10))
pairs = st.lists(tenths, min_size=2, max_size=2)
rows = st.just(GRID) | st.lists(pairs, min_size=4, max_size=4)
signs = st.lists(st.sampled_from([-1, 1]), min_size=4, max_size=4).filter(lambda y: len(set(y)) > 1)
rates = st.integers(1, 9).map(lambda n: Fraction(n, 10))
scales = st.sampled_from([1, Fraction(1, 10**12), 10**12])
EPOCHS = 25


def floats(values):
    return [floats(value) if isinstance(value, list) else float(value) for value in values]


def net(weights, bias, x):
    return sum(w * value for w, value in zip(weights, x)) + bias


def by_hand(X, y, weights, bias, rate, stop_at_cycle=True):
    """Return each update as (epoch, row, score), the last weights and bias, and why it stopped."""
    updates, seen = [], [(weights, bias)]
    for epoch in range(1, EPOCHS + 1):
        for index, (x, sign) in enumerate(zip(X, y)):
            if sign * net(weights, bias, x) <= 0:
                updates.append((epoch, index, net(weights, bias, x)))
                weights = [w + rate * sign * value for w, value in zip(weights, x)]
                bias += rate * sign
        if not updates or updates[-1][0] < epoch:
            return updates, weights, bias, "converged"
        if stop_at_cycle and (weights, bias) in seen:
            return updates, weights, bias, "cycled"
        seen.append((weights, bias))
    return updates, weights, bias, "max_epochs"


def assert_agrees(model, X, y, expected):
    updates, weights, bias, stop = expected
    steps = [(step.epoch, step.index, step.score) for step in model.steps(floats(X), y)]
    assert steps == [(*where, pytest.approx(float(s), rel=1e-9, abs=0)) for *where, s in updates]
    assert model.fit(floats(X), y).training_.stop == stop
    quantities = mn.explain.perceptron(model, floats(X), y).quantities()
    errors = [q.name for q in quantities if q.role == "error" and q.value]
    assert errors == [f"epoch {epoch} row {index + 1} error" for epoch, index, _ in updates]
    probes = [*X, *([Fraction(a, 2), Fraction(b, 2)] for a in range(-2, 3) for b in range(-2, 3))]
    answers = [1 if net(weights, bias, x) >= 0 else -1 for x in probes]
    assert model.predict(floats(probes)) == answers
    scope = {}
    exec(mn.to_python(model), scope)
    assert list(map(scope["predict"], floats(probes))) == answers


@may_not_converge
@settings(max_examples=200)
@given(rows, signs, pairs, tenths, rates, scales)
def test_the_perceptron_agrees_with_fractions(X, y, weights, bias, rate, scale):
    weights, bias, rate = [w * scale for w in weights], bias * scale, rate * scale
    start = {"weights": floats(weights), "bias": float(bias), "learning_rate": float(rate)}
    model = mn.Perceptron(max_epochs=EPOCHS, keep="last", **start)
    assert_agrees(model, X, y, by_hand(X, y, weights, bias, rate))


@may_not_converge
@settings(max_examples=200)
@given(rows, signs, rates, scales)
def test_the_dual_and_the_chapters_agree_with_fractions(X, y, rate, scale):
    rate *= scale
    model = mn.DualPerceptron(learning_rate=float(rate), max_epochs=EPOCHS, keep="last")
    assert_agrees(model, X, y, by_hand(X, y, [0, 0], 0, rate))
    updates, weights, bias, _ = by_hand(X, y, [0, 0], 0, rate, stop_at_cycle=False)
    alphas = [rate * sum(index == row for _, index, _ in updates) for row in range(4)]
    for chapter, expected in (mn.perceptron, weights), (mn.dual, alphas):
        found, found_bias = chapter.train(floats(X), y, float(rate), EPOCHS)
        assert [*found, found_bias] == pytest.approx(floats([*expected, bias]), rel=1e-9, abs=0)


@given(st.lists(tenths, min_size=3, max_size=3), st.lists(tenths, min_size=3, max_size=3), scales)
def test_a_neuron_on_its_line_fires_and_one_just_below_does_not(weights, x, scale):
    assume(any(weights))
    weights, bias = [w * scale for w in weights], -net(weights, 0, x) * scale
    assert mn.Neuron(floats(weights), float(bias)).net_input(floats(x)) == 0
    assert mn.Neuron(floats(weights), float(bias - Fraction(scale, 10**6)))(floats(x)) == 0


def test_the_truth_table_and_a_step_network_see_the_tie():
    assert truth_table(mn.Neuron([0.7, 0.1], -0.8), AND_Y).endswith("4 of 4 right")
    assert mn.Network([mn.Layer([[0.7, 0.1]], [-0.8], "step")]).forward([1, 1]) == [1]


def test_whole_numbers_stay_exact_however_large():
    assert mn.Neuron([1], -1_700_000_000_001).net_input([1_700_000_000_000]) == -1


@may_not_converge
def test_a_cycle_in_tenths_is_seen():
    run = mn.Perceptron(learning_rate=0.1, weights=[0.3, 0.7], bias=0.1).fit(GRID, XOR_Y).training_
    whole = mn.Perceptron(weights=[3, 7], bias=1).fit(GRID, XOR_Y).training_
    assert (run.stop, run.history) == ("cycled", whole.history)


def test_a_long_run_does_not_drift_off_zero():
    X, y = [[Fraction(n, 100)] for n in (-1, 0, -5, 5)], [1, -1, -1, -1]
    weights, bias, scores = [Fraction(2, 10)], Fraction(4, 10), []
    for x, sign in [*zip(X, y)] * 400:
        if (net(weights, bias, x) > 0) != (sign > 0):
            scores.append(float(net(weights, bias, x)))
            weights, bias = [weights[0] + sign * x[0] / 100], bias + Fraction(sign, 100)
    model = mn.Perceptron(
        learning_rate=0.01, max_epochs=400, tie="negative", weights=[0.2], bias=0.4
    )
    found = [step.score for step in model.steps(floats(X), y)]
    assert len(found) > 711 and found == pytest.approx(scores[: len(found)], rel=1e-6, abs=0)


def test_fitted_weights_read_as_they_do_on_paper():
    model = mn.Perceptron(learning_rate=0.1).fit(GRID, AND_Y)
    assert (model.weights_, model.bias_) == ([0.3, 0.2], -0.4)


@pytest.mark.parametrize("kind", [mn.Perceptron, mn.DualPerceptron])
def test_standardising_keeps_a_tie(kind):
    assert kind(standardize=True).fit([[0.2], [0.4]], [0, 1]).decision_function([[0.3]]) == [0]


def test_equal_distances_and_equal_scores_go_to_the_first():
    assert mn.rounding.nearest([0.3], [[0.5], [0.1]])[0] == 0  # in floats, 0.3 - 0.1 is under 0.2
    assert mn.rounding.nearest([2020.2], [[2020.1], [2020.3]])[0] == 0
    model = mn.MulticlassPerceptron(weights=[[0.3, 0], [0.1, 0.2]]).fit([[1, 1]], [0])
    assert model.training_.updates == 0


def single(value):
    return struct.unpack("f", struct.pack("f", value))[0]


class SinglePrecision(ast.NodeTransformer):
    """Round every number, and the result of every sum and product, as a small board does."""

    def visit_Constant(self, node):
        return ast.Constant(single(node.value)) if isinstance(node.value, float) else node

    def visit_BinOp(self, node):
        self.generic_visit(node)
        is_product = isinstance(node.op, ast.Mult)
        return ast.Call(ast.Name("single", ast.Load()), [node], []) if is_product else node


@given(pairs, pairs)
def test_exported_code_settles_a_tie_in_single_precision(weights, x):
    assume(any(weights))
    model = mn.Perceptron().fit([[0, 0], [1, 1]], [0, 1])
    model.neuron_ = mn.Neuron(floats(weights), float(-net(weights, 0, x)))
    tree = ast.fix_missing_locations(SinglePrecision().visit(ast.parse(mn.to_python(model))))
    scope = {"single": single, "float": lambda value: single(float(value))}
    scope["sum"] = lambda terms: single(sum(terms))
    exec(compile(tree, "model.py", "exec"), scope)
    assert scope["predict"](floats(x)) == 1
