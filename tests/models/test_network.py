import math
import random

import pytest
from helpers import MAZUR, flat
from hypothesis import assume, given
from hypothesis import strategies as st

import minineuron as mn
from minineuron.activations import DERIVATIVES
from minineuron.backprop import forward
from minineuron.descent import Moments, adam, momentum

CHAIN = [mn.Layer([[0.5]], [0], "sigmoid"), mn.Layer([[2]], [0], "sigmoid")]
SOFTMAX = mn.Network([mn.Layer([[1], [2]], [0, 0], "softmax")], "cross_entropy")
PLAIN = ["sigmoid", "bipolar_sigmoid", "tanh", "relu", "identity"]
ENDINGS = [(name, "squared_error") for name in PLAIN]
ENDINGS += [("tanh", "sum_of_squares"), ("sigmoid", "cross_entropy"), ("softmax", "cross_entropy")]


@pytest.mark.parametrize(
    ("loss", "expected"),
    [("squared_error", [-0.018242, -0.024159]), ("cross_entropy", [-0.105085, -0.139170])],
)
def test_a_chain_of_two_units_worked_by_hand(loss, expected):
    net = mn.Network(CHAIN, loss)
    assert net.forward([1]) == pytest.approx([0.776419], abs=1e-6)
    gradients = [layer.weights[0][0] for layer in net.gradients([[1]], [[1]])]
    assert gradients == pytest.approx(expected, abs=1e-6)


def test_the_hidden_delta_uses_the_weight_from_before_the_step():
    hidden = mn.Network(CHAIN).step([[1]], [[1]], learning_rate=1).layers[0]
    assert hidden.weights[0][0] == pytest.approx(0.5 + 0.018242, abs=1e-6)


def test_mazurs_example():
    X, Y = [[0.05, 0.10]], [[0.01, 0.99]]
    after = MAZUR.step(X, Y, learning_rate=0.5)
    hidden, output = after.layers
    pairs = [
        (MAZUR.forward(X[0]), [0.751365070, 0.772928465]),
        (flat(hidden.weights), [0.149780716, 0.199561432, 0.249751144, 0.299502287]),
        (flat(output.weights), [0.358916480, 0.408666186, 0.511301270, 0.561370121]),
        (hidden.biases + output.biases, [0.345614323, 0.345022873, 0.530750719, 0.619049118]),
        ([MAZUR.loss(X, Y), after.loss(X, Y)], [0.298371109, 0.280471447]),
    ]
    for found, expected in pairs:
        assert found == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("output", "loss"), ENDINGS)
@given(hidden=st.lists(st.sampled_from(PLAIN), max_size=4), seed=st.integers(0, 9999))
def test_backprop_equals_finite_differences(output, loss, hidden, seed):
    rng = random.Random(seed)

    def matrix(rows, columns):
        return [[rng.uniform(-1, 1) for _ in range(columns)] for _ in range(rows)]

    sizes = [rng.randint(1, 3) for _ in range(len(hidden) + 1)] + [2]
    layers = [
        mn.Layer(matrix(units, inputs), matrix(1, units)[0], name)
        for inputs, units, name in zip(sizes, sizes[1:], [*hidden, output])
    ]
    X, Y = matrix(3, sizes[0]), [[1, 0], [0, 1], [0.25, 0.75]]
    net_inputs = [forward(layers[: depth + 1], X)[0] for depth in range(len(layers))]
    assume(min(map(abs, flat(flat(net_inputs)))) > 1e-3)  # clear of relu's kink
    assert mn.check_gradients(mn.Network(layers, loss), X, Y) < 1e-5


def test_the_gradient_check_notices_a_wrong_derivative(monkeypatch):
    monkeypatch.setitem(DERIVATIVES, "sigmoid", lambda output: output)
    assert mn.check_gradients(MAZUR, [[0.05, 0.1]], [[0, 1]]) > 0.1


def test_a_network_never_changes():
    weights = [[0.5]]
    net = mn.Network([mn.Layer(weights, [0], "identity")])
    weights[0][0] = net.layers[0].weights[0][0] = net.layers[0].biases[0] = 99
    assert net.gradients([[2]], [[0]]) == net.gradients([[2]], [[0]])
    net.step([[2]], [[0]], 0.1)
    assert net.forward([2]) == [1]


def test_momentum_worked_by_hand():
    assert momentum(momentum(momentum([0], [1]), [1]), [-1]) == pytest.approx([0.9 * 1.9 - 1])


def test_adam_worked_by_hand():
    moments, direction = adam(Moments([0], [0]), [-4])
    assert direction == pytest.approx([-1])
    # mean = 0.9 * -0.4 + 0.1 * 2, and square = 0.999 * 0.016 + 0.001 * 4
    assert adam(moments, [2])[1] == pytest.approx([(-0.16 / 0.19) / math.sqrt(0.019984 / 0.001999)])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: mn.Network([]), "no layers"),
        (lambda: mn.Network([mn.Layer([[1]], [0], "sine")]), "one of 'step', 'sigmoid'"),
        (lambda: mn.Network([mn.Layer([[1]], [0], "step")]).step([[1]], [[1]]), "no slope"),
        (lambda: mn.Network([mn.Layer([[1]], [0, 0])]), "1 rows but .*biases has 2"),
        (lambda: mn.Network([CHAIN[0], MAZUR.layers[1]]), "2 weights, but it must have 1"),
        (lambda: mn.Network([mn.Layer([[1]], [0], "softmax")]), "needs loss"),
        (lambda: mn.Network([mn.Layer([[1]], [0], "softmax"), CHAIN[1]]), "only the last"),
        (lambda: mn.Network([mn.Layer([[1]], [0], "relu")], "cross_entropy"), "not relu"),
        (lambda: mn.Network(CHAIN, "cross_entropy").loss([[1]], [[-1]]), "from 0 to 1"),
        (lambda: MAZUR.forward([1]), "1 input, but it must have 2"),
        (lambda: MAZUR.loss([[1, 1]], [[1]]), r"a target for each .* outputs \(2\)"),
        (lambda: SOFTMAX.loss([[1]], [[1, 1]]), "sum to 1"),
        (lambda: mn.Network([mn.Layer([[1e200]], [0], "relu")]).forward([1e200]), "too large"),
    ],
)
def test_what_does_not_fit_is_an_error(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def test_flat_targets_are_told_to_be_rows():
    network = mn.Network([mn.Layer([[1.0]], [0.0], "identity")])
    with pytest.raises(ValueError, match="Y must be a list of rows"):
        network.loss([[0], [1]], [0, 1])
