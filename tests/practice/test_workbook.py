import ast
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

import minineuron as mn
from minineuron.practice import workbook
from minineuron.practice.workbook import EPOCHS, TASKS
from minineuron.practice.workbook_template import BLANK

SOLVED = Path(__file__).with_name("solved_workbook.py").read_text()


def test_the_blank_workbook_has_every_function_and_passes_none(cli):
    assert "0 of 13 done" in cli("workbook", "mine.py")[1]
    functions = [n for n in ast.parse(Path("mine.py").read_text()).body if hasattr(n, "name")]
    assert [function.name for function in functions] == list(TASKS)
    for name in TASKS:
        assert f"`{name}` is not written yet" in cli("workbook", "mine.py", name)[1]


def test_the_functions_are_checked_in_the_order_of_the_lessons_wherever_they_stand(cli):
    lessons = [lesson for lesson, _ in TASKS.values()]
    assert lessons == sorted(lessons)
    Path("mine.py").write_text(SOLVED.replace("def train_dual", "def later"))  # sixth in the file
    assert "10 of 13 done" in cli("workbook", "mine.py")[1]


SEVEN = '\nMY_DIGIT = """\n#####\n....#\n...#.\n..#..\n..#..\n..#..\n"""\n'


@pytest.fixture(autouse=True)
def one_epoch(monkeypatch):
    monkeypatch.setattr(workbook, "EPOCHS", 1)


def held_back_right(output):
    return int(re.findall(r"(\d+) of 450 held-back", output)[-1])


def test_the_solved_workbook_passes_learns_the_digits_and_reads_a_drawing(cli, monkeypatch):
    monkeypatch.setattr(workbook, "EPOCHS", EPOCHS)
    Path("mine.py").write_text(SOLVED + SEVEN)
    output = cli("workbook", "mine.py")[1]
    assert output.count("[x]") == len(TASKS) and "All 13 done" in output
    assert held_back_right(output) >= 0.95 * 450 and "reads this as 7" in output
    assert Path("mine.py").read_text() == SOLVED + SEVEN


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("def train_dual", "def later", "held-back"),
        ("def deltas", "def later", None),
        ("import math", "import math\nMY_DIGIT = '...'", "The drawing is empty"),
        (
            "    activations = forward(w",
            "    assert len(x) < 9\n    activations = forward(w",
            "len(x) < 9",
        ),
    ],
)
def test_the_digits_wait_only_for_backprop_and_a_fault_is_explained(cli, old, new, words):
    Path("mine.py").write_text(SOLVED.replace(old, new))
    status, output, _ = cli("workbook", "mine.py")
    assert status == ("later" in new)
    assert words in output if words else "handwritten" not in output


def test_it_is_the_learners_own_step_that_trains_and_it_prints_nothing(cli):
    idle = "    print('step')\n    if len(x) == 64:\n        return weights, biases\n"
    start = "    activations = forward(w"
    Path("mine.py").write_text(SOLVED.replace(start, idle + start))
    output = cli("workbook", "mine.py", "backprop_step")[1]
    assert held_back_right(output) < 90 and "step\n" not in output


NUMPY_STEP = """
import numpy as np

def backprop_step(W, B, x, target, rate):
    A = [x]
    for w, b in zip(W, B):
        A.append(1 / (1 + np.exp(-(w @ A[-1] + b))))
    delta = (A[-1] - target) * A[-1] * (1 - A[-1])
    for n in reversed(range(len(W))):
        earlier = W[n].T @ delta * A[n] * (1 - A[n])
        W[n], B[n], delta = W[n] - rate * np.outer(delta, A[n]), B[n] - rate * delta, earlier
    return W, B
"""


def test_code_that_needs_arrays_learns_just_as_well(cli):
    pytest.importorskip("numpy")
    Path("lists.py").write_text(SOLVED)
    Path("arrays.py").write_text(NUMPY_STEP)
    lists, arrays = (cli("workbook", f"{n}.py", "backprop_step")[1] for n in ("lists", "arrays"))
    assert held_back_right(lists) == held_back_right(arrays) > 225


def test_code_that_returns_columns_learns_too(cli):
    pytest.importorskip("numpy")
    Path("mine.py").write_text(NUMPY_STEP.replace("W, B\n", "W, [b[:, None] for b in B]\n"))
    assert held_back_right(cli("workbook", "mine.py", "backprop_step")[1]) > 225


