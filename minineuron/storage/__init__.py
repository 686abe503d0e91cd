"""Saving models as readable JSON, and loading them again. A saved file never holds code."""

from minineuron.storage.saved import Model, load, load_with_coding, save

__all__ = ["Model", "load", "load_with_coding", "save"]
