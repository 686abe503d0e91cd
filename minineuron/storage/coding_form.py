"""The saved form of a Coding: how a file's columns became features.

Version 1 has only the names and the categories. The defaults read new rows as it did.
"""

from dataclasses import asdict

from minineuron.data.dataset import Coding, Column
from minineuron.storage.record import Data, Value

VERSION_1_MARKS = ["NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "?"]


def write_coding(coding: Coding) -> Data:
    columns = [
        {key: value for key, value in asdict(column).items() if value is not None}
        for column in coding.columns
    ]
    return asdict(coding) | {"columns": columns}


def read_coding(value: Value) -> Coding:
    columns = list(map(_read_column, value["columns"].items()))
    file_columns = value["file_columns"].texts()
    value["columns"].require({column.name for column in columns} <= set(file_columns))
    fills = value.get("fills", False).flag()
    value["columns"].require(all(c.categories or (c.median is not None) == fills for c in columns))
    spellings = value.get("spellings", {})
    return Coding(
        columns,
        value["target"].optional(Value.text),
        file_columns,
        fills,
        tuple(value.get("missing_marks", VERSION_1_MARKS).texts()),
        {label: spellings[label].text() for label in sorted(spellings.keys())},
    )


def _read_column(value: Value) -> Column:
    decimal = value.get("decimal", None)
    decimal.require(decimal.data in (None, ".", ","))
    return Column(
        value["name"].text(),
        value.get("categories", None).optional(Value.texts),
        value.get("unit", None).optional(Value.text),
        decimal.optional(Value.text),
        value.get("median", None).optional(Value.number),
        value.get("limits", None).optional(lambda limits: limits.vector(2)),
        value.get("is_count", None).optional(Value.flag),
    )
