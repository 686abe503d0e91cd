import ctypes
import json
import re
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

import minineuron as mn
from minineuron.support.terminal import obeys_codes

SHORT = "--max-epochs", 4


def plain(output):
    return re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", output)


def headings(output):
    return re.findall(r"^(?:Epoch|Update) \d+ of \d+", output, re.MULTILINE)


@pytest.fixture
def terminal(monkeypatch):
    """Call this to make the captured output pass for a terminal of 80 x 24."""

    def pretend(sleep=lambda seconds: None):
        monkeypatch.setattr(type(sys.stdout), "isatty", lambda self: True)
        monkeypatch.setattr(time, "sleep", sleep)
        for name, value in {
            "TERM": "xterm",
            "NO_COLOR": "",
            "COLUMNS": "80",
            "LINES": "24",
        }.items():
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
    assert [plain(frame)[:7] for frame in parts[::2]] == [
        "Before ",
        "Epoch 1",
        "Epoch 2",
        "Epoch 3",
        "Epoch 4",
    ]
    for frame, lines_back in zip(parts[::2], parts[1::2]):
        assert frame.count("\n") == int(lines_back) < 24
    assert "\x1b[?25h" in output.rpartition("\x1b[?25l")[2]


def test_a_perceptrons_line_is_seen_to_go_round_on_xor(cli, terminal):
    terminal()
    output = cli("train", "xor", "--model", "perceptron", "--watch")[1]
    assert plain(output).count("# boundary") > 10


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
    output = cli("train", "moons", "--save", "drawn.json")[1]
    assert "+ test" in output
    assert "validation" not in output
    cli("train", "moons", "--save", "blind.json", "--json")  # this never scores them in training
    assert mn.load("drawn.json").network_ == mn.load("blind.json").network_
    assert "+ test" not in cli("train", "moons", "--test-size", 0, *SHORT)[1]


@pytest.mark.parametrize(
    ("arguments", "title", "score"),
    [
        ("moons --watch", "Epoch 4 of 4", "/50 = "),
        ("iris", "Decision regions", "/38 = "),
        ("iris --model lvq --watch", "Epoch 4 of 4", "/38 = "),
        ("iris --model som", "Labels on the map", "quantization error"),
    ],
)
def test_the_last_screen_has_the_whole_picture_and_the_score(
    cli, terminal, arguments, title, score
):
    terminal()
    output = cli("train", *arguments.split(), *SHORT)[1]
    lines = plain(output).splitlines()
    assert "\x1b[1;38;5;" in output
    assert any(line.startswith(title) for line in lines[-23:])  # the prompt takes the 24th
    assert score in lines[-1]
    assert max(map(len, lines)) <= 80


def test_no_color_leaves_the_animation_and_takes_the_colours(cli, terminal, monkeypatch):
    terminal()
    monkeypatch.setenv("NO_COLOR", "1")
    output = cli("train", "moons", "--watch", *SHORT)[1]
    assert "Before training" in output
    assert not re.search(r"\x1b\[[\d;]*m", output)


def test_a_notebooks_shell_gets_one_frame(cli, terminal, monkeypatch):
    terminal()
    monkeypatch.setenv("TERM", "xterm-color")
    monkeypatch.setenv("GIT_PAGER", "cat")
    output = cli("train", "moons", "--watch", *SHORT)[1]
    assert headings(output) == ["Epoch 4 of 4"]
    assert not re.search(r"\x1b\[[\d?]*[AJKlh]", output)


def test_only_show_prints_a_figure_in_colour(capsys, terminal):
    terminal()
    figure = mn.plot.curve([3, 2, 1])
    figure.show()
    shown = capsys.readouterr().out
    assert shown != plain(shown) == f"{figure}\n"


def test_a_label_cannot_colour_the_terminal(cli, terminal):
    terminal()
    Path("d.csv").write_text("a,y\n" + "1,\x1b[31mred\n2,plain\n" * 9)
    output = cli("train", "d.csv", "--watch", *SHORT)[1]
    assert "\x1b[31m" not in output
    assert r"\x1b[31mred" in output


@pytest.mark.parametrize("accepted", [True, False])
def test_a_windows_console_is_asked_to_obey_codes(capsys, terminal, monkeypatch, accepted):
    asked = []
    windows = SimpleNamespace(
        GetStdHandle=lambda number: 7,
        GetConsoleMode=lambda console, mode: setattr(mode._obj, "value", 0b011) or 1,
        SetConsoleMode=lambda console, mode: asked.append(mode) or accepted,
    )
    terminal()
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=windows), raising=False)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        answer = obeys_codes()
    assert (answer, asked) == (accepted, [0b111])  # 4 is ENABLE_VIRTUAL_TERMINAL_PROCESSING


def test_with_early_stopping_the_last_frame_is_of_the_epoch_that_is_kept(cli):
    output = cli("train", "noisy_bands", "--watch", "--early-stopping", "--save", "m.json")[1]
    run = mn.load("m.json").training_
    assert run.best_epoch < run.epochs
    assert f"then back to the best: loss {run.history[run.best_epoch - 1]:.3g}" in output
    assert "+ test" in output
    untested = cli("train", "noisy_bands", "--early-stopping", "--test-size", 0)[1]
    assert "+ validation" in untested
    assert "test rows" not in untested
