"""Make .venv, install the dev tools in it, and run the tests. Arguments go on to pytest."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

if __name__ == "__main__":
    folder = ROOT / ".venv"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True)
    install = ["pip", "install", "--quiet", "--disable-pip-version-check", "--editable", ".[dev]"]
    subprocess.run([python, "-m", *install], cwd=ROOT, check=True)
    # As if .venv were activated: messages name `python` only where that command exists.
    os.environ["PATH"] = f"{python.parent}{os.pathsep}{os.environ['PATH']}"
    sys.exit(subprocess.run([python, "-m", "pytest", *sys.argv[1:]], cwd=ROOT).returncode)
