import doctest
import json
import os
import random
import runpy
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import minineuron as mn
from minineuron.practice import scripts
from minineuron.practice.mistakes import NAMED, SCRIPT_MISTAKES

PROGRAMS = runpy.run_path(str(Path(__file__).with_name("programs.py")))
PLANTED = runpy.run_path(str(Path(__file__).with_name("planted.py")))
BUG = "d * w6", "d * w5"


@pytest.fixture(autouse=True)
def short_patience(monkeypatch):
    monkeypatch.setattr(scripts, "MOST_WORK", 150_000)


def edited(name, *edits):
    source = PROGRAMS[name]
    for old, new in zip(edits[::2], edits[1::2]):
        assert old in source
        source = source.replace(old, new)
    if "numpy" in source:
        pytest.importorskip("numpy")
    return source


def check(*version):
    return mn.practice.check_script(edited(*version))


@pytest.mark.parametrize("case", PLANTED["RIGHT"], ids=lambda case: case[1])
def test_a_right_program_passes_and_is_described(case):
    verdict = check(*case[1:])
    assert (verdict.verdict, verdict.mistake, verdict.line) == ("right", None, None), verdict
    assert case[0] in str(verdict)


@pytest.mark.parametrize("case", PLANTED["UNUSUAL"], ids=lambda case: case[0])
def test_an_unusual_program_is_never_called_wrong(case):
    assert check(*case).verdict != "wrong"


@pytest.mark.parametrize("case", PLANTED["WRONG"], ids=lambda case: case[0])
def test_a_mistake_is_named_with_its_line(case):
    verdict = check(*case[2:])
    assert (verdict.verdict, verdict.mistake) == ("wrong", case[0]), verdict
    assert case[1] in edited(*case[2:]).split("\n")[verdict.line - 1]


@pytest.mark.parametrize("case", PLANTED["QUESTIONS"], ids=lambda case: case[0])
def test_what_may_be_meant_is_put_as_a_question(case):
    verdict = check(*case[1:])
    assert (verdict.verdict, verdict.mistake) == ("cannot judge", case[0]), verdict


def test_a_network_that_is_not_recognised_is_accused_of_nothing():
    assert check("SCALARS", "1 / (1 + math.exp(-z))", "1 + math.exp(-z)").mistake is None


def test_one_update_proves_no_rule():
    program = """
w, b = [0, 0], 0
for epoch in range(9):
    for x, t in ([1, 1], 1), ([1, -1], 1), ([-1, 1], 1), ([-1, -1], -1):
        if t * (w[0] * x[0] + w[1] * x[1] + b) <= 0:
            w, b = [w[0] + t * x[0], w[1] + t * x[0]], b + t
"""
    assert mn.practice.check_script(program).verdict == "cannot judge"


def test_a_program_that_gives_up_before_it_trains_is_told_where():
    verdict = mn.practice.check_script("import sys\nsys.exit('usage: mine.py FILE')")
    assert (verdict.verdict, verdict.line) == ("cannot judge", 2)


def test_a_notebooks_help_is_passed_over_and_its_timed_line_is_run():
    assert check("ADALINE", "rows =", "sum?\n%time rows =").correct


def test_each_mistake_of_scripts_is_planted_somewhere():
    planted = {case[0] for case in PLANTED["WRONG"] + PLANTED["QUESTIONS"]}
    assert {mistake.name for mistake in SCRIPT_MISTAKES} <= planted <= set(NAMED)


def test_the_feedback_has_the_wrong_number_beside_the_right_one():
    # From zero, every output is 0.5. The first row's error is -0.5, and its delta is -0.125.
    start = "(random.uniform(-1, 1) for _ in range(9))", "0, 1, 2, 0, 2, -2, 0, 0, 0"
    feedback = str(check("SCALARS", *start, "d * w", "error * w"))
    assert "`error * w5` comes to -1, and it should be -0.25." in feedback
    assert "Send back `d`, and not `error`." in feedback


def test_an_unknown_rule_is_placed_and_not_guessed_at():
    verdict = check("SCALARS", "rate * d2 * x2", "rate * d2 * x2 * x1")
    assert (verdict.verdict, verdict.mistake) == ("cannot judge", None)
    assert "The layers after it are right" in str(verdict) and "w1 +=" in str(verdict)


