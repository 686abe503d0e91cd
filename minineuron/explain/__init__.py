"""Worked arithmetic, as on a blackboard. Print it, or ask for its `.markdown()` or `.latex()`.

A piece of working is a list of named `quantities`, each computed from earlier ones by a chapter's
own function. The tables lay those out, and `practice` marks a learner's against them.

quantities             a named number, and how it follows from earlier ones
layout                 tables and rounding; the whole, as text, Markdown or LaTeX
walkthrough            a run, row by row: of `units` made of `unit_steps`, or of `prototypes`
networks               backprop: the tables of its `network_steps`
memory                 Hopfield
"""

from minineuron.explain.layout import Working
from minineuron.explain.memory import hopfield
from minineuron.explain.networks import backprop
from minineuron.explain.prototypes import lvq, som
from minineuron.explain.units import adaline, hebb, perceptron

__all__ = ["Working", "adaline", "backprop", "hebb", "hopfield", "lvq", "perceptron", "som"]
