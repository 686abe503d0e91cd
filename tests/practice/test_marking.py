"""Simulated students, whose arithmetic is written here and owes nothing to the marker."""

import math
import random
from dataclasses import replace
from functools import cache
from itertools import pairwise
from statistics import mean

import pytest
from helpers import LI_HANG

import minineuron as mn
from minineuron.explain.quantities import Quantity
from minineuron.practice import Exercise
from minineuron.practice.marking import mark
from minineuron.practice.mistakes import CONVENTIONS, LOOP_MISTAKES, MISTAKES
from minineuron.practice.seeded import KINDS
from minineuron.practice.variations import follow

exercise = cache(mn.practice.exercise)


def backprop(task, write, bug=""):
    hidden, out = task.arguments["network"].layers
    x, [t], rate = (task.arguments[name] for name in ("x", "target", "learning_rate"))

    def unit(name, weights, bias, inputs):
        bias = 0 if bug == "bias_left_out" else bias
        net = write(f"{name} net input", sum(w * a for w, a in zip(weights, inputs)) + bias)
        return write(f"{name} output", 1 / (1 + math.exp(-net)))

    def slope(a, missing):
        a = 1 / (1 + math.exp(-a)) if bug == "activation_applied_twice" else a
        return 1 if bug == missing else a * (1 - a)

    h = [unit(f"h{n + 1}", hidden.weights[n], hidden.biases[n], x) for n in range(2)]
    o, twice = unit("o1", out.weights[0], out.biases[0], h), 1 + ("no half" in bug)
    write("loss", twice * (o - t) ** 2 / 2)
    sign = -1 if "other sign" in bug else 1
    d = write("o1 delta", sign * twice * (o - t) * slope(o, "output_slope_missing"))
    onward = out.weights[0]
    if bug == "updated_weights_reused":
        onward = [w - rate * d * a for w, a in zip(onward, h)]
    ds = [
        write(f"h{n + 1} delta", onward[n] * d * slope(h[n], "hidden_slope_missing"))
        for n in range(2)
    ]
    rate = {"rate_missing": 1, "sign_flipped": -rate}.get(bug, sign * rate)
    units = [("o1", out.weights[0], out.biases[0], d, h, "h", o)]
    units += [
        (f"h{n + 1}", hidden.weights[n], hidden.biases[n], ds[n], x, "x", h[n]) for n in (0, 1)
    ]
    for name, weights, bias, delta, inputs, stem, own in units:
        for n, (w, a) in enumerate(zip(weights, inputs), start=1):
            signal = own if bug == "wrong_signal" else a
            gradient = write(f"gradient for {stem}{n} to {name}", delta * signal)
            write(f"new {stem}{n} to {name}", w - rate * gradient)
        gradient = write(f"gradient for bias of {name}", delta)
        write(f"new bias of {name}", bias - rate * gradient * (bug != "bias_not_updated"))


def one_unit(task, write, bug=""):
    model, X, y = (task.arguments[name] for name in ("model", "X", "y"))
    is_adaline = task.function == "adaline"
    w, b = list(model.weights or [0, 0]), model.bias
    rate = {"rate_missing": 1, "sign_flipped": -model.learning_rate}.get(bug, model.learning_rate)
    for epoch in range(model.max_epochs):
        for row, (x, t) in enumerate(zip(X, y)):
            tag = f"epoch {epoch + 1} row {row + 1}"
            score = w[0] * x[0] + w[1] * x[1] + b * (bug != "bias_left_out")
            score = write(f"{tag} {'net input' if is_adaline else 'score'}", score)
            wrong = t * score <= 0 or bug == "updates_every_row"
            if abs(score) < 1e-9 and bug in ("tie_ignored", "0 fires"):
                wrong = bug == "0 fires" and t < 0
            error = t - score if is_adaline else t * wrong * (1 + (bug == "2 or -2"))
            error = write(f"{tag} error", error)
            w = [write(f"{tag} new w{n + 1}", w[n] + rate * error * x[n]) for n in range(2)]
            b = write(f"{tag} new b", b + rate * error * (bug != "bias_not_updated"))


