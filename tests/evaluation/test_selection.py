import numpy as np
import pytest

from tests.making import mixed_frame, problem_of
from workbench.evaluation.results import scored_rows
from workbench.evaluation.selection import cross_picked, merits_by_part
from workbench.runtime.answer import Answer


def test_a_model_that_was_lucky_on_one_fold_is_not_picked_for_that_fold():
    data = problem_of(mixed_frame(classes=0)).data
    folds = data.scored_folds
    rows = scored_rows(data, folds)
    steady_errors = np.full(len(rows), 10.0)
    lucky_errors = np.where(data.fold[rows] == folds[0], 0.0, 11.0)
    answers = [Answer((data.y[rows] + errors)[:, None]) for errors in (steady_errors, lucky_errors)]
    merits = [merits_by_part(answer, "mae", data, folds, 0) for answer in answers]
    picked = cross_picked(answers, merits, data, folds, 0)
    assert picked.by_fold["mae"] == pytest.approx([10, 11, 11, 11, 11])
