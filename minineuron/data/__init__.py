"""From a file to rows of numbers, and what is done to those before training.

A cell goes one way, through these in order:

cells      bytes -> rows of cells: the encoding, the separator, the quotes, or ARFF
sheet      rows of cells -> a Sheet of named columns, with `header` to find where they start
columns    cells -> values: numbers and dates (`numerals`), words, or None for a gap
targets, features        which columns to predict, and which to learn from
load       values -> a Dataset with its Coding, which `dataset` defines, and notes on what was done
recode     the same way for a later file, by that Coding

Then come `splitting` and `scaling`.
"""
