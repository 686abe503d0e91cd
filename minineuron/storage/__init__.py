"""Keeping a model: as readable JSON that holds no code, or as one short Python file.

A saved file has a format name, a version, the model, and how its columns were coded.
`forms` turns models into plain data and back, and `export` writes them as Python.
"""

import json
from typing import TypeVar, overload

from minineuron.data.dataset import Coding
from minineuron.gates import Neuron
from minineuron.models.network import Network
from minineuron.storage.forms import Saved, entry, read_model, write, write_model
from minineuron.support.files import LARGEST_FILE, Path, read_bytes, write_text

VERSION = 3  # earlier versions are this with fewer keys, so the same forms read them all

Kind = TypeVar("Kind", bound=Saved)


def save(model: Saved, path: Path, coding: Coding | None = None) -> None:
    """Write a fitted model as JSON. A failed save leaves any old file whole.

    Give the `coding` of the Dataset it was fitted on, and `minineuron predict` can use it.
    """
    data = {"format": "minineuron", "version": VERSION}
    data |= {"coding": write(coding), "model": write_model(model)}
    _count_features(model)  # this refuses a model that is not fitted
    try:
        _read(data)  # never write a file that would not load
        text = _dumps(data) + "\n"
        if len(text) > LARGEST_FILE:
            raise ValueError(f"it would take over {LARGEST_FILE >> 20} MB")
    except ValueError as error:
        raise ValueError(f"This model cannot be saved: {error}. Check its settings.") from None
    write_text(path, text)


@overload
def load(path: Path) -> Saved: ...
@overload
def load(path: Path, kind: type[Kind]) -> Kind: ...
def load(path: Path, kind: type | None = None) -> Saved:
    """Return the model in a saved file. Name its `kind`, and a type checker knows it too."""
    model, _ = load_with_coding(path)
    if kind and not isinstance(model, kind):
        found = type(model).__name__
        raise ValueError(f"{path} holds a {found}, not a {kind.__name__}. Load it as a {found}.")
    return model


def load_with_coding(path: Path) -> tuple[Saved, Coding | None]:
    contents = read_bytes(path)
    advice = "Give a file made by save or by train --save."
    try:
        data = json.loads(contents)
    except (ValueError, RecursionError):
        raise ValueError(f"{path} is damaged, or is not a saved model. {advice}") from None
    if not isinstance(data, dict) or data.get("format") != "minineuron":
        raise ValueError(f"{path} is not a minineuron model. {advice}")
    version = data.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ValueError(f"{path} has a newer format, version {version}. Upgrade minineuron.")
    try:
        return _read(data)
    except (ValueError, RecursionError) as error:
        fault = str(error).rstrip(".")
        raise ValueError(f"{path} is damaged: {fault}. Restore a copy, or train again.") from None


def _read(data: dict[str, object]) -> tuple[Saved, Coding | None]:
    if entry(data, "version", int, "") < 1:
        raise ValueError(f"version cannot be {data['version']}")
    model, coding = read_model(data.get("model"), "model"), entry(data, "coding", Coding | None, "")
    features = _count_features(model)
    if coding and len(coding.feature_names) != features:
        raise ValueError("coding and the rest of the model do not agree")
    return model, coding


def _count_features(model: Saved) -> int:
    if isinstance(model, Neuron):
        return len(model.weights)
    return model.sizes[0] if isinstance(model, Network) else model.inputs_.features


def _dumps(data: object, indent: str = "") -> str:
    """Write JSON with one entry to a line, except that a row of numbers stays on one."""
    inner = indent + "  "
    if isinstance(data, dict) and data:
        entries = [f"{inner}{json.dumps(key)}: {_dumps(item, inner)}" for key, item in data.items()]
        return "{\n" + ",\n".join(entries) + f"\n{indent}}}"
    if isinstance(data, list) and data and isinstance(data[0], (list, dict)):
        return "[\n" + ",\n".join(inner + _dumps(item, inner) for item in data) + f"\n{indent}]"
    return json.dumps(data, ensure_ascii=False, allow_nan=False)
