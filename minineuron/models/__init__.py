"""The learners. Each file opens with its rule; the class with `fit` and `predict` is below it.

perceptron         a line, nudged at each mistake
dual, kernels      the same, as a count of mistakes; curved boundaries
one_vs_rest        three or more classes from either
backprop           the gradients of a network, which `network` checks and holds
descent            following the gradients, with the `optimizers`
mlp                a network as classifier or regressor
hopfield           a memory
som, lvq           prototypes

Shared plumbing: walk, perceptron_base, mlp_base, inputs, scores, training, protocols.
"""
