"""A new vote is level with its best member, and one that was saved keeps its equal weights."""

from dataclasses import replace

import numpy as np
import pytest

from tests.making import LINEAR, TREE, block, frame_of, mixed_frame, problem_of, train
from workbench.engine.core.scope import scoped
from workbench.evaluation.dataset import ALL_ROWS
from workbench.evaluation.enough_folds import enough_inner_folds
from workbench.evaluation.events import Began
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record, design_record, named_design
from workbench.model.training.suggestions import suggestion_for
from workbench.model.training.training import Training

STUMP = block("tree", max_depth=1)
EQUAL = block("voting", LINEAR, STUMP)
AUTOMATIC = block("voting", LINEAR, STUMP, weights="auto")


def straight_frame(rows=400, *, has_classes=False):
    """A line fits it, and a stump does not."""
    draws = np.random.default_rng(0)
    X = draws.normal(size=(rows, 5)).round(3)
    y = X.sum(axis=1) + draws.normal(0, 0.3, rows)
    return frame_of(X, np.where(y > 0, "yes", "no") if has_classes else y.round(3))


def weights_in(run):
    return list(run.vote_weights.values())


@pytest.mark.parametrize(("has_classes", "loss"), [(False, "rmse"), (True, "log_loss")])
def test_a_weak_member_does_not_drag_the_vote_down(has_classes, loss):
    frame = straight_frame(has_classes=has_classes)
    run = train(frame, AUTOMATIC)
    best = run.results[run.members[0].uid].scores[loss]
    assert run.result.scores[loss] < 1.01 * best
    assert train(frame, EQUAL).result.scores[loss] > 1.5 * best


@pytest.mark.parametrize("name", ["voting", "starter", "simple_vote"])
def test_new_designs_spell_their_weights_out(name):
    assert design_record(named_design(name))["params"] == {"weights": "auto"}


def test_a_file_that_names_no_weights_has_equal_ones():
    run = train(straight_frame(), EQUAL)
    assert weights_in(run) == [1, 1]
    assert run.fits_made == 2 * 6


@pytest.mark.parametrize(("rows", "fits"), [(99, 6), (400, 16), (5_000, 11), (10_000, 9)])
def test_a_larger_table_takes_fewer_fits(rows, fits):
    problem = problem_of(straight_frame(rows))
    assert Training(problem, design_from_record(AUTOMATIC), Cache()).fits_needed() == 2 * fits


def test_the_extra_fits_come_after_all_that_are_shown():
    booster = block("gradient_boosting", n_estimators=20, early_stopping=True)
    design = design_from_record(block("voting", LINEAR, booster, weights="auto"))
    events = []
    with scoped(threads=1):
        Training(problem_of(straight_frame()), design, Cache(), events.append).run()
    is_inner = [len(event.split.left_out) > 1 for event in events if isinstance(event, Began)]
    assert is_inner == [False] * 12 + [True] * 20


def test_a_rare_class_takes_more_folds():
    frame = straight_frame(10_000)
    data = problem_of(frame.assign(y=np.where(frame.index < 400, "yes", "no"))).data
    assert len(enough_inner_folds(data, ALL_ROWS)) == 3


def test_under_time_order_the_latest_rows_set_the_weights():
    data = problem_of(straight_frame(15_000).assign(day=np.arange(15_000)), time="day").data
    ((_, held_out),) = enough_inner_folds(data, ALL_ROWS)
    assert data.times[held_out].max() == data.times.max()


def test_with_one_inner_fold_a_folds_own_target_cannot_change_its_answers():
    problem = problem_of(straight_frame(10_000))
    is_first_fold = problem.data.fold == 0
    y = np.where(is_first_fold, -problem.data.y, problem.data.y)
    changed = replace(problem, data=replace(problem.data, y=y))
    design = design_from_record(block("voting", TREE, block("tree", max_depth=9), weights="auto"))
    before, after = (Training(each, design, Cache()).score() for each in (problem, changed))
    first_fold = slice(is_first_fold.sum())
    assert np.array_equal(before.answer.values[first_fold], after.answer.values[first_fold])


def test_too_few_rows_keep_them_equal():
    run = train(straight_frame(60), AUTOMATIC, metric="mae")
    assert weights_in(run) == [1, 1]
    assert not any("weights were learned" in notice for notice in run.notices)


def test_groups_that_cannot_be_divided_again_still_train():
    frame = straight_frame().assign(shop=["north", "south"] * 200)
    scores = train(frame, AUTOMATIC, group="shop").result.scores
    assert scores == train(frame, EQUAL, group="shop").result.scores


def test_other_rules_count_members_equally_and_a_change_of_rule_refits_nothing():
    frame = straight_frame(has_classes=True)
    cache = Cache()
    alarm = train(frame, block("voting", LINEAR, STUMP, rule="or", weights="auto"), cache)
    assert weights_in(alarm) == [1, 1]
    assert not alarm.notices
    assert train(frame, AUTOMATIC, cache).fits_made == 0


def test_they_follow_the_chosen_metric():
    run = train(straight_frame(), AUTOMATIC, metric="mae")
    assert "The vote's weights were learned for MAE." in run.notices


def test_inside_a_bag_they_are_equal():
    automatic, equal = (
        train(mixed_frame(), block("bagging", vote, n_estimators=3), metric="log_loss")
        for vote in (AUTOMATIC, EQUAL)
    )
    assert np.array_equal(automatic.result.answer.values, equal.result.answer.values)
    assert automatic.notices == equal.notices


@pytest.mark.parametrize("has_classes", [False, True])
def test_an_equal_vote_that_trails_is_offered_them(has_classes):
    run = train(straight_frame(1_000, has_classes=has_classes), EQUAL)
    suggestion = suggestion_for(run)
    assert suggestion.action == "Use automatic weights"
    assert '"weights": "auto"' in suggestion.for_command_line()
    assert suggestion.changed_setup(run.problem.setup) == run.problem.setup

    followed = Training(run.problem, suggestion.changed_design(run.design), Cache()).run()
    assert followed.root.has_automatic_weights
    assert suggestion_for(followed) is None


def test_an_equal_vote_that_is_level_is_left_alone():
    assert suggestion_for(train(straight_frame(), block("voting", LINEAR, LINEAR))) is None
