import itertools
import math

import pytest
from helpers import AND_Y, GRID, LI_HANG, XOR_Y, may_not_converge
from hypothesis import assume, given
from hypothesis import strategies as st

import minineuron as mn
from minineuron import kernels

BOTH = pytest.mark.parametrize("kind", [mn.Perceptron, mn.DualPerceptron])
points = st.lists(st.lists(st.integers(-6, 6), min_size=2, max_size=2), min_size=2, max_size=10)
orders = st.sampled_from(["sweep", "restart", "shuffle"])


@pytest.mark.parametrize("order", ["sweep", "restart"])
def test_li_hangs_example_update_by_update(order):
    steps = mn.Perceptron(order=order).steps(*LI_HANG)
    assert [(step.index, *step.weights, step.bias) for step in steps] == [
        (0, 3, 3, 1),
        (2, 2, 2, 0),
        (2, 1, 1, -1),
        (2, 0, 0, -2),
        (0, 3, 3, -1),
        (2, 2, 2, -2),
        (2, 1, 1, -3),
    ]
    alphas = [step.alphas for step in mn.DualPerceptron(order=order).steps(*LI_HANG)]
    assert alphas == [[1, 0, 0], [1, 0, 1], [1, 0, 2], [1, 0, 3], [2, 0, 3], [2, 0, 4], [2, 0, 5]]


def test_li_hangs_gram_matrix_and_support():
    model = mn.DualPerceptron().fit(*LI_HANG)
    assert model.gram_matrix(LI_HANG[0]) == [[18, 21, 6], [21, 25, 7], [6, 7, 2]]
    assert (model.support_, model.weights_, model.bias_) == ([0, 2], [1, 1], -3)


@BOTH
def test_and_takes_18_updates_in_9_epochs(kind):
    model = kind().fit(GRID, AND_Y)
    run = model.training_
    assert (model.weights_, model.bias_) == ([3, 2], -4)
    assert (run.stop, run.updates, run.epochs, run.checks) == ("converged", 18, 9, 36)
    assert (sum(run.history), run.history[-1]) == (18, 0)


def test_the_alphas_of_and():
    assert mn.DualPerceptron().fit(GRID, AND_Y).alphas_ == [2, 5, 4, 7]


def test_restart_goes_back_to_the_first_row():
    # Each update costs the checks up to its row, 1+3+3+3+1+3+3, and the clean pass 3 more.
    run = mn.Perceptron(order="restart").fit(*LI_HANG).training_
    assert (run.checks, run.epochs) == (20, 7)


@BOTH
def test_the_rate_scales_a_run_from_zero(kind):
    model = kind(learning_rate=0.5).fit(*LI_HANG)
    assert (model.weights_, model.bias_) == ([0.5, 0.5], -1.5)


def test_starting_weights_are_used():
    # (1, 1) scores 1*1 + 0*1 + 0.5 = 1.5 but is negative, so w loses (1, 1) and b loses 1.
    step = next(mn.Perceptron(weights=[1, 0], bias=0.5).steps(*LI_HANG))
    assert (step.index, step.score, step.weights, step.bias) == (2, 1.5, [0, -1], -0.5)


@BOTH
def test_a_tie_can_count_as_positive(kind):
    # Both positive rows score 0 and pass. The negative one scores 0 too, and is the first mistake.
    assert next(kind(tie="positive").steps(*LI_HANG)).index == 2


def test_prediction_counts_a_tie_as_positive():
    assert mn.Perceptron().fit(*LI_HANG).predict([[1, 2]]) == [1]  # 1 + 2 - 3 = 0


@BOTH
def test_xor_cycles_after_one_epoch(kind):
    with pytest.warns(mn.ConvergenceWarning, match="Cycled"):
        run = kind().fit(GRID, XOR_Y).training_
    assert (run.stop, run.epochs) == ("cycled", 1)


@may_not_converge
def test_a_cycle_need_not_pass_through_the_start():
    assert mn.Perceptron(weights=[5, 3], bias=9).fit(GRID, XOR_Y).training_.stop == "cycled"


@may_not_converge
def test_a_shuffled_run_never_claims_a_cycle_and_follows_its_seed():
    runs = [mn.Perceptron(order="shuffle", max_epochs=40, seed=s).fit(GRID, XOR_Y) for s in (1, 2)]
    assert [(m.training_.stop, m.training_.epochs) for m in runs] == [("max_epochs", 40)] * 2
    assert runs[0].training_.history != runs[1].training_.history


@may_not_converge
def test_14_of_the_16_two_input_functions_can_be_learned():
    varied = [y for y in itertools.product([0, 1], repeat=4) if len(set(y)) == 2]
    failed = [y for y in varied if mn.Perceptron().fit(GRID, y).training_.stop != "converged"]
    assert failed == [(0, 1, 1, 0), (1, 0, 0, 1)]  # the two constants need no learning


def test_running_out_of_epochs_is_never_called_inseparable():
    with pytest.warns(mn.ConvergenceWarning, match="shuffle.*standardize") as caught:
        assert mn.Perceptron(max_epochs=2).fit(GRID, AND_Y).training_.stop == "max_epochs"
    assert "not separable" not in str(caught[0].message).lower()