def test_an_unknown_slope_is_shown_beside_the_true_one():
    # The first output is 0.5, and its error is 0.44. The slope is 0.5*0.5, and not 2.5*0.5.
    verdict = mn.practice.check_script("""import math; w = [0.6, -0.3]
for turn in range(100):
    for x, target in ([1, 2], 0.94), ([2, -1], 0), ([-1, 1], 1):
        out = 1 / (1 + math.exp(-(w[0] * x[0] + w[1] * x[1])))
        error = target - out
        delta = error * (2 + out) * out
        w = [old + 0.01 * delta * value for old, value in zip(w, x)]
""")
    assert (verdict.verdict, verdict.mistake, verdict.line) == ("cannot judge", "wrong_slope", 6)
    assert "comes to 0.55. The error times the slope is 0.11." in str(verdict)


def test_a_delta_that_has_the_rate_in_it_is_not_asked_about():
    edits = "error * o", "rate * error * o", "rate * d", "d", "b3 += d", "b3 += d * (1 + x1 * o)"
    verdict = check("SCALARS", *edits)
    assert (verdict.verdict, verdict.mistake) == ("cannot judge", None)


def test_a_numerical_gradient_is_accused_of_nothing_and_no_layer_of_it_is_called_right():
    pytest.importorskip("numpy")
    verdict = mn.practice.check_script("""import numpy as np
X, y, p = np.random.randn(5, 2), np.random.randn(5), np.random.randn(13)
def loss(p):
    return np.mean((np.tanh(X @ p[:6].reshape(2, 3) + p[6:9]) @ p[9:12] + p[12] - y) ** 2)
for turn in range(100):
    p = p - 0.1 * np.array([(loss(p + h) - loss(p - h)) / 2e-5 for h in 1e-5 * np.eye(13)])
""")
    assert (verdict.verdict, verdict.mistake) == ("cannot judge", None)
    assert "are right" not in str(verdict)


@pytest.mark.parametrize("last", [(4, 12), (2.5, 7)])
def test_one_weight_that_learns_from_the_last_row_is_not_passed_as_weight_decay(last):
    verdict = mn.practice.check_script(f"""m = c = 0.0
for turn in range(100):
    for x, y in (1, 4), (2, 7), (3, 8), {last}:
        error = y - (m * x + c)
    m, c = m + 0.01 * error * x, c + 0.01 * error
""")
    assert (verdict.verdict, verdict.mistake) == ("wrong", "last_row_only")


def test_a_network_with_a_layer_that_is_too_large_to_follow_is_not_passed(monkeypatch):
    monkeypatch.setattr(scripts.recorder, "LARGEST_ARRAY", 50)
    wide = "[[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]]", "np.random.randn(4, 20)"
    verdict = check("BARE", *wide, "(3, 4)", "(20, 4)", "    A += X.T.dot(mid_delta)\n", "")
    assert verdict.verdict == "cannot judge" and "too large" in str(verdict)


def test_a_line_that_is_fitted_by_the_absolute_error_is_not_called_wrong():
    verdict = mn.practice.check_script("""m = c = 0.0
for turn in range(100):
    dm = dc = 0
    for x, y in (1, 3), (2, 5), (3, 7), (4, 9):
        error = m * x + c - y
        dm += error / abs(error) * x
        dc += error / abs(error)
    m -= 0.002 * dm
    c -= 0.002 * dc
""")
    assert verdict.verdict == "cannot judge"


@pytest.mark.parametrize(("rate", "grows"), [("0.001", False), ("0.1", True)])
def test_a_right_rule_that_blows_up_is_told_so(rate, grows):
    # The last input is always 1, so over 100 rows any rate above 2/100 overshoots.
    verdict = mn.practice.check_script(LARGE_BATCH.replace("0.001", rate))
    assert verdict.correct and ("Lower the rate" in str(verdict)) == grows


