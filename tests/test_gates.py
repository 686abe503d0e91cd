import pytest
from helpers import GRID

from minineuron import Neuron
from minineuron.gates import AND, NAND, NOR, NOT, OR, XOR, truth_table


@pytest.mark.parametrize(
    ("gate", "outputs"),
    [(AND, "0001"), (OR, "0111"), (NAND, "1110"), (NOR, "1000"), (XOR, "0110")],
)
def test_each_gate_has_its_truth_table(gate, outputs):
    assert "".join(str(gate(row)) for row in GRID) == outputs


def test_net_inputs_worked_by_hand():
    assert [AND.net_input(row) for row in GRID] == [-1.5, -0.5, -0.5, 0.5]
    not_second = Neuron([2.5, -4.5], bias=1)
    assert [not_second.net_input(row) for row in GRID] == [1, -3.5, 3.5, -1]
    assert [not_second(row) for row in GRID] == [1, 0, 1, 0]
    assert (NOT([0]), NOT([1])) == (1, 0)


def test_the_truth_table_marks_each_row():
    lines = truth_table(OR, expected=[0, 0, 0, 1]).splitlines()
    assert [line.split()[-1] for line in lines[1:5]] == ["right", "wrong", "wrong", "right"]
    assert lines[-1] == "2 of 4 right"


def test_bad_input_is_an_error():
    with pytest.raises(ValueError, match="each of the 4 rows"):
        truth_table(AND, expected=[0, 1])
    with pytest.raises(ValueError, match="3 numbers, but it must have 2"):
        AND([1, 1, 1])
    with pytest.raises(ValueError, match=r"weights\[1\] is nan"):
        Neuron([1, float("nan")])
