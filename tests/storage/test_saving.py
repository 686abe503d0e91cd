import ast
import json
import os
from dataclasses import is_dataclass
from pathlib import Path

import pytest
from helpers import AND_Y, GRID, MAZUR, XOR_Y

import minineuron as mn
from minineuron.quick_forms import sumprod

VERSION_1 = Path(__file__).parent / "version_1"
VERSION_2 = Path(__file__).parent / "version_2"
ANSWERS_2 = ast.literal_eval((VERSION_2 / "answers.txt").read_text("utf-8"))  # as 0.2.0 gave them
WORDS = ["no", "no", "no", "是"]
# For each model: how to make one, and what `use` should say of it.
MODELS = {
    "perceptron": (lambda: mn.Perceptron(standardize=True).fit(GRID, WORDS), WORDS),
    "dual": (lambda: mn.DualPerceptron("rbf").fit(GRID, XOR_Y), XOR_Y),
    "one_vs_rest": (lambda: mn.OneVsRest(mn.Perceptron()).fit(GRID, [*"abcd"]), [*"abcd"]),
    "classifier": (lambda: mn.MLPClassifier(4).fit(GRID, [*"abca"]), [*"abca"]),
    "regressor": (lambda: mn.MLPRegressor((4,)).fit(GRID, [0, 1, 2, 3]), [0, 1, 2, 3]),
    "lvq": (lambda: mn.LVQ().fit(GRID, [False, True, True, False]), [False, True, True, False]),
    "som": (lambda: mn.SOM(2, 2).fit(GRID), [(1, 0), (0, 1), (1, 1), (0, 0)]),
    "hopfield": (lambda: mn.Hopfield().fit([[1, 1, 1, 0, 0, 0]]), [1, 1, 1, 0, 0, 0]),
    "network": (lambda: MAZUR, [0.751365070, 0.772928465]),
    "neuron": (lambda: mn.gates.AND, AND_Y),
}


def use(model):
    match model:
        case mn.Hopfield():
            return model.recall([0, 1, 1, 0, 0, 0])
        case mn.Network():
            return model.forward([0.05, 0.10])
        case mn.Neuron():
            return [model(row) for row in GRID]
    return model.predict(GRID)


START = {"prototypes": [[0, 0], [1, 1]], "order": "sweep", "decay": 0.5}
NEWER = {  # what version 1 did not have
    "rule": lambda: mn.Perceptron(rule="error", tie="negative", margin=0.5).fit(GRID, AND_Y),
    "hebb": lambda: mn.Hebb(0.5, [1, 2], learn_bias=False).fit(GRID, WORDS),
    "adaline": lambda: mn.OneVsRest(mn.Adaline(max_epochs=9, activation="tanh")).fit(
        GRID, ["a", "b", "c", "c"]
    ),
    "cut": lambda: mn.Adaline(max_epochs=9).fit(GRID, AND_Y),
    "multiclass": lambda: mn.MulticlassPerceptron(bias=[1, 2, 3]).fit(GRID, [*"abcc"]),
    "projection": lambda: mn.Hopfield(order=[*range(6)], rule="projection").fit(
        [[1, 1, 1, 0, 0, 0]]
    ),
    "given map": lambda: mn.SOM(1, 2, "online", **START).fit(GRID),
    "given lvq": lambda: mn.LVQ(prototype_labels=[0, 1], **START).fit(GRID, AND_Y),
    "validated": lambda: mn.MLPClassifier(2, max_epochs=3).fit(
        GRID, AND_Y, validation=(GRID, AND_Y)
    ),
}
MAKERS = {name: make for name, (make, _) in MODELS.items()} | NEWER


@pytest.mark.parametrize("name", MAKERS)
def test_a_model_comes_back_whole(name, tmp_path):
    model = MAKERS[name]()
    mn.save(model, tmp_path / "m.json")
    loaded = mn.load(tmp_path / "m.json")
    assert (repr(use(loaded)), repr(loaded)) == (repr(use(model)), repr(model))
    assert everything(loaded) == everything(model)


def everything(value):
    if isinstance(value, (list, tuple)):
        return list(map(everything, value))
    return {k: everything(v) for k, v in vars(value).items()} if is_dataclass(value) else value


def test_a_setting_that_a_file_lacks_takes_its_default(tmp_path):
    data = json.loads((VERSION_1 / "perceptron.json").read_bytes())
    del data["model"]["seed"], data["model"]["tie"]
    (tmp_path / "m.json").write_text(json.dumps(data))
    assert repr(mn.load(tmp_path / "m.json")) == repr(mn.Perceptron(standardize=True))


def test_load_checks_the_kind_that_it_is_given():
    assert mn.load(VERSION_1 / "lvq.json", mn.LVQ).predict([[0, 1]]) == [True]
    with pytest.raises(ValueError, match="holds a LVQ, not a SOM"):
        mn.load(VERSION_1 / "lvq.json", mn.SOM)


