"""`fit` and `predict` around each chapter: checks, labels, scaling, stopping and defaults.

No learning rule is written here. Each file is a model, which calls its chapter's functions.
`shared/` has their plumbing, and `diagnosis.py` says why an MLP scores poorly.
"""
