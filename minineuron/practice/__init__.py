"""Practice: set an exercise, mark the working, and find the bug in a learner's own code.

variations                another way to do the working, as a change to `explain`'s quantities
mistakes                  the wrong ways and the right, for sheets and for code
exercises                 questions on `seeded` numbers, which are filled in on `sheets`
marking, rounding         following a learner's numbers through, and how far rounding can move them
own_code                  tries a function on small `cases`, and gives a `diagnosis`
scripts                   checks a whole program
workbook                  checks the functions of a filled-in `workbook_template`
handed_in, grading        a class's folders, zips and .xlsx files; a process for each workbook
"""

from minineuron.practice.diagnosis import Verdict
from minineuron.practice.exercises import Exercise, exercise
from minineuron.practice.marking import Marks
from minineuron.practice.own_code import check_backprop, check_perceptron
from minineuron.practice.scripts import check_script
from minineuron.practice.workbook import check, learn_digits

__all__ = [
    "Exercise",
    "Marks",
    "Verdict",
    "check",
    "check_backprop",
    "check_perceptron",
    "check_script",
    "exercise",
    "learn_digits",
]
