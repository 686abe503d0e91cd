"""The primal perceptron beside the dual: the same plane, and how few of the rows hold it up."""

import _checkout  # noqa: F401

import minineuron as mn

data = mn.datasets.planes()
primal = mn.Perceptron(order="restart", max_epochs=5000).fit(data.X, data.y)
dual = mn.DualPerceptron(order="restart", max_epochs=5000).fit(data.X, data.y)

# The two make the same updates until rounding settles a near tie differently.
for name, model in ("primal", primal), ("dual", dual):
    weights = ", ".join(f"{weight:.1f}" for weight in model.weights_)
    print(f"{name}: w = ({weights}), b = {model.bias_:.0f}\n  {model.training_}")

print(f"\nOnly {len(dual.support_)} of the {len(data.X)} rows carry weight. The heaviest:")
for row in sorted(dual.support_, key=lambda row: -dual.alphas_[row])[:5]:
    print(f"  row {row:3}  class {data.y[row]:+}  alpha {dual.alphas_[row]:.0f}")

print("\nOn standardised features, the same job is quick:")
print(" ", mn.Perceptron(standardize=True).fit(data.X, data.y).training_, end="\n\n")
print(mn.plot.plane(dual, data.X, data.y))
