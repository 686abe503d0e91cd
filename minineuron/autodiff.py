"""Automatic differentiation: backpropagation for any formula, which is how PyTorch finds gradients.

Each +, - or * makes a node of a computation graph. The node keeps its value, and an edge from each
of its inputs. On the edge is a local derivative: how fast this node grows with that input.
The output's own gradient is 1. From there, the chain rule gives every other node's:

    gradient = sum of (local derivative * gradient of the node that it feeds), over all it feeds

One weight of 2, x = 3, target 1: the backprop chapter found gradients of 15 and 5.

>>> w, b = Node(2.0), Node(0.0)
>>> error = w * 3 + b - 1
>>> gradients = backward(0.5 * error * error)
>>> gradients[w], gradients[b]
(15.0, 5.0)
"""

from __future__ import annotations  # lets a class use its own name as a type

from collections.abc import Sequence

from minineuron import activations


class Node:
    """A number that remembers how it was made. An edge is a pair: (input, local derivative)."""

    def __init__(self, value: float, edges: Sequence[tuple[Node, float]] = ()) -> None:
        self.value = value
        self.edges = edges
        self.depth = 0  # a node is always deeper than each of its inputs
        for source, _ in edges:
            self.depth = max(self.depth, source.depth + 1)

    def __repr__(self) -> str:
        return f"Node({self.value})"

    def __add__(self, other: Node | float) -> Node:  # Python calls this for self + other
        other = as_node(other)
        return Node(self.value + other.value, [(self, 1.0), (other, 1.0)])

    def __sub__(self, other: Node | float) -> Node:
        other = as_node(other)
        return Node(self.value - other.value, [(self, 1.0), (other, -1.0)])

    def __mul__(self, other: Node | float) -> Node:
        other = as_node(other)
        return Node(self.value * other.value, [(self, other.value), (other, self.value)])

    def __rsub__(self, other: float) -> Node:  # "r" is for a node on the right, as in 1 - node
        return Node(other) - self

    __radd__ = __add__  # 1 + node is the same as node + 1
    __rmul__ = __mul__


def as_node(number: Node | float) -> Node:
    return number if isinstance(number, Node) else Node(number)


def sigmoid(z: Node) -> Node:
    """Any function can join the graph like this, if you know its value and its derivative."""
    a = activations.sigmoid(z.value)
    return Node(a, [(z, a * (1 - a))])


def backward(output: Node) -> dict[Node, float]:
    """Return how fast the output grows with each node that it was made from. No node changes."""
    gradients = {output: 1.0}
    for node in deepest_first(output):  # so a gradient is complete before it is sent back
        for source, local_derivative in node.edges:
            gradients[source] = gradients.get(source, 0.0) + local_derivative * gradients[node]
    return gradients


def deepest_first(output: Node) -> list[Node]:
    """List the output and all that it was made from. Each node comes once, before its inputs."""
    nodes, seen = [output], {output}
    for node in nodes:  # the list grows as we go, until there is nothing new to find
        for source, _ in node.edges:
            if source not in seen:
                seen.add(source)
                nodes.append(source)
    return sorted(nodes, key=lambda node: node.depth, reverse=True)
