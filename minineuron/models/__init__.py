"""The learners. Each file opens with its rule; the class with `fit` and `predict` is below it.

perceptron    a line, nudged at each mistake         walk, perceptron_base   shared with the dual
dual          the same, as a count of mistakes       kernels                 curved boundaries
network       backpropagation                        optimizers, descent     how gradients are used
mlp           a network as classifier or regressor   one_vs_rest             three or more classes
hopfield      a memory                               som, lvq                prototypes

inputs, scores, training and protocols hold what they all share.
"""
