"""Writing plain data as JSON, and reading it back with each value's type and size checked."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from typing import Any, NoReturn, TypeVar, get_args

from minineuron.support.checks import listed
from minineuron.support.labels import Label, check_labels

T = TypeVar("T")
Data = dict[str, object]


def plain(value: object) -> object:
    """Return a value as JSON would hold it. A setting may be a tuple, or come from NumPy."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [item if type(item) is float else plain(item) for item in listed(value, "A value")]
    return value.item() if hasattr(value, "item") else value


def dumps(data: object, indent: str = "") -> str:
    """Write JSON with one entry to a line, except that a row of numbers stays on one."""
    inner = indent + "  "
    if isinstance(data, dict) and data:
        entries = [f"{inner}{json.dumps(key)}: {dumps(item, inner)}" for key, item in data.items()]
        return "{\n" + ",\n".join(entries) + f"\n{indent}}}"
    if isinstance(data, list) and data and isinstance(data[0], (list, dict)):
        return "[\n" + ",\n".join(inner + dumps(item, inner) for item in data) + f"\n{indent}]"
    return json.dumps(data, ensure_ascii=False, allow_nan=False)


class Value:
    """A piece of a saved file, and the path to it. Each method gives it a type, or says why not.

    >>> Value({"weights": [1.5, "x"]}, "model")["weights"].vector()
    Traceback (most recent call last):
    ValueError: model.weights[1] cannot be 'x'
    """

    def __init__(self, data: object, path: str) -> None:
        self.data, self.path = data, path

    def refuse(self) -> NoReturn:
        raise ValueError(f"{self.path} cannot be {self.data!r:.60}")

    def require(self, fits: bool) -> None:
        if not fits:
            raise ValueError(f"{self.path} and the rest of the model do not agree")

    def keys(self) -> set[str]:
        return set(self._record())

    def __getitem__(self, key: str) -> "Value":
        if key not in self._record():
            raise ValueError(f"{self.path}.{key} is missing".removeprefix("."))
        return self.get(key, None)

    def get(self, key: str, default: object) -> "Value":
        """Return an entry that older files may lack."""
        return Value(self._record().get(key, default), f"{self.path}.{key}".removeprefix("."))

    def optional(self, read: Callable[["Value"], T]) -> T | None:
        return None if self.data is None else read(self)

    def items(self, length: int | None = None) -> list["Value"]:
        return [Value(item, f"{self.path}[{i}]") for i, item in enumerate(self._list(length))]

    def number(self) -> float:
        if isinstance(self.data, (int, float)) and abs(self.data) <= sys.float_info.max:
            return self.data
        self.refuse()

    def whole(self, least: int = 0) -> int:
        return self.data if type(self.data) is int and self.data >= least else self.refuse()

    def flag(self) -> bool:
        return bool(self.data) if self.data in (False, True) else self.refuse()

    def text(self) -> str:
        return self.data if isinstance(self.data, str) else self.refuse()

    def texts(self, length: int | None = None) -> list[str]:
        return [item.text() for item in self.items(length)]

    def choice(self, choices: object) -> Any:
        """Return one of the words of a Literal."""
        return self.data if self.data in get_args(choices) else self.refuse()

    def vector(self, length: int | None = None) -> list[float]:
        items = self._list(length)
        if all(type(item) is float and abs(item) <= sys.float_info.max for item in items):
            return items  # the usual case, without a path for each number
        return [item.number() for item in self.items()]

    def matrix(self, rows: int | None = None, columns: int | None = None) -> list[list[float]]:
        self.require(bool(self._list(rows)))
        return [row.vector(columns) for row in self.items()]

    def labels(self, length: int | None = None) -> list[Label]:
        return check_labels(self._list(length), self.path)

    def _record(self) -> Data:
        return self.data if isinstance(self.data, dict) else self.refuse()

    def _list(self, length: int | None) -> list[Any]:
        if not isinstance(self.data, list):
            self.refuse()
        self.require(length in (None, len(self.data)))
        return self.data
