import math

import numpy as np
import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, train
from workbench.engine.trees.walk import answer_compiled
from workbench.model.insight.inside.stack.reading import read_stack
from workbench.model.insight.inside.stack.wording import likeness, lines_of, summary
from workbench.model.insight.inside.stack.working import stacked_row
from workbench.model.insight.inside.subject import subject_of

STACK = block("stacking", LINEAR, TREE)


@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("settings", [{}, {"passthrough": True}, {"final": TREE}])
def test_the_tables_lines_add_up_to_the_stacks_answer(classes, settings):
    run = train(mixed_frame(classes=classes), block("stacking", LINEAR, TREE, **settings))
    reading = read_stack(subject_of(run), run, metric=None, class_name="c")
    *parts, whole = lines_of(reading, stacked_row(reading, np.array([11])))
    expected = answer_compiled(run.model, run.problem.data.X).values[11]
    assert reading.output == {0: 0, 2: 1, 4: 2}[classes]
    assert whole.says == pytest.approx(expected[reading.output])
    assert sum(part.adds for part in parts) == pytest.approx(whole.adds)
    if classes == 2 and reading.formula:
        assert 1 / (1 + math.exp(-whole.adds)) == pytest.approx(whole.says)
    elif classes == 0 or not reading.formula:
        assert whole.adds == pytest.approx(whole.says)
    assert np.nansum([part.leaning for part in parts]) == pytest.approx(1)


def test_each_member_has_its_own_held_out_score():
    run = train(mixed_frame(), STACK)
    reading = read_stack(subject_of(run), run, metric="accuracy")
    expected = [run.results[member.uid].scores["accuracy"] for member in run.members]
    assert [member.score for member in reading.members] == expected


def test_the_sentence_has_the_factor_on_the_odds():
    run = train(mixed_frame(), STACK)
    reading = read_stack(subject_of(run), run, metric=None)
    first = np.argmax([member.leaning for member in reading.members])
    factor = float(summary(reading).partition("odds by ")[2].split()[0].rstrip("."))
    assert factor == pytest.approx(math.exp(reading.formula.weights[first] / 10), abs=0.005)


def test_twins_are_said_to_be_alike():
    run = train(mixed_frame(classes=0), block("stacking", LINEAR, LINEAR, block("tree")))
    reading = read_stack(subject_of(run), run, metric=None)
    assert [pair[:2] for pair in reading.alike] == [(0, 1)]
    assert reading.members[1].title in likeness(reading)


def test_a_row_that_was_left_out_gives_way_to_one_that_the_members_dispute():
    run = train(mixed_frame(classes=0), STACK, excluded=(3,))
    reading = read_stack(subject_of(run), run, metric=None)
    worked = stacked_row(reading, np.array([3]))
    first, second = (run.results[member.uid].answer.predictions for member in run.members)
    assert worked.skips_selection
    assert worked.answer.row == run.problem.rows[run.rows[np.abs(first - second).argmax()]]


def test_a_stack_in_a_bag_is_read_without_scores():
    design = block("bagging", STACK, n_estimators=2, max_features=0.5)
    run = train(mixed_frame(classes=0), design)
    reading = read_stack(subject_of(run, run.root.members[0].uid), run, metric=None)
    worked = stacked_row(reading, np.array([4]))
    expected = answer_compiled(run.model.members[0], run.problem.data.X).values[4, 0]
    assert worked.start + worked.adds.sum() == pytest.approx(expected)
    assert all(math.isnan(member.score) for member in reading.members)