def dual(task, write):
    X, y, K, alphas, b = task.arguments["X"], task.arguments["y"], {}, [0, 0, 0], 0
    for i in range(3):
        for j in range(i, 3):
            K[i, j] = K[j, i] = write(f"K({i + 1} {j + 1})", X[i][0] * X[j][0] + X[i][1] * X[j][1])
    for epoch, row in [(epoch, row) for epoch in (1, 2) for row in range(3)]:
        tag = f"epoch {epoch} row {row + 1}"
        score = write(f"{tag} score", sum(alphas[i] * y[i] * K[i, row] for i in range(3)) + b)
        error = write(f"{tag} error", y[row] * (y[row] * round(score, 9) <= 0))
        alphas[row] = write(f"{tag} new alpha{row + 1}", alphas[row] + error * y[row])
        b = write(f"{tag} new b", b + error)


def hopfield(task, write):
    s, w = list(task.arguments["cue"]), {}
    pairs = [(i, j) for i in range(5) for j in range(i + 1, 5)]
    for i, j in pairs:
        total = sum(p[i] * p[j] for p in task.arguments["patterns"])
        w[i, j] = w[j, i] = write(f"w({i + 1} {j + 1})", total)
    write("first energy", -sum(w[i, j] * s[i] * s[j] for i, j in pairs))
    for sweep, i in [(sweep, i) for sweep in (1, 2) for i in task.arguments["model"].order]:
        tag = f"sweep {sweep} unit {i + 1}"
        net = write(f"{tag} net input", sum(w[i, j] * s[j] for j in range(5) if j != i))
        s[i] = write(f"{tag} new state", math.copysign(1, net) if round(net, 9) else s[i])
    write("last energy", -sum(w[i, j] * s[i] * s[j] for i, j in pairs))


def prototypes(task, write):
    P = [list(p) for p in task.arguments["model"].prototypes]
    for row, x in enumerate(task.arguments["X"]):
        tag = f"epoch 1 row {row + 1}"
        squares = [
            write(f"{tag} unit {n + 1} squared distance", (x[0] - p[0]) ** 2 + (x[1] - p[1]) ** 2)
            for n, p in enumerate(P)
        ]
        winner = write(f"{tag} winner", squares.index(min(squares)) + 1)
        for n, p in enumerate(P, start=1):
            h = winner in (1, 2, 3) and abs(n - winner) <= 1
            if task.function == "lvq":
                h = (n == winner) * (1 if " AB"[n] == task.arguments["y"][row] else -1)
            for k in range(2):
                p[k] = write(f"{tag} unit {n} new p{k + 1}", p[k] + 0.5 * h * (x[k] - p[k]))


STUDENTS = {"backprop": backprop, "perceptron": one_unit, "adaline": one_unit, "dual": dual}
STUDENTS |= {"hopfield": hopfield, "som": prototypes, "lvq": prototypes}


def sheet(kind, seed, rounds=lambda v: v, calculator=False, slip=None, **bug):
    """With a `calculator`, the student writes a rounded number, and goes on from all its digits."""
    written = {}

    def write(name, value):
        value = slip[1](value) if slip and name == slip[0] else value
        written[name] = rounds(value)
        return value if calculator else written[name]

    STUDENTS[kind](exercise(kind, seed), write, **bug)
    return written


def to(places):
    return lambda value: round(value, places)


ROUNDINGS = [to(2), to(3), to(4), lambda value: float(f"{value:.3g}")]


@pytest.mark.parametrize("kind", KINDS)
def test_the_answers_are_what_a_student_gets(kind):
    for seed in range(10):
        assert exercise(kind, seed).answers == pytest.approx(sheet(kind, seed))
        assert list(exercise(kind, seed).answers) == list(sheet(kind, seed))


@pytest.mark.parametrize("kind", ["backprop", "adaline", "som", "lvq"])
@pytest.mark.parametrize("calculator", [False, True])
def test_honest_rounding_gets_full_marks(kind, calculator):
    for seed in range(10):
        for rounds in ROUNDINGS:
            marks = exercise(kind, seed).mark(sheet(kind, seed, rounds, calculator))
            assert (marks.right, marks.convention) == (marks.total, None), marks
            assert marks.match_key == marks.total


