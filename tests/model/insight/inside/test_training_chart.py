from dataclasses import replace

import numpy as np
import pytest

from tests.making import ADABOOST, LINEAR, TREE, block, mixed_frame, problem_of, train
from workbench.controller.live import Live
from workbench.evaluation.curves import CurveColumn
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.insight.inside.training_chart import chart_of_run, chart_so_far
from workbench.model.training.training import Training


def test_a_block_without_rounds_has_its_error_by_fold(number):
    linear = number.members[0].uid
    chart = chart_of_run(number, linear)
    assert chart.own is None
    assert chart.by_fold[0].errors == pytest.approx(number.results[linear].by_fold["rmse"])


@pytest.mark.parametrize("selected", ["root", "a block that was never trained", None])
def test_a_vote_sets_its_members_curves_beside_its_own_error(two_classes, selected):
    run = two_classes
    chart = chart_of_run(run, run.root.uid if selected == "root" else selected)
    errors = {run.titles[uid]: 1 - each.scores["accuracy"] for uid, each in run.results.items()}
    shown = {title: line.mean[-1] for title, line in chart.inner}
    shown |= {title: np.mean(by_fold) for title, by_fold in chart.by_fold}
    assert len(chart.inner) == 2
    assert shown == pytest.approx(errors)


def test_a_weak_learner_has_the_curves_of_the_block_that_boosts_it():
    run = train(mixed_frame(), block("adaboost", TREE, n_estimators=4))
    chart = chart_of_run(run, run.root.members[0].uid)
    assert chart.own.lines[0].rounds.tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("errors", "said"),
    [
        ([9, 7, 5, 6, 7, 7, 8, 8], "round 3 (5.000)"),
        ([9, 8, 7, 6, 5, 4, 3, 2], "still falling"),
        ([9, 7, 5, 5, 5, 5, 5, 5.1], "levelled off"),
    ],
)
def test_the_sentence_follows_the_held_out_curve(number, errors, said):
    boosting = number.members[2].uid
    curve = number.curves[boosting]["0"].copy()
    curve[:, CurveColumn.HELD_OUT] = errors
    run = replace(number, curves={boosting: {"0": curve}})
    assert said in chart_of_run(run, boosting).sentence


def watched(record):
    live = Live(problem_of(mixed_frame()), design_from_record(record))
    Training(live.problem, live.design, Cache(), on_event=live.on_event).run()
    return live


def test_while_training_a_learner_without_rounds_shows_its_neighbours():
    live = watched(block("voting", LINEAR, ADABOOST))
    (curve,) = chart_so_far(live, live.design.root.members[0].uid).inner
    assert np.array_equal(curve.line.rounds, np.arange(1, 13))


def test_without_any_rounds_each_blocks_fits_are_counted_the_final_model_too():
    live = watched(block("stacking", LINEAR, TREE, final=block("knn")))
    assert [share for _, share in chart_so_far(live, None).fits] == [1, 1, 1]


def test_while_training_a_stack_shows_its_final_models_rounds():
    live = watched(block("stacking", LINEAR, TREE, final=ADABOOST))
    assert chart_so_far(live, None).own.lines[0].rounds[-1] > 1
