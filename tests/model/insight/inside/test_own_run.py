import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, train
from workbench.evaluation.fits import Cache
from workbench.model.insight.inside.own_run import own_run, reads_answers
from workbench.model.insight.inside.rules import rule_table
from workbench.model.insight.inside.subject import subject_of

INNER = block("voting", LINEAR, TREE)


@pytest.mark.parametrize(
    "record", [block("voting", INNER, block("knn")), block("bagging", INNER, n_estimators=2)]
)
def test_an_inner_vote_has_the_scores_that_it_would_have_alone(record):
    frame = mixed_frame()
    run = train(frame, record, folds=3)
    inner = own_run(run, subject_of(run, run.root.members[0].uid), Cache())
    lines = rule_table(inner, "auc", Cache()).lines
    alone = rule_table(train(frame, INNER, folds=3), "auc", Cache()).lines
    assert len(lines) > 3
    assert lines == alone
    assert [inner.titles[member.uid] for member in inner.members] == [
        run.titles[member.uid] for member in inner.members
    ]


def test_a_final_model_cannot_be_scored_alone():
    run = train(mixed_frame(), block("stacking", LINEAR, TREE, final=INNER), folds=3)
    assert reads_answers(subject_of(run, run.root.final.uid))
    assert not reads_answers(subject_of(run))
