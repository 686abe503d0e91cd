"""The saved form of a Coding: how a file's columns became features."""

from minineuron.data.dataset import Coding, Column
from minineuron.storage.record import Data, Value


def write_coding(coding: Coding) -> Data:
    columns = [{"name": column.name, "categories": column.categories} for column in coding.columns]
    return {"columns": columns, "target": coding.target, "file_columns": coding.file_columns}


def read_coding(value: Value) -> Coding:
    columns = [
        Column(item["name"].text(), item["categories"].optional(Value.texts))
        for item in value["columns"].items()
    ]
    file_columns = value["file_columns"].texts()
    value["columns"].require({column.name for column in columns} <= set(file_columns))
    return Coding(columns, value["target"].optional(Value.text), file_columns)
