import functools
import runpy
import sys
from pathlib import Path

import pytest

import minineuron as mn
from minineuron.practice.own_code import STEPS, network_step

SOURCES = runpy.run_path(str(Path(__file__).with_name("learners.py")))


@pytest.fixture
def check(tmp_path):
    """Check one of the learners, after replacing each old piece of text with a new one."""

    def run(name, *edits):
        source = SOURCES[name]
        if "numpy" in source:
            pytest.importorskip("numpy")
        for old, new in zip(edits[::2], edits[1::2]):
            assert old in source
            source = source.replace(old, new)
        (tmp_path / "mine.py").write_text(source)
        scope = {}
        exec(compile(source, str(tmp_path / "mine.py"), "exec"), scope)
        if "train" in scope:
            return mn.practice.check_perceptron(scope["train"])
        return mn.practice.check_backprop(scope["step"])

    return run


@pytest.mark.parametrize(
    ("version", "convention"),
    [
        (["LOOPS"], None),
        (["LOOPS", "mistakes == 0", "False"], None),
        (["LOOPS", "mistakes = 0", "mistakes = 0; print(epoch, w)"], None),
        (["LOOPS", "return w, b", "return [iter(w), b]"], None),
        (["LOOPS", "t * s <= 0", "(1 if s > 0 else -1) != t"], "0 does not fire"),
        (["LOOPS", "+ b\n", "- b\n", "b +=", "b -="], "threshold"),
        (["LOOPS", "s = sum", "t = 2 * t - 1; s = sum"], "0 and 1"),
        (["FOLDED"], "2 or -2"),
        (["FOLDED", "guess) * b", "guess) / 2 * b"], "0 fires"),
        (["FOLDED", "else -1", "else 0"], "0 and 1"),
        (["FOLDED", "else -1", "else 0", ">= 0", "> 0", "(0, 1)", "(0, -1)"], "threshold"),
        (["FOLDED", "1 if total >= 0 else -1", "(total > 0) - (total < 0)"], "sign of 0"),
        (["ARRAYS"], None),
        (["ARRAYS", "X.shape[1], 1", "len(X[0]),", ".reshape(-1, 1)", ""], None),
        (["LAYERS"], None),
        (["LAYERS", "math.exp(-z)", "2.718281 ** -z"], None),
        (["LAYERS", "(o - t)", "2 * (o - t)"], "no half"),
        (["LAYERS", "(o - t)", "2 / len(target) * (o - t)"], "mean"),
        (["LAYERS", "+ B[l][j]", "- B[l][j]", "B[l][j] -=", "B[l][j] +="], "threshold"),
        (["LAYERS", " * o * (1 - o)", ""], "cross-entropy"),
        (["LAYERS", " + B[l][j]", "", "B[l][j] -= rate * delta[j]", "pass"], "no bias"),
        (["LOOPS", " + b\n", "\n", "b += learning_rate * t", "pass"], "no bias"),
        (["MATRICES"], None),
        (["MATRICES", "float", "np.float32"], None),
        (["MATRICES", "[np.array(w, float) for w in weights]", "weights"], None),
        (["TWO_LAYERS"], None),
    ],
)
def test_right_code_passes_however_it_is_written(check, capsys, version, convention):
    verdict = check(*version)
    assert verdict.correct and verdict.mistake is None, verdict
    assert convention in str(verdict) if convention else verdict.convention is None
    assert capsys.readouterr() == ("", "")


