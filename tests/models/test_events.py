"""One stream of events: it starts before training, and watching changes nothing."""

import copy
import re

import pytest
from helpers import AND_Y, GRID, LI_HANG, may_not_converge

import minineuron as mn
from minineuron.models.shared.training import Diverged, EpochEnd, Start, Visit, visits

pytestmark = may_not_converge

IRIS = mn.datasets.iris()
X, Y = IRIS.X[50::3], IRIS.y[50::3]
MODELS = [
    mn.Perceptron(0.1, 60),
    mn.Perceptron(0.1, 9, order="restart"),
    mn.DualPerceptron("rbf", max_epochs=5, order="shuffle"),
    mn.MulticlassPerceptron(0.1, 5),
    mn.OneVsRest(mn.Adaline(max_epochs=3)),
    mn.Hebb(),
    mn.Adaline(max_epochs=3),
    mn.LVQ(max_epochs=3),
    mn.SOM(2, 3, max_epochs=3),
    mn.SOM(2, 3, "online", 3),
    mn.MLPClassifier(max_epochs=3),
]
each_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)


@each_model
@pytest.mark.parametrize("detail", ["result", "epochs", "updates", "rows"])
def test_watching_changes_nothing(model, detail, tmp_path):
    fitted, watched = copy.deepcopy(model).fit(X, Y), copy.deepcopy(model)
    *_, last = watched.events(X, Y, detail)
    assert last == EpochEnd(fitted.training_.epochs, fitted.training_)
    mn.save(fitted, tmp_path / "fitted.json")
    mn.save(watched, tmp_path / "watched.json")
    assert (tmp_path / "watched.json").read_text() == (tmp_path / "fitted.json").read_text()


@each_model
def test_a_run_starts_with_a_usable_model_and_then_has_each_epoch_in_turn(model):
    model = copy.deepcopy(model)
    events = model.events(X, Y, "rows")
    assert isinstance(next(events), Start)
    assert len(model.predict(X)) == len(X)
    epoch = 1
    for event in events:
        assert event.epoch == epoch
        epoch += isinstance(event, EpochEnd)
    assert epoch == model.training_.epochs + 1


def test_the_events_of_a_run_worked_by_hand():
    # Row 0 scores 0 and is added. Row 1 then scores 22, and row 2 scores 7 and is taken away.
    start, *first_epoch, end = mn.Perceptron(max_epochs=1).events(*LI_HANG, "rows")
    assert start == Start(([0, 0], 0))
    assert first_epoch == [
        Visit(1, 0, ([0, 0], 0), ([3, 3], 1)),
        Visit(1, 1, ([3, 3], 1), ([3, 3], 1)),
        Visit(1, 2, ([3, 3], 1), ([2, 2], 0)),
    ]
    assert (end.epoch, end.training.history) == (1, [2])
    assert [v.index for v in visits(mn.Perceptron(max_epochs=1).events(*LI_HANG, "updates"))] == [
        0,
        2,
    ]


def test_a_restart_goes_back_to_the_first_row_after_each_update():
    run = mn.Perceptron(max_epochs=2, order="restart").events(*LI_HANG, "rows")
    assert [(v.epoch, v.index) for v in visits(run)] == [
        (1, 0),
        (1, 0),
        (1, 1),
        (2, 2),
        (2, 0),
        (2, 1),
    ]


@pytest.mark.parametrize("detail", ["result", "rows"])
def test_adaline_accepts_and_refuses_the_same_however_it_is_watched(detail):
    with pytest.raises(ValueError, match="OneVsRest"):
        list(mn.Adaline().events([[0], [1], [2]], [1, 3, 5], detail))
    for model in mn.Adaline(1.1, 4), mn.Adaline(1e9), mn.OneVsRest(mn.Adaline(1.1, 4)):
        *_, last = model.events(GRID, AND_Y, detail)
        assert isinstance(last, Diverged)
        with pytest.raises(ValueError, match=re.escape(last.message)):
            model.fit(GRID, AND_Y)


def test_a_table_of_a_run_that_fit_refuses_says_so():
    assert "Training diverged" in str(mn.explain.adaline(mn.Adaline(1.1, 4), GRID, AND_Y))
    assert "diverged" not in str(mn.explain.adaline(mn.Adaline(0.1, 4), GRID, AND_Y))


def test_a_multiclass_step_worked_by_hand():
    # The scores are 11, 13 and 8, so the row is taken from class 1 and added to class 2.
    model = mn.MulticlassPerceptron(weights=[[-2, 2, 1], [0, 3, 4], [1, 4, -2]], learn_bias=False)
    step = next(model.steps([[-2, 3, 1]], [2]))
    assert (step.epoch, step.index, step.score) == (1, 0, [11, 13, 8])
    assert (step.weights, step.bias) == ([[-2, 2, 1], [2, 0, 3], [-1, 7, -1]], [0, 0, 0])
    assert not hasattr(model, "weights_")


@each_model
def test_every_setting_can_be_given_by_name_or_in_order(model):
    assert repr(type(model)(*model.get_params(deep=False).values())) == repr(model)


@pytest.mark.parametrize(
    "kind",
    [
        mn.Perceptron,
        mn.DualPerceptron,
        mn.MulticlassPerceptron,
        mn.Hebb,
        mn.Adaline,
        mn.LVQ,
        mn.SOM,
    ],
)
def test_every_choice_flag_and_whole_number_is_checked(kind):
    for name, default in kind().get_params().items():
        if isinstance(default, (str, int)):
            with pytest.raises(ValueError, match=f"{name} is 'wrong', but it must be"):
                kind(**{name: "wrong"}).fit([[0], [1]], [0, 1])
