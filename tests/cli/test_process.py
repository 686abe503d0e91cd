"""How the command behaves as a real process."""

import io
import itertools
import os
import subprocess
import sys
import time

import pytest
from helpers import python

import minineuron as mn

DATA = "a,y\n" + "".join(f"{n},{'山水'[n > 9]}\n" for n in range(20))


@pytest.mark.parametrize("command", ["", "train", "predict", "explain", "export"])
def test_help_has_examples(command):
    done = python("-m", "minineuron", *command.split(), "--help")
    assert f"examples:\n  minineuron {command}" in done.stdout


def test_version():
    assert python("-m", "minineuron", "--version").stdout == f"minineuron {mn.__version__}\n"


@pytest.mark.parametrize("console", ["ascii", "cp1252"])
def test_a_pipe_gets_utf_8_whatever_the_system_prefers(console):
    done = python("-m", "minineuron", "train", "-", input=DATA, env={"PYTHONIOENCODING": console})
    assert (done.returncode, done.stderr) == (0, "")
    assert "山" in done.stdout


def test_redirected_input_is_not_overwritten(tmp_path):
    (path := tmp_path / "d.csv").write_text(DATA, "utf-8")
    with path.open() as file:
        assert python("-m", "minineuron", "train", "-", "--save", path, stdin=file).returncode == 2
    assert path.read_text("utf-8") == DATA


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"capture_output": False, "stdout": writer, "stderr": subprocess.PIPE}
    done = python("-m", "minineuron", "train", "xor", **streams)
    os.close(writer)
    assert done.stderr == ""


def test_ctrl_c_ends_quietly(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(mn.MLPClassifier, "fit", interrupt)
    assert cli("train", "xor")[::2] == (130, "")


@pytest.mark.parametrize("terminal", [True, False])
def test_a_slow_run_shows_progress_only_on_a_terminal(cli, monkeypatch, terminal):
    errors = io.StringIO()
    errors.isatty = lambda: terminal
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", errors)
        patch.setattr(time, "monotonic", itertools.count().__next__)
        cli("train", "xor")
    assert ("] epoch 2 of at most 1,000" in errors.getvalue()) == terminal
