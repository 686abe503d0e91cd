"""The saved file: a format name, a version, the model, and how its columns were coded."""

import json

from minineuron.data.dataset import Coding
from minineuron.storage.consistency import Model as Model
from minineuron.storage.consistency import check_consistent, count_features
from minineuron.storage.records import decode, dumps, encode
from minineuron.support.files import LARGEST_FILE, Path, read_bytes, write_text

# A file's keys are the models' field names. To rename, add or remove a field, raise the version,
# and bring older data up to date in `_read`, before it is decoded.
VERSION = 1


def save(model: Model, path: Path, coding: Coding | None = None) -> None:
    """Write a fitted model as JSON. A failed save leaves any old file whole.

    Give the `coding` of the Dataset it was fitted on, and `minineuron predict` can use it.
    """
    if not isinstance(model, Model):
        raise ValueError(f"{model!r:.60} is not a minineuron model. Give the model, then the path.")
    count_features(model)  # fails clearly if it is not fitted
    data = {"format": "minineuron", "version": VERSION}
    data |= {"coding": encode(coding), "model": encode(model)}
    try:
        _read(data)  # never write a file that would not load
        text = dumps(data) + "\n"
        if len(text) > LARGEST_FILE:
            raise ValueError(f"it would take over {LARGEST_FILE >> 20} MB")
    except ValueError as error:
        raise ValueError(f"This model cannot be saved: {error}. Check its settings.") from None
    write_text(path, text)


def load(path: Path) -> Model:
    """Return the model in a saved file."""
    return load_with_coding(path)[0]


def load_with_coding(path: Path) -> tuple[Model, Coding | None]:
    contents = read_bytes(path)
    advice = "Give a file made by save or by train --save."
    try:
        data = json.loads(contents)
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"{path} is damaged, or is not a saved model ({error}). {advice}"
        ) from None
    if not isinstance(data, dict) or data.get("format") != "minineuron":
        raise ValueError(f"{path} is not a minineuron model. {advice}")
    version = data.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ValueError(
            f"{path} has format version {version}, which is newer than the {VERSION} that this "
            "release reads. Upgrade minineuron."
        )
    try:
        return _read(data)
    except (ValueError, RecursionError) as error:
        fault = str(error).rstrip(".")
        raise ValueError(f"{path} is damaged: {fault}. Restore a copy, or train again.") from None


def _read(data: dict[str, object]) -> tuple[Model, Coding | None]:
    if data.get("version") != VERSION:
        raise ValueError(f"its version cannot be {data.get('version')!r:.60}")
    if "coding" not in data:
        raise ValueError("coding is missing")
    model: Model = decode(data.get("model"), Model, "model")
    coding: Coding | None = decode(data["coding"], Coding | None, "coding")
    check_consistent(model)
    if coding and len(coding.feature_names) != count_features(model):
        raise ValueError("its coding and its model have different numbers of features")
    if coding and not {column.name for column in coding.columns} <= set(coding.file_columns):
        raise ValueError("its coding uses a column that it does not list")
    return model, coding
