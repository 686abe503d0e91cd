"""The plumbing that the models share.

base, training              what every model has; the events of a run
single_unit                 what the perceptrons, Hebb and Adaline have
conventions                 the perceptrons' loop: row orders, ties, dead zones, cycles, the pocket
mlp_base, minibatch         an MLP's settings and its training, with the constants in `mlp_defaults`
ridge                       the straight line that the regressor fits first
prototypes                  what the SOM and LVQ have
outputs                     one target, or a row of them
scores, evaluation          accuracy and R squared; cross-validation
"""