RAW = "r[j] * (v - t) for r, v, t in zip(W2, o, target)"
BREAK = "if mistakes == 0:"
MISTAKES = [
    ("tie_ignored", "LOOPS", "<= 0", "< 0"),
    ("tie_ignored", "LOOPS", "t * s <= 0", "0 > s * t"),
    ("not_updated", "LOOPS", "t * s <= 0", "False"),
    ("not_updated", "LOOPS", "return w, b", "return [0] * len(w), 0"),
    ("not_updated", "FOLDED", "w = [a +", "v = [a +"),
    ("not_updated", "ARRAYS", "w += lr", "w + lr", "b += lr", "b + lr"),
    ("updates_every_row", "LOOPS", "t * s <= 0", "True"),
    (
        "updates_every_row",
        "LOOPS",
        "if t * s <= 0:",
        "mistakes += (t * s <= 0) - 1\n            if 1:",
    ),
    ("updates_every_row", "FOLDED", "(y[i] - guess)", "y[i]"),
    ("sign_flipped", "LOOPS", "+= learning", "-= learning"),
    ("sign_flipped", "LOOPS", "b +=", "b -="),
    ("sign_flipped", "FOLDED", "y[i] - guess", "guess - y[i]"),
    ("sign_flipped", "FOLDED", "y[i] - guess", "guess - y[i]", "else -1", "else 0"),
    ("bias_left_out", "LOOPS", " + b\n", "\n"),
    (
        "bias_left_out",
        "FOLDED",
        "sum(a * b for a, b in zip(w, X[i]))",
        "sum(a * b for a, b in zip(w[1:], X[i][1:]))",
    ),
    ("rate_missing", "LOOPS", "learning_rate * ", ""),
    ("rate_missing", "LOOPS", "b += learning_rate * t", "b += t"),
    ("rate_missing", "FOLDED", "eta * ", ""),
    ("stops_early", "LOOPS", BREAK, "if mistakes:"),
    ("stops_early", "LOOPS", "    return", "        return"),
    ("stops_early", "LOOPS", "s = sum", "mistakes = 0; s = sum"),
    ("stops_early", "LOOPS", "mistakes += 1", "mistakes += 1; break"),
    ("stops_early", "LOOPS", "mistakes += 1", "return w, b"),
    ("stops_early", "LOOPS", "mistakes += 1", "mistakes += 1\n            else: return w, b"),
    ("stops_early", "LOOPS", "mistakes += 1", "mistakes += 1\n            else: break"),
    ("stops_early", "LOOPS", "range(max_epochs)", "range(1, max_epochs)"),
    ("stops_early", "LOOPS", BREAK, "if mistakes <= 1:"),
    ("runs_on", "LOOPS", "range(max_epochs)", "range(max_epochs + 1)"),
    (
        "updates_every_row",
        "LOOPS",
        "mistakes += 1",
        "mistakes += 1; b -= learning_rate * t\n            b += learning_rate * t",
    ),
    ("hidden_weight_missing", "LAYERS", "old[j][i] * ", ""),
    ("runs_on", "FOLDED", "n < epochs", "n <= epochs"),
    ("bias_updated_repeatedly", "LOOPS", "    b +=", "        b +="),
    ("input_missing", "LOOPS", " * x[j]", ""),
    ("old_value_dropped", "LOOPS", "w[j] +=", "w[j] ="),
    ("target_missing", "LOOPS", "rate * t", "rate"),
    ("target_missing", "LOOPS", "t * s <= 0", "s <= 0"),
    (
        "updates_in_batch",
        "FOLDED",
        "for i in",
        "v = w\n        for i in",
        "b for a, b in zip(w, X[i]))",
        "b for a, b in zip(v, X[i]))",
    ),
    ("sign_flipped", "LAYERS", "(o - t)", "(t - o)"),
    ("sign_flipped", "TWO_LAYERS", "W1 = [[w -", "W1 = [[w +", "b1 = [b -", "b1 = [b +"),
    ("bias_not_updated", "LAYERS", "B[l][j] -= rate * delta[j]", "pass"),
    ("bias_not_updated", "TWO_LAYERS", "b1 = [b -", "_ = [b -"),
    ("bias_left_out", "MATRICES", " + b)", ")"),
    ("rate_missing", "MATRICES", "lr * ", ""),
    ("rate_missing", "LAYERS", "B[l][j] -= rate *", "B[l][j] -="),
    ("rate_missing", "LAYERS", "rate * ", "", "(o - t)", "2 * (o - t)"),
    ("hidden_slope_missing", "LAYERS", "e * a * (1 - a)", "e"),
    ("hidden_slope_missing", "TWO_LAYERS", "[a * (1 - a) * sum", "[sum"),
    ("raw_error_sent_back", "TWO_LAYERS", "r[j] * d for r, d in zip(W2, d2)", RAW),
    (
        "activation_applied_twice",
        "MATRICES",
        "f(zs[-1]) * (1 - f(zs[-1]))",
        "f(acts[-1]) * (1 - f(acts[-1]))",
        "f(zs[l - 1])",
        "f(acts[l])",
    ),
    ("activation_applied_twice", "MATRICES", "f(zs[l - 1])", "f(acts[l])"),
    ("activation_applied_twice", "LAYERS", "[sigmoid(z)", "[sigmoid(sigmoid(z))"),
    ("slope_from_net_input", "MATRICES", "f(zs[l - 1])", "zs[l - 1]"),
    ("updated_weights_reused", "LAYERS", "[row[:] for row in W[l]]", "W[l][:]"),
    ("weights_transposed", "LAYERS", "old[j][i]", "old[i][j]"),
    ("weights_transposed", "MATRICES", "Ws[l].T", "Ws[l]"),
    ("weights_transposed", "MATRICES", "outer(d, a)", "outer(a, d)"),
    ("weights_transposed", "MATRICES", "W @ acts[-1]", "acts[-1] @ W"),
    ("weights_transposed", "LAYERS", "W[l][j][i]", "W[l][i][j]", "old[j][i]", "old[i][j]"),
    (
        "weights_transposed",
        "TWO_LAYERS",
        "r[j] * d for r, d in zip(W2, d2)",
        "w * d for w, d in zip(W2[j], d2)",
    ),
    ("wrong_signal", "LAYERS", "delta[j] * A[l][i]", "delta[j] * A[l + 1][j]"),
    ("wrong_signal", "MATRICES", "zip(Ws, ds, acts)", "zip(Ws, ds, acts[1:])"),
    ("wrong_signal", "LAYERS", "delta[j] * A[l][i]", "delta[j] * A[l + 1][i]"),
    ("not_updated", "LAYERS", "reversed(range(len(W)))", "range(len(W) - 1, 0, -1)"),
    ("bias_updated_repeatedly", "LAYERS", "    B[l][j] -=", "        B[l][j] -="),
]


