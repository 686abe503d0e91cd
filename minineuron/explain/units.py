"""The run of a perceptron, Hebb's rule or Adaline, row by row. The model is left as it is.

limit      a longer run shows its start and its end; 0 or None shows all of it
every_row  show each row presented, with its output and error, and not only the updates
digits     how many decimals to show
threshold  show a threshold, which is subtracted, in place of the bias
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from minineuron.explain.layout import Block, Cells, Ends, Heading, Rounding, about_rows, check_model
from minineuron.explain.perceptron_table import DualTable, MulticlassTable, PerceptronTable
from minineuron.explain.quantities import MOST_QUANTITIES, Quantity, given, within_reason
from minineuron.explain.unit_steps import Unit
from minineuron.explain.unit_table import AdalineTable, HebbTable, UnitTable
from minineuron.explain.working import Working
from minineuron.models.adaline import Adaline
from minineuron.models.dual import DualPerceptron
from minineuron.models.hebb import Hebb
from minineuron.models.multiclass import MulticlassPerceptron
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.epochs import Visit, Watch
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
    rows, show, model = check_rows(X), Rounding(digits), replace(model)
    labels = labels_for(rows, y)

    def run(ends: Ends[Visit[Any]], every_row: bool) -> Ends[Visit[Any]]:
        for _ in model.fit_by_epoch(rows, labels, Watch(ends.append, every_row)):
            pass
        return ends

    def units(state: Any, typed: bool = False) -> list[Unit]:
        lines = state if isinstance(model, MulticlassPerceptron) else [state]
        return [Unit.of(w, b, threshold, model.learn_bias, typed) for w, b, *_ in lines]

    ends = run(Ends(limit), check_flag("every_row", every_row))
    seen = ends if ends.total else run(Ends(1), every_row=True)  # no update, but still a start
    start, end = units(seen.first.before, typed=True), units(seen.last.after)
    rate = model.learning_rate_ if isinstance(model, Adaline) else model.learning_rate
    points = model.inputs_.scale(rows)
    table = kind(
        points, labels, model.classes_, given(rate), model.standardize, every_row, show, model
    )

    def lines(number: int, visit: Visit[Any]) -> list[Cells]:
        before = start if visit.before is seen.first.before else units(visit.before)
        top, *rest = table.present("", before, visit.index).lines
        where: Cells = {} if every_row else {"update": number}
        return [where | {"epoch": visit.epoch, "row": visit.index + 1} | top, *rest]

    def quantities() -> list[Quantity]:
        within_reason(len(rows) ** 2 // 2 if isinstance(model, DualPerceptron) else len(rows))
        found, now, names = table.first_quantities(), start, set[str]()
        visits = run(Ends(2 * MOST_QUANTITIES), every_row=True)
        for _, visit in visits.head:
            tag = f"epoch {visit.epoch} row {visit.index + 1}"
            while tag in names:  # a restart can come back to a row within an epoch
                tag += " again"
            names.add(tag)
            presented = table.present(tag, now, visit.index, visit.epoch)
            now = presented.units
            found += presented.quantities
            within_reason(max(len(found), visits.total))
        return found

    order = ORDERS[getattr(model, "order", "sweep")]
    body: list[Block] = ["No row is a mistake, so there are no updates."]
    if ends.total:
        body = ends.table(lines, "rows presented" if every_row else "updates")
    unsettled = model.training_.stop != "converged" and model.training_.epochs > 1
    pocket = unsettled and getattr(model, "keep", "") == "best"
    blocks: list[Block] = [
        Heading(table.title),
        f"{about_rows(len(rows), model.standardize)}, {order}. {table.rule(start)}",
        *table.before(end),
        *body,
        table.outcome(model.training_),
        f"It ends with {table.state(end)}."
        + " A fitted model keeps its best epoch instead." * pocket,
    ]
    return Working(blocks, quantities)