@pytest.mark.parametrize("kind", KINDS)
def test_one_slip_costs_one_mark_whether_or_not_it_is_carried_forward(kind):
    task = exercise(kind, 3)
    for name in task.answers:
        carried = sheet(kind, 3, to(4), slip=(name, lambda value: value + 1))
        copied = sheet(kind, 3, to(4)) | {name: carried[name]}
        for marks in map(task.mark, [carried, copied]):
            assert (marks.first_wrong, marks.right) == (name, marks.total - 1), marks


@pytest.mark.parametrize("kind", KINDS)
def test_four_slips_cost_four_marks(kind):
    task, rng = exercise(kind, 0), random.Random(0)
    for _ in range(5):
        marks = task.mark(with_slips(task, kind, rng.sample(list(task.answers), 4)))
        assert marks.right >= marks.total - 4, marks


def test_carried_marks_fade_as_more_steps_go_wrong():
    # The nine first coordinates go wrong one by one, and then the nine distances.
    task = exercise("som", 0)
    names = [name for name in task.answers if "p1" in name]
    names += [name for name in task.answers if "distance" in name]
    marks = [task.mark(with_slips(task, "som", names[:count])) for count in range(len(names) + 1)]
    assert [m.total - m.right for m in marks[:9]] == list(range(9))
    assert all(more.right >= fewer.right - 3 for fewer, more in pairwise(marks))
    assert "So many steps are wrong" in str(marks[-1])


def with_slips(task, kind, names):
    written = {}
    STUDENTS[kind](task, lambda n, v: written.setdefault(n, round(v + (n in names), 4)))
    return written


def test_a_carried_mark_does_not_match_the_key():
    # The last row's error is used only for the two weights and the bias that follow it.
    slipped = sheet("adaline", 0, to(4), slip=("epoch 1 row 3 error", lambda value: value + 1))
    marks = exercise("adaline", 0).mark(slipped)
    assert (marks.total, marks.right, marks.match_key) == (15, 14, 11)
    assert str(marks).startswith("14 of 15 right. Numbers that match the answer key: 11.")


NO_WORK = {  # each fills in a line, given its answer, a neighbour's answer and some dice
    "zeros": lambda key, other, rng: 0,
    "ones": lambda key, other, rng: 1,
    "halves": lambda key, other, rng: 0.5,
    "a neighbour's sheet": lambda key, other, rng: other,
    "the negated key": lambda key, other, rng: -key,
    "random signs": lambda key, other, rng: rng.choice([-1, 0, 1]),
    "random numbers": lambda key, other, rng: round(rng.uniform(-2, 2), 2),
}


def unearned(kind, seed, fill):
    """Return the share of the marks that a sheet gets beyond its lucky matches."""
    task, other, rng = (
        exercise(kind, seed),
        exercise(kind, seed + 1000).answers,
        random.Random(seed),
    )
    pairs = {name: (fill(key, other.get(name, 0), rng), key) for name, key in task.answers.items()}
    marks = task.mark({name: written for name, (written, _) in pairs.items()})
    return marks.right / marks.total - mean(abs(a - b) < 0.005 for a, b in pairs.values())


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("how", NO_WORK)
def test_a_sheet_with_no_work_earns_only_its_luck(kind, how):
    assert mean(unearned(kind, seed, NO_WORK[how]) for seed in range(5)) <= 0.10


@pytest.mark.parametrize("honest", [5, 10, 13])
def test_zeros_after_an_honest_start_earn_nothing(honest):
    task = exercise("perceptron", 17)
    marks = task.mark(dict.fromkeys(task.answers, 0) | dict(list(task.answers.items())[:honest]))
    assert (marks.right, marks.mistake, marks.convention) == (marks.match_key, None, None)


def test_an_epoch_copied_from_the_one_before_earns_nothing():
    task = exercise("perceptron", 15)
    marks = task.mark({n: task.answers[n.replace("epoch 2", "epoch 1")] for n in task.answers})
    assert marks.right == marks.match_key < 38


@pytest.mark.parametrize(
    ("kind", "seed", "number"), [("backprop", 0, 1), ("adaline", 1, 0), ("adaline", 2, 0)]
)
def test_no_mistake_is_named_on_a_sheet_with_no_work(kind, seed, number):
    task = exercise(kind, seed)
    assert task.mark(dict.fromkeys(task.answers, number)).mistake is None