@pytest.mark.parametrize("planted", MISTAKES, ids=lambda planted: planted[0])
def test_a_mistake_is_named(check, planted):
    verdict = check(*planted[1:])
    assert (verdict.correct, verdict.mistake) == (False, planted[0]), verdict
    assert "Two mistakes" not in str(verdict) or planted[0] == "updates_every_row"


def test_no_mistake_is_named_where_several_give_the_same_numbers(check):
    # Only the smallest case runs. It cannot tell a missing test from a test that leaves out y.
    verdict = check("LOOPS", "t * s <= 0", "True", "b = 0", "b = 0; assert y == [1, -1]")
    assert (verdict.correct, verdict.mistake) == (False, None), verdict
    assert "I cannot tell which mistake" in str(verdict)


def test_two_mistakes_at_once_are_both_named(check):
    verdict = check("LAYERS", "e * a * (1 - a)", "e", "B[l][j] -= rate * delta[j]", "pass")
    assert "leaving the bias" in str(verdict) and "hidden delta without" in str(verdict)


@pytest.mark.parametrize(
    "version",
    [
        ["LOOPS", "t * x[j]", "t * x[j] ** 2"],
        ["LOOPS", "b = 0", "b = 1"],
        ["LOOPS", "<= 0", ">= 0"],
        ["LOOPS", "b = 0", "b = s = 0", "s = sum", "s += sum"],
        ["FOLDED", "else -1", "else 0", ">= 0", ">= 0.5"],
        ["LOOPS", "zip(X, y)", "zip(X[::-1], y[::-1])"],
        ["LAYERS", "a * (1 - a)", "a * (1 + a)"],
        ["LAYERS", "(o - t)", "1.01 * (o - t)"],
        ["LAYERS", "old[j][i]", "W_last[j][i]", "A = [x]", "A = [x]; W_last = eval(str(W[-1]))"],
        ["LAYERS", "return W, B", "return W, [[math.nan] * len(b) for b in B]"],
    ],
)
def test_an_unknown_mistake_is_placed_and_not_guessed_at(check, version):
    verdict = check(*version)
    assert (verdict.correct, verdict.mistake) == (False, None), verdict
    assert verdict.convention is None
    assert "it should be" in str(verdict) and "No mistake that I know" in str(verdict)


