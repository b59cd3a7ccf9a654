import numpy as np
import pytest

from tests.making import frame_of, problem_of
from workbench.engine.core.sample import Sample
from workbench.evaluation import suspects
from workbench.evaluation.suspects import find_suspects, thinned


def test_thinning_spares_a_rare_class_and_keeps_the_shares():
    y = np.zeros(50_000, dtype=int)
    y[::1000] = 1
    sample = Sample(X=np.arange(50_000)[:, None], y=y, classes=np.arange(2))
    kept = thinned(sample, np.arange(40_000), most_rows=2_000)
    assert len(kept) == pytest.approx(2_000, rel=0.1)
    assert kept.X.max() < 40_000
    assert kept.y.sum() == 40
    assert kept.prior()[1] == pytest.approx(0.001, rel=0.1)


@pytest.mark.parametrize("are_classes", [True, False])
def test_judges_that_learn_from_some_rows_judge_them_all(monkeypatch, are_classes):
    monkeypatch.setattr(suspects, "FOREST_ROWS", 500)
    monkeypatch.setattr(suspects, "LINEAR_ROWS", 300)
    monkeypatch.setattr(suspects, "NEIGHBOUR_ROWS", 0)
    monkeypatch.setattr(suspects, "CELLS_AT_ONCE", 3_000)
    draws = np.random.default_rng(0)
    truth = np.repeat(np.arange(3), 2_100)
    X = draws.normal(size=(6_300, 3)) + 6 * truth[:, None]
    wrong = np.arange(7, 6_300, 50)
    y = truth.copy()
    y[wrong] = (y[wrong] + 1) % 3
    data = problem_of(frame_of(X, y), task="classification" if are_classes else "regression").data
    rows = np.arange(100, 6_300)

    found = find_suspects(data, rows, np.ones(6_300))
    most_suspect = np.argsort(-found.suspicion)[: len(wrong) - 2]
    assert np.isin(most_suspect, wrong).mean() > 0.9
    assert (np.round(found.likelier[rows]) == truth[rows]).mean() > 0.99
    assert not found.suspicion[:100].any()