def test_a_count_is_not_taken_for_a_network():
    verdict = mn.practice.check_script("""w, late, clock = dict.fromkeys("abcd", 0.0), {}, 1
for words, y in [("abc", 1), ("bd", -1), ("acd", 1), ("cd", -1)] * 8:
    if y * sum(w[word] for word in words) <= 0:
        for word in words:
            w[word] += y
            late.setdefault(word, 0.0)
            late[word] += y * clock
    clock += 1
""")
    assert verdict.verdict == "cannot judge" and "tanh" not in str(verdict)


def test_a_perceptron_that_reports_a_hinge_loss_is_still_seen_as_a_perceptron():
    verdict = check("SIGNS", "wi + y", "wi - y", "        break\n", "        break\nmax(0, 1 - b)")
    assert verdict.verdict == "cannot judge" and "your perceptron" in str(verdict)


AUTODIFF = """import math
class Value:
    def __init__(self, data, *parents):
        self.data, self.parents, self.grad = data, parents, 0
    def __add__(self, other):
        return Value(self.data + other.data, (self, 1), (other, 1))
    def __mul__(self, other):
        return Value(self.data * other.data, (self, other.data), (other, self.data))
    def backward(self, grad):
        self.grad += grad
        for parent, slope in self.parents:
            parent.backward(grad * slope)
def unit(weights, x):
    return sum((w * Value(a) for w, a in zip(weights, x)), weights[-1])
weights = [Value(0.3), Value(-0.7), Value(0.2)]
for x, t in [([0.5, 2], 1.5), ([-1.5, 0.3], -0.4), ([0.8, -0.6], 0.9)] * 50:
    out = unit(weights, x)
    error = ERROR
    Value(error.data**2, (error, 2 * error.data)).backward(1)
    for w in weights:
        w.data, w.grad = w.data - 0.05 * w.grad, 0
"""


@pytest.mark.parametrize("error", ["out + Value(-t)", "out + Value(t) * Value(-1)"])
def test_a_target_that_autodiff_adds_to_a_linear_output_is_no_bias(error):
    source = AUTODIFF.replace("ERROR", error)
    assert "squared error, at a rate of 0.05." in str(mn.practice.check_script(source))
    assert not mn.practice.check_script(source.replace("- 0.05", "+ 0.05")).correct


CLASSY = """class Unit:
    w, total = [0.3, -0.2, 0.1], 0
    def fires(self, x):
        self.total = 0
        for weight, value in zip(self.w, x):
            self.total += weight * value
        return int(self.total > 0)
    def train(self, rows):
        for epoch in range(30):
            for x, target in rows:
                self.error = target - self.fires(x)
                self.w = [old + 0.1 * self.error * value for old, value in zip(self.w, x)]
Unit().train([([0, 0, 1], 0), ([0, 1, 1], 0), ([1, 0, 1], 0), ([1, 1, 1], 1)])
"""


def test_a_sum_that_outlives_its_method_is_asked_about():
    assert mn.practice.check_script(CLASSY).correct
    verdict = mn.practice.check_script(CLASSY.replace("self.total = 0", "pass"))
    assert (verdict.mistake, verdict.line) == ("sum_not_reset", 6)


@pytest.mark.parametrize(("summed", "mistake"), [("miss", "stops_early"), ("abs(miss)", None)])
def test_a_batch_whose_errors_may_cancel_is_asked_about(summed, mistake):
    pytest.importorskip("numpy")
    verdict = mn.practice.check_script(f"""import numpy as np
X, y, w = np.array([[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]]), [0, 0, 0, 1], [0.3, 0.2, 0.1]
for epoch in range(30):
    miss = y - (X @ w > 0) * 1
    w = w + 0.03 * np.dot(X.T, miss)
    total = np.sum({summed})
    if total == 0:
        break
""")
    assert (verdict.mistake, verdict.correct) == (mistake, not mistake)


def lesson_six():
    lesson = (Path(__file__).parents[2] / "docs/lessons/06-backprop.md").read_text("utf-8")
    code = lesson[lesson.index("## The code") : lesson.index(">>> net = mn.Network")]
    examples = doctest.DocTestParser().get_examples(code)
    return "from minineuron.activations import sigmoid\n" + "".join(e.source for e in examples)


def test_the_code_of_the_backprop_lesson_is_right():
    verdict = mn.practice.check_script(lesson_six())
    assert verdict.correct and "2-2-1 sigmoid" in str(verdict) and "rate of 2" in str(verdict)


