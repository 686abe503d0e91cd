"""Telling the user what became of their columns."""

from collections.abc import Iterable, Sequence

from minineuron.data.columns import Reading, alike
from minineuron.data.dataset import Column, Loss
from minineuron.support.text import count, some

MOST_NOTES = 5  # of one kind, before they are summed up in one


def count_gaps(readings: Iterable[Reading]) -> str:
    return some(f"{reading.gaps:,} in {reading.column.name!r}" for reading in readings)


def gap_notes(readings: Sequence[Reading]) -> list[str]:
    """Say how many gaps were filled, and how."""
    notes: list[str] = []
    if numbers := [r for r in readings if r.gaps and r.kind == "numbers"]:
        filled = count(sum(reading.gaps for reading in numbers), "missing number")
        notes.append(Loss(f"Filled {filled} with the training median ({count_gaps(numbers)})."))
    if words := [r for r in readings if r.gaps and r.kind != "numbers"]:
        cells = count(sum(r.gaps for r in words), "missing category", "missing categories")
        notes.append(Loss(f"Took {cells} as a case of its own ({count_gaps(words)})."))
    return notes


def reading_notes(reading: Reading) -> list[str]:
    name, unit = reading.column.name, reading.column.unit
    if unit:
        how = "as fractions, 50% as 0.5" if unit == "%" else f"without their {unit} signs"
        return [f"Read the numbers in {name!r} {how}."]
    words = sorted(set(reading.values) - {None}) if reading.kind == "words" else []
    if twins := [" and ".join(map(repr, group)) for group in alike(words).values() if group[1:]]:
        return [f"In {name!r}, {some(twins)} are kept apart. If they are one, spell them alike."]
    return []


def coding_notes(columns: Sequence[Column], readings: Sequence[Reading]) -> list[str]:
    coded = {column.name: column.categories for column in columns if column.categories}
    notes = [
        f"One-hot encoded {name!r} as {count(len(words), 'feature')}: {some(map(repr, words))}."
        for name, words in coded.items()
    ]
    if len(notes) > MOST_NOTES:
        made = f"{len(coded)} columns as {sum(map(len, coded.values())):,} features"
        notes = [f"One-hot encoded {made}: {some(map(repr, coded))}."]
    return notes + gap_notes(readings)