def test_a_number_cut_short_is_not_blamed_on_a_mistake():
    task = exercise("backprop", 8)  # the delta is 0.05319
    assert task.mark(task.answers | {"h1 delta": 0.0531}).mistake is None


@pytest.mark.parametrize("bug", ["sign_flipped", "rate_missing", "bias_not_updated"])
def test_a_known_mistake_on_every_row_is_still_work(bug):
    for seed in range(4):  # the eight scores and errors follow from the weights, right or wrong
        marks = exercise("perceptron", seed).mark(sheet("perceptron", seed, bug=bug))
        assert marks.right >= 16 and marks.right > marks.match_key


def test_ignoring_ties_is_not_also_forgiven_as_a_convention():
    # Rows 1 and 3 score 0. "A score of 0 fires" excuses passing over the first only.
    X, y = [[1, -1], [-2, -3], [1, 0], [3, 4], [-3, 5], [4, 6]], [1, 1, -1, 1, 1, -1]
    model = mn.Perceptron(learning_rate=1, max_epochs=1, weights=[1, 1])
    task, written = Exercise("", "perceptron", {"model": model, "X": X, "y": y}), {}
    one_unit(task, written.setdefault, bug="tie_ignored")
    marks = task.mark(written)
    assert (marks.right, marks.mistake, marks.convention) == (28, "tie_ignored", None)


@pytest.mark.parametrize(
    "wrong", [lambda v: 0, lambda v: -v, lambda v: round(v, 1), lambda v: round(v + 0.0003, 4)]
)
def test_a_small_or_short_number_is_not_excused(wrong):
    task, answers = exercise("backprop", 0), sheet("backprop", 0, to(4))
    for name in ["h1 output", "h2 delta", "gradient for x2 to h2", "new x1 to h1"]:
        assert task.mark(answers | {name: wrong(answers[name])}).first_wrong == name


BOTH = ["sign_flipped", "bias_not_updated", "bias_left_out", "rate_missing"]
BUGS = {
    "perceptron": [*BOTH, "tie_ignored", "updates_every_row"],
    "adaline": BOTH,
    "backprop": [
        *BOTH,
        *["hidden_slope_missing", "output_slope_missing", "activation_applied_twice"],
        *["updated_weights_reused", "wrong_signal"],
    ],
}


@pytest.mark.parametrize(("kind", "bug"), [(k, bug) for k in BUGS for bug in BUGS[k]])
def test_a_mistake_is_named(kind, bug):
    for seed in range(4):
        answers = sheet(kind, seed, to(4), bug=bug)
        marks = exercise(kind, seed).mark(answers)
        only_zeros = not any(answers.values())  # which anyone can write, with no work
        assert (marks.mistake, marks.convention) == (None if only_zeros else bug, None)
        assert ("only if you worked them out" in marks.feedback) == only_zeros


@pytest.mark.parametrize(
    ("kind", "bug", "words"),
    [
        ("backprop", "no half", ["no half"]),
        ("backprop", "other sign", ["target - output"]),
        ("backprop", "no half, other sign", ["no half", "target - output"]),
        ("perceptron", "0 fires", ["0 fires"]),
        ("perceptron", "2 or -2", ["2 or -2"]),
    ],
)
def test_another_convention_is_right_and_is_named(kind, bug, words):
    marks = exercise(kind, 0).mark(sheet(kind, 0, to(3), bug=bug))
    assert marks.right == marks.total
    assert all(part in marks.convention and part in str(marks) for part in words)


@pytest.mark.parametrize(
    ("kind", "bug"),
    [("backprop", "no half"), ("backprop", "other sign"), ("perceptron", "2 or -2")],
)
def test_a_slip_before_a_convention_shows_still_costs_one_mark(kind, bug):
    first = next(iter(exercise(kind, 0).answers))
    marks = exercise(kind, 0).mark(sheet(kind, 0, to(4), bug=bug, slip=(first, lambda v: v - 1)))
    assert (marks.right, marks.first_wrong) == (marks.total - 1, first) and marks.convention


