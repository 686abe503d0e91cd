"""One neuron can be a logic gate. Change the weights in the last step, and make it say NAND."""

import _checkout  # noqa: F401

import minineuron as mn
from minineuron.gates import AND, NAND, NOR, NOT, OR, XOR, truth_table

for name, gate in {"AND": AND, "OR": OR, "NOT": NOT, "NAND": NAND, "NOR": NOR}.items():
    print(f"{name}: {gate}")
    print(truth_table(gate), end="\n\n")

print("XOR takes a network of them: AND(NOT(AND(a, b)), OR(a, b))")
print(truth_table(XOR), end="\n\n")

print("A first try at NAND:")
mine = mn.Neuron([-1.0, -1.0], bias=0.5)
print(truth_table(mine, expected=[1, 1, 1, 0]))