def test_sums_that_fit_together_by_chance_are_not_taken_for_a_layer():
    # On the row (0, 0), the inputs equal the ReLU of any negative numbers.
    own_dot = "def dot(a, b):\n    return sum(p * q for p, q in zip(a, b))"
    source = lesson_six().replace("from minineuron.vectors import dot", own_dot)
    verdict = mn.practice.check_script(source.replace("a * (1 - a)", "a * 1 - a"))
    assert verdict.verdict == "cannot judge" and "your 2-2-1" in str(verdict), verdict


def test_a_network_that_is_seen_only_in_part_is_not_passed():
    verdict = check("SCALARS", "h1 = f(", "h1 = math.sin(", "h2 = f(", "h2 = math.sin(")
    assert verdict.verdict == "cannot judge", verdict


@pytest.mark.parametrize(
    "bug",
    [
        ("SEVERAL_CLASSES", "w + a for", "w + 2 * a for"),
        ("SEVERAL_CLASSES", "max(scores)", "min(scores)"),
        ("SEVERAL_CLASSES", "w + a for", "w  - a for", "w - a for", "w + a for"),
        ("SEVERAL_CLASSES", "[w - a for w, a in zip(W[guess], x)]", "W[guess]"),
        ("DUAL", "alpha[i] += 1", "alpha[i] -= 1"),
        ("DUAL", "alpha[i] += 1", "alpha[i - 1] += 1"),
        ("DUAL", "alpha[i] += 1", "alpha[i] += y[i]"),
        ("DUAL", "b += y[i]", "b -= y[i]"),
        ("DUAL", "b += y[i]", "b += 1"),
        ("DUAL", "<= 0", ">= 0"),
        ("DUAL", "p[1] * q[1]", "p[1] * q[0]"),
        ("SIGNED_ROWS", "w += ", "w -= "),
        ("SIGNED_ROWS", "<= 0", ">= 0"),
    ],
)
def test_labels_that_are_taken_from_the_updates_do_not_excuse_them(bug):
    assert not check(*bug).correct


def test_a_wrong_slope_is_not_taken_for_a_rate_that_varies():
    assert not check("SCALARS", "o * (1 - o)", "o * (2 - o)").correct


@pytest.mark.parametrize(
    "bug",
    [("out_delta.dot", "miss.dot"), ("A += ", "A -= "), ("y - out", "out - y")],
)
def test_an_optimizer_of_its_own_does_not_hide_a_wrong_gradient_or_direction(bug):
    clipped = "X.T.dot(mid_delta)", "np.clip(X.T.dot(mid_delta), -0.001, 0.001)"
    assert check("BARE", *clipped).correct and not check("BARE", *clipped, *bug).correct


def test_mistakes_that_give_the_same_updates_are_listed_and_not_claimed():
    start = "[0, 0], 0", "[0.3, -0.1], -0.2"
    one_gate = "[0, 0, 0, 1], [0, 1, 1, 1], [0, 1, 1, 0]", "[[0, 0, 0, 1]]"
    verdict = check("PERCEPTRON", *start, *one_gate, "* x[i]", "* x[0]")
    assert (verdict.verdict, verdict.mistake) == ("cannot judge", None)
    assert "without the input, or from a wrong variable" in str(verdict)


def test_a_threshold_is_quoted_with_its_own_sign():
    # Row 1's error is 1, which should take 0.05 from the threshold.
    feedback = str(check("ADALINE", " + bias", " - bias"))
    assert "`bias` comes to 0.05, and it should be -0.05." in feedback


def test_a_sum_that_keeps_only_its_last_row_is_named():
    source = """
m = c = 0
for turn in range(100):
    dm = dc = 0
    for x, y in (1, 4), (2, 7), (3, 8), (4, 12):
        error = y - (m * x + c)
        dm = error * x
        dc += error
    m += 0.01 * dm
    c += 0.01 * dc
"""
    assert mn.practice.check_script(source).mistake == "last_row_only"


def test_data_are_not_taken_for_weights():
    verdict = check("LOGISTIC", "lr * gw", "lr * (gw + 0.01 * np.sign(w))")
    assert "`X`" not in str(verdict)


