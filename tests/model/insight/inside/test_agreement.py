import numpy as np
import pytest

from workbench.model.insight.inside.agreement import agreement_of


def predictions_of(run):
    return np.array([run.results[member.uid].answer.predictions for member in run.members])


def test_requiring_every_member_answers_the_unanimous_rows(two_classes):
    run = two_classes
    labels = predictions_of(run)
    is_unanimous = (labels == labels[0]).all(axis=0)
    agreement = agreement_of(run)
    curve = agreement.coverage
    assert curve.agreeing.tolist() == [2, 3]
    assert curve.share_answered == pytest.approx([1, is_unanimous.mean()])
    assert curve.accuracy[1] == pytest.approx((labels[0] == run.y)[is_unanimous].mean())
    assert agreement.all_right + agreement.none_right == pytest.approx(is_unanimous.mean())


def test_a_pair_differs_on_the_table_rows_that_it_names(two_classes):
    run = two_classes
    labels = predictions_of(run)
    differ = labels[0] != labels[2]
    agreement = agreement_of(run)
    assert agreement.distances[2, 0] == agreement.distances[0, 2] == differ.mean()
    assert set(agreement.rows_differing(0, 2)) == set(run.problem.rows[run.rows[differ]])


def test_numbers_are_compared_by_their_distance(number):
    first, second, _ = predictions_of(number)
    gaps = np.abs(first - second)
    agreement = agreement_of(number)
    assert agreement.distances[0, 1] == pytest.approx(gaps.mean())
    assert agreement.rows_differing(0, 1)[0] == number.problem.rows[number.rows[gaps.argmax()]]
