"""`python -m minineuron.bundle` writes minineuron.pyz: the whole library as one file to hand out.

Run it with `python minineuron.pyz train iris`, or put it on `sys.path` and import from it.
"""

import zipfile
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from minineuron.support.started import HOME, IN_A_CLONE


def contents() -> dict[str, bytes]:
    """Return the package's files, by their paths. The lessons go inside it, as in a wheel."""
    found = dict(_walk(files("minineuron"), "minineuron"))
    if IN_A_CLONE:
        for folder in "docs/lessons", "docs/images":
            found.update(_walk(HOME / folder, f"minineuron/{folder}"))
    return found


def _walk(folder: Any, path: str) -> Iterator[tuple[str, bytes]]:
    for item in folder.iterdir():  # which may be in an archive, where there is no rglob
        if item.is_dir():
            yield from _walk(item, f"{path}/{item.name}")
        elif item.name.endswith((".py", ".csv", ".typed", ".md", ".svg")):
            yield f"{path}/{item.name}", item.read_bytes()


def bundle(target: Path) -> None:
    package = contents()
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__main__.py", package["minineuron/__main__.py"])
        for path in sorted(package):
            archive.writestr(path, package[path])


if __name__ == "__main__":
    bundle(Path("minineuron.pyz"))
    print("Wrote minineuron.pyz")