@pytest.mark.parametrize(
    "version",
    [
        ["LOOPS", "b = 0", "import random; b = random.random()"],
        ["LOOPS", "len(X[0])", "2"],
        ["TWO_LAYERS", "in enumerate(h)", "in [(0, h[0]), (1, h[1])]"],
        ["LAYERS", "sigmoid(z) for", "math.tanh(z) for", "o * (1 - o)", "(1 - o * o)"],
    ],
)
def test_code_for_another_job_is_not_called_wrong(check, version):
    verdict = check(*version)
    assert (verdict.verdict, verdict.correct) == ("cannot judge", False), verdict
    assert "minineuron check" in str(verdict)


def test_the_feedback_has_the_case_the_number_and_its_arithmetic(check):
    feedback = str(check("LOOPS", "b +=", "print('b is', b); b -="))
    assert "X=[[2, 3], [-3, -4]], y=[1, -1], learning_rate=0.25, max_epochs=1" in feedback
    assert "You have bias = -0.25, and it should be 0.25." in feedback
    assert "new b = 0 + 0.25*1 = 0.25" in feedback and "b is 0" in feedback


SWALLOWS = "while True:\n        try: b += 1\n        except: pass"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("x[j]", "x[j + 1]", "IndexError (list index out of range) at line 11:\n    w[j] +="),
        ("return w, b", "w, b", "returned None, not weights, bias"),
        ("return w, b", "return b, w", "shape [number, number], number. It ended at line 16"),
        ("return w, b", "return w + [b]", "should have the shape"),
        ("return w, b", "return {'w': w}", "should have the shape"),
        ("b = 0", "while True: pass", "never ends at line 4:\n    while True: pass"),
        ("b = 0", "while 1:\n        print(w)", "never ends at line 4"),
        ("b = 0", SWALLOWS, "never ends at line"),
        ("for epoch in range(max_epochs)", "while True", "never ends at line 5"),
        ("b = 0", "train(X, y, 1, 1)", "calls itself without end at line 4"),
        ("b = 0", "import sys; sys.exit(3)", "end the whole program at line 4"),
        ("b = 0", "b = input()", "typed input"),
        (", max_epochs):", "):", "TypeError (train() takes 3"),
    ],
)
def test_trouble_gets_a_plain_sentence_with_the_learners_line(check, old, new, words):
    before = sys.gettrace(), sys.stdin
    verdict = check("LOOPS", old, new)
    assert not verdict.correct and words in str(verdict), verdict
    assert (sys.gettrace(), sys.stdin) == before


def test_no_case_has_a_gradient_small_enough_to_hide_a_mistake():
    for numbers in STEPS:
        chain = network_step(*numbers).chain
        assert min(abs(q.value) for q in chain if q.role == "gradient") > 0.005


def test_any_callable_can_be_checked():
    class Learner:
        def __call__(self, *arguments):
            return mn.perceptron.train(*arguments)

    for train in [Learner(), Learner().__call__, functools.partial(mn.perceptron.train)]:
        assert mn.practice.check_perceptron(train).correct
    assert not mn.practice.check_perceptron(print).correct
    with pytest.raises(ValueError, match="not a function"):
        mn.practice.check_backprop(([], []))
