"""Whether a line can split some data, with evidence that can be checked."""
