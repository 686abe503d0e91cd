from minineuron.explain.perceptron_table import DualTable

__all__ = ["DualTable"]
