import numpy as np
import pytest

from tests.making import block, mixed_frame, problem_of, train
from workbench.model.design.check import check
from workbench.model.design.design_json import design_from_record, design_record
from workbench.model.design.losses import loss_for
from workbench.model.insight.inside.plane import PlaneChoice, plane_of
from workbench.model.insight.inside.playing.rounds import RoundPlay
from workbench.model.insight.inside.subject import subject_of
from workbench.model.insight.inside.trees.tree_set import TreeSet


def boosting(**params):
    return block("gradient_boosting", n_estimators=4, early_stopping=False, **params)


def frame_with(targets):
    return mixed_frame(classes=0).assign(y=np.resize(targets, 200), years=np.resize([0.5, 1], 200))


@pytest.mark.parametrize(
    ("targets", "loss"),
    [
        ([0, 0, 0, 1, 2], "poisson"),
        ([0, 150, 320, 800], "poisson"),
        ([0, 0, 0, 1500, 320], "tweedie"),
        ([0, 1.5, 2.5], "tweedie"),
        ([0.5, 1.5, 2.5], "gamma"),
    ],
)
def test_an_exposure_decides_the_loss_that_was_left_automatic(targets, loss):
    frame = frame_with(targets)
    exposed = problem_of(frame, task="regression", exposure="years")
    automatic = design_from_record(boosting()).root
    assert loss_for(automatic, exposed) == loss
    assert loss_for(automatic, problem_of(frame, task="regression")) == "squared_error"
    assert loss_for(automatic.with_params(loss="huber"), exposed) == "huber"


def test_the_run_says_which_loss_the_exposure_chose():
    run = train(frame_with([0, 0, 1, 2]), boosting(), task="regression", exposure="years", folds=1)
    assert "the loss of Gradient boosting is 'Counts (Poisson)'" in " ".join(run.notices)


@pytest.mark.parametrize(
    ("loss", "lowest", "words"),
    [
        ("poisson", -1, "'y' is below 0 in 2 rows (row 1, 101)"),
        ("gamma", 0, "'y' is 0 in 2 rows (row 1, 101). Choose the loss 'Amounts or 0 (Tweedie)'"),
    ],
)
def test_a_target_that_the_loss_cannot_take_is_refused_at_its_block(loss, lowest, words):
    design = design_from_record(block("bagging", boosting(loss=loss)))
    (finding,) = check(design, problem_of(frame_with([lowest, *range(1, 100)])))
    assert finding.stops_training
    assert finding.block == design.root.members[0].uid
    assert finding.text.startswith("Gradient boosting has the loss")
    assert words in finding.text


def test_a_quantile_may_be_spelt_alpha_but_hubers_share_never_becomes_one():
    design = design_from_record(boosting(loss="quantile", alpha=0.2))
    assert design.root.settings("regression")["quantile"] == 0.2
    design = design_from_record(boosting(loss="huber", alpha=0.2))
    design = design.change(design.root.uid, lambda huber: huber.with_params(loss="quantile"))
    assert design_from_record(design_record(design)).root.settings("regression")["quantile"] == 0.9


@pytest.fixture(scope="module")
def counts():
    frame = mixed_frame(classes=0)[["a"]]
    frame["y"] = np.random.default_rng(0).poisson(np.exp(1 + frame.a))
    exact = boosting(loss="poisson", max_depth=1, subsample=1.0, l2_regularization=0.0)
    return train(frame, exact, task="regression", folds=1)


def test_the_trees_on_show_multiply_up_to_the_prediction(counts):
    trees = TreeSet(subject_of(counts))
    product = counts.problem.data.y.mean()
    for step in range(trees.n_steps):
        words = trees.tree(step).row_in_words(0)
        assert "multiplies the predicted y by" in words
        product *= float(words.split(" by ")[1].split(",")[0])
    predicted = trees.subject.answer(counts.problem.data.X[:1]).predictions[0]
    assert product == pytest.approx(predicted, rel=2e-3)


def test_a_round_is_drawn_on_the_scale_of_its_residuals(counts):
    play = RoundPlay(subject_of(counts), plane_of(counts.problem, PlaneChoice("a", None)))
    step = play.step(1)
    is_left = counts.problem.data.X[:, 0] <= counts.model.threshold[0]
    residuals = step.rows.up.values
    assert step.alone.predictions[0] == pytest.approx(residuals[is_left].mean())
    assert step.alone.predictions[-1] == pytest.approx(residuals[~is_left].mean())
    assert play.step_plane.up.axis.values == pytest.approx(residuals)
