"""Dataclasses to JSON and back. Their type hints are the schema, so nothing else can be built."""

import json
import sys
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from minineuron.support.checks import listed


def encode(value: object) -> object:
    """Return plain JSON data. A dataclass becomes its "type" and the fields that it has set."""
    if is_dataclass(value):
        names = [field.name for field in fields(value) if hasattr(value, field.name)]
        return {"type": type(value).__name__} | {
            name: encode(getattr(value, name)) for name in names
        }
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [item if type(item) is float else encode(item) for item in listed(value, "A value")]
    return value.item() if hasattr(value, "item") else value  # a NumPy scalar


def dumps(data: object, indent: str = "") -> str:
    """Write JSON with one entry to a line, except that a row of numbers stays on one."""
    inner = indent + "  "
    if isinstance(data, dict):
        entries = [f"{inner}{json.dumps(key)}: {dumps(item, inner)}" for key, item in data.items()]
        return "{\n" + ",\n".join(entries) + f"\n{indent}}}"
    if isinstance(data, list) and data and isinstance(data[0], (list, dict)):
        return "[\n" + ",\n".join(inner + dumps(item, inner) for item in data) + f"\n{indent}]"
    return json.dumps(data, ensure_ascii=False, allow_nan=False)


def decode(data: object, hint: Any, path: str) -> Any:
    """Return the data as the type that `hint` describes, or say where it does not fit."""
    is_union = get_origin(hint) in (Union, UnionType)
    for choice in get_args(hint) if is_union else [hint]:
        origin, inside = get_origin(choice), get_args(choice)
        if isinstance(choice, type) and is_dataclass(choice):
            if isinstance(data, dict) and data.get("type") == choice.__name__:
                return _record(data, choice, path)
        elif origin is Literal:
            if data in inside:
                return data
        elif origin:  # a list, tuple or Sequence
            if isinstance(data, list):
                if not all(_is(item, inside[0]) for item in data):
                    data = [decode(item, inside[0], f"{path}[{i}]") for i, item in enumerate(data)]
                # Whole numbers in a sequence are sizes, which the models keep as tuples.
                return tuple(data) if origin is tuple or inside == (int,) else data
        elif _is(data, choice):
            return data
    raise ValueError(f"{path} cannot be {data!r:.60}")


def _is(data: object, kind: object) -> bool:
    if kind is float:
        return isinstance(data, (int, float)) and abs(data) <= sys.float_info.max
    if kind is bool:
        return data in (False, True)
    return kind in (int, str, NoneType) and type(data) is kind


def _record(data: dict[str, object], kind: Any, path: str) -> object:
    hints = get_type_hints(kind)
    # A model inside another may be unfitted, but a fitted one has all of its fields.
    fitted = any(field.name in data for field in fields(kind) if not field.init)
    wanted = [field for field in fields(kind) if field.init or fitted]
    if odd := {field.name for field in wanted} ^ (set(data) - {"type"}):
        name = min(odd)
        raise ValueError(f"{path}.{name} is {'not expected' if name in data else 'missing'}")
    values = {f.name: decode(data[f.name], hints[f.name], f"{path}.{f.name}") for f in wanted}
    record = kind(
        *(values[field.name] for field in wanted if field.init and not field.kw_only),
        **{field.name: values[field.name] for field in wanted if field.init and field.kw_only},
    )
    for field in wanted:
        if not field.init:
            setattr(record, field.name, values[field.name])
    return record