def test_slow_code_is_stopped_and_scored(cli, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_SECONDS", 0)
    Path("mine.py").write_text(SOLVED)
    output = cli("workbook", "mine.py", "backprop_step")[1]
    assert "stopped" in output and held_back_right(output) < 90


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("dot", "total +=", "total =", "1*3 + 2*4 = 11"),
        ("neuron", ">= 0", "> 0", "step(0) = 1"),
        ("neuron", "x) + bias >=", "x) >=", "without the bias"),
        ("nand_gate", "-2], 3", "-2], 1", "a=0, b=1"),
        (
            "train_perceptron",
            "target * (dot(weights, x) + bias) <= 0",
            "neuron(weights, bias, x) != target",
            "an output of 0 or 1 with a target of -1",
        ),
        ("adaline_step", "= target - (", "= -target + (", "opposite direction"),
        ("train_dual", "[row] += learning_rate", "[row] += 1", "alphas[0] = 1"),
        ("train_dual", "def train_dual", "def later", "no function called `train_dual`"),
        ("xor_gate", "def xor_gate", "def xor", "no function called `xor_gate`"),
        ("sigmoid", "exp(-z)", "exp(z)", "sigmoid(1) = 0.731059"),
        ("forward", "return activations", "return activations[1:]", "[[number], [number], [num"),
        ("deltas", "found[0]) * a * (1 - a)", "found[0])", "without the slope"),
        ("recall", "] < 0", "] <= 0", "never ends"),
        ("recall", "-state[unit], True", "-state[unit], False", "it should be"),
        ("move_winner", "winner = min", "winner = max", "nearest"),
    ],
)
def test_it_stops_at_the_first_that_fails_with_the_lesson(cli, name, old, new, words):
    Path("mine.py").write_text(SOLVED.replace(old, new))
    output = cli("workbook", "mine.py")[1]
    assert f"[ ] {name}\n\n{list(TASKS).index(name)} of 13 done" in output
    assert words in output and f"{TASKS[name][0]}.md" in output


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def dot(a, b)\n    pass", "syntax error"),
        ("print('hello')\n1 / 0", "ZeroDivisionError (division by zero) at line 2:\n    1 / 0"),
        ("import beside\nif __name__ == '__main__':\n    print(beside.word)", "found\n[ ] dot"),
    ],
)
def test_the_file_is_run_as_python_would_run_it(cli, source, words):
    Path("work").mkdir()
    Path("work/beside.py").write_text("word = 'found'")
    Path("work/mine.py").write_text(source, "utf-8-sig")
    assert words in cli("workbook", "work/mine.py")[1]


def functions(source):
    scope = {}
    exec(source, scope)
    return scope


@pytest.mark.parametrize("name", TASKS)
def test_any_function_is_checked_by_its_name(name):
    assert mn.practice.check(functions(SOLVED)[name]).correct
    blank = mn.practice.check(functions(BLANK)[name])
    assert (blank.correct, blank.mistake) == (False, None)
    assert repr(blank).startswith(f"`{name}` is not written yet")


@pytest.mark.parametrize("other", [lambda a, b: 0, print, 11, None])
def test_a_function_of_another_name_is_refused(other):
    with pytest.raises(ValueError, match="dot, neuron"):
        mn.practice.check(other)


def test_a_step_learns_the_digits_in_a_notebook_once_it_is_right(capsys):
    learned = mn.practice.learn_digits(functions(SOLVED)["backprop_step"], "#\n#\n#")
    assert held_back_right(repr(learned)) > 225 and "It reads this as" in repr(learned)
    assert "not written yet" in repr(mn.practice.learn_digits(functions(BLANK)["backprop_step"]))
    assert capsys.readouterr() == ("", "")


def test_the_status_is_1_if_what_was_asked_for_fails(cli):
    assert cli("workbook", "new.py")[0] == 0  # it was asked for, and written
    assert cli("workbook", "new.py")[0] == cli("workbook", "absent.py", "--lesson", 1)[0] == 1
    Path("mine.py").write_text(SOLVED.replace("exp(-z)", "exp(z)"))
    asked = [[], ["dot"], ["sigmoid"], ["--lesson", 1], ["--lesson", 6], ["dot", "--lesson", 1]]
    assert [cli("workbook", "mine.py", *more)[0] for more in asked] == [1, 0, 1, 0, 1, 2]


@pytest.mark.parametrize("stop", ["breakpoint()", "import pdb; pdb.set_trace()"])
def test_the_debugger_can_be_used_in_a_function_that_is_being_checked(tmp_path, stop):
    (tmp_path / "mine.py").write_text(SOLVED.replace("total = 0", f"{stop}; total = 0"))
    command = [sys.executable, "-m", "minineuron", "workbook", tmp_path / "mine.py", "dot"]
    done = subprocess.run(
        command, input="p a, b\nc\n" * 3, capture_output=True, text=True, cwd=ROOT
    )
    assert "([1, 2], [3, 4])" in done.stdout and "[x] dot" in done.stdout


