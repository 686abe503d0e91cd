import json
import re
import sys
import time
from xml.etree import ElementTree

import pytest

import minineuron as mn

SHORT = "--max-epochs", 4


def headings(output):
    return re.findall(r"^(?:Epoch|Update) \d+ of \d+", output, re.MULTILINE)


@pytest.fixture
def terminal(monkeypatch):
    """Call this to make the captured output pass for a terminal of 16 lines."""

    def pretend(sleep=lambda seconds: None):
        monkeypatch.setattr(type(sys.stdout), "isatty", lambda self: True)
        monkeypatch.setattr(time, "sleep", sleep)
        for name, value in {"TERM": "xterm", "WT_SESSION": "1", "LINES": "16"}.items():
            monkeypatch.setenv(name, value)

    return pretend


@pytest.mark.parametrize("model", ["mlp", "perceptron", "multiclass", "adaline", "lvq", "som"])
def test_a_pipe_gets_the_report_and_only_the_last_frame(model, cli):
    status, output, _ = cli("train", "iris", "--watch", "--model", model, *SHORT)
    assert (status, headings(output)) == (0, ["Epoch 4 of 4"])
    assert "\x1b" not in output
    assert "Learning curve" not in output  # the frame has it


def test_a_terminal_gets_each_frame_over_the_one_before(cli, terminal):
    terminal()
    output = cli("train", "moons", "--watch", *SHORT)[1].partition("\x1b[?25l")[2]
    parts = re.split(r"\x1b\[(\d+)A", output)
    assert [frame[:7] for frame in parts[::2]] == [
        "Before ",
        "Epoch 1",
        "Epoch 2",
        "Epoch 3",
        "Epoch 4",
    ]
    for frame, lines_back in zip(parts[::2], parts[1::2]):
        assert frame.count("\n") == int(lines_back) < 16
    assert output.endswith("\x1b[?25h")


def test_a_perceptrons_line_is_seen_to_go_round_on_xor(cli, terminal):
    terminal()
    output = cli("train", "xor", "--model", "perceptron", "--watch")[1]
    assert output.count("# boundary") > 10


def test_an_interrupt_gives_the_cursor_back(cli, terminal):
    def interrupt(seconds):
        raise KeyboardInterrupt

    terminal(interrupt)
    assert "\x1b[?25h" in cli("train", "moons", "--watch", *SHORT)[1]


def test_svg_saves_the_animation_and_json_stays_json(cli, tmp_path):
    output = cli("train", "moons", "--watch", "--svg", "a.svg", "--json", *SHORT)[1]
    assert json.loads(output)["epochs"] == 4
    assert ElementTree.parse(tmp_path / "a.svg").findall(".//{*}animate")


def test_the_held_back_rows_are_drawn_and_steer_nothing(cli):
    assert "+ validation" in cli("train", "moons", "--save", "drawn.json")[1]
    cli("train", "moons", "--save", "blind.json", "--json")  # this never scores them in training
    assert mn.load("drawn.json").network_ == mn.load("blind.json").network_
    assert "validation" not in cli("train", "moons", "--test-size", 0, *SHORT)[1]
