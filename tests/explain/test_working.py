import re

import pytest
from helpers import AND_Y, GRID, LI_HANG, MAZUR, XOR_Y

import minineuron as mn
from minineuron.explain.working import Table


def rows(working):
    return [row for block in working.blocks if isinstance(block, Table) for row in block.rows[1:]]


def test_an_update_is_written_out():
    model = mn.Perceptron()
    second = rows(mn.explain.perceptron(model, *LI_HANG))[1]
    assert second == [2, 1, 3, "(1, 1)", "-1", "3*1 + 3*1 + 1 = 7", "should be < 0", "(2, 2)", "0"]
    assert not hasattr(model, "weights_")


def test_the_dual_shows_its_gram_matrix_and_alphas():
    table = rows(mn.explain.perceptron(mn.DualPerceptron(), *LI_HANG))
    assert table[:3] == [[1, "18", "21", "6"], [2, "21", "25", "7"], [3, "6", "7", "2"]]
    assert table[-1][-2:] == ["(2, 0, 5)", "-3"]


@pytest.mark.parametrize("model", [mn.Perceptron(weights=[2, -1]), mn.DualPerceptron("polynomial")])
def test_every_sum_comes_to_the_score_beside_it(model):
    updates = [
        row for row in rows(mn.explain.perceptron(model, GRID, XOR_Y, None)) if len(row) == 9
    ]
    assert updates
    assert all(eval(row[5].replace("=", "==")) for row in updates)


def test_a_long_run_shows_its_ends_and_counts_the_rest():
    working = mn.explain.perceptron(mn.Perceptron(), GRID, AND_Y, limit=4)
    assert [row[0] for row in rows(working)] == [1, 2, "...", 17, 18]
    assert "Left out: 14 of the 18 updates" in str(working)


def test_a_run_with_no_mistakes_says_so():
    model = mn.Perceptron(weights=[1, 1], bias=-1.5)
    assert "no updates" in str(mn.explain.perceptron(model, GRID, AND_Y))


def test_mazurs_numbers_all_appear():
    working = mn.explain.backprop(MAZUR, [0.05, 0.10], [0.01, 0.99], learning_rate=0.5, digits=9)
    expected = """0.593269992 0.596884378 0.751365070 0.772928465 0.298371109 0.149780716
        0.199561432 0.249751144 0.299502287 0.358916480 0.408666186 0.511301270 0.561370121
        0.345614323 0.345022873 0.530750719 0.619049118 0.280471447"""
    for number in expected.split():
        assert number in str(working)
        assert number in working.markdown()


@pytest.mark.parametrize(
    ("output", "loss"), [("tanh", "squared_error"), ("softmax", "cross_entropy")]
)
def test_every_chain_rule_comes_to_its_delta_and_every_check_to_its_gradient(output, loss):
    names = ["relu", "sigmoid", output]
    network = mn.Network(
        [mn.Layer([[1, -2], [0.5, 0.3]], [0.1, -0.2], name) for name in names], loss
    )
    _, deltas, updates = (
        b.rows[1:]
        for b in mn.explain.backprop(network, [1, 2], [1, 0], digits=9).blocks
        if isinstance(b, Table)
    )
    assert len(deltas) == 6
    for _, chain, delta in deltas:
        assert eval(chain) == pytest.approx(float(delta), abs=1e-5)
    for _, working, check, old, new in updates:
        product, gradient = working.split(" = ")
        assert [eval(product), float(check)] == pytest.approx([float(gradient)] * 2, abs=1e-5)
        assert float(new) == pytest.approx(float(old) - 0.5 * float(gradient), abs=1e-8)


def test_a_label_stays_text_in_markdown():
    markdown = mn.explain.perceptron(mn.Perceptron(), [[0], [1]], ["<b>|", "[a](b)*"]).markdown()
    assert r"&lt;b&gt;\|" in markdown
    assert r"\[a\](b)\*" in markdown
    table = [line for line in markdown.splitlines() if line.startswith("|")]
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in table} == {10}
