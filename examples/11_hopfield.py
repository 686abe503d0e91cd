"""A Hopfield network restores noisy letters, until it is asked to remember too much."""

import random
import warnings

import _checkout  # noqa: F401

import minineuron as mn

PICTURE = """
#######  #......  #.....#
#######  #......  .#...#.
...#...  #......  ..#.#..
...#...  #......  ...#...
...#...  #......  ..#.#..
...#...  #######  .#...#.
...#...  #######  #.....#
"""
letters = mn.datasets.patterns(PICTURE)
rng = random.Random(0)


def damage(pattern: list[int], flips: int) -> list[int]:
    flipped = rng.sample(range(len(pattern)), flips)
    return [1 - bit if unit in flipped else bit for unit, bit in enumerate(pattern)]


memory = mn.Hopfield().fit(letters)
cues = [damage(letter, flips=8) for letter in letters]
print(mn.plot.patterns(cues, columns=7, title="With 8 of 49 dots flipped"), end="\n\n")
print(mn.plot.patterns(map(memory.recall, cues), columns=7, title="Recalled"), end="\n\n")

# Store ever more random patterns, and count those that come back from a cue with 5% flipped.
warnings.simplefilter("ignore", mn.ConvergenceWarning)  # losing some is the point
UNITS = 200
loads, recalled = [], []
for stored in range(12, 55, 6):
    patterns = [[rng.randrange(2) for _ in range(UNITS)] for _ in range(stored)]
    memory = mn.Hopfield().fit(patterns)
    answers = [memory.recall(damage(pattern, flips=10)) for pattern in patterns[:15]]
    errors = [sum(a != b for a, b in zip(*pair)) for pair in zip(answers, patterns)]
    loads.append(stored / UNITS)
    recalled.append(sum(wrong <= 4 for wrong in errors) / len(errors))

title = "Recall collapses past about 0.14 patterns per unit"
print(mn.plot.curve(recalled, x=loads, title=title, x_name="load", y_name="share recalled"))
