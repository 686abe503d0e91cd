"""`python -m minineuron.bundle` writes minineuron.pyz: the whole library as one file to hand out.

Run it with `python minineuron.pyz train iris`, or put it on `sys.path` and import from it.
"""

import zipfile
from pathlib import Path


def bundle(target: Path) -> None:
    package = Path(__file__).parent
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.write(package / "__main__.py", "__main__.py")
        for file in sorted(package.rglob("*")):
            if file.suffix in (".py", ".csv", ".typed"):
                archive.write(file, file.relative_to(package.parent))


if __name__ == "__main__":
    bundle(Path("minineuron.pyz"))
    print("Wrote minineuron.pyz")
