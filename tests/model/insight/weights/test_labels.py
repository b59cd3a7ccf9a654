import numpy as np
import pytest

from tests.benchmarks.wrong_labels import FOREST_FOUND, share_found
from workbench.model.insight.weights.labels import relabelled


@pytest.mark.parametrize("name", FOREST_FOUND)
def test_wrong_labels_are_found_at_least_as_well_as_by_a_forest(name):
    assert np.mean([share_found(name, seed)[0] for seed in range(3)]) >= FOREST_FOUND[name]


def test_a_row_that_gets_its_own_label_back_is_no_longer_corrected(number):
    problem = number.problem
    rows = np.array([0, 1])
    first = relabelled(problem, (), rows, np.array([7.0, 8.0]))
    assert first.corrections == ((1, 7.0), (2, 8.0))
    assert first.changed == 2

    second = relabelled(problem, first.corrections, rows, np.array([problem.data.y[0], 8.0]))
    assert second.corrections == ((2, 8.0),)
    assert second.changed == 1
