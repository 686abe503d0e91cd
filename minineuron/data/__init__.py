"""From a file to rows of numbers, and what is done to those before training.

cells      bytes -> rows of cells: the encoding, the separator, the quotes
table      rows of cells -> named columns, with `header` to find where they start
numerals   cells -> numbers: missing values, decimal commas
columns    what each column is: numbers, categories, or nothing to learn from
load       columns -> a Dataset, which `dataset` defines
recode     another file -> rows for a trained model
scaling, splitting
"""
