"""Rows that keep a frame's column names, so that a model can still notice them being reordered."""

from minineuron.support.text import some


class NamedRows(list[list[float]]):
    columns: list[str]


def with_names(rows: list[list[float]], names: list[str] | None) -> list[list[float]]:
    if not names:
        return rows
    named = NamedRows(rows)
    named.columns = names
    return named


def check_names(names: list[str] | None, fitted: list[str] | None, owner: str) -> None:
    if names and fitted and names != fitted:
        raise ValueError(
            f"X has the columns {some(names)}, but the {owner} was fitted on {some(fitted)}. "
            "Give the same columns, in the same order."
        )