def test_an_unknown_activation_is_placed():
    verdict = check("BARE", "1 / (1 + np.exp(-v))", "np.sin(v)")
    assert (verdict.verdict, verdict.line) == ("cannot judge", 12) and "activation" in str(verdict)


def test_a_notebooks_own_commands_are_passed_over():
    assert check("ADALINE", "rows =", "%matplotlib inline\n!pip install numpy\nrows =").correct


def test_a_bug_in_a_later_network_is_found():
    verdict = mn.practice.check_script(edited("ADALINE") + edited("SCALARS", *BUG))
    assert verdict.mistake == "wrong_variable"


@pytest.mark.parametrize("seed", ["", "random.seed()", "import time; random.seed(time.time())"])
def test_the_feedback_is_the_same_on_every_run(seed):
    version = "SCALARS", "def f(", f"{seed}\ndef f(", *BUG
    assert str(check(*version)) == str(check(*version))


@pytest.mark.parametrize(
    "edits",
    [
        ("range(5000)", "range(10**12)"),
        ("rate = 0.5", "rate = 0.5; input('Press Enter'); import time; time.sleep(999)"),
        ("range(5000)", "range(9)", "b3 += rate * d\n", "b3 += rate * d\nwhile input(): pass"),
        ("range(5000)", "range(9)", "b3 += rate * d\n", "b3 += rate * d\nimport absent_package"),
        ("range(5000)", "range(9)", "b3 += rate * d\n", "b3 += rate * d\nraise SystemExit(4)"),
        ("        w1 += rate * d1 * x1", "        try: w1 += rate * d1 * x1\n        except: pass"),
        ("rate = 0.5", "rate = 0.5; assert type(2 * 3) is int and __name__ == '__main__'"),
    ],
)
def test_what_else_a_program_does_is_no_obstacle(edits, capsys):
    assert check("SCALARS", "import math", "print('hello'); import math", *edits).correct
    assert capsys.readouterr() == ("", "")


CRASH = "def f(w):\n    return w[2]\n\nf([])"
SWALLOWS = "while True:\n    try:\n        while True: pass\n    except: pass"


@pytest.mark.parametrize(
    ("source", "answer", "line", "words"),
    [
        (CRASH, "wrong", 2, "return w[2]\nThat was called from line 4:\n    f([])"),
        ("x = 1\nx = = 2", "wrong", 2, "syntax error"),
        ("print 'old'", "cannot judge", 1, "syntax error"),
        ("\nimport absent_package", "cannot judge", 2, "needs the package absent_package"),
        ("open('absent.csv')", "cannot judge", 1, "absent.csv"),
        ("import sys; sys.argv[1]", "cannot judge", 1, "IndexError"),
        ("rate = float(input())", "cannot judge", 1, "typed input"),
        ("np.zeros(2)", "cannot judge", 1, "its own imports"),
        ("while True: pass", "cannot judge", 1, "a long time"),
        (SWALLOWS, "cannot judge", 4, "a long time"),
        ("def train(): pass", "cannot judge", None, "no network"),
        ("raise ValueError('\\x1b[2J')", "wrong", 1, "\\x1b"),
    ],
)
def test_trouble_gets_a_plain_sentence(source, answer, line, words):
    verdict = mn.practice.check_script(source)
    assert (verdict.verdict, verdict.line) == (answer, line) and words in str(verdict), verdict


def test_everything_is_put_back(tmp_path):
    def state():
        arrays = str(sys.modules["numpy"].random.get_state()) if find_spec("numpy") else ""
        streams = sys.stdin, sys.stdout, sys.stderr, sys.modules["__main__"]
        return (
            os.getcwd(),
            [*sys.path, *sys.argv, *sys.meta_path],
            streams,
            random.getstate(),
            arrays,
        )

    meddles = f"import os, sys; os.chdir({str(tmp_path)!r}); sys.path += 'a'; sys.stdout = None"
    if find_spec("numpy"):
        meddles += f"; import {pytest.importorskip('numpy').__name__} as np; np.random.seed(5)"
    before = state()
    assert check("SCALARS", "rate = 0.5", f"rate = 0.5; {meddles}").correct
    assert state() == before


