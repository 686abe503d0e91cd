import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minineuron import activations as a
from minineuron import losses

any_float = st.floats(-1e300, 1e300)


def test_values_worked_by_hand():
    assert a.sigmoid(math.log(3)) == pytest.approx(3 / 4)
    assert a.sigmoid(-math.log(3)) == pytest.approx(1 / 4)
    assert a.softmax([0, math.log(3)]) == pytest.approx([1 / 4, 3 / 4])
    assert losses.sigmoid_cross_entropy([math.log(3)], [1]) == pytest.approx(-math.log(3 / 4))
    assert losses.sigmoid_cross_entropy([-math.log(3)], [1]) == pytest.approx(-math.log(1 / 4))
    assert losses.softmax_cross_entropy([0, math.log(3)], [1, 0]) == pytest.approx(math.log(4))


def test_extreme_net_inputs_give_the_limits():
    assert (a.sigmoid(-1000), a.sigmoid(1000), a.tanh(1000)) == (0.0, 1.0, 1.0)
    assert a.softmax([1000, 0]) == [1.0, 0.0]
    assert losses.sigmoid_cross_entropy([40], [0]) == pytest.approx(40)
    assert losses.softmax_cross_entropy([1000, 0], [0, 1]) == pytest.approx(1000)


@given(any_float, any_float)
def test_nothing_overflows(p, q):
    assert 0 <= a.sigmoid(p) <= 1
    assert sum(a.softmax([p, q])) == pytest.approx(1)
    assert 0 <= losses.sigmoid_cross_entropy([p], [1]) < math.inf
    assert 0 <= losses.softmax_cross_entropy([p, q], [1, 0]) < math.inf


@pytest.mark.parametrize("name", a.FUNCTIONS)
@given(z=st.floats(-5, 5).filter(lambda z: abs(z) > 1e-3))
def test_each_derivative_is_the_slope(name, z):
    f = a.FUNCTIONS[name]
    assert a.DERIVATIVES[name](f(z)) == pytest.approx((f(z + 1e-6) - f(z - 1e-6)) / 2e-6, abs=1e-7)


def test_the_softmax_derivative_is_the_slope():
    up, down = a.softmax([1 + 1e-6, 2, 0]), a.softmax([1 - 1e-6, 2, 0])
    column = [row[0] for row in a.softmax_derivative(a.softmax([1, 2, 0]))]
    assert column == pytest.approx([(p - q) / 2e-6 for p, q in zip(up, down)])


def test_a_step_has_no_slope():
    assert a.step_derivative(a.step(3)) == 0


@pytest.mark.parametrize(
    "loss", [losses.squared_error, losses.sigmoid_cross_entropy, losses.softmax_cross_entropy]
)
def test_unequal_lengths_are_an_error(loss):
    with pytest.raises(ValueError, match="lengths"):
        loss([0.5, 0.5], [1])
