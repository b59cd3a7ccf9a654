import numpy as np
import pytest

from tests.making import LINEAR, block, mixed_frame, train
from workbench.model.insight.use import ranking as ranking_module
from workbench.model.insight.use.ranking import ranking_of


def hits_by_rank(run):
    chances = run.result.answer.values[:, run.problem.positive]
    return (run.y == run.problem.positive)[np.argsort(-chances)]


def test_gains_count_the_positives_among_the_likeliest_tenths():
    run = train(mixed_frame(200), LINEAR)
    is_hit = hits_by_rank(run)
    gains = ranking_of(run).gains()
    found = [is_hit[: 20 * tenth].sum() / is_hit.sum() for tenth in range(1, 11)]
    assert [gain.rows for gain in gains] == pytest.approx(np.arange(1, 11) / 10)
    assert [gain.positives for gain in gains] == pytest.approx(found)
    assert gains[0].lift == pytest.approx(10 * found[0])
    assert gains[-1].lift == pytest.approx(1)


def test_rows_of_equal_chance_gain_nothing_from_their_order_in_the_file():
    frame = mixed_frame(200).sort_values("y", ascending=False).assign(a=[0, 1] * 100)[["a", "y"]]
    run = train(frame, block("tree", max_depth=1))
    assert ranking_of(run).gains()[0].lift == pytest.approx(1, abs=0.35)


def test_a_row_counts_as_its_weight():
    frame = mixed_frame(200).assign(w=[1, 3] * 100)
    run = train(frame, LINEAR, weight="w")
    ranking = ranking_of(run)
    assert ranking.n_rows == 400
    assert ranking.n_positives == frame.w[frame.y == "yes"].sum()


def test_a_long_ranking_keeps_fewer_cuts_and_each_is_exact(monkeypatch):
    monkeypatch.setattr(ranking_module, "EVERY_CUT_UP_TO", 20)
    monkeypatch.setattr(ranking_module, "CUT_GROWTH", 1.1)
    run = train(mixed_frame(300), LINEAR)
    ranking = ranking_of(run)
    assert len(ranking.rows) < 60
    assert ranking.rows[:21].tolist() == list(range(21))
    assert ranking.n_rows == 300
    hits = np.append(0, hits_by_rank(run).cumsum())
    assert ranking.hits.tolist() == hits[ranking.rows.astype(int)].tolist()
