"""How often the marker is right about simulated students: `python tests/practice/rates.py`."""

import random
import sys
from collections import defaultdict
from itertools import product
from pathlib import Path

SLIPS = [lambda v: v + 1, lambda v: v - 0.1, lambda v: -v, lambda v: 2 * v, lambda v: 0]


def main(seeds=200):
    sys.path[:0] = map(str, Path(__file__).resolve().parents[:3])
    from test_marking import BUGS, KINDS, ROUNDINGS, exercise, sheet, to

    rng, found = random.Random(0), defaultdict(list)
    for kind, seed in product(KINDS, range(seeds)):
        task = exercise(kind, seed)
        for rounds, calculator in product(ROUNDINGS, [False, True]):
            honest = sheet(kind, seed, rounds, calculator)
            marks = task.mark(honest)
            found["honest rounding gets full marks"].append(marks.right == marks.total)
            name = rng.choice(list(honest))
            slipped = sheet(kind, seed, rounds, calculator, slip=(name, rng.choice(SLIPS)))
            if abs(slipped[name] - honest[name]) > 0.03:
                marks = task.mark(slipped)
                as_it_should = (marks.first_wrong, marks.right) == (name, marks.total - 1)
                found["one slip is found, and costs one mark"].append(as_it_should)
        for bug, places in product(BUGS.get(kind, []), [4, 3, 2]):
            marks = task.mark(sheet(kind, seed, to(places), bug=bug))
            found[f"a mistake is named, at {places} decimals"].append(marks.mistake == bug)
            found["a mistake is not misnamed"].append(marks.mistake in (bug, None))
    for claim, results in found.items():
        print(f"{claim}: {sum(results):,} of {len(results):,}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
