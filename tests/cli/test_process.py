"""How the command behaves as a real process."""

import errno
import io
import itertools
import os
import re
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
    assert re.search(f"examples:\n  python3? -m minineuron {command}", done.stdout)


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
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(mn.MLPClassifier, "events", interrupt)
    assert cli("train", "xor")[::2] == (130, "")


@pytest.mark.parametrize("terminal", [True, False])
def test_a_slow_run_shows_progress_only_on_a_terminal(cli, monkeypatch, terminal):
    errors = io.StringIO()
    errors.isatty = lambda: terminal
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", errors)
        patch.setattr(time, "monotonic", itertools.count().__next__)
        cli("train", "xor")
        cli("train", "xor", "--epochs", 1200, "--watch")
    for words in " of at most 1,000: loss ", "Epoch 1,100 of 1,200: loss ":
        assert (words in errors.getvalue()) == terminal


@pytest.fixture
def trained(tmp_path):
    """Return a way to run a command, as a process, beside a file and a model of it."""
    (tmp_path / "d.csv").write_text(DATA, "utf-8")

    def run(*arguments, **options):
        streams = {"capture_output": False, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return python("-m", "minineuron", *arguments, cwd=tmp_path, **streams | options)

    run("train", "d.csv", "--save", "m.json")
    return run


def test_a_csv_file_starts_with_the_mark_that_excel_needs_and_a_pipe_does_not(trained, tmp_path):
    trained("predict", "m.json", "d.csv", "--output", "named")
    with open(tmp_path / "redirected", "wb") as file:
        trained("predict", "m.json", "d.csv", stdout=file, env={"PYTHONIOENCODING": "cp1252"})
    piped = trained("predict", "m.json", "d.csv", "--output", "-").stdout
    assert piped.startswith("prediction\n山\n")
    for name in "named", "redirected":
        assert (tmp_path / name).read_text("utf-8") == "\ufeff" + piped


@pytest.mark.skipif(os.name == "nt", reason="needs /dev")
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_writing_to_dev_stdout_adds_to_a_log(trained, tmp_path, name):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as file:
        trained("predict", "m.json", "d.csv", "--output", name, stdout=file)
    assert log.read_text("utf-8").startswith("earlier\n")
    assert "山" in log.read_text("utf-8")


def test_a_model_is_not_saved_into_the_report(cli):
    assert "Give --save the name of a file" in cli("train", "xor", "--save", "/dev/stdout")[2]


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_model_is_saved_even_if_the_pipe_has_closed(trained, tmp_path, stream):
    reader, writer = os.pipe()
    os.close(reader)
    done = trained("train", "d.csv", "--save", "new.json", **{stream: writer})
    os.close(writer)
    assert done.returncode == (141 if stream == "stdout" else 0)
    assert mn.load(tmp_path / "new.json").classes_ == ["山", "水"]


def test_on_windows_a_closed_pipe_is_an_invalid_argument(cli, monkeypatch):
    class Closed(io.StringIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Closed())
        assert cli("train", "xor")[::2] == (141, "")


@pytest.mark.parametrize(("closed", "status"), [(0, 2), (1, 0), (2, 0)])
def test_a_closed_stream_causes_no_traceback_and_no_stray_note(trained, closed, status):
    done = trained("predict", "m.json", "-", input="3\n", preexec_fn=lambda: os.close(closed))
    assert (done.returncode, done.stdout) == (status, "山\n" * (closed == 2))
    assert "Traceback" not in done.stderr


def test_standard_input_that_holds_only_text_as_in_idle_is_refused(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(DATA))
    assert "Name a file in place of the -" in cli("train", "-")[2]


def test_a_negative_value_needs_no_equals_sign(cli):
    assert "w = (-1, 0.5), b = -0.4" in " ".join(
        cli("explain", "and", "--weights", "-1,0.5", "--bias", "-.4")[1].split()
    )


def test_an_old_python_gets_one_sentence():
    done = python("-c", "import sys; sys.version_info = (3, 9, 6); import minineuron")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "needs Python 3.10" in done.stderr


def test_the_single_file_survives_a_change_of_folder(tmp_path):
    python("-m", "minineuron.bundle", cwd=tmp_path)
    program = (
        "import os, sys; sys.path.insert(0, 'minineuron.pyz'); import minineuron as mn; "
        "os.chdir('..'); print(len(mn.datasets.iris().X), mn.Perceptron().max_epochs > 0)"
    )
    assert python("-I", "-S", "-c", program, cwd=tmp_path).stdout == "150 True\n"
