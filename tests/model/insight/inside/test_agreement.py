import numpy as np
import pytest

from workbench.model.insight.inside.agreement import agreement_of


def test_requiring_every_member_answers_the_unanimous_rows(two_classes):
    run = two_classes
    labels = np.array([run.results[member.uid].answer.labels for member in run.members])
    is_unanimous = (labels == labels[0]).all(axis=0)
    agreement = agreement_of(run)
    assert agreement.agreeing.tolist() == [2, 3]
    assert agreement.coverage == pytest.approx([1, is_unanimous.mean()])
    assert agreement.accuracy[1] == pytest.approx((labels[0] == run.y)[is_unanimous].mean())
