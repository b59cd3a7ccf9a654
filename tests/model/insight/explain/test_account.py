import numpy as np
import pytest

from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.dataset import HIDDEN
from workbench.model.insight.explain.account import account_for

ITEM = 7  # among the held-out rows


def held_out_account(run):
    return account_for(run, int(run.problem.rows[run.rows[ITEM]]), {})


def held_out_answers(run):
    return [run.results[block.uid].answer for block in [run.root, *run.members]]


def test_a_rows_account_is_its_held_out_answers(two_classes):
    account = held_out_account(two_classes)
    answers = held_out_answers(two_classes)
    assert account.chances == pytest.approx([answer.values[ITEM, 1] for answer in answers])
    assert account.says == [["no", "yes"][answer.labels[ITEM]] for answer in answers]
    assert account.member_weights == pytest.approx([1 / 3] * 3)


def test_a_number_has_predictions_and_no_chances(number):
    account = held_out_account(number)
    expected = [answer.predictions[ITEM] for answer in held_out_answers(number)]
    assert account.predictions == pytest.approx(expected)
    assert account.chances is None


def test_a_test_row_is_answered_by_the_final_model(two_classes):
    problem = two_classes.problem
    position = problem.data.rows_of(HIDDEN)[0]
    expected = answer_compiled(two_classes.model, problem.data.X[[position]]).values[0, 1]
    account = account_for(two_classes, int(problem.rows[position]), {})
    assert account.chances[0] == pytest.approx(expected)


def test_borda_points_add_up_to_the_votes_scores(four_classes):
    account = held_out_account(four_classes)
    answer = four_classes.result.answer
    points = np.array([account.borda_points[name] for name in "abcd"])
    assert points[:, 0] == pytest.approx(answer.scores[ITEM])
    assert points[:, 1:].mean(axis=1) == pytest.approx(answer.scores[ITEM])
    assert account.chances[0] == pytest.approx(answer.values[ITEM, answer.labels[ITEM]])


@pytest.mark.parametrize(("a", "colour", "label"), [("-3", "blue", "a"), ("3,5", "RED", "d")])
def test_typed_cells_are_read_as_a_file_would_be(four_classes, a, colour, label):
    account = account_for(four_classes, 1, {"a": a, "b": "2", "colour": colour})
    assert account.says[0] == label
