"""How often the marker is right about simulated students: `python tests/practice/rates.py`."""

import random
import sys
from collections import defaultdict
from itertools import product
from pathlib import Path

SLIPS = [lambda v: v + 1, lambda v: v - 0.1, lambda v: -v, lambda v: 2 * v, lambda v: 0]


def main(seeds=100):
    sys.path[:0] = map(str, Path(__file__).resolve().parents[:3])
    from test_marking import (
        BUGS,
        KINDS,
        NO_WORK,
        ROUNDINGS,
        exercise,
        sheet,
        to,
        unearned,
        with_slips,
    )

    rng, found, gains = random.Random(0), defaultdict(list), defaultdict(list)
    costs = defaultdict(list)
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
        for count in 2, 3, 4, 5, 6, 8, 10:
            marks = task.mark(with_slips(task, kind, rng.sample(list(task.answers), count)))
            costs[count].append(marks.total - marks.right)
            found[f"{count} slips cost no more than {count}"].append(costs[count][-1] <= count)
        for how, fill in NO_WORK.items():
            gains[kind, how].append(unearned(kind, seed, fill))
            found["no work gets at most 10 points above its luck"].append(
                gains[kind, how][-1] <= 0.1
            )
        for bug, places in product(BUGS.get(kind, []), [4, 3, 2]):
            marks = task.mark(sheet(kind, seed, to(places), bug=bug))
            found[f"a mistake is named, at {places} decimals"].append(marks.mistake == bug)
            found["a mistake is not misnamed"].append(marks.mistake in (bug, None))
            found["a mistake is not also called a convention"].append(not marks.convention)
    for claim, results in found.items():
        print(f"{claim}: {sum(results):,} of {len(results):,}")
    for count, lost in costs.items():
        print(f"{count} slips cost {sum(lost) / len(lost):.1f} on average")
    worst = max(gains, key=lambda case: sum(gains[case]))
    print(f"the most that no work gains on average: {sum(gains[worst]) / seeds:.1%}, for", *worst)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
