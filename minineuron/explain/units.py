"""The run of a perceptron, Hebb's rule or Adaline, row by row. The model is left as it is.

limit      a longer run shows its start and its end; 0 or None shows all of it
every_row  show each row presented, with its output and error, and not only the updates
digits     how many decimals to show
threshold  show a threshold, which is subtracted, in place of the bias
"""

from collections.abc import Callable
from typing import Any

from minineuron.explain.layout import Block, Cells, Ends, Heading, Rounding, about_rows, check_model
from minineuron.explain.perceptron_table import DualTable, MulticlassTable, PerceptronTable
from minineuron.explain.quantities import Quantity, given, within_reason
from minineuron.explain.unit_steps import Unit
from minineuron.explain.unit_table import AdalineTable, HebbTable, UnitTable
from minineuron.explain.working import Working
from minineuron.models.adaline import Adaline, Hebb
from minineuron.models.dual import DualPerceptron
from minineuron.models.multiclass import MulticlassPerceptron
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.training import Detail, Diverged, Start, Visit, visits
from minineuron.support.checks import Rows, Values, check_flag, check_rows
from minineuron.support.labels import labels_for

Perceptrons = Perceptron | DualPerceptron | MulticlassPerceptron
ORDERS = {
    "sweep": "taken in order",
    "restart": "taken from the first again after each update",
    "shuffle": "shuffled for each epoch",
}


def perceptron(
    model: Perceptrons,
    X: Rows,
    y: Values,
    limit: int | None = 30,
    *,
    every_row: bool = False,
    digits: int | None = None,
    threshold: bool = False,
) -> Working:
    """Work through the updates that `model.fit(X, y)` makes."""
    check_model(model, Perceptron, DualPerceptron, MulticlassPerceptron)
    kind: Callable[..., UnitTable] = PerceptronTable
    if not isinstance(model, Perceptron):
        kind = DualTable if isinstance(model, DualPerceptron) else MulticlassTable
    return _work(kind, model, X, y, limit, every_row, digits, threshold)


def hebb(
    model: Hebb,
    X: Rows,
    y: Values,
    limit: int | None = 30,
    *,
    every_row: bool = True,
    digits: int | None = None,
    threshold: bool = False,
) -> Working:
    """Work through Hebb's rule. Every row is an update, so every row is shown."""
    check_model(model, Hebb)
    return _work(HebbTable, model, X, y, limit, True, digits, threshold)


def adaline(
    model: Adaline,
    X: Rows,
    y: Values,
    limit: int | None = 30,
    *,
    every_row: bool = True,
    digits: int | None = None,
    threshold: bool = False,
) -> Working:
    """Work through LMS or the delta rule. Every row is an update, and y may be continuous."""
    check_model(model, Adaline)
    return _work(AdalineTable, model, X, y, limit, True, digits, threshold)


def _work(
    kind: Callable[..., UnitTable],
    model: Perceptrons | Hebb | Adaline,
    X: Rows,
    y: Values,
    limit: int | None,
    every_row: bool,
    digits: int | None,
    threshold: bool,
) -> Working:
    check_flag("threshold", threshold)
    rows, show = check_rows(X), Rounding(digits)
    labels = labels_for(rows, y)
    model = model.copy_for(labels)

    def units(state: Any, typed: bool = False) -> list[Unit]:
        lines = state if isinstance(model, MulticlassPerceptron) else [state]
        return [Unit.of(w, b, threshold, model.learn_bias, typed) for w, b, *_ in lines]

    ends, ending = Ends[Visit[Any]](limit), list[Block]()
    detail: Detail = "rows" if check_flag("every_row", every_row) else "updates"
    for event in model.events(rows, labels, detail):
        match event:
            case Start():
                first = event.state
            case Visit():
                ends.append(event)
            case Diverged(message, exploded):
                if exploded:
                    raise ValueError(message)
                ending.append(message)
    start, end = units(first, typed=True), units(ends.last.after if ends.total else first)
    rate = model.learning_rate_ if isinstance(model, Adaline) else model.learning_rate
    points = model.inputs_.scale(rows)
    table = kind(
        points, labels, model.classes_, given(rate), model.standardize, every_row, show, model
    )

    def lines(number: int, visit: Visit[Any]) -> list[Cells]:
        before = start if visit.before is first else units(visit.before)
        top, *rest = table.present("", before, visit.index).lines
        where: Cells = {} if every_row else {"update": number}
        return [where | {"epoch": visit.epoch, "row": visit.index + 1} | top, *rest]

    def quantities() -> list[Quantity]:
        within_reason(len(rows) ** 2 // 2 if isinstance(model, DualPerceptron) else len(rows))
        found, now, names = table.first_quantities(), start, set[str]()
        for visit in visits(model.copy_for(labels).events(rows, labels, "rows")):
            tag = f"epoch {visit.epoch} row {visit.index + 1}"
            while tag in names:  # a restart can come back to a row within an epoch
                tag += " again"
            names.add(tag)
            presented = table.present(tag, now, visit.index, visit.epoch)
            now = presented.units
            found += presented.quantities
            within_reason(max(len(found), len(names)))
        return found

    order = ORDERS[getattr(model, "order", "sweep")]
    body: list[Block] = ["No row is a mistake, so there are no updates."]
    if ends.total:
        body = ends.table(lines, "rows presented" if every_row else "updates")
    unsettled = model.training_.stop != "converged" and model.training_.epochs > 1
    ends_with = f"It ends with {table.state(end)}."
    if unsettled and model.get_params().get("keep") == "best":
        ends_with += " A fitted model keeps its best epoch instead."
    blocks: list[Block] = [
        Heading(table.title),
        f"{about_rows(len(rows), model.standardize)}, {order}. {table.rule(start)}",
        *table.before(end),
        *body,
        table.outcome(model.training_),
        ends_with,
        *ending,
    ]
    return Working(blocks, quantities)
