"""The 8-3-8 encoder: squeezed through three hidden units, a network invents a code for 8 things."""

import _checkout  # noqa: F401

import minineuron as mn

patterns = [[int(unit == row) for unit in range(8)] for row in range(8)]  # a 1 among seven 0s

# The target is the input itself, so there are eight outputs.
model = mn.MLPClassifier(hidden=(3,), activation="sigmoid").fit(patterns, patterns)
print(model.training_, end="\n\n")

print("input       hidden units      rounded   output")
for pattern, output in zip(patterns, model.predict(patterns)):
    [scaled] = model.inputs_.points([pattern])  # the network itself takes standardised inputs
    hidden, _ = model.network_.activations(scaled)
    code = " ".join(f"{activation:.2f}" for activation in hidden)
    bits = "".join(str(round(activation)) for activation in hidden)
    print(f"{''.join(map(str, pattern))}    {code}    {bits}       {''.join(map(str, output))}")

right = round(model.score(patterns, patterns) * 8)
print(f"\n{right}/8 patterns come back. Nobody told the network to count in something like binary.")
