from minineuron.explain.unit_table import AdalineTable, HebbTable

__all__ = ["AdalineTable", "HebbTable"]
