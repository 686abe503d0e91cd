"""One summed step for all the rows, against hand arithmetic and exact fractions."""

import random
import re
from fractions import Fraction
from pathlib import Path

import pytest
from helpers import AND_Y, GRID, MAZUR, XOR_Y

import minineuron as mn
from minineuron import explain
from minineuron.explain.layout import Table
from minineuron.practice.exercises import Exercise

BIPOLAR, OR_Y = [[1, 1], [1, -1], [-1, 1], [-1, -1]], [1, 1, 1, -1]
LINE = mn.Network([mn.Layer([[2]], [0], "identity")])


def values(working):
    return {quantity.name: quantity.value for quantity in working.quantities()}


def tables(working):
    return [block.rows[1:] for block in working.blocks if isinstance(block, Table)]


def words(working):
    return " ".join(str(working).split())


def test_adaline_on_bipolar_or(cli):
    # The net inputs are 0.3, 0.1, 0.1 and -0.1, so the errors are 0.7, 0.9, 0.9 and -0.9.
    working = explain.adaline(mn.Adaline(0.1, 1, [0.1, 0.1], 0.1), BIPOLAR, OR_Y, batch=True)
    rows, sums = tables(working)
    assert [row[-1] for row in rows] == ["(0.7, 0.7)", "(0.9, -0.9)", "(-0.9, 0.9)", "(0.9, 0.9)"]
    assert sums[0] == ["w1", "error*x1", "0.7 + 0.9 + (-0.9) + 0.9 = 1.6", "0.1 + 0.1*1.6 = 0.26"]
    assert "it ends with w = (0.26, 0.26), b = 0.26." in str(working)
    Path("or.csv").write_text("1,1,1\n1,-1,1\n-1,1,1\n-1,-1,-1\n")
    options = "--model adaline --weights 0.1,0.1 --bias 0.1 --learning-rate 0.1 --batch"
    assert cli("explain", "or.csv", *options.split())[:2] == (0, f"{working}\n")


def test_a_loss_with_no_half_doubles_the_step_and_a_threshold_moves_the_other_way():
    model = mn.Adaline(0.1, 1, [0.1, 0.1], 0.1, loss="sum_of_squares")  # 0.1 + 0.1*3.2
    working = explain.adaline(model, BIPOLAR, OR_Y, batch=True, threshold=True)
    assert "w = (0.42, 0.42), threshold = -0.42." in str(working)


def test_the_command_takes_one_step_unless_it_is_given_epochs(cli):
    # From zero every row of AND is a mistake: the sums of y*x are 0, and that of y is -2.
    assert "1 epoch, it ends with w = (0, 0), b = -2." in cli("explain", "and", "--batch")[1]
    # Then only (1, 1) is a mistake.
    for option in "--epochs", "--max-epochs":
        assert "w = (1, 1), b = -1." in cli("explain", "and", "--batch", option, "2")[1]


def test_a_run_says_whether_it_stopped_with_no_mistakes_or_because_they_cancel():
    solved, stuck = (
        words(explain.perceptron(mn.Perceptron(), GRID, y, batch=True)) for y in (AND_Y, XOR_Y)
    )
    assert "Every error is 0" in solved and "Every error is 0" not in stuck
    assert "Every sum is 0, so more epochs would change nothing. After 1 epoch," in stuck


@pytest.mark.parametrize("seed", range(40))
def test_the_perceptron_agrees_with_exact_arithmetic(seed):
    rng = random.Random(seed)
    X = [[Fraction(rng.randint(-3, 3), 10) for _ in range(2)] for _ in range(4)]
    y, rate, w, b = [1, -1, *rng.choices([1, -1], k=2)], Fraction(1, 10), [0, 0], 0
    rule, learn_bias = rng.choice(["sign", "error"]), rng.random() < 0.7
    tie = rng.choice(["mistake", "positive", "negative"])
    model = mn.Perceptron(0.1, 12, rule=rule, tie=tie, learn_bias=learn_bias)
    for _ in range(12):
        scores = [w[0] * x[0] + w[1] * x[1] + b for x in X]
        scores = [score or {"mistake": 0, "positive": 1, "negative": -1}[tie] for score in scores]
        errors = [t * (2 if rule == "error" else 1) * (t * s <= 0) for t, s in zip(y, scores)]
        w = [w[i] + rate * sum(e * x[i] for e, x in zip(errors, X)) for i in range(2)]
        b += rate * sum(errors) * learn_bias
    rows = [list(map(float, x)) for x in X]
    chain = explain.perceptron(model, rows, y, batch=True).quantities()
    end = [*w, b] if learn_bias else w
    assert [quantity.value for quantity in chain[-len(end) :]] == pytest.approx(end, abs=1e-9)


