import math
import re

import pytest
from helpers import AND_Y, GRID, LI_HANG, MAZUR, XOR_Y

import minineuron as mn
from minineuron.explain.layout import Table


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


def test_a_dollar_sign_is_not_mathematics_in_a_notebook():
    working = mn.explain.perceptron(mn.Perceptron(), [[0], [1]], ["<=$50K", ">$50K"])
    assert r"&gt;\$50K" in working.markdown()
    assert r"&gt;\\$50K" in working._repr_markdown_()


def test_a_label_stays_text_in_latex():
    y = [r"\input{x} 50% & $_#", "[山]^~--"]
    latex = mn.explain.perceptron(mn.MulticlassPerceptron(), [[0], [1]], y).latex()
    assert r"\textbackslash{}input\{x\} 50\% \& \$\_\#" in latex
    assert r"{[}山{]}\textasciicircum{}\textasciitilde{}{-}-" in latex
    assert r"\input" not in latex and r"\DeclareUnicodeCharacter{5C71}" in latex
    lines = [line for line in latex.splitlines() if line.endswith("\\\\")]
    assert {len(re.findall(r"(?<!\\)&", line)) for line in lines} == {9}


@pytest.mark.parametrize("limit", [0, None])
def test_a_limit_of_zero_shows_everything(limit):
    assert (
        len(rows(mn.explain.perceptron(mn.Perceptron(), GRID, AND_Y, limit, every_row=True))) == 36
    )


def test_chosen_decimals_round_a_half_up():
    working = mn.explain.hebb(mn.Hebb(0.125), [[1], [0]], [1, -1], digits=2)
    assert rows(working)[0][-2:] == ["(0.13)", "0.13"]


def test_a_learned_threshold_moves_against_the_error():
    working = mn.explain.perceptron(mn.Perceptron(bias=-2), [[1], [0]], [1, 0], threshold=True)
    assert rows(working)[0][-4:] == ["0*1 - 2 = -2", "should be > 0", "(1)", "1"]


def test_a_fitted_mlp_takes_a_row_in_the_users_units_and_shows_the_scaling_first():
    model = mn.MLPClassifier(2).fit([[100], [300]], ["low", "high"])
    working = mn.explain.backprop(model, [250], "high")
    assert str(working).startswith("1. Scaling")
    assert rows(working)[0] == ["x1", "(250 - 200)/100 = 0.5000"]
    output = next(q for q in working.quantities() if q.name == "o1 output")
    assert output.value == pytest.approx(model.predict_proba([[250]])[0][1])
    with pytest.raises(ValueError, match=r"Give one of \['high', 'low'"):
        mn.explain.backprop(model, [250], 1)


def test_a_regressors_network_is_shown_learning_what_its_line_leaves():
    model = mn.MLPRegressor(2).fit([[x] for x in range(10)], [x * x for x in range(10)])
    working = mn.explain.backprop(model, [20], 400)
    found = {quantity.name: quantity.value for quantity in working.quantities()}
    assert found["loss"] == pytest.approx(model.network_.loss(*model.batch([[20]], [400])))
    assert f"the output is ({model.predict([[20]])[0]:.4f})" in " ".join(str(working).split())


def test_a_fitted_regressor_gives_its_answer_in_the_users_units():
    model = mn.MLPRegressor(2).fit([[1], [3]], [10, 30])
    working = mn.explain.backprop(model, [2], 40, digits=3)
    assert rows(working)[1] == ["target1", "(40 - 20)/10 = 2.000"]
    assert f"the output is ({model.predict([[2]])[0]:.3f})" in str(working)


START = {"prototypes": [[0.2, 0.1], [0.9, 0.6]], "standardize": False, "max_epochs": 2}
FEW = {"learning_rate": 0.3, "max_epochs": 3}
WORKINGS = {
    "perceptron": mn.explain.perceptron(mn.Perceptron(order="restart", **FEW), GRID, AND_Y),
    "threshold": mn.explain.perceptron(
        mn.Perceptron(rule="error", tie="negative", bias=1, **FEW), GRID, AND_Y, threshold=True
    ),
    "dual": mn.explain.perceptron(mn.DualPerceptron("polynomial", gamma=2, **FEW), GRID, XOR_Y),
    "rbf": mn.explain.perceptron(mn.DualPerceptron("rbf", margin=0.1, **FEW), GRID, XOR_Y),
    "hebb": mn.explain.hebb(mn.Hebb(), GRID, AND_Y),
    "adaline": mn.explain.adaline(mn.Adaline(loss="sum_of_squares", **FEW), GRID, [1, 2, 0, 5]),
    "delta rule": mn.explain.adaline(mn.Adaline(activation="tanh", **FEW), GRID, AND_Y),
    "backprop": mn.explain.backprop(MAZUR, GRID, GRID, momentum=0.9, threshold=True),
    "other sign": mn.explain.backprop(MAZUR, GRID, GRID, delta="target-output"),
    "batch": mn.explain.perceptron(mn.Perceptron(**FEW), GRID, AND_Y, batch=True, threshold=True),
    "batch network": mn.explain.backprop(MAZUR, GRID, GRID, epochs=2, momentum=0.9, batch=True),
    "hopfield": mn.explain.hopfield(mn.Hopfield(), [1, 1, 0, 1], patterns=[[1, 1, 0, 0]]),
    "som": mn.explain.som(mn.SOM(1, 2, "online", radius=1, decay=0.5, **START), GRID),
    "lvq": mn.explain.lvq(mn.LVQ(prototype_labels=[0, 1], **START), GRID, XOR_Y),
}


