"""How this copy was started, so that a message can name a command or a file that its reader has."""

import shutil
import sys
from pathlib import Path

HOME = Path(__file__).parents[2]  # what holds the package: a clone, site-packages or an archive
IN_A_CLONE = (HOME / "docs/lessons/01-neuron.md").exists()


def command() -> str:
    """Return what to type before `train iris`."""
    python = "python" if shutil.which("python") else "python3"
    if HOME.suffix == ".pyz":
        path = sys.argv[0] if Path(sys.argv[0]).name == HOME.name else str(HOME)
        return f'{python} "{path}"' if " " in path else f"{python} {path}"
    if Path(sys.argv[0]).stem == "minineuron" and shutil.which("minineuron"):
        return "minineuron"
    return f"{python} -m minineuron"


def lesson(name: str) -> str:
    """Return where to find a lesson such as "06-backprop", in words that can follow "Read"."""
    if IN_A_CLONE:
        return f"docs/lessons/{name}.md"
    return f"the notebook {name}.ipynb (`{command()} course FOLDER` writes the notebooks)"
