"""Why an MLP scores poorly, and what to try. A setting is suggested only once it has worked.

>>> from minineuron import MLPClassifier
>>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
>>> found = diagnose(MLPClassifier(hidden=1).fit(X, y), X, y)
>>> found.cause, found.settings
('too few units', {'hidden': (16,)})
"""

from collections.abc import Sequence

from minineuron.models.diagnosis import causes
from minineuron.models.diagnosis.causes import Diagnosis
from minineuron.models.diagnosis.clues import Scored
from minineuron.models.diagnosis.trials import Trials
from minineuron.models.mlp import MLP
from minineuron.models.shared import mlp_defaults as usual
from minineuron.models.shared.mlp_base import Validation, check_pair
from minineuron.models.shared.outputs import Targets, as_given, as_rows
from minineuron.support.checks import Rows, check_rows, column_names


def diagnose(model: MLP, X: Rows, y: Targets, validation: Validation | None = None) -> Diagnosis:
    """Examine a fitted MLP on its training rows and, to see overfitting, on rows held back.

    The model is not changed. A poor result is retrained in a few ways, for a few seconds at most.
    """
    if not isinstance(model, MLP):
        raise ValueError(f"{model!r:.60} is not an MLP. Give an MLPClassifier or an MLPRegressor.")
    parts = []
    for rows, targets in [(X, y)] if validation is None else [(X, y), check_pair(validation)]:
        checked = check_rows(rows)
        model.inputs_.check(len(checked[0]), column_names(rows))
        parts.append(Scored.of(model, checked, as_given(as_rows(targets))))
    return examine(model, parts)


def examine(model: MLP, parts: Sequence[Scored]) -> Diagnosis:
    """`diagnose`, for the training rows and any validation rows, once they have been scored."""
    trials = Trials(model)
    good = causes.worst_skill(parts) >= usual.GOOD_SKILL and not causes.fails_a_puzzle(parts[0])
    for look in [causes.rare_class] if good else causes.IN_ORDER:
        if found := look(trials, parts):
            return found
    return Diagnosis(None, "The result is good." if good else "No fault was found.")
