"""What the benchmarks share. They print ratios from one run; nothing here is a test."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))
SCRATCH = tempfile.TemporaryDirectory()


def best(*jobs, repeats=5, clock=time.perf_counter):
    """Return each job's best time in seconds. They take turns, so they share any slow spell."""
    times = [[] for _ in jobs]
    for _ in range(repeats):
        for job, taken in zip(jobs, times):
            start = clock()
            job()
            taken.append(clock() - start)
    return [min(taken) for taken in times]


def python(*arguments):
    """Run a fresh interpreter, with bytecode cached as it is for an installed package."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONPYCACHEPREFIX": SCRATCH.name}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return done.stdout.strip()


def compare(work, ours, theirs, note=""):
    print(f"{work:52}{ours * 1e3:9.1f} ms {theirs * 1e3:9.1f} ms {theirs / ours:7.2f}x  {note}")


def heading():
    print(f"{platform.python_implementation()} {platform.python_version()}, {platform.machine()}")
