from minineuron.explain.layout import Block, Heading, Table

__all__ = ["Block", "Heading", "Table"]