@may_not_converge
@BOTH
def test_the_pocket_keeps_the_earliest_best_epoch(kind):
    # Epochs 1 to 4 end at (2,2) 0, (1,1) -1, (0,0) -2 and (2,2) -2, with 1, 1, 2 and 1 wrong.
    best, last = (kind(max_epochs=4, keep=keep).fit(*LI_HANG) for keep in ("best", "last"))
    assert (best.weights_, best.bias_) == ([2, 2], 0)
    assert (last.weights_, last.bias_) == ([2, 2], -2)


@may_not_converge
def test_the_pocket_is_not_simply_the_first_epoch():
    # On AND, epoch 1 ends at (1,1) 0 with 3 wrong, 2 at (2,1) -1 with 2, and 3 at (2,1) -2 with 1.
    model = mn.Perceptron(max_epochs=3).fit(GRID, AND_Y)
    assert (model.weights_, model.bias_) == ([2, 1], -2)


@given(points, st.data(), orders, st.sampled_from(["mistake", "positive"]))
def test_primal_and_dual_make_the_same_updates_on_exact_data(X, data, order, tie):
    y = data.draw(st.lists(st.booleans(), min_size=len(X), max_size=len(X)))
    assume(len(set(y)) == 2)
    settings = {"order": order, "tie": tie, "max_epochs": 20, "learning_rate": 0.5}
    primal, dual = (
        [(s.epoch, s.index, s.score, s.bias) for s in kind(**settings).steps(X, y)]
        for kind in (mn.Perceptron, mn.DualPerceptron)
    )
    assert primal == dual


@given(points, st.lists(st.integers(-3, 3), min_size=2, max_size=2), st.integers(-3, 3), orders)
def test_planted_data_converges_within_novikoffs_bound(X, weights, whole_bias, order):
    planted = mn.Neuron(weights, whole_bias + 0.5)
    y = [planted(row) for row in X]
    assume(len(set(y)) == 2)
    margin = min(abs(planted.net_input(row)) for row in X) / math.hypot(*weights, planted.bias)
    radius = max(math.hypot(*row, 1) for row in X)
    model = mn.Perceptron(order=order, max_epochs=50_000).fit(X, y)
    assert model.score(X, y) == 1
    assert model.training_.updates <= (radius / margin) ** 2


@BOTH
def test_standardised_weights_come_back_in_the_users_units(kind):
    # 100 and 300 become -1 and +1. The two updates give w = 2, b = 0, so 2 * (x - 200) / 100.
    model = kind(standardize=True).fit([[100], [300]], [0, 1])
    assert (model.weights_, model.bias_) == ([0.02], -4)


def test_kernels_worked_by_hand():
    assert kernels.rbf([0, 0], [1, 1], gamma=0.5) == pytest.approx(math.exp(-1))
    assert kernels.polynomial([1, 0], [1, 5], degree=3, gamma=2) == 27  # (2*1 + 1)^3


@pytest.mark.parametrize("kernel", ["polynomial", "rbf"])
def test_a_nonlinear_kernel_learns_xor_and_has_no_weights(kernel):
    model = mn.DualPerceptron(kernel).fit(GRID, XOR_Y)
    assert model.predict(GRID) == XOR_Y
    assert not hasattr(model, "weights_")


def test_the_dual_works_out_only_the_kernel_values_of_its_support_rows(monkeypatch):
    pairs, real = [], kernels.linear
    monkeypatch.setattr(kernels, "linear", lambda a, b: pairs.append((a, b)) or real(a, b))
    mn.DualPerceptron().fit(*LI_HANG)
    assert len(pairs) == 2 * 3  # the first and third rows, against each of the three


def test_an_rbf_model_is_not_told_to_try_a_nonlinear_kernel():
    with pytest.warns(mn.ConvergenceWarning, match="another gamma or kernel"):
        mn.DualPerceptron("rbf").fit([[0], [0]], [0, 1])


def test_an_rbf_kernel_fits_the_spirals():
    data = mn.datasets.spirals()
    assert mn.DualPerceptron("rbf").fit(data.X, data.y).score(data.X, data.y) >= 0.98


def test_too_many_rows_for_a_gram_matrix_are_refused():
    with pytest.raises(ValueError, match=r"5,001 rows .* the limit is 5,000"):
        mn.DualPerceptron().fit([[n] for n in range(5001)], [n % 2 for n in range(5001)])


def test_three_classes_need_one_vs_rest():
    X, y = [[0, 0], [5, 0], [0, 5]], ["c", "a", "b"]
    with pytest.raises(ValueError, match="OneVsRest"):
        mn.Perceptron().fit(X, y)
    model = mn.OneVsRest(mn.Perceptron()).fit(X, y)
    assert (model.predict(X), model.training_.stop) == (y, "converged")


def test_one_vs_rest_warns_once_and_names_the_class():
    with pytest.warns(mn.ConvergenceWarning, match="converge: 'middle'") as caught:
        model = mn.OneVsRest(mn.Perceptron()).fit([[0], [1], [2]], ["low", "middle", "high"])
    assert (len(caught), model.training_.stop) == (1, "cycled")