def rescaled(kind, **changes):
    """Return the right answers, with those whose names have one of these words changed."""
    answers = sheet(kind, 0)
    for word, change in changes.items():
        answers |= {name: change(value) for name, value in answers.items() if word in name}
    return answers


@pytest.mark.parametrize(
    ("kind", "changes", "words"),
    [
        ("adaline", {"error": lambda v: -v}, "output - target"),
        ("perceptron", {"new b": lambda v: -v}, "threshold"),
        ("som", {"distance": math.sqrt}, "not squared"),
        ("hopfield", dict.fromkeys(["w(", "net", "energy"], lambda v: v / 5), "divided"),
    ],
)
def test_a_convention_may_change_only_how_some_numbers_are_written(kind, changes, words):
    marks = exercise(kind, 0).mark(rescaled(kind, **changes))
    assert marks.right == marks.total and words in marks.convention


def test_the_feedback_has_the_arithmetic_and_the_cause():
    network = mn.Network([mn.Layer([[0.5]], [0.0]), mn.Layer([[2.0]], [0.0])])
    task = Exercise(
        "", "backprop", {"network": network, "x": [1], "target": [1], "learning_rate": 1}
    )
    marks = task.mark({"h1 output": 0.6225, "o1 delta": -0.0388, "h1 delta": -0.0185})
    assert (marks.right, marks.blank, marks.first_wrong) == (2, marks.total - 3, "h1 delta")
    assert "h1 delta = (2*(-0.0388)) * 0.6225*(1 - 0.6225) = -0.0182" in str(marks)
    assert "You have -0.0185. That comes from using the already updated weight." in str(marks)


def reworded(chain):
    """Return the same working, with every name and formula replaced by one that says nothing."""
    new = {}

    def copy(part):
        if not isinstance(part, Quantity):
            return list(map(copy, part))
        if part not in new:
            inputs = {name: copy(inner) for name, inner in part.inputs.items()}
            new[part] = replace(part, name=f"n{len(new)}", formula=lambda **_: "?", inputs=inputs)
        return new[part]

    return copy(chain)


@pytest.mark.parametrize("kind", KINDS)
def test_rewording_the_working_changes_no_mark(kind):
    chain = exercise(kind, 1).chain
    nameless = reworded(chain)
    for way in [way for way in CONVENTIONS + MISTAKES + LOOP_MISTAKES if way.suits(chain)]:
        numbers = list(map(follow(chain, [way]), chain))
        assert list(map(follow(nameless, [way]), nameless)) == numbers, way.words
        before, after = (mark(c, dict(zip(c, numbers))) for c in (chain, nameless))
        for name in "right", "match_key", "mistake", "convention":
            assert getattr(after, name) == getattr(before, name), way.words


def test_scoring_in_a_batch_starts_again_at_each_epoch():
    task = exercise("perceptron", 0)
    [batch] = [mistake for mistake in MISTAKES if mistake.name == "updates_in_batch"]
    scores = [follow(task.chain, [batch])(q) for q in task.chain if q.role == "score"]
    # Every row scores 0 in epoch 1, so epoch 2 starts from the sum of rate*y*(x, 1) over them all.
    rows = list(zip(task.arguments["X"], task.arguments["y"]))
    second = [sum(0.5 * y * (a[0] * x[0] + a[1] * x[1] + 1) for a, y in rows) for x, _ in rows]
    assert scores == [0, 0, 0, 0, *second]
    assert "Work through 2 epochs" in str(task.question)


def test_han_and_kambers_own_rounding_is_accepted():
    hidden = mn.Layer([[0.2, 0.4, -0.5], [-0.3, 0.1, 0.2]], [-0.4, 0.2])
    network = mn.Network([hidden, mn.Layer([[-0.3, -0.2]], [0.1])])
    given = {"x": [1, 0, 1], "target": [1], "learning_rate": 0.9, "delta": "target-output"}
    book = {"h1 output": 0.332, "h2 output": 0.525, "o1 net input": -0.105, "o1 output": 0.474}
    book |= {"o1 delta": 0.1311, "h1 delta": -0.0087, "h2 delta": -0.0065}
    book |= {"new h1 to o1": -0.261, "new x1 to h1": 0.192, "new bias of h2": 0.194}
    assert Exercise("", "backprop", {"network": network, **given}).mark(book).right == len(book)


