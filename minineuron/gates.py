"""The McCulloch-Pitts neuron, and the logic gates that one neuron can be.

A neuron weighs its inputs, adds a bias, and fires if the sum reaches zero:

    output = step(w . x + b)

With w = (1, 1) and b = -1.5 it takes both inputs to get there, which is AND:

>>> [AND(row) for row in ([0, 0], [0, 1], [1, 0], [1, 1])]
[0, 0, 0, 1]
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

from minineuron.activations import step
from minineuron.rounding import net_input
from minineuron.support.checks import check_number, check_vector, check_whole
from minineuron.support.truth_tables import marked_table
from minineuron.vectors import Vector


@dataclass(frozen=True)
class Neuron:
    """Weights and a bias. Call it on a row of inputs to get 0 or 1.

    >>> neuron = Neuron([1.0, 1.0], bias=-1.5)
    >>> neuron.net_input([1, 0]), neuron([1, 0])
    (-0.5, 0)
    """

    weights: Vector
    bias: float = 0.0

    def net_input(self, inputs: Vector) -> float:
        """Return w . x + b."""
        x = check_vector(inputs, "inputs", length=len(self.weights))
        return net_input(self.weights, self.bias, x)

    def __call__(self, inputs: Vector) -> int:
        """This is the whole neuron. Python runs it when you write `neuron(inputs)`."""
        return step(self.net_input(inputs))

    def __post_init__(self) -> None:
        # Housekeeping: keep checked copies, which a later change to the caller's list cannot reach.
        object.__setattr__(self, "weights", check_vector(self.weights, "weights"))
        object.__setattr__(self, "bias", check_number("bias", self.bias))


AND = Neuron([1.0, 1.0], bias=-1.5)
OR = Neuron([1.0, 1.0], bias=-0.5)
NOT = Neuron([-1.0], bias=0.5)
NAND = Neuron([-1.0, -1.0], bias=1.5)
NOR = Neuron([-1.0, -1.0], bias=0.5)


def XOR(inputs: Vector) -> int:
    """One or the other, but not both. No single neuron can do it; layers of them can.

    >>> [XOR(row) for row in ([0, 0], [0, 1], [1, 0], [1, 1])]
    [0, 1, 1, 0]
    """
    return AND([NOT([AND(inputs)]), OR(inputs)])


def truth_table(
    gate: Callable[[Vector], int], expected: Sequence[int] | None = None, inputs: int | None = None
) -> str:
    """Try a gate on every row of 0s and 1s, and mark each output against the one `expected`.

    A Neuron knows how many `inputs` it has; a function has two unless told otherwise.

    >>> print(truth_table(Neuron([-1.0], bias=1.0), expected=[1, 0]))
    x1  net input  output  expected
     0          1       1         1  right
     1          0       1         0  wrong
    1 of 2 right
    """
    if inputs is None:
        inputs = len(gate.weights) if isinstance(gate, Neuron) else 2
    rows = list(product([0, 1], repeat=check_whole("inputs", inputs, most=16)))
    outputs = [gate(list(row)) for row in rows]
    net_inputs = [gate.net_input(row) for row in rows] if isinstance(gate, Neuron) else []
    return marked_table(rows, net_inputs, outputs, expected)
