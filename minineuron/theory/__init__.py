"""Evidence about learning: whether a line can split some data, and whether a gradient is right."""
