import json
import os
from pathlib import Path

import pytest
from helpers import AND_Y, GRID, MAZUR, XOR_Y

import minineuron as mn

VERSION_1 = Path(__file__).parent / "version_1"
WORDS = ["no", "no", "no", "是"]
# For each model: how to make one, and what `use` should say of it.
MODELS = {
    "perceptron": (lambda: mn.Perceptron(standardize=True).fit(GRID, WORDS), WORDS),
    "dual": (lambda: mn.DualPerceptron("rbf").fit(GRID, XOR_Y), XOR_Y),
    "one_vs_rest": (lambda: mn.OneVsRest(mn.Perceptron()).fit(GRID, [*"abcd"]), [*"abcd"]),
    "classifier": (lambda: mn.MLPClassifier(4).fit(GRID, [*"abca"]), [*"abca"]),
    "regressor": (lambda: mn.MLPRegressor((4,)).fit(GRID, [0, 1, 2, 3]), [0, 1, 2, 3]),
    "lvq": (lambda: mn.LVQ().fit(GRID, [False, True, True, False]), [False, True, True, False]),
    "som": (lambda: mn.SOM(2, 2).fit(GRID), 4),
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
        case mn.SOM():
            return len(set(model.predict(GRID)))
    return model.predict(GRID)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_comes_back_whole(name, tmp_path):
    model = MODELS[name][0]()
    mn.save(model, tmp_path / "m.json")
    loaded = mn.load(tmp_path / "m.json")
    assert (repr(use(loaded)), repr(loaded)) == (repr(use(model)), repr(model))
    assert getattr(loaded, "training_", None) == getattr(model, "training_", None)


@pytest.mark.parametrize("name", MODELS)
def test_a_version_1_file_still_opens(name):
    assert use(mn.load(VERSION_1 / f"{name}.json")) == pytest.approx(MODELS[name][1], abs=0.1)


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
        ('"version": 1', '"version": 2', "newer.*Upgrade"),
        ('"Perceptron"', '"os.system"', "damaged"),
        ('"seed": 0,', "", "model.seed is missing"),
        ('"features": 2', '"features": 3', "do not agree"),
        ('"spreads": [0.5', '"spreads": [NaN', r"spreads\[0\] cannot be nan"),
        ('"spreads": [0.5', '"spreads": [0', "scaling"),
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


@pytest.mark.parametrize("name", sorted(set(MODELS) - {"neuron"}))  # any weights make a neuron
def test_any_one_edit_gives_a_usable_model_or_a_clear_error(name, tmp_path):
    for edited in edits(json.loads((VERSION_1 / f"{name}.json").read_bytes())):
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
