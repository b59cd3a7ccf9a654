"""The Calibrate tick, from the design to the export."""

import pickle

import numpy as np
import pytest

from tests.evaluation.watching import Watched, at_round
from tests.making import ADABOOST, LINEAR, TREE, block, coin_flips, mixed_frame, train
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record, design_record
from workbench.model.export.export import pickle_bytes
from workbench.model.insight.inside.subject import subject_of
from workbench.model.insight.inside.worked_row import worked_row
from workbench.model.training.run import root_node
from workbench.runtime.errors import UserError

FULL_TREE = block("tree")


def calibrated(record, **decision):
    return record | {"decision": {"calibrated": True, **decision}}


@pytest.mark.parametrize("classes", [2, 3])
def test_it_mends_a_sure_tree_for_ten_more_fits_and_is_exported(classes):
    frame = mixed_frame(rows=400, classes=classes)
    cache = Cache()
    plain = train(frame, FULL_TREE, cache)
    run = train(frame, calibrated(FULL_TREE), cache)
    assert run.fits_made == 10
    assert run.result.scores["log_loss"] < plain.result.scores["log_loss"] / 2
    np.testing.assert_array_equal(run.result.as_learned.values, plain.result.answer.values)
    exported = pickle.loads(pickle_bytes(run)).predict_proba(frame)
    np.testing.assert_allclose(exported, answer_compiled(run.model, run.problem.data.X).values)
    assert exported.max() < 0.99


def test_it_is_not_learned_from_rows_that_the_model_has_seen():
    run = train(coin_flips(rows=400), calibrated(FULL_TREE))
    assert np.abs(run.result.answer.values - 0.5).max() < 0.12


def test_a_threshold_cuts_the_calibrated_chances():
    vote = block("voting", LINEAR, ADABOOST)
    run = train(mixed_frame(), calibrated(vote, threshold=0.2))
    answer = run.result.answer
    assert (answer.labels == (answer.values[:, 1] >= 0.2)).all()
    assert run.threshold == 0.2
    assert root_node(run.model).kind == "vote"
    X = run.problem.data.X
    subject = subject_of(run)
    assert (subject.answer(X).labels == answer_compiled(run.model, X).labels).all()
    chance = answer_compiled(run.model, X[:1]).values[0, 1]
    note = f"calibrated, threshold 0.20, yes {chance:.2f}"
    assert note in str(worked_row(subject, 0).rules[0].working)


@pytest.mark.parametrize("rule", ["or", "unanimous"])
def test_a_rule_that_counts_votes_still_decides(rule):
    vote = block("voting", LINEAR, TREE, block("knn"), rule=rule)
    result = train(mixed_frame(), calibrated(vote)).result
    assert (result.answer.labels == result.as_learned.labels).all()
    assert (result.answer.labels != result.answer.values.argmax(axis=1)).any()


@pytest.mark.parametrize("setup", [{"time": "day"}, {"group": "colour"}, {"folds": 1}])
def test_it_works_under_a_learned_threshold_with_any_folds(setup):
    run = train(mixed_frame(), calibrated(TREE, tuned=True), **setup)
    assert [node.kind for node in run.model.walk()] == ["threshold", "calibration", "trees"]
    assert run.result.scores["auc"] > 0.7


def test_a_number_is_not_calibrated_and_is_told_so():
    run = train(mixed_frame(classes=0), calibrated(TREE))
    assert run.model.kind == "trees"
    assert any("Calibration is for classes" in notice for notice in run.notices)


def test_design_files_hold_it_only_when_it_is_ticked():
    design = design_from_record(calibrated(TREE, threshold=0.3))
    assert design.decision.in_words() == "calibrated, threshold 0.3"
    assert design_from_record(design_record(design)).decision == design.decision
    plain = design_from_record(TREE | {"decision": {"threshold": 0.3}})
    assert "calibrated" not in design_record(plain)["decision"]
    with pytest.raises(UserError, match="calibrated: true or false"):
        design_from_record(TREE | {"decision": {"calibrated": "yes"}})


def test_stop_and_keep_gives_a_calibrated_model_and_caches_nothing_partial():
    training = Watched(calibrated(block("adaboost", n_estimators=40)))
    kept = training.run(keep_when=at_round(17))
    assert not kept.complete
    assert kept.model.kind == "calibration"
    assert kept.result.scores["auc"] > 0.75
    resumed = training.run(known=kept.fits)
    training.cache = Cache()
    assert resumed.result.scores == training.run().result.scores
