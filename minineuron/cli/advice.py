"""For an MLP that scores poorly, `train` says why: in its own options, and the file's lines."""

from collections.abc import Iterable

from minineuron.cli.settings import flag
from minineuron.cli.target import Problem
from minineuron.models.diagnosis import examine
from minineuron.models.diagnosis.clues import Outlier, Scored
from minineuron.models.mlp import MLP
from minineuron.models.shared.outputs import Answers
from minineuron.vectors import Matrix


def advice(
    model: object, problem: Problem, parts: Iterable[tuple[Matrix, Answers, Answers]]
) -> dict[str, str] | None:
    """Return the cause of a poor result and what to say, from each part's X, y and predictions."""
    if not isinstance(model, MLP):
        return None
    found = examine(model, [Scored.of(model, *part) for part in parts])
    if not found.cause:
        return None
    options = " ".join(_option(name, value) for name, value in found.settings.items())
    cell = _cell(problem, found.outlier) if found.outlier else ""
    return {"cause": found.cause, "advice": found.worded(options, cell)}


def _option(name: str, value: object) -> str:
    if value is None:
        return f"leaving out {flag(name)}"
    return f"{flag(name)} {','.join(map(str, value)) if isinstance(value, tuple) else value}"


def _cell(problem: Problem, outlier: Outlier) -> str:
    data = problem.data
    row = (problem.test if outlier.held_back else problem.train)[outlier.row]
    return f"{[*data.feature_names, data.target_name][outlier.column]!r} on line {data.lines[row]}"
