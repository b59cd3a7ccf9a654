import pytest
from scipy.stats import betabinom, binom

from workbench.model.drift.tails import beta_binomial_tail, binomial_tail


@pytest.mark.parametrize(
    ("least", "trials", "chance"),
    [(1, 1, 0.3), (9, 10, 0.5), (2, 200_000, 4e-8), (2_150, 20_000, 0.1), (50, 50, 0.999)],
)
def test_tails_are_those_of_scipy(least, trials, chance):
    found = binomial_tail(least, trials=trials, chance=chance)
    assert found == pytest.approx(binom.sf(least - 1, trials, chance))
    hits = 150 * chance
    found = beta_binomial_tail(least, trials=trials, hits=hits, misses=150 - hits)
    assert found == pytest.approx(betabinom.sf(least - 1, trials, hits, 150 - hits), abs=1e-9)
