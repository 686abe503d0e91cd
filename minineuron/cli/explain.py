"""`explain`: the arithmetic of training, written out. It uses raw numbers, in the file's order."""

import argparse
import random

from minineuron import explain
from minineuron.activations import Activation
from minineuron.cli.console import tell, tell_notes
from minineuron.cli.reading import add_data
from minineuron.cli.settings import add_settings, affordable_epochs, configured
from minineuron.cli.target import Problem, add_columns, read_problem
from minineuron.models.dual import DualPerceptron
from minineuron.models.flat import flatten, unflatten
from minineuron.models.inputs import learn_inputs
from minineuron.models.mlp import MLPClassifier
from minineuron.models.mlp_defaults import random_layers
from minineuron.models.network import Network
from minineuron.models.perceptron import Perceptron
from minineuron.support import text
from minineuron.support.checks import check_seed
from minineuron.support.labels import Label, check_classes

EXAMPLES = """examples:
  minineuron explain homework.csv --learning-rate 0.5 --weights 1,1
  minineuron explain xor --model dual --kernel polynomial
  minineuron explain xor --model mlp --row 2 --markdown > answers.md"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", choices=["perceptron", "dual", "mlp"], default="perceptron", help="(perceptron)")
    add("--markdown", action="store_true", help="write Markdown, for an answer key")
    add("--limit", type=int, default=30, metavar="N", help="updates to show; 0 for all (30)")
    add("--positive", metavar="CLASS", help="perceptron, dual: this class against the rest")
    add("--row", type=int, default=1, metavar="N", help="mlp: the row to learn from (1)")
    add("--standardize", action="store_true", help="scale the features first")
    add_columns(parser)
    add_settings(parser, without=["optimizer", "prototypes_per_class", "rows", "columns"])
    add_data(parser)


def run(options: argparse.Namespace) -> None:
    problem = read_problem(options, needs_target=True)
    tell(problem.headline)
    tell_notes(problem.data.notes)
    working = _backprop(problem, options) if options.model == "mlp" else _updates(problem, options)
    print(working.markdown().rstrip() if options.markdown else working)


def _updates(problem: Problem, options: argparse.Namespace) -> explain.Working:
    if problem.task == "regress":
        raise ValueError("A perceptron predicts classes. Use --model mlp, or another --target.")
    kind = Perceptron if options.model == "perceptron" else DualPerceptron
    epochs = affordable_epochs(options.model, len(problem.data.X))
    model = configured(kind(standardize=options.standardize, max_epochs=epochs), options)
    y = _two_classes(problem.data.y, options.positive)
    return explain.perceptron(model, problem.data.X, y, options.limit or None)


def _two_classes(y: list[Label], positive: str | None) -> list[Label]:
    classes = [str(label) for label in check_classes(y)[0]]
    if positive is None and len(classes) == 2:
        return y
    if positive is None:
        positive = classes[0]
    elif positive not in classes:
        raise ValueError(
            f"There is no class {positive!r}. The classes are: {text.some(classes, 30)}."
        )
    tell_notes([f"Class 1 is {positive!r}, and class -1 is the rest. --positive chooses another."])
    return [1 if str(label) == positive else -1 for label in y]


def _backprop(problem: Problem, options: argparse.Namespace) -> explain.Working:
    """Take one step on a small sigmoid network, whose weights have two decimals to work by hand."""
    wanted = configured(MLPClassifier((2,), "sigmoid"), options)
    _, points = learn_inputs(problem.data.X, options.standardize)
    if not 1 <= options.row <= len(points):
        raise ValueError(f"There is no row {options.row}. Choose one from 1 to {len(points):,}.")
    label = problem.data.y[options.row - 1]
    output: Activation = "sigmoid"
    if problem.task == "regress":
        output, target = "identity", [float(label)]
    else:
        classes = check_classes(problem.data.y)[0]
        target = [
            float(label == other) for other in (classes[1:] if len(classes) == 2 else classes)
        ]
    sizes = wanted.layer_sizes(len(points[0]), len(target))
    layers = random_layers(sizes, wanted.activation, output, random.Random(check_seed(wanted.seed)))
    network = Network(unflatten([round(value, 2) for value in flatten(layers)], layers))
    rate = 0.5 if options.learning_rate is None else options.learning_rate
    return explain.backprop(network, points[options.row - 1], target, rate)
