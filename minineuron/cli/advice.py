"""For an MLP that scores poorly, `train` says why: in its own options, and the file's lines."""

from __future__ import annotations

from typing import TYPE_CHECKING

from minineuron.cli.settings import flag
from minineuron.models.clues import Outlier, Scored
from minineuron.models.diagnosis import examine
from minineuron.models.mlp import MLP

if TYPE_CHECKING:
    from minineuron.cli.report import Result


def advice(result: Result) -> dict[str, str] | None:
    """Return the cause of a poor result, and what to say about it."""
    model = result.model
    if not isinstance(model, MLP):
        return None
    parts = [Scored.of(model, part.X, part.y, said) for _, part, said in result.predictions]
    found = examine(model, parts)
    if not found.cause:
        return None
    options = " ".join(_option(name, value) for name, value in found.settings.items())
    cell = _cell(result, found.outlier) if found.outlier else ""
    return {"cause": found.cause, "advice": found.worded(options, cell)}


def _option(name: str, value: object) -> str:
    if value is None:
        return f"leaving out {flag(name)}"
    return f"{flag(name)} {','.join(map(str, value)) if isinstance(value, tuple) else value}"


def _cell(result: Result, outlier: Outlier) -> str:
    problem, data = result.problem, result.problem.data
    row = (problem.test if outlier.held_back else problem.train)[outlier.row]
    return f"{[*data.feature_names, data.target_name][outlier.column]!r} on line {data.lines[row]}"
