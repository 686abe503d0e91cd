"""Worked arithmetic, as on a blackboard. Print it, or ask for its `.markdown()`.

Every number comes from the very steps that training takes.
"""

from minineuron.explain.one_step import backprop
from minineuron.explain.updates import perceptron
from minineuron.explain.working import Working

__all__ = ["Working", "backprop", "perceptron"]
