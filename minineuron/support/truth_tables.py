"""Laying out a gate's truth table, with a mark beside each row."""

from collections.abc import Sequence

from minineuron.support import text
from minineuron.support.checks import listed


def marked_table(
    rows: Sequence[Sequence[int]],
    net_inputs: Sequence[float],
    outputs: Sequence[int],
    expected: Sequence[int] | None,
) -> str:
    columns: list[list[object]] = [[f"x{n}", *bits] for n, bits in enumerate(zip(*rows), 1)]
    if net_inputs:
        columns.append(["net input", *map(text.number, net_inputs)])
    columns.append(["output", *outputs])
    if expected is None:
        return text.Lines(text.table(list(zip(*columns))))

    wanted = listed(expected, "expected")
    if len(wanted) != len(rows) or any(bit not in (0, 1) for bit in wanted):
        raise ValueError(f"expected is {wanted}. Give a 0 or 1 for each of the {len(rows)} rows.")
    marks = ["right" if output == bit else "wrong" for output, bit in zip(outputs, wanted)]
    columns += [["expected", *wanted], ["", *marks]]
    total = f"{marks.count('right')} of {len(rows)} right"
    return text.Lines(f"{text.table(list(zip(*columns)))}\n{total}")
