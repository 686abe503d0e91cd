"""`fit` and `predict` around each chapter: checks, labels, scaling, stopping and defaults.

No learning rule is written here. A model calls its chapter's functions.

perceptron, hebb, adaline   one unit each, on `single_unit`
dual                        the same, with a `kernel_neuron`
multiclass, one_vs_rest     three or more classes
epochs, conventions         row orders, cycles and the pocket; ties, dead zones and error signals
network                     layers and a loss, to work a step at a time
mlp                         trained by `minibatch`, with the constants in `mlp_defaults`
hopfield, som, lvq          a memory, and two kinds of `prototypes`
outputs                     one target, or a row of them
diagnosis                   why an MLP scores poorly, from `causes`, `clues` and `trials`
base, inputs, training      what every model has
scores, evaluation          accuracy and R squared; cross-validation
"""
