import pytest
from helpers import ROOT, python

SAYS = {
    "01_gates": "2 of 4 right",
    "02_moving_line": "Converged",
    "03_two_planes": "of the 200 rows carry weight",
    "04_xor": "It says [0, 1, 1, 0].",
    "05_noisy_bands": "/263 = 0.9",
    "06_iris_sepals": "Their mean: 0.7",
    "07_sine": "Hidden units: 10. R squared = 0.99",
    "08_worked_tables": "0.291028",
    "09_separability": "150/150 right",
    "10_spirals": "An RBF kernel: 200/200",
    "11_hopfield": "Recalled\n##############  ##............  ##..........##",
    "12_som": "U-matrix",
    "13_lvq": "Five-fold accuracy: 0.9",
    "14_encoder": "8/8 patterns come back",
    "15_watch_it_learn": "What each hidden unit responds to",
    "16_three_rates": "Diverged: rate 1.1.",
    "17_overfitting": "+ validation",
    "18_chapters_alone": "It says [0, 1, 1, 0].",
    "19_mnist": "They are published at",
}


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/[0-9]*.py")), ids=lambda p: p.stem)
def test_an_example_runs_from_any_folder_with_nothing_installed(path, tmp_path):
    done = python("-E", "-S", path, cwd=tmp_path)
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (0, "", [])
    assert SAYS[path.stem] in done.stdout
    assert "minineuron.support" not in path.read_text("utf-8")