@pytest.mark.parametrize("name", MODELS)
def test_a_version_1_file_still_opens(name):
    expected = MODELS[name][1]
    found = use(mn.load(VERSION_1 / f"{name}.json"))
    assert found == (
        pytest.approx(expected, abs=0.1) if name in ("regressor", "network") else expected
    )


@pytest.mark.parametrize("name", ANSWERS_2)
def test_a_version_2_file_gives_the_answers_that_it_gave_when_it_was_saved(name, tmp_path):
    model, expected = mn.load(VERSION_2 / f"{name}.json"), ANSWERS_2[name]
    mn.save(model, tmp_path / "again.json")
    for opened in model, mn.load(tmp_path / "again.json"):
        assert use(opened) == (
            [pytest.approx(row, rel=1e-12) for row in expected]
            if isinstance(opened, (mn.MLPRegressor, mn.Network))
            else expected
        )


def test_a_version_1_network_answers_to_the_last_bit_as_version_1_summed_it():
    saved = json.loads((VERSION_1 / "regressor.json").read_bytes())["model"]
    hidden, output = (list(zip(n["weights"], n["biases"])) for n in saved["network_"]["layers"])
    [mean], [deviation] = saved["target_"]["means"], saved["target_"]["spreads"]
    rows, expected = [[n / 7, n / 11] for n in range(50)], []
    for row in rows:
        h = [max(0.0, sumprod(w, [(x - 0.5) / 0.5 for x in row]) + b) for w, b in hidden]
        expected += [(sumprod(w, h) + b) * deviation + mean for w, b in output]
    assert mn.load(VERSION_1 / "regressor.json").predict(rows) == expected


def test_a_version_1_file_from_the_command_line_still_predicts(cli):
    Path("new.csv").write_text("colour,size\nred,9\ngreen,1\n")
    assert cli("predict", VERSION_1 / "with_coding.json", "new.csv")[1] == "prediction\nyes\nno\n"


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "m.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(ValueError, match="No space left"):
        mn.save(MAZUR, tmp_path / "m.json")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("m.json", "old")]


@pytest.mark.skipif(os.name == "nt", reason="needs Unix links and permissions")
def test_saving_keeps_a_link_and_a_private_mode(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.touch(0o600)
    link.symlink_to(real)
    mn.save(MAZUR, link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777, mn.load(real)) == (True, 0o600, MAZUR)


def test_what_cannot_be_saved_is_an_error(tmp_path):
    with pytest.raises(ValueError, match="not fitted"):
        mn.save(mn.LVQ(), tmp_path / "m.json")
    with pytest.raises(ValueError, match="the model, then the path"):
        mn.save("m.json", MAZUR)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("}\n}", "", "damaged"),
        ('"minineuron"', '"other"', "not a minineuron model"),
        ('"version": 1', '"version": 99', "newer.*Upgrade"),
        ('"Perceptron"', '"os.system"', "damaged"),
        ('"seed": 0,', '"sead": 0,', "model.sead is not expected"),
        ('"bias": -1.0', '"b": -1.0', "model.neuron_.bias is missing"),
        ('"features": 2', '"features": 3', "do not agree"),
        ('"spreads": [0.5', '"spreads": [NaN', r"spreads\[0\] cannot be nan"),
        ('"spreads": [0.5', '"spreads": [0', "spreads and the rest"),
    ],
)
def test_a_damaged_foreign_or_newer_file_is_named(old, new, message, tmp_path):
    text = (VERSION_1 / "perceptron.json").read_text("utf-8")
    (tmp_path / "m.json").write_text(text.replace(old, new), "utf-8")
    with pytest.raises(ValueError, match=message):
        mn.load(tmp_path / "m.json")


def edits(node):
    """Yield the data with each value in turn removed or spoiled. A list's first item will do."""
    for key in node if isinstance(node, dict) else range(min(1, len(node))):
        inner = edits(node[key]) if isinstance(node[key], (dict, list)) else []
        for value in None, "x", 0.5, 10**400, [], *inner:
            changed = node.copy()
            changed[key] = value
            yield changed
        changed = node.copy()
        del changed[key]
        yield changed


@pytest.mark.parametrize("name", sorted(set(MAKERS) - {"neuron"}))  # any weights make a neuron
def test_any_one_edit_gives_a_usable_model_or_a_clear_error(name, tmp_path):
    if name in NEWER:
        mn.save(NEWER[name](), tmp_path / "new.json")
    path = tmp_path / "new.json" if name in NEWER else VERSION_1 / f"{name}.json"
    for edited in edits(json.loads(path.read_bytes())):
        (tmp_path / "m.json").write_text(json.dumps(edited))
        try:
            assert use(mn.load(tmp_path / "m.json"))
        except ValueError as error:
            assert "m.json" in str(error) or "seed" in str(error)


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (tmp_path / "m.json").write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # a real mode would not stop root
    with pytest.raises(OSError, match="read-only"):
        mn.save(MAZUR, tmp_path / "m.json")
    assert (tmp_path / "m.json").read_text() == "old"
