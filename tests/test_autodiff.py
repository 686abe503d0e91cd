"""The computation graph agrees with hand arithmetic, with finite differences and with backprop."""

import operator
import random

import pytest

from minineuron import activations, backprop, descent
from minineuron.autodiff import Node, backward, sigmoid


def test_a_node_that_feeds_two_others_adds_up_what_comes_back():
    w = Node(2)
    z = w * 3
    error = z - 1
    output = error * z  # (z - 1) z grows with z at 2z - 1 = 11
    gradients = backward(output)
    assert output.value == 30
    assert [gradients[node] for node in (output, error, z, w)] == [1, 6, 11, 33]


def test_a_node_may_be_both_inputs_of_another():
    x = Node(3)
    assert [backward(y)[x] for y in (x + x, x - x, x * x, x * x * x, x)] == [2, 0, 6, 27, 1]


def test_a_plain_number_may_stand_on_either_side():
    x = Node(3)
    formulas = [x + 5, 5 + x, x - 5, 5 - x, x * 5, 5 * x, sum([x, x])]
    assert [y.value for y in formulas] == [8, 8, -2, 2, 15, 15, 6]
    assert [backward(y)[x] for y in formulas] == [1, 1, 1, -1, 5, 5, 2]


def test_two_nodes_of_equal_value_have_their_own_gradients():
    a, b = Node(1), Node(1)
    gradients = backward(2 * a + 7 * b)
    assert (gradients[a], gradients[b]) == (2, 7)


def test_a_second_backward_pass_is_not_changed_by_the_first():
    x = Node(3)
    square = x * x
    cube = square * x
    assert [backward(y)[x] for y in (cube, cube, square, cube)] == [27, 27, 6, 27]


def test_a_chain_may_be_far_longer_than_pythons_recursion_limit():
    x = Node(2)
    total = sum([x] * 50_000)
    assert (repr(total), backward(total)[x]) == ("Node(100000)", 50_000)


def test_each_node_is_visited_once_however_many_paths_lead_to_it():
    x = y = Node(1)
    for _ in range(200):
        y = y + y
    assert backward(y)[x] == 2**200


def random_formula(seed, inputs, squash):
    """Do the same random operations to numbers or to nodes, reusing earlier results freely."""
    rng, values = random.Random(seed), list(inputs)
    for _ in range(12):
        operation = rng.choice([operator.add, operator.sub, operator.mul])
        result = operation(rng.choice(values), rng.choice(values))
        values.append(squash(result) if rng.random() < 0.4 else result)
    return sum(values)


@pytest.mark.parametrize("seed", range(30))
def test_gradients_match_finite_differences(seed):
    point = [0.7, -1.1, 0.3]
    nodes = [Node(value) for value in point]
    gradients = backward(random_formula(seed, nodes, sigmoid))
    for i, node in enumerate(nodes):
        up, down = list(point), list(point)
        up[i] += 1e-6
        down[i] -= 1e-6
        high, low = (random_formula(seed, moved, activations.sigmoid) for moved in (up, down))
        assert gradients[node] == pytest.approx((high - low) / 2e-6, rel=1e-5, abs=1e-6)


def test_the_smallest_network_has_the_gradients_that_were_found_by_hand():
    w_h, w_o = Node(0.5), Node(2)
    error = sigmoid(w_o * sigmoid(w_h * 1)) - 1
    gradients = backward(0.5 * error * error)
    assert [gradients[w_h], gradients[w_o]] == pytest.approx([-0.018242, -0.024159], abs=1e-6)


def test_a_deep_network_has_the_gradients_that_backprop_finds():
    layers, x, targets = descent.random_layers([3, 4, 3, 2], seed=1), [0.5, -1, 2], [1, 0]
    weights = [[list(map(Node, row)) for row in layer.weights] for layer in layers]
    biases = [list(map(Node, layer.biases)) for layer in layers]
    outputs = x
    for rows, layer_biases in zip(weights, biases):
        sums = [sum(map(operator.mul, row, outputs)) for row in rows]
        outputs = [sigmoid(total + bias) for total, bias in zip(sums, layer_biases)]
    gradients = backward(sum(0.5 * (a - t) * (a - t) for a, t in zip(outputs, targets)))
    expected = backprop.backward(layers, backprop.forward(layers, [x])[1], [targets])
    for rows, layer_biases, layer in zip(weights, biases, expected, strict=True):
        for nodes, values in zip([*rows, layer_biases], [*layer.weights, layer.biases]):
            assert [gradients[node] for node in nodes] == pytest.approx(values)