def test_the_command_reads_the_files_beside_the_program(cli, tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work/rate.txt").write_text("0.25")
    (tmp_path / "work/mine.py").write_text("import my_network")
    reads = "rate = 0.5", "rate = float(open('rate.txt').read())"
    (tmp_path / "work/my_network.py").write_text(edited("SCALARS", *reads))
    status, output, _ = cli("check", "work/mine.py")
    assert status == 0 and "at a rate of 0.25" in output
    (tmp_path / "work/my_network.py").write_text(edited("SCALARS", *BUG))
    status, output, _ = cli("check", "work/mine.py", "--json")
    found = json.loads(output)
    assert "line 15 of my_network.py" in found.pop("message")
    assert (status, found) == (1, {"verdict": "wrong", "mistake": "wrong_variable", "line": 15})
    assert "my_network" not in sys.modules and len(os.listdir(tmp_path / "work")) == 3


def test_the_command_says_when_it_cannot_judge_or_cannot_read(cli, tmp_path):
    (tmp_path / "empty.py").write_text("")
    (tmp_path / "picture.py").write_bytes(b"\x89PNG\xff")
    assert [cli("check", name)[0] for name in ("empty.py", "picture.py", "no.py")] == [3, 2, 2]
    with pytest.raises(ValueError, match="Give its text"):
        mn.practice.check_script("mine.py")


def test_a_notebook_checks_a_cell(capsys):
    shell = pytest.importorskip("IPython").InteractiveShell()
    shell.run_line_magic("load_ext", "minineuron")
    shell.run_cell_magic("check", "", edited("ADALINE"))
    assert capsys.readouterr().out.startswith("Right. Your linear unit")


MATRICES = """import math, random
def times(A, B):
    return [[sum(a * b for a, b in zip(row, column)) for column in zip(*B)] for row in A]
def layer(A, W, biases):
    return [[math.tanh(z + b) for z, b in zip(row, biases)] for row in times(A, W)]
def draw(rows, columns):
    return [[random.uniform(-1, 1) for _ in range(columns)] for _ in range(rows)]
def step(W, biases, A, D):
    G = times(list(zip(*A)), D)
    W = [[w - 0.1 * g for w, g in zip(*rows)] for rows in zip(W, G)]
    return W, [b - 0.1 * sum(column) for b, column in zip(biases, zip(*D))]
X, Y, U, V, [c], [d] = draw(12, 3), draw(12, 2), draw(3, 4), draw(4, 2), draw(1, 4), draw(1, 2)
for epoch in range(100):
    H = layer(X, U, c)
    A = layer(H, V, d)
    D = [[(a - y) * (1 - a * a) for a, y in zip(*rows)] for rows in zip(A, Y)]
    back = times(D, list(zip(*V)))
    E = [[e * (1 - h * h) for e, h in zip(*rows)] for rows in zip(back, H)]
    V, d = step(V, d, H, D)
    U, c = step(U, c, X, E)
"""


def test_both_layers_are_seen_in_a_batch_of_many_rows_in_lists():
    assert mn.practice.check_script(MATRICES).message.startswith("Right. Your 3-4-2 tanh network")
    no_slope = mn.practice.check_script(MATRICES.replace("e * (1 - h * h)", "e"))
    assert (no_slope.verdict, no_slope.mistake) == ("wrong", "hidden_slope_missing")


def test_a_delta_that_has_no_name_is_called_by_its_formula():
    edits = "    out_delta = miss * squash(out, True)\n", "", "out_delta.dot", "miss.dot"
    verdict = check("BARE", *edits, "dot(out_delta)", "dot(miss * squash(out, True))")
    assert "Send back `miss * squash(out, True)`, and not `miss`." in verdict.message


ONE_UNIT = """import math, random
X, d = [[0, 1], [1, 0], [1, 1]], [0.2, 0.9, 0.4]
w, offset = [0.3, -0.2], 0.1
for epoch in range(200):
    for k in 0, 0, 1, 1, 2:
        s = offset
        for i in 0, 1:
            s += w[i] * X[k][i]
        error = d[k] - s
        w = [old + 0.1 * error * x for old, x in zip(w, X[k])]
        offset += 0.1 * error
"""


def test_a_shuffle_without_the_labels_is_seen_at_the_end_of_an_epoch_too():
    assert mn.practice.check_script(ONE_UNIT).correct
    verdict = mn.practice.check_script(ONE_UNIT + "    random.shuffle(X)\n")
    assert (verdict.mistake, verdict.line) == ("labels_not_shuffled", 12)


def test_a_bias_is_called_by_its_own_name_and_not_by_that_of_the_sum_that_it_starts():
    source = ONE_UNIT.replace("        offset += 0.1 * error\n", "").replace("offset", "bias")
    assert "The bias in `bias` never changes." in mn.practice.check_script(source).message


def test_an_unknown_unit_is_not_called_linear_or_accused_because_an_input_is_0():
    edits = {"s = offset": "s = 0", "d[k] - s": "(d[k] - math.atan(s)) / (1 + s * s)"}
    source = ONE_UNIT.replace("        offset += 0.1 * error\n", "        offset - s\n")
    for old, new in edits.items():
        source = source.replace(old, new)
    verdict = mn.practice.check_script(source)
    assert (verdict.verdict, verdict.mistake) == ("cannot judge", None)
    assert "linear" not in verdict.message


def test_equal_units_are_shown_at_their_own_line_and_not_in_a_helper():
    drawn, equal = "draw(3, 4), draw(4, 2), draw(1, 4)", "[[1] * 4] * 3, draw(1, 2) * 4, [[0] * 4]"
    verdict = mn.practice.check_script(MATRICES.replace(drawn, equal))
    assert (verdict.mistake, verdict.line) == ("equal_start", 14)


def test_a_target_of_0_is_not_taken_for_the_output_of_a_relu():
    source = """import math
v, w = [0.7, 0.3], [-0.6, -0.9]
for epoch in range(60):
    for x, t in [([0.8], 0)]:
        h = [math.atan(weight * x[0]) for weight in v]
        e = sum(p * q for p, q in zip(w, h)) - t
        v = [old - 0.01 * e * p / (1 + (old * x[0]) ** 2) * x[0] for old, p in zip(v, w)]
        w = [old - 0.01 * e * q for old, q in zip(w, h)]
"""
    assert mn.practice.check_script(source).verdict == "cannot judge"


def test_rows_that_are_all_alike_are_not_taken_for_weights_that_never_change():
    verdict = mn.practice.check_script(MATRICES.replace("random.uniform(-1, 1)", "0.5"))
    assert verdict.mistake in (None, "equal_start")


LARGE_BATCH = """import random
X = [[random.randint(0, 1), random.randint(0, 1), 1] for _ in range(100)]
w = [0.3, -0.2, 0.1]
for epoch in range(6):
    errors = [min(x) - sum(a * b for a, b in zip(w, x)) for x in X]
    sums = [sum(e * x[i] for e, x in zip(errors, X)) for i in range(3)]
    w = [old + 0.001 * total for old, total in zip(w, sums)]
"""


def test_rows_that_come_again_within_a_batch_are_not_epochs_with_no_update():
    assert mn.practice.check_script(LARGE_BATCH).correct
    forgotten = mn.practice.check_script(LARGE_BATCH.replace("    w = [old", "    new = [old"))
    assert (forgotten.verdict, forgotten.mistake) == ("wrong", "not_updated")


def test_a_softmax_whose_outputs_are_all_0_or_1_is_not_taken_to_be_across_the_rows():
    pytest.importorskip("numpy")
    source = """import numpy as np
X = np.array([[100, 0], [200, 90], [300, 80], [400, 0], [500, 70], [900, 0], [901, 0], [902, 0]])
Y = np.eye(3)[[0, 1, 2, 1, 0, 1, 2, 0]]
W = np.array([[6.0, -9, 3], [-9, 2, 9]])
for turn in range(100):
    Z = X @ W
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    chosen = np.random.rand(2, 3) < 0.7
    W -= 0.0001 * chosen * (X.T @ (powers / powers.sum(axis=1, keepdims=True) - Y))
"""
    assert mn.practice.check_script(source).verdict != "wrong"


def test_a_one_in_a_row_that_never_changes_is_not_said_to_be_an_input_or_a_bias():
    rows = "[[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]]"
    verdict = check("BARE", rows, "[[0.3, 0.6, 1]]", "[[0, 1, 1, 0]]", "[[1]]")
    assert str(verdict).startswith("Right. Your sigmoid network follows")
    assert "no bias" not in str(verdict)


def test_the_rate_of_a_perceptron_whose_first_batch_needs_no_update_is_its_own():
    program = """
rows = [([n % 7 / 3 - 1, n % 5 / 2 - 1, 1], int(n % 7 / 3 + n % 5 / 2 > 2.4)) for n in range(36)]
w, lr = [1, 1, -0.1], 0.1
for epoch in range(50):
    for start in range(0, 36, 3):
        g = [0, 0, 0]
        for x, t in rows[start : start + 3]:
            error = t - (1 if sum(a * b for a, b in zip(w, x)) > 0 else 0)
            g = [a + error * b for a, b in zip(g, x)]
        w = [a + lr * b / 3 for a, b in zip(w, g)]
"""
    assert "at a rate of 0.1." in str(mn.practice.check_script(program))


SOFTMAX = """
import math
rows = [([1, 0.2], 0), ([0.3, 0.9], 1), ([-0.7, 0.4], 2)]
W, target = [[0.1, 0.2], [-0.3, 0.1], [0.2, -0.4]], [0] * 3
for epoch in range(40):
    for x, kind in rows:
        target = [0] * 3
        target[kind] = 1
        raw = [math.exp(sum(w * a for w, a in zip(unit, x))) for unit in W]
        for k in range(3):
            gap = target[k] - raw[k] / sum(raw)
            W[k] = [w + 0.1 * gap * a for w, a in zip(W[k], x)]
"""


@pytest.mark.parametrize(("fresh", "is_right"), [("[0] * 3", 1), ("[0.01] * 3", 1), ("target", 0)])
def test_a_softmax_passes_only_if_its_targets_add_up_to_about_one(fresh, is_right):
    verdict = mn.practice.check_script(SOFTMAX.replace(" target = [0] * 3", f" target = {fresh}"))
    assert verdict.correct if is_right else "add up to more than 1" in str(verdict)


def test_a_row_that_comes_twice_running_is_two_updates_and_not_a_wider_layer():
    program = SOFTMAX.replace("in rows:", "in [*rows, rows[2]]:")
    assert "at a rate of 0.1," in str(mn.practice.check_script(program))
    assert mn.practice.check_script(program.replace("w + 0.1", "w - 0.1")).mistake == "sign_flipped"


@pytest.mark.parametrize("edit", [("[kind] = 1", "[kind] == 1"), ("t = [0] * 3", "t = [-1] * 3")])
def test_a_softmax_whose_targets_add_up_to_nothing_or_less_does_not_pass(edit):
    assert "add up to less than 1" in str(mn.practice.check_script(SOFTMAX.replace(*edit)))


def test_an_autoencoder_has_no_labels_to_shuffle():
    pytest.importorskip("numpy")
    program = """
import numpy as np
X, W, d = np.random.randn(20, 3), 0.1 * np.random.randn(3, 3), 3
for epoch in range(50):
    order = np.random.permutation(20)
    for x in X[order]:
        W += 0.05 * np.outer(x - W @ x, x)
    print(W.sum() / d)
"""
    assert mn.practice.check_script(program).correct


def test_a_perceptron_that_is_tested_after_every_row_has_one_unit():
    program = """
rows, w, b = [((0, 0), 0), ((0, 1), 0), ((1, 0), 0), ((1, 1), 1)], [0, 0], 0
def out(x):
    return 1 if w[0] * x[0] + w[1] * x[1] + b > 0 else 0
for epoch in range(30):
    for x, t in rows:
        error = t - out(x)
        w[0] += 0.1 * error * x[0]; w[1] += 0.1 * error * x[1]; b += 0.1 * error
        done = all(out(a) == c for a, c in rows)
    if done: break
"""
    assert str(mn.practice.check_script(program)).startswith("Right. Your perceptron follows")
