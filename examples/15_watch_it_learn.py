"""Watch a network bend its boundary round a ring, and see what its hidden units have become."""

import _checkout  # noqa: F401

import minineuron as mn

data = mn.datasets.circles(rows=80)
model = mn.MLPClassifier(hidden=4, activation="tanh")

animation = mn.plot.animation(
    model, data.X, data.y
)  # animation.save("ring.svg") plays in a browser
frames = animation.frames
for frame in frames[0], frames[len(frames) // 2], frames[-1]:
    print(frame.text(height=20), end="\n\n")

# Each unit knows only one side of one line. The output unit adds them up into a ring.
model.fit(data.X, data.y)
print(mn.plot.hidden_units(model, data.X, data.y))
