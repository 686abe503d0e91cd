"""For a perceptron that stopped short, `train` says whether it could ever have converged."""

from collections.abc import Iterator, Sequence

from minineuron.models.dual import DualPerceptron
from minineuron.models.multiclass import OneVsRest
from minineuron.models.perceptron import Perceptron
from minineuron.support import text
from minineuron.support.labels import Label
from minineuron.theory.separability import separability
from minineuron.vectors import Matrix

QUICK_PROOF = 2_000_000  # rows * features^2 that `separability` settles in about a second


def why_unconverged(model: object, X: Matrix, y: Sequence[Label]) -> Iterator[str]:
    members = model.models_ if isinstance(model, OneVsRest) else [model]
    stuck = [
        (index, member)
        for index, member in enumerate(members)
        if isinstance(member, (Perceptron, DualPerceptron)) and member.training_.stop != "converged"
    ]
    yield "It keeps the weights of its best epoch."
    quick = len(stuck) * max(len(X), 300) * (len(X[0]) + 5) ** 2 <= QUICK_PROOF
    overlapping = []
    for index, member in stuck if quick else []:
        if not hasattr(member, "weights_"):
            continue  # a nonlinear kernel is not bound by what a line can do
        chosen = model.classes_[index] if isinstance(model, OneVsRest) else None
        labels = y if chosen is None else [label == chosen for label in y]
        answer = separability(member.inputs_.points(X), labels)
        units = " The margin is measured on standardised features." if answer.separable else ""
        if chosen is None:
            yield f"{answer}{units}"
        elif answer.separable is False:
            overlapping.append(chosen)
        else:
            yield f"{chosen} against the rest. {answer}{units}"
    if overlapping:
        yield f"Not separable from the rest, so it can never converge: {text.some(overlapping)}."
