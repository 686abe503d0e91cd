"""A sheet or a workbook may hold an evening's work, so one is only ever written as a new file."""

import os

from minineuron.support.files import FileError, Path


def check_new(path: Path) -> None:
    if os.path.lexists(path):
        raise FileError(f"{path} is already there, and may hold answers. Choose another name.")


def write_new(path: Path, text: str) -> None:
    check_new(path)
    try:
        with open(path, "x", encoding="utf-8", newline="") as file:
            file.write(text)
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror}. Check the folder.") from error