def test_a_bias_without_the_rate_is_not_blamed_on_a_loop():
    task = exercise("perceptron", 0)  # at a rate of 0.5 with two inputs, both give the same
    marks = task.mark(task.answers | {"epoch 1 row 1 new b": task.arguments["y"][0]})
    assert marks.mistake == "rate_missing"


def test_a_mistake_is_found_behind_blanks():
    answers = sheet("backprop", 1, to(4), bug="hidden_slope_missing")
    marks = exercise("backprop", 1).mark({k: v for k, v in answers.items() if k[:3] == "new"})
    assert (marks.first_wrong, marks.mistake) == ("new x1 to h1", "hidden_slope_missing")


def test_a_long_run_of_blanks_excuses_nothing():
    model = mn.Adaline(0.02, max_epochs=30)
    task = Exercise("", "adaline", {"model": model, "X": LI_HANG[0], "y": LI_HANG[1]})
    name, value = list(task.answers.items())[-1]
    assert task.mark({name: round(value, 4)}).right == 1
    assert task.mark({name: round(value + 0.01, 4)}).right == 0


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("number", [0, 1, -1e300, 1e-300])
def test_any_numbers_can_be_marked(kind, number):
    marks = exercise(kind, 0).mark(dict.fromkeys(exercise(kind, 0).answers, number))
    assert marks.first_wrong in str(marks) and marks.right < marks.total


@pytest.mark.parametrize("answers", [{"los": 1}, {"loss": "much"}, {"loss": math.nan}, [1, 2]])
def test_bad_answers_are_refused(answers):
    with pytest.raises(ValueError, match=r"los|dict"):
        exercise("backprop", 0).mark(answers)


@pytest.mark.parametrize("seed", range(3))
def test_a_sheet_of_zeros_is_not_blamed_on_a_tie(seed):
    task = mn.practice.exercise("perceptron", seed=seed)
    assert task.mark(dict.fromkeys(task.answers, 0)).mistake is None


@pytest.mark.parametrize("kind", ["som", "lvq"])
def test_winners_are_said_to_be_counted_from_0_only_if_all_of_them_are(kind):
    task = exercise(kind, 0)
    lower = {name: n - 1 for name, n in task.answers.items() if "winner" in name}
    marks = task.mark(task.answers | lower)
    assert (marks.mistake, marks.right) == ("counted_from_zero", marks.total - 3)
    for name in lower:
        assert task.mark(task.answers | {name: lower[name]}).mistake != "counted_from_zero"


@pytest.mark.parametrize(
    ("number", "words"), [(354, "1,000 times"), (3543, "10,000 times"), (35, None), (454, None)]
)
def test_a_point_that_was_read_as_a_thousands_mark_is_pointed_out(number, words):
    task = exercise("backprop", 17)  # h1's output is sigmoid(-0.6) = 0.3543
    marks = task.mark(task.answers | {"h1 output": number})
    assert marks.right == 27 and marks.mistake == ("thousands_mark" if words else None)
    assert words is None or words in str(marks)


def test_a_sigmoid_with_the_wrong_sign_is_named_on_a_sheet():
    task = exercise("backprop", 17)  # 1/(1 + exp(-0.6)) = 0.6457
    marks = task.mark(sheet("backprop", 17, to(4)) | {"h1 output": 0.6457})
    assert marks.mistake == "exp_sign_flipped"


def test_a_step_uphill_is_not_forgiven_as_the_other_sign_of_delta():
    given = exercise("backprop", 0).arguments | {"delta": "target-output"}
    task = Exercise("", "backprop", given)
    # Every delta and change has the wrong sign, and the changes are still added.
    answers = {name: -n for name, n in task.answers.items() if "delta" in name}
    for q in task.chain:
        if q.role == "change":
            answers[q.name] = -q.value
        elif "old" in q.inputs:
            answers[q.name] = 2 * q.inputs["old"].value - q.value
    assert task.mark(task.answers | answers).mistake == "sign_flipped"
