"""Importance and dependence."""

import pytest

from tests.making import FOREST, LINEAR, block, mixed_frame, train
from workbench.model.insight.explain.dependence import partial_dependence
from workbench.model.insight.explain.importance import importances


@pytest.fixture(scope="module")
def run():
    return train(mixed_frame(500), block("voting", LINEAR, FOREST))


def test_importance_is_by_original_column(run):
    names = [column.name for column in importances(run, "log_loss")]
    assert len(names) == 4
    assert names[0] == "a"
    assert names[-1] == "day"


def test_dependence_follows_the_signal(run):
    by_colour = partial_dependence(run, "colour")
    by_a = partial_dependence(run, "a")
    assert by_colour.labels[by_colour.means.argmax()] == "red"
    assert by_a.means[-1] > by_a.means[0] + 0.5
    assert not by_a.is_date
    assert partial_dependence(run, "day").is_date
