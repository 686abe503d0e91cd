"""The part of an exported file that turns a `row` of the user's values into features, `x`."""

from collections.abc import Sequence

from minineuron.data.dataset import Column
from minineuron.storage.export_source import Source

READ_ROW = """\
if len(row) != len(COLUMNS):
    raise ValueError("Give %d values, for %s" % (len(COLUMNS), COLUMNS))"""
READ_NUMBERS = "x = [float(value) for value in row]"
READ_CATEGORIES = """\
x = []
for name, value in zip(COLUMNS, row):
    if name not in CATEGORIES:
        x.append(float(value))
    elif str(value) in CATEGORIES[name]:
        x += [float(str(value) == category) for category in CATEGORIES[name]]
    else:
        raise ValueError("%r must be one of %s" % (name, CATEGORIES[name]))"""
CHECK_FINITE = """\
if not all(math.isfinite(value) for value in x):
    raise ValueError("Give finite numbers, not %s" % (row,))"""


def add_reading(source: Source, columns: Sequence[Column]) -> None:
    source.constants["COLUMNS"] = [column.name for column in columns]
    categories = {column.name: column.categories for column in columns if column.categories}
    if categories:
        source.constants["CATEGORIES"] = categories
    source.body += [READ_ROW, READ_CATEGORIES if categories else READ_NUMBERS, CHECK_FINITE]
