from dataclasses import replace

import numpy as np
import pytest

from tests.making import ADABOOST, LINEAR, TREE, VOTE, block, mixed_frame, problem_of, train
from workbench.controller.live import Live
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.events import Fitted
from workbench.evaluation.fits import Cache
from workbench.model.design.design import Decision
from workbench.model.design.design_json import design_from_record
from workbench.model.insight.inside.subject import subject_of, subject_so_far
from workbench.model.training.recipes import estimator_for
from workbench.model.training.training import Training
from workbench.runtime.nodes.vote import VoteNode


def test_the_outermost_block_answers_as_the_model_does_under_its_threshold():
    problem = problem_of(mixed_frame())
    design = replace(design_from_record(VOTE), decision=Decision(threshold=0.8))
    run = Training(problem, design, Cache()).run()
    subject = subject_of(run)
    X = problem.data.X
    assert isinstance(subject.node, VoteNode)
    assert (subject.answer(X).labels == answer_compiled(run.model, X).labels).all()
    member = subject.members[0].answer(X)
    assert (member.labels == member.values.argmax(axis=1)).all()
    assert subject_of(run, "no such block") is None


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize(
    "record",
    [
        block("bagging", TREE, n_estimators=3),
        block("bagging", block("voting", LINEAR, TREE), n_estimators=3, max_features=0.5),
        block("adaboost", TREE, n_estimators=3),
    ],
)
def test_a_block_that_is_fitted_many_times_is_its_first_copy(record, classes):
    run = train(mixed_frame(classes=classes), record, folds=2)
    data = run.problem.data
    subject = subject_of(run, run.root.members[0].uid)
    first = estimator_for(run.root, run.problem).fit(data.X, data.y).estimators_[0]
    inputs = subject.inputs(data.X)
    expected = first.predict_proba(inputs) if classes else first.predict(inputs)[:, None]
    subject.node.check()
    assert subject.answer(data.X).values == pytest.approx(expected)
    assert all(inner.copy_in for inner in subject.walk())
    for feature, values in zip(subject.features, inputs.T, strict=True):
        np.testing.assert_array_equal(values, data.X[:, data.features.index(feature)])


@pytest.mark.parametrize(("classes", "width"), [(0, 2), (2, 2), (3, 6)])
def test_a_final_model_reads_the_members_answers(classes, width):
    run = train(mixed_frame(classes=classes), block("stacking", LINEAR, TREE, final=TREE), folds=3)
    X = run.problem.data.X
    final = subject_of(run, run.root.final.uid)
    assert len(final.features) == final.inputs(X).shape[1] == width
    assert final.answer(X).values == pytest.approx(answer_compiled(run.model, X).values)


def test_members_arrive_one_by_one_and_cached_ones_first():
    cache = Cache()
    problem = problem_of(mixed_frame())
    Training(problem, design_from_record(ADABOOST), cache).run()
    design = design_from_record(block("voting", LINEAR, ADABOOST))
    events = []
    run = Training(problem, design, cache, events.append).run()

    live = Live(problem, design)
    ready = []
    for event in events:
        live.on_event(event)
        if isinstance(event, Fitted):
            ready.append([part.node is not None for part in subject_so_far(live).walk()])
    assert ready == [[False, False, False], [False, False, True], [True, True, True]]
    X = problem.data.X
    assert subject_so_far(live).answer(X).values == pytest.approx(subject_of(run).answer(X).values)