def test_backprop_adds_up_the_gradients_of_its_rows():
    # w = 2 and both targets are 1. For x = 3 the delta is 5, and for x = 1 it is 1.
    working = explain.backprop(LINE, [[3], [1]], [1, 1], 0.1, batch=True, digits=1)
    assert tables(working)[2] == [["x1 to o1", "5*3 = 15.0"], ["bias of o1", "5*1 = 5.0"]]
    assert tables(working)[-1] == [
        ["x1 to o1", "15 + 1 = 16.0", "16.0", "2", "0.4"],
        ["bias of o1", "5 + 1 = 6.0", "6.0", "0", "-0.6"],
    ]
    # (25 + 1)/2, and then ((0.6 - 1)^2 + (-0.2 - 1)^2)/2
    assert "The sum of the rows' losses goes from 13.0 to 0.8." in str(working)


def test_momentum_is_added_once_for_the_whole_batch():
    # The first change is -0.1*(2 + 2). The second is -0.1*(1.6 + 1.6) + 0.5*(-0.4).
    settings = {"epochs": 2, "momentum": 0.5, "learn_bias": False, "batch": True}
    found = values(explain.backprop(LINE, [[1], [1]], [0, 0], 0.1, **settings))
    assert [found[f"step {n} new x1 to o1"] for n in (1, 2)] == pytest.approx([1.6, 1.08])


@pytest.mark.parametrize("threshold", [False, True])
@pytest.mark.parametrize("delta", ["output-target", "target-output"])
def test_a_summed_step_is_a_mean_step_at_a_rate_as_many_times_larger(threshold, delta):
    shown = {"threshold": threshold, "delta": delta}
    found = values(explain.backprop(MAZUR, GRID, GRID, 0.5, epochs=2, batch=True, **shown))
    hidden, output = MAZUR.step(GRID, GRID, 4 * 0.5).step(GRID, GRID, 4 * 0.5).layers
    assert found["step 2 new x2 to h1"] == pytest.approx(hidden.weights[0][1])
    bias = -found["step 2 new threshold of o2"] if threshold else found["step 2 new bias of o2"]
    assert bias == pytest.approx(output.biases[1])


def test_a_limit_shortens_both_the_steps_and_their_rows():
    unit = explain.adaline(mn.Adaline(0.1, 5), BIPOLAR, OR_Y, limit=2, batch=True)
    network = explain.backprop(MAZUR, GRID, GRID, epochs=5, limit=2, batch=True)
    for working in unit, network:
        left_out = re.findall(r"Left out: (\d of the \d)", str(working))
        assert left_out == ["2 of the 4", "3 of the 5", "2 of the 4"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *((f"--model {model}", "--batch is not used") for model in ("dual", "multiclass", "hebb")),
        *((f"--model {model}", "--batch is not used") for model in ("hopfield", "som", "lvq")),
        ("--order sweep", "--order is not used"),
        ("--model mlp --activation step", "only runs forward"),
        ("--model adaline --learning-rate 9 --epochs 500", "lower the rate"),
    ],
)
def test_what_a_batch_cannot_do_is_an_error(options, message, cli):
    status, output, errors = cli("explain", "and", "--batch", *options.split())
    assert (status, output) == (2, "") and message in errors


@pytest.mark.parametrize("model", [mn.DualPerceptron(), mn.Perceptron(order="restart")])
def test_a_batch_has_no_dual_and_no_order(model):
    with pytest.raises(ValueError, match="Perceptron and Adaline"):
        explain.perceptron(model, GRID, AND_Y, batch=True)


@pytest.mark.parametrize("model", ["perceptron", "adaline", "mlp"])
def test_a_sheet_carries_its_batch_to_the_marker(model, cli):
    assert cli("explain", "and", "--model", model, "--batch", "--sheet", "mine.csv")[0] == 0
    sheet = Path("mine.csv").read_text("utf-8")
    name = "sum for bias of o1" if model == "mlp" else "epoch 1 sum of error"
    Path("mine.csv").write_text(sheet.replace(f"\n{name},", f"\n{name},77"), "utf-8")
    assert f"The first wrong number is {name}." in cli("mark", "mine.csv")[1]


TWICE = {"epochs": 2, "momentum": 0.5}
TASKS = [
    ("adaline", {"model": mn.Adaline(0.3, 2, [0.2, -0.4], 0.1, "tanh"), "X": BIPOLAR, "y": OR_Y}),
    ("perceptron", {"model": mn.Perceptron(0.5, 2, [1, -2], 0.5), "X": BIPOLAR, "y": OR_Y}),
    ("backprop", {"network": MAZUR, "x": BIPOLAR[:2], "target": GRID[:2]}),
    (
        "backprop",
        {"network": LINE, "x": [[2], [1]], "target": [1, 1], **TWICE},
    ),
]


@pytest.mark.parametrize(("function", "arguments"), TASKS)
def test_honest_rounding_loses_nothing_and_one_slip_that_is_carried_on_loses_one_mark(
    function, arguments
):
    task = Exercise("mine", function, arguments | {"batch": True})
    for slip in [None, *task.chain[::4]]:
        done = {}
        for quantity in task.chain:
            number = quantity.redo(lambda part, done=done: done.get(part, part.value))
            done[quantity] = round(number, 4) + (0.37 if quantity is slip else 0)
        marks = task.mark({quantity.name: number for quantity, number in done.items()})
        expected = (1, slip.name) if slip else (0, None)
        assert (marks.total - marks.right, marks.first_wrong, marks.convention) == (*expected, None)
