"""Reading and writing whole files, so that a failure is explained and loses nothing."""

import os
from typing import BinaryIO

Path = str | os.PathLike[str]

LARGEST_FILE = 256 * 1024 * 1024
STREAMS = ("/dev", "/dev/fd", "/proc/self/fd")  # the folders of names such as /dev/stdout


class FileError(OSError, ValueError):
    """A file could not be read or written. Catch it as either of its parents."""


def read_bytes(source: Path | BinaryIO) -> bytes:
    """Return the contents of a file, given its path or opened in binary mode."""
    name = name_of(source)
    try:
        if isinstance(source, (str, os.PathLike)):
            size = min(os.path.getsize(source), LARGEST_FILE + 1)  # 0 for a pipe
            with open(source, "rb") as file:
                data = file.read(size or LARGEST_FILE + 1)
        else:
            data = source.read(LARGEST_FILE + 1)
    except OSError as error:
        raise FileError(f"Cannot read {name}: {error.strerror}. Check the path.") from error
    if not isinstance(data, bytes):
        raise ValueError(f"{name} is open as text. Give its path, or open it with mode 'rb'.")
    if len(data) > LARGEST_FILE:
        raise ValueError(f"{name} is over the limit of {LARGEST_FILE >> 20} MB. Use fewer rows.")
    return data


def name_of(source: Path | BinaryIO) -> str:
    if isinstance(source, (str, os.PathLike)):
        return os.fspath(source)
    if not hasattr(source, "read"):
        raise ValueError(f"{source!r:.60} is not a file. Give a path.")
    return str(getattr(source, "name", "the input"))


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text. The file then holds all of the new text or all of the old."""
    data = text.encode("utf-8", "backslashreplace")
    try:
        if os.path.dirname(path) in STREAMS or (os.path.exists(path) and not os.path.isfile(path)):
            with open(path, "ab") as file:  # a pipe, a device or a log is added to, never replaced
                file.write(data)
        elif os.path.exists(path) and not os.access(path, os.W_OK):
            raise PermissionError("it is read-only")  # replacing it would get round that
        else:
            _replace(os.path.realpath(path), data)
    except OSError as error:
        raise FileError(
            f"Cannot write {os.fspath(path)}: {error.strerror or error}. "
            "Nothing was changed. Check the folder, or choose another path."
        ) from error


def _replace(path: str, data: bytes) -> None:
    draft = os.path.join(os.path.dirname(path), f".minineuron-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if os.path.exists(path):  # a private file stays private
                os.chmod(draft, os.stat(path).st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        if os.path.exists(draft):
            os.remove(draft)
