from dataclasses import replace

import numpy as np
import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, problem_of, train
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.fits import Cache
from workbench.model.design.design import Decision
from workbench.model.design.design_json import design_from_record
from workbench.model.insight.inside.plane import PlaneChoice, plane_of
from workbench.model.insight.inside.rule_working import TIE_NOTE, Working
from workbench.model.insight.inside.rules import as_vote
from workbench.model.insight.inside.subject import subject_of
from workbench.model.insight.inside.vote_answers import (
    contested_row,
    curve_at_dots,
    member_shares,
    vote_answer,
)
from workbench.model.insight.inside.worked_row import NO_ANSWER, short_names, worked_row
from workbench.model.training.training import Training
from workbench.runtime.answer import Answer, from_probabilities
from workbench.runtime.rules import RULES, Ballot, Vote

CHANCES = [[0.5, 0.3, 0.2], [0.1, 0.6, 0.3], [0.4, 0.25, 0.35]]


def written(rule, weights, chances=CHANCES):
    answers = [from_probabilities(np.array([own])) for own in chances]
    vote = Vote(rule=rule, weights=np.array(weights), n_classes=3, positive=1, k=2)
    return Working(Ballot(vote, answers, None), "abc", [0, 1]).written()


@pytest.mark.parametrize(
    ("rule", "weights", "totals"),
    [
        ("soft", [1, 1, 1], "a 0.33, b 0.38"),
        ("soft", [2, 1, 1], "a 0.38, b 0.36"),
        ("median", [1, 1, 1], "a 0.40, b 0.30"),
        ("majority", [1, 1, 1], "a 2, b 1"),
        ("majority", [1, 3, 1], "a 0.4, b 0.6"),
        ("borda", [1, 1, 1], "a 4, b 3"),
        ("borda", [1, 1, 0], "a 2, b 3"),
        ("product", [1, 1, 1], "a 0.02, b 0.045"),
        ("min", [1, 1, 1], "a 0.10, b 0.25"),
        ("max", [1, 0, 1], "a 0.50, b 0.30"),
    ],
)
def test_the_totals_are_those_worked_by_hand(rule, weights, totals):
    assert written(rule, weights).brief == totals


def test_bordas_points_are_listed_and_a_tie_is_named():
    assert "2 + 0 + 2 = 4" in written("borda", [1, 1, 1]).full
    assert TIE_NOTE in written("majority", [1, 1, 0]).brief


def test_long_class_names_are_cut_but_stay_apart():
    assert short_names(["Adelie Penguin (P. adeliae)", "Gentoo"]) == ["Adelie Pen…", "Gentoo"]
    assert len(set(short_names(["Customer of type 1", "Customer of type 2"]))) == 2


def test_a_number_is_averaged():
    answers = [Answer(np.array([[value]])) for value in (1e6, 3e6)]
    ballot = Ballot(Vote(rule="mean", weights=np.array([3.0, 1.0]), n_classes=0), answers, None)
    assert Working(ballot, [], [0]).written().brief == "1,500,000"


@pytest.mark.parametrize(
    ("classes", "decision"), [(2, Decision()), (2, Decision(threshold=0.3)), (4, Decision())]
)
def test_each_rule_answers_as_the_model_trained_under_it(classes, decision):
    problem = problem_of(mixed_frame(classes=classes), excluded=(0,), folds=2)
    record = block("voting", LINEAR, TREE, block("knn"), weights=[1, 0.5, 0.8])
    design = replace(design_from_record(record), decision=decision)
    cache = Cache()
    vote = subject_of(Training(problem, design, cache).run())
    worked = [worked_row(vote, row).rules for row in problem.rows[:25]]
    rules = [line.rule for line in worked[0]]
    assert set(rules) == {name for name, rule in RULES.items() if rule.suits(classes)}
    for position, rule in enumerate(rules):
        model = Training(problem, as_vote(design, rule), cache).run().model
        texts = problem.show_targets(answer_compiled(model, problem.data.X[:25]).labels)
        expected = [text or NO_ANSWER for text in texts]
        assert [lines[position].verdict.text for lines in worked] == expected


def test_a_row_that_was_left_out_is_answered_but_not_judged(two_classes):
    worked = worked_row(subject_of(two_classes), 0)
    assert not any(line.verdict.is_wrong for line in (*worked.members, *worked.rules))


def test_the_example_is_a_row_on_which_members_differ(two_classes):
    vote = subject_of(two_classes)
    (row,) = contested_row(vote)
    assert {member.verdict.is_wrong for member in worked_row(vote, row).members} == {True, False}


def test_the_curve_at_the_dots_is_the_mean_answer_of_a_lane(number):
    plane = plane_of(number.problem, PlaneChoice("colour", None))
    answers = answer_compiled(number.model, number.problem.data.X).predictions
    in_first_lane = plane.across.axis.values.round() == 0
    assert curve_at_dots(subject_of(number), plane)[0] == pytest.approx(
        answers[in_first_lane].mean()
    )


def test_the_vote_is_made_from_its_members_answers():
    run = train(mixed_frame(classes=0), block("voting", LINEAR, TREE, weights=[3, 1]), folds=2)
    vote = subject_of(run)
    X = run.problem.data.X
    answer = vote_answer(vote, X, [member.answer(X) for member in vote.members])
    assert answer.values == pytest.approx(answer_compiled(run.model, X).values)
    assert member_shares(vote) == [0.75, 0.25]
