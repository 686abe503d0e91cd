"""A large network on a few noisy rows: the training loss falls on, while new rows get worse."""

import _checkout  # noqa: F401

import minineuron as mn

few, fresh = mn.datasets.moons(rows=40, noise=0.35), mn.datasets.moons(noise=0.35, seed=1)

for decay in 0.0, 0.3:  # weight decay is regularisation: it keeps the weights small
    model = mn.MLPClassifier(hidden=(16, 16), weight_decay=decay, max_epochs=200, patience=200)
    run = model.fit(few.X, few.y, validation=(fresh.X, fresh.y)).training_
    losses = {"training": run.history, "validation": run.validation_history}
    print(mn.plot.curve(losses, title=f"Weight decay {decay}", y_name="loss").text(height=16))

    best = run.validation_history.index(min(run.validation_history)) + 1
    print(f"The validation loss was lowest at epoch {best} of {run.epochs}.")
    print(f"Right on the training rows: {model.score(few.X, few.y):.0%}.", end=" ")
    print(f"On new rows: {model.score(fresh.X, fresh.y):.0%}.", end="\n\n")