@pytest.mark.parametrize("working", WORKINGS.values(), ids=WORKINGS)
def test_each_quantity_has_its_own_name_follows_from_earlier_ones_and_equals_its_sum(working):
    names = {"sigmoid": mn.activations.sigmoid, "tanh": math.tanh, "exp": math.exp}
    quantities, known = working.quantities(), set()
    assert len({quantity.name for quantity in quantities}) == len(quantities) > 0
    for quantity in quantities:
        assert all(q in known or not q.inputs for q in quantity.parts()), quantity.name
        known.add(quantity)
        if quantity.role != "winner":
            written = quantity.arithmetic(lambda q: repr(q.value)).replace("^", "**")
            assert eval(written, names) == pytest.approx(quantity.value, abs=1e-3), written


def test_the_quantities_of_several_steps_end_where_descent_does():
    layers = mn.descent.train(MAZUR.layers, GRID, GRID, epochs=2)
    for threshold in False, True:
        working = mn.explain.backprop(MAZUR, GRID, GRID, epochs=2, threshold=threshold)
        values = {quantity.name: quantity.value for quantity in working.quantities()}
        assert values["step 8 new x2 to h1"] == pytest.approx(layers[0].weights[0][1])
    assert values["step 8 new threshold of o2"] == pytest.approx(-layers[1].biases[1])


def test_a_batch_map_shows_its_winners_and_where_it_ends():
    som = mn.SOM(1, 2, radius=0, **START | {"max_epochs": 1})
    assert rows(mn.explain.som(som, [[0, 0], [0, 0.5], [1, 1]]))[-2:] == [
        [1, "(0, 0.25)"],
        [2, "(1, 1)"],
    ]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: mn.explain.adaline(mn.Perceptron(), GRID, AND_Y), r"Give it Adaline\(...\)"),
        (lambda: mn.explain.backprop(MAZUR, [0, 1], momentum=0.5), "only runs forward"),
        (lambda: mn.explain.backprop(MAZUR, GRID, [[0, 1]]), "4 rows but target has 1"),
        (lambda: mn.explain.backprop(MAZUR, GRID, GRID, epochs=10**6), "limit is 200,000"),
        (lambda: mn.explain.hebb(mn.Hebb(), GRID, AND_Y, digits=-1), "digits is -1"),
    ],
)
def test_what_a_table_cannot_show_is_an_error(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


@pytest.mark.parametrize("option", ["threshold", "batch"])
def test_a_map_takes_no_option_that_is_for_single_units(option):
    with pytest.raises(TypeError, match=option):
        mn.explain.som(mn.SOM(1, 2), GRID, **{option: True})


def test_a_recall_can_show_only_its_flips():
    memory = mn.Hopfield().fit([[1, 1, 1]])
    flips = rows(mn.explain.hopfield(memory, [1, -1, 1], every_row=False))[3:]
    assert flips == [[1, 2, "1*1 + 1*1 = 2", "now 1", "(1, 1, 1)", "-3"]]


def test_a_question_has_the_numbers_as_typed_and_none_of_the_answers():
    network = mn.Network([mn.Layer([[0.5, -1]], [-0.25], "identity")])
    units, data, task = mn.explain.backprop(network, [3, 4], 7, 0.1, threshold=True).question()
    assert units.rows[1] == ["o1", "x1, x2", "(0.5, -1)", "0.25", "identity"]
    assert data.rows == [["row", "x", "target"], [1, "(3, 4)", "(7)"]]
    assert "w.x - threshold" in task and "old - 0.1*gradient" in task
    assert "2.75" not in task  # the net input is 0.5*3 - 1*4 - 0.25
    assert WORKINGS["som"].question()[-2].rows[:2] == [["row", "x"], [1, "(0, 0)"]]


def test_pdflatex_is_given_a_command_for_a_greek_letter_and_a_number_for_any_other():
    latex = mn.explain.hebb(mn.Hebb(), [[1], [-1]], ["λ", "я"]).latex()
    assert r"{03BB}{\ensuremath{\lambda}}" in latex and "{044F}{[U+044F]}" in latex