DISTANCE = "math.dist(prototype, x)"
HINTS = [  # a function, an edit that makes the slip, and the words of the hint
    ("dot", "    return total", "        return total", "inside a loop"),
    ("dot", "total += a[i] * b[i]", "return a[i] * b[i]", "inside a loop"),
    ("forward", "    return activations", "        return activations", "inside a loop"),
    ("adaline_step", "    return weights, bias +", "        return weights, bias +", "inside a"),
    ("train_dual", "    return alphas", "        return alphas", "inside a loop"),
    ("recall", "    return state", "        return state", "inside a loop"),
    ("neuron", ">= 0", "> 0", "Use >= 0, not > 0"),
    ("sigmoid", "exp(-z)", "exp(z)", "exp(z) in place of exp(-z)"),
    ("backprop_step", "exp(-z)", "exp(z)", "exp(z) in place of exp(-z)"),
    ("sigmoid", "math.exp(-z)", "math.e ^ -z", "^ is not a power"),
    ("move_winner", DISTANCE, "sum((p - v) ^ 2 for p, v in zip(prototype, x))", "^ is not"),
    ("adaline_step", "error * x[i]", "error * x", "multiply a whole list"),
]
OTHER_SLIPS = [
    ("dot", "total +=", "total ="),
    ("neuron", ">= 0", ">= 0.5"),
    ("neuron", ">= 0", "< 0"),
    ("sigmoid", "exp(-z)", "exp(-2 * z)"),
    ("sigmoid", "math.exp(-z)", "None"),
    ("train_perceptron", "bias += learning_rate * target", "bias += target"),
]
UNUSUAL = [
    ("dot", "    return total", "        if i == len(a) - 1:\n            return total"),
    ("neuron", "1 if dot(weights, x) + bias >= 0 else 0", "0 if 0 > dot(weights, x) + bias else 1"),
    ("sigmoid", "1 / (1 + math.exp(-z))", "math.exp(z) / (1 + math.exp(z))"),
    ("xor_gate", "def xor_gate(a, b):", "def xor_gate(a, b):\n    return a ^ b"),
]


def checked(tmp_path, name, old, new, source=SOLVED):
    assert old in source
    (tmp_path / "mine.py").write_text(source.replace(old, new))
    return mn.practice.check(runpy.run_path(str(tmp_path / "mine.py"))[name])


@pytest.mark.parametrize(("name", "old", "new", "words"), HINTS)
def test_a_common_slip_gets_its_hint(tmp_path, name, old, new, words):
    verdict = checked(tmp_path, name, old, new)
    assert not verdict.correct and words in str(verdict), verdict


@pytest.mark.parametrize("edit", OTHER_SLIPS)
def test_another_slip_gets_none_of_those_hints(tmp_path, edit):
    # This perceptron has a `return` inside its loop, and rightly so.
    source = SOLVED.replace("break", "return weights, bias")
    verdict = checked(tmp_path, *edit, source)
    assert not verdict.correct and not any(words in str(verdict) for *_, words in HINTS), verdict


@pytest.mark.parametrize("edit", UNUSUAL)
def test_right_code_that_looks_like_a_slip_passes(tmp_path, edit):
    assert checked(tmp_path, *edit).correct


@pytest.mark.parametrize(("line", "words"), [("2.5 ^ 2", "**"), ("0.1 * [1, 2]", "whole list")])
def test_a_whole_program_gets_the_hints_for_a_crash(line, words):
    assert words in str(mn.practice.check_script(line))


@pytest.mark.parametrize(("dot", "blamed"), [("a[0] * b[0]", True), ("sum(map(mul, a, b))", False)])
def test_a_function_that_calls_a_wrong_one_is_sent_to_that(dot, blamed):
    neuron = "def neuron(w, b, x): return int(dot(w, x) + b > 0)"
    mine = functions(f"from operator import mul\ndef dot(a, b): return {dot}\n{neuron}")
    assert ("calls your `dot`" in str(mn.practice.check(mine["neuron"]))) == blamed


def test_the_lines_below_an_error_are_run_and_those_below_an_exit_are_not(cli):
    work = "ones = []\nfor _ in range(1): ones.append(1)\n"
    gate = "def nand_gate(a, b): return ones[0] - a * b\n"
    Path("mine.py").write_text(f"1 / 0\n{work}{gate}raise SystemExit\nopen('lost', 'w')")
    assert cli("workbook", "mine.py", "nand_gate")[0] == 0 and not Path("lost").exists()
