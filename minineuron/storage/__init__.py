"""Keeping a model: as readable JSON that holds no code, or as one short Python file.

saved     the file: its version, its model, and its `coding_form`
forms     each model's saved form: `unit_forms`, `mlp_form`, `memory_forms`, made of `parts`
record    writing JSON, and reading it back with every value checked
export    a model as Python: `export_rows` and `export_mlp` add their parts to an `export_source`
"""

from minineuron.storage.saved import load, load_with_coding, save

__all__ = ["load", "load_with_coding", "save"]
